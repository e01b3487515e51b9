"""How a side is set up to play."""

from collections.abc import Callable

from msgspec import Struct

from torosnet.core.rules import Attempt, Rules, SideName, score

Scorer = Callable[[str, str], Attempt]


class SideConfig(Struct, frozen=True):
    """The settings of a `Side`. They do not change while it runs."""

    side: SideName
    name: str
    # Only the host sets these two. A guest takes the rules and the clock from the host's offer.
    rules: Rules | None = None
    clock: int | None = None
    # The party's id and the pairing's number, if the match is part of a party.
    pairing: tuple[str, int] | None = None
    # The player is at a computer of their own, and so can leave the party from within a match.
    can_leave_party: bool = False
    # In a race: this heat's number, and how many there are.
    heat: tuple[int, int] | None = None
    team_size: int = 1
    first_secret: str | None = None
    # The seconds allowed for choosing a secret or a guess, for our side and for the other side.
    # None means that there is no limit.
    our_time: float | None = None
    their_time: float | None = None
    # The time limit for a move as it is shown to the seats. The two limits above are the ones that
    # are enforced.
    move_time: float | None = None
    # Seconds that a paused match waits. None waits for ever.
    absence: float | None = None
    offers_rematch: bool = False
    friendly: bool = False
    is_bot: bool = False
    # This computer holds the other side's key too.
    one_computer: bool = False
    # The other side's moves are signed in this very process, so their signatures are not checked.
    one_process: bool = False
    # The side has no player until a phone gives its name.
    is_vacant: bool = False
    # Our player is on a phone, and no time runs out until that has shown the match.
    waits_to_be_shown: bool = False
    # Our usual name, if a party has given us another.
    own_name: str | None = None
    # The date and time to sign in the offer or the accept. The engine itself reads no clock.
    utc_time: Callable[[], str | None] = lambda: None
    # Gives the Unix time, which measures how long the opponent has been gone across a restart.
    unix_time: Callable[[], float] = lambda: 0.0
    # How we answer a guess, given our secret. Only a demonstration of cheating changes it.
    scorer: Scorer = score

    @property
    def has_no_captain(self) -> bool:
        """A team at a party is only phones, any of which may lock."""
        return self.pairing is not None and self.team_size > 1

    def ext(self) -> dict[str, object]:
        """What our offer or accept says beyond the fields of version 1."""
        ext: dict[str, object] = {
            "time": self.utc_time(),
            "bot": self.is_bot,
            "one_computer": self.one_computer,
            "own_name": self.own_name,
        }
        if self.side == "host":
            ext["clock"] = self.clock
            ext["party"], ext["pairing"] = self.pairing or (None, None)
        return ext
