"""Decides when and how one pairing ends, when its players do not simply finish it.

Nobody's word goes before the record. So before any walkover, both sides are asked to close the
match, which reveals their secrets, and the record decides if it then can.
"""

from collections import defaultdict
from collections.abc import Collection
from math import ceil

from msgspec import Struct

from torosnet.core.rules import OTHER, SideName
from torosnet.party import log
from torosnet.party.progress import Cause, HoldUp, Links, Progress
from torosnet.party.state import Pairing, against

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
            has_had_time = self._waited[turn.side, SHORT_WAITS["answer"]] >= RULING_TIME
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
