"""How far a pairing's match has got, and who is holding it up, as the party's referee sees it."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from torosnet.core import closes, standings
from torosnet.core.position import Turn
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.core.verdict import Verdict

# Why a match is waiting for a side:
# "move": for a secret or a guess.
# "gone": for its link.
# "answer" and "reveal": for what its program should have sent at once.
# "beaten": it can no longer win or draw, and has gone or gone silent.
# "closing": the match is settled, and only its last entries are missing.
Cause = Literal["move", "gone", "answer", "reveal", "beaten", "closing"]


class HoldUp(Struct, frozen=True):
    """`sides` lose the match if this goes on for too long."""

    sides: tuple[SideName, ...]
    cause: Cause


class Links(Struct, frozen=True):
    """`missing` are the sides that are to blame for there being no link between the two."""

    missing: tuple[SideName, ...] = SIDES
    # Whether every entry so far has been passed on over a link.
    is_passed_on: bool = False


class Progress(Struct, frozen=True):
    """What follows from the entries alone."""

    # This grows with each entry that moves the match on.
    steps: int = 0
    match: str | None = None
    turn: Turn | None = Turn("host", "commit")
    # None until the match could have a winner or a cheater.
    verdict: Verdict | None = None
    # The side that has won, or that will have won once it reveals a secret that fits its answers.
    favourite: SideName | None = None
    behind: SideName | None = None
    # Those who have signed their last entry, which is a close or the last round's reveal.
    ended: tuple[SideName, ...] = ()
    is_closed: bool = False
    # Those who have not revealed their secret, although the match has been closed.
    hiding: tuple[SideName, ...] = ()
    # Those who have thrown the match away: by cheating, or by leaving it undecided.
    forfeiting: tuple[SideName, ...] = ()
    # Those whose clocks have ended the match.
    idle: tuple[SideName, ...] = ()
    is_complete: bool = False

    @property
    def is_proved(self) -> bool:
        return self.verdict is not None and standings.counts(self.verdict)

    @property
    def cheats(self) -> Collection[SideName]:
        return self.verdict.cheats if self.verdict else ()

    def hold_up(self, links: Links, absent: Collection[SideName]) -> HoldUp:
        """`absent` are the sides whose players are not at the party, whatever their links do."""
        loser = OTHER[self.favourite] if self.favourite else None
        if self.forfeiting or (self.is_proved and self.ended):
            return HoldUp(self.forfeiting or _but(self.ended), "closing")
        if (withheld := self.withheld(links)) and loser not in withheld.sides:
            return withheld
        has_gone = loser in (*links.missing, *absent, *self.ended) or withheld
        if loser and has_gone and self.favourite not in links.missing:
            return HoldUp((loser,), "beaten")
        if missing := _but(self.ended, among=links.missing):
            return HoldUp(missing, "gone")
        return HoldUp((self.turn.side,) if self.turn else (), "move")

    def withheld(self, links: Links) -> HoldUp | None:
        """An answer or a reveal that a side has had the chance to send, and has not sent."""
        if hiding := tuple(side for side in self.hiding if side in self.ended):
            return HoldUp(hiding, "reveal")
        if self.hiding:
            owed = HoldUp(self.hiding, "reveal")
        elif self.turn and self.turn.due in ("answer", "reveal") and not self.is_closed:
            owed = HoldUp((self.turn.side,), self.turn.due)
        else:
            return None
        (side,) = owed.sides
        # A program signs nothing without a link, so the other side must not have cut it.
        is_cut_off = OTHER[side] in _but(self.ended, among=links.missing)
        # A winner has no reason to hide a fair secret, so one who has gone gets the usual wait.
        has_dropped = side == self.favourite and side in links.missing
        return owed if links.is_passed_on and not (is_cut_off or has_dropped) else None


def progress_of(referee: Referee) -> Progress:
    # An accept can be lost, and the match begun again. A third entry shows that both hold it.
    if len(referee) < 3:
        return Progress(turn=Turn("guest" if referee.nodes else "host", "commit"))
    position, favourite = referee.position, referee.winner_if_fair()
    is_broken_off = bool(referee.proofs() or referee.closes or referee.is_split)
    verdict = referee.verdict() if is_broken_off or favourite or position.is_played_out else None
    ended = tuple(filter(referee.has_ended, SIDES))
    idle = _idle(referee, verdict)
    return Progress(
        steps=referee.tip.place + len(ended),
        match=referee.match,
        turn=position.turn,
        verdict=verdict,
        favourite=favourite,
        behind=next((side for side in SIDES if position.is_behind(side)), None),
        ended=ended,
        is_closed=bool(referee.closes),
        hiding=tuple(s for s in SIDES if referee.closes and not referee.has_revealed(s)),
        forfeiting=_forfeiting(referee, verdict, idle) if verdict else (),
        idle=idle,
        is_complete=referee.is_split or len(ended) == len(SIDES),
    )


def _idle(referee: Referee, verdict: Verdict | None) -> tuple[SideName, ...]:
    sides = [f.side for f in verdict.findings if f.why == "clock" and f.side] if verdict else []
    return SIDES if any(closes.are_both_idle(referee, side) for side in sides) else tuple(sides)


def _forfeiting(
    referee: Referee, verdict: Verdict, idle: tuple[SideName, ...]
) -> tuple[SideName, ...]:
    if verdict.cheats:
        return tuple(side for side in SIDES if side in verdict.cheats)
    if referee.winner_if_fair():
        return ()
    if referee.is_split or idle == SIDES:
        return SIDES
    leavers = {found.side for found in verdict.findings if found.kind in ("left", "resigned")}
    # If the record does not show which side closed first, the order of their arrival does.
    return tuple(close.side for close in referee.closes if close.side in leavers)[:1]


def _but(
    excepted: Collection[SideName], among: Collection[SideName] = SIDES
) -> tuple[SideName, ...]:
    return tuple(side for side in among if side not in excepted)
