"""What happens to a player who stalls, vanishes or withholds: how long they have, and who wins.

Nobody's word goes before the record. So before any walkover, both sides are asked to close the
match, which reveals their secrets, and the record decides if it then can.
"""

from collections import defaultdict
from collections.abc import Collection
from math import ceil
from typing import Literal

from msgspec import Struct

from torosnet.core import closes, standings
from torosnet.core.position import Turn
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.core.verdict import Verdict
from torosnet.party import log
from torosnet.party.state import Pairing, against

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
    # The sides on phones that have yet to show the match. No time runs against them.
    unshown: tuple[SideName, ...] = ()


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
        return Progress(turn=referee.position.turn if referee.nodes else Turn("host", "commit"))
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


# Seconds that the party waits for a move, or for a missing player.
WAIT_TIME = 300.0
# Seconds that it waits for each of the other causes.
SHORT_WAITS: dict[Cause, float] = {"answer": 45.0, "reveal": 45.0, "beaten": 15.0, "closing": 10.0}
# Seconds that a ruling waits for an answer that is due, and then for the two sides to close.
RULING_TIME = 6.0
# Seconds after which a side is named as holding its match up.
NAMED_AFTER = 2.0
# When the party is ended, a side that has kept its match waiting this long may lose it.
STALLING_TIME = 60.0

Ending = log.Stopped | log.Decided | log.Walkover


class Countdown(Struct, frozen=True):
    """A side is holding its match up, and loses it in this many seconds."""

    side: SideName
    cause: Cause
    seconds_left: int


class _Ruling(Struct, frozen=True):
    winner: SideName | None


class Umpire:
    """Follows one open pairing. Tell it what happens, and then ask for the fact that is `due`."""

    def __init__(self, pairing: Pairing, clock: int | None) -> None:
        self.pairing = pairing
        self.progress = Progress()
        self.links = Links()
        # The sides whose players are not at the party.
        self.absent: Collection[SideName] = ()
        # The sides for which the party has waited in vain for the whole of the long wait.
        self.stalled: tuple[SideName, ...] = ()
        self._long_wait = max(WAIT_TIME, 2 * (clock or 0))
        # Seconds since the last step, by side and by the limit towards which they count.
        self._waited: dict[tuple[SideName, float], float] = defaultdict(float)
        self._ruling = _Ruling(pairing.stop.winner) if pairing.stop else None
        self._since_ruling = 0.0

    @property
    def countdown(self) -> Countdown | None:
        hold_up = self._hold_up
        if self._ruling or len(hold_up.sides) != 1 or hold_up.cause == "closing":
            return None
        (side,), limit = hold_up.sides, self._limit(hold_up)
        waited = self._waited[side, limit]
        named_after = NAMED_AFTER if hold_up.cause in SHORT_WAITS else limit - STALLING_TIME
        if waited < named_after:
            return None
        return Countdown(side, hold_up.cause, max(0, ceil(limit - waited)))

    def follow(self, progress: Progress) -> None:
        if progress.steps > self.progress.steps:
            self._waited = defaultdict(float)
        self.progress = progress

    def rule(self, winner: SideName | None) -> None:
        """End the pairing, as a walkover for `winner`. Only the first ruling counts."""
        self._ruling = self._ruling or _Ruling(winner)

    def rule_as_it_stands(self) -> None:
        """It counts for nobody, unless a side has been gone for a while, or stalls while behind."""
        hold_up = self._hold_up
        limit, losing = self._limit(hold_up), (*self.absent, self.progress.behind)
        late = [side for side in hold_up.sides if self._waited[side, limit] >= STALLING_TIME]
        self.rule(against([side for side in late if hold_up.cause == "gone" or side in losing]))

    def pass_time(self, seconds: float, *, is_paused: bool, is_deserted: bool) -> None:
        """A pause stops every wait but a ruling's. With nobody there, the long wait stops too."""
        hold_up = self._hold_up
        is_stopped = is_paused or (is_deserted and hold_up.cause not in SHORT_WAITS)
        if is_stopped and not self._ruling:
            return
        limit = self._limit(hold_up)
        for side in hold_up.sides:
            if hold_up.cause in SHORT_WAITS or side not in self.links.unshown:
                self._waited[side, limit] += seconds
        if self._ruling:
            self._since_ruling += seconds
        elif late := tuple(side for side in hold_up.sides if self._waited[side, limit] >= limit):
            self.stalled = () if hold_up.cause in SHORT_WAITS else late
            self._ruling, self._since_ruling = _Ruling(against(late)), RULING_TIME

    def due(self) -> Ending | None:
        """The next fact about this pairing, if its time has come."""
        progress, ruling = self.progress, self._ruling
        if progress.is_complete or (ruling and not self.pairing.match):
            return self._end()
        if not ruling:
            return None
        is_late = self._since_ruling >= RULING_TIME
        can_close = set(self.pairing.keys) - {*progress.ended, *self.links.missing}
        if progress.is_proved:
            # The other side's last entry is on its way, and makes the record whole.
            return None if progress.ended and can_close and not is_late else self._end()
        if self.pairing.stop:
            # After a restart, the party holds no entries until the sides have handed them in.
            is_in_doubt = can_close or progress.favourite or not progress.match
            return self._end() if is_late or not is_in_doubt else None
        if progress.forfeiting:
            return self._stop(against(progress.forfeiting))
        if (turn := progress.turn) and turn.due == "answer" and not progress.is_closed:
            # To close the match now would let the answer be withheld for good.
            if not is_late:
                return None
            has_had_time = self._waited[turn.side, SHORT_WAITS["answer"]] >= NAMED_AFTER
            if has_had_time or progress.withheld(self.links):
                return self._stop(OTHER[turn.side])
        return self._stop(ruling.winner)

    @property
    def _hold_up(self) -> HoldUp:
        return self.progress.hold_up(self.links, self.absent)

    def _limit(self, hold_up: HoldUp) -> float:
        return SHORT_WAITS.get(hold_up.cause, self._long_wait)

    def _stop(self, winner: SideName | None) -> log.Stopped:
        self._ruling, self._since_ruling = _Ruling(winner), 0.0
        return log.Stopped(self.pairing.number, winner)

    def _end(self) -> log.Decided | log.Walkover:
        progress, number = self.progress, self.pairing.number
        if progress.is_proved:
            return log.Decided(number)
        withheld = progress.withheld(self.links)
        # Once the sides have been asked to close, neither is at fault for doing so.
        forfeiting = () if self.pairing.stop else progress.forfeiting
        hiding = withheld.sides if withheld and withheld.cause == "reveal" else ()
        if losers := progress.cheats or forfeiting or hiding:
            return log.Walkover(number, against(losers))
        return log.Walkover(number, self._ruling.winner if self._ruling else None)
