"""What a party's organiser is told. As JSON, the class is the value of `event`."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from torosnet.core.rules import SideName
from torosnet.core.standings import Standing
from torosnet.core.verdict import Player
from torosnet.events import Error as Error
from torosnet.events import MaySleep as MaySleep
from torosnet.events import NameAsked as NameAsked
from torosnet.events import NameSettled as NameSettled
from torosnet.party import log, views
from torosnet.party.log import Kind, Status
from torosnet.party.stalling import Cause
from torosnet.party.state import Pairing, Party


class _Event(Struct, frozen=True, tag_field="event"):
    pass


class PartyOpen(_Event, frozen=True, tag="party_open"):
    """Phones open `url`, or one of the `others`; without its fragment, it asks for the `pin`.

    Computers enter at `addresses` and `port`.
    """

    url: str
    tv_url: str
    pin: str
    port: int
    addresses: tuple[str, ...]
    code: str | None
    others: tuple[str, ...]
    folder: str
    resumed: bool


class Entered(_Event, frozen=True, tag="entered"):
    """A player has come in for the first time."""

    name: str
    key: str
    kind: Kind


class PlayerChanged(_Event, frozen=True, tag="player_changed"):
    """A player has a new name or a new status. With `idle`, the party stopped waiting for them."""

    name: str
    key: str
    status: Status
    idle: bool = False


class HeadStartGiven(_Event, frozen=True, tag="head_start"):
    """From this player's next pairing on. 0 means that they have none."""

    name: str
    key: str
    attempts: int


class PhaseChanged(_Event, frozen=True, tag="party_phase"):
    """Pairing has started or gone on, or is paused."""

    phase: Literal["playing", "paused"]


class Paired(_Event, frozen=True, tag="paired"):
    """Two players are to play. `round` is null in a league."""

    pairing: int
    round: int | None
    players: dict[SideName, Player]


class Bye(_Event, frozen=True, tag="bye"):
    """A player sits a Swiss round out, and gets a win's points."""

    round: int
    name: str
    key: str


class HeldUp(_Event, frozen=True, tag="held_up"):
    """A player is holding a match up, and loses it if that goes on for `seconds` more."""

    pairing: int
    name: str
    key: str
    cause: Cause
    seconds: int


class Asleep(_Event, frozen=True, tag="asleep"):
    """The players whom play waits for, because their phones are locked or out of reach."""

    players: tuple[str, ...]


class Closing(_Event, frozen=True, tag="closing"):
    """The party exits once these players' phones have the end, or in this many `seconds`."""

    players: tuple[str, ...]
    seconds: int


class Result(_Event, frozen=True, tag="result"):
    """A pairing has ended. A `walkover` is the organiser's word; any other result is proved.

    If a record later proves another result than a walkover, the pairing is told again.
    """

    pairing: int
    players: dict[SideName, Player]
    winner: SideName | None
    walkover: bool
    cheater: SideName | None
    match: str | None
    record: str | None
    both_cheated: bool = False


class PartyOver(_Event, frozen=True, tag="party_over"):
    """The last table. `torosnet standings` gives the same from the `folder`."""

    standings: tuple[Standing, ...]
    folder: str


PartyEvent = (
    PartyOpen
    | Entered
    | NameAsked
    | NameSettled
    | PlayerChanged
    | HeadStartGiven
    | PhaseChanged
    | Paired
    | Bye
    | HeldUp
    | Asleep
    | Result
    | PartyOver
    | Closing
    | MaySleep
    | Error
)


def of(party: Party, fact: log.Fact) -> Iterator[PartyEvent]:
    """What is told of a fact that has just been applied. Paths are left for the driver to fill."""
    match fact:
        case log.Entered(key, kind=kind):
            yield Entered(party.members[key].called, key, kind)
        case log.Renamed(key) | log.StatusChanged(key):
            member = party.members[key]
            yield PlayerChanged(member.called, key, member.status, member.is_idle)
        case log.HeadStartGiven(key, attempts):
            yield HeadStartGiven(party.members[key].called, key, attempts)
        case log.PhaseChanged("playing" | "paused" as phase):
            yield PhaseChanged(phase)
        case log.PhaseChanged("over"):
            yield PartyOver(tuple(party.standings()), folder="")
        case log.Paired(host):
            yield _paired(party, host)
        case log.SwissRound(pairs, bye):
            yield from (_paired(party, host) for host, _guest in pairs)
            if bye:
                yield Bye(party.round, party.members[bye].called, bye)
        case log.Decided(number) | log.Walkover(number):
            yield _result(party, party.pairings[number])
        case log.Unplayed():
            yield _result(party, party.ended[-1])


def _result(party: Party, ended: Pairing) -> Result:
    result = views.result_of(ended, party.members)
    return Result(
        pairing=ended.number,
        players=_players(party, ended),
        winner=result.winner,
        walkover=result.is_walkover,
        cheater=result.cheater,
        match=ended.match,
        record=None,
        both_cheated=result.both_cheated,
    )


def _paired(party: Party, host: str) -> Paired:
    pairing = party.open_for(host)
    assert pairing
    return Paired(pairing.number, pairing.round, _players(party, pairing))


def _players(party: Party, pairing: Pairing) -> dict[SideName, Player]:
    return {side: Player(party.members[key].called, key) for side, key in pairing.keys.items()}
