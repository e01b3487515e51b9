"""A spectator's end of a match: it takes entries, and runs the referee itself."""

from torosnet import actions, events
from torosnet.core import entries
from torosnet.core.referee import Referee
from torosnet.core.rules import SIDES
from torosnet.core.verdict import Player, Verdict
from torosnet.engine import match_events, messages
from torosnet.engine.effects import Conclude, Effect
from torosnet.engine.messages import refusal
from torosnet.engine.seats import Seats, SeatState
from torosnet.engine.sync import MAX_STRAYS
from torosnet.engine.timing import MoveClock
from torosnet.engine.views import Phase, View, showing
from torosnet.errors import N_, InputError, PeerError, TorosnetError


class SpectatorClient:
    """A `StateMachine` that signs nothing. If `is_patient`, it waits for a host that stops."""

    deadline: float | None = None

    def __init__(self, name: str, *, is_patient: bool = False) -> None:
        self.referee = Referee()
        self.verdict: Verdict | None = None
        self.is_finished = False
        self._name = name
        self._seats = Seats()
        self._events = match_events.EventCursor(self.referee)
        self._news: list[events.Event] = []
        self._pending: list[Effect] = []
        self._is_patient = is_patient
        self._paused_by: events.PauseReason | None = None
        self._clock = MoveClock()
        self._now = 0.0

    def add_seat(self) -> int:
        return self._seats.add("spectator", self._name)

    def remove_seat(self, seat: int) -> None:
        del self._seats[seat]

    def act(self, seat: int, action: actions.Action, now: float) -> None:
        if isinstance(action, actions.Quit):
            self.quit()
        else:
            self.refuse(seat, InputError("wrong_role", N_("A spectator can only watch.")))

    def refuse(self, seat: int, error: TorosnetError) -> None:
        self._seats[seat].refuse(events.Error.of(error))

    def connected(self, peer: Player, *, key_changed: bool = False) -> None:
        self._pause(None)

    def disconnected(self) -> None:
        if self.verdict:
            self.quit()
        elif self.referee.match and not self._paused_by:
            self._pause("lost")

    def receive(self, data: bytes, now: float) -> None:
        self._now = now
        match message := messages.read(data, messages.TO_SPECTATOR):
            case messages.Entries():
                message.deliver(self._take)
            case messages.Pause():
                self._pause(message.reason)
            case messages.End(kept=True) if self._is_patient and not self.verdict:
                self._pause("stopped")
            case messages.End():
                self._conclude("finished")
                self.quit()
            case messages.Refused():
                raise refusal(message.reason, message.detail)

    def quit(self) -> None:
        self._conclude("quit")
        self.is_finished = True

    def effects(self, now: float) -> list[Effect]:
        self._now = now
        self._tell()
        effects, self._pending = self._pending, []
        return effects

    def _pause(self, reason: events.PauseReason | None) -> None:
        if reason != self._paused_by and self.referee.match and not self.verdict:
            self._paused_by = reason
            self._news.append(events.Paused(reason) if reason else events.Resumed())

    def _take(self, entry: entries.Entry) -> None:
        if isinstance(entry.body, entries.Offer) and entry.hash not in self.referee:
            # A rematch.
            self._conclude("finished")
            self._tell()
            self.referee, self.verdict = Referee(), None
            self._events = match_events.EventCursor(self.referee)
        referee = self.referee
        # Strays are entries off the branch that counts. An honest host accepts at most MAX_STRAYS
        # of them, and its own close may be one more.
        if referee.strays > MAX_STRAYS + 1:
            raise PeerError.because(f"over {MAX_STRAYS} entries off the chain")
        if self.verdict or not referee.add(entry) or not referee.match:
            return
        if entry.hash == referee.match:
            self._news.append(match_events.match_started(referee, None))
        self._news += self._events.news()
        if all(referee.has_ended(side) for side in SIDES):
            self._conclude("finished")

    def _conclude(self, reason: events.Ending) -> None:
        if self.referee.match and not self.verdict:
            self.verdict = self.referee.verdict()
            self._pending.append(Conclude(self.referee, self.verdict, "done"))
            self._news.append(match_events.match_over(self.verdict, reason, resumable=False))

    def _tell(self) -> None:
        self._clock.follow(self.referee, self._now, is_running=not self._paused_by)
        self._pending += self._seats.tell(self._news, self._view_for)
        self._news = []

    def _view_for(self, seat: SeatState) -> View:
        if not self.referee.match:
            return View(seat.role, seat.name)
        phase: Phase = "over" if self.verdict else "paused" if self._paused_by else "playing"
        paused_by = None if self.verdict else self._paused_by
        left = None if self.verdict else self._clock.seconds_left(self._now)
        view = View(seat.role, seat.name, phase=phase, paused_by=paused_by, seconds_left=left)
        return showing(view, self.referee, self.verdict)
