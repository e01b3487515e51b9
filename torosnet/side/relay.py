"""A teammate's end of the link to its captain: actions go up, updates come down."""

import msgspec
from msgspec.structs import replace

from torosnet.core.referee import Referee
from torosnet.core.verdict import Player, Verdict
from torosnet.errors import N_, InputError, PeerError
from torosnet.side import actions, events, messages, narration
from torosnet.side.effects import Conclude, Effect, Send
from torosnet.side.refusals import refusal
from torosnet.side.seats import Question, Seats
from torosnet.side.views import Update, View


def as_message(update: Update) -> bytes:
    """An update as it crosses a link: small enough for one message, and with no local path."""
    event, view = update.event, update.view
    if isinstance(event, events.MatchOver):
        event = replace(event, record=None, findings=())
    if verdict := view.verdict:
        findings = verdict.findings[: narration.MAX_FINDINGS_TOLD]
        view = replace(view, verdict=replace(verdict, rounds=(), findings=findings))
    return messages.write(messages.SeatUpdate(event, view))


class Relay:
    """A `Machine`. The captain sends the entries at the end, so the verdict is our own."""

    deadline: float | None = None

    def __init__(self, name: str) -> None:
        self.is_finished = False
        self._view = View("teammate", name)
        self._seats = Seats()
        self._referee = Referee()
        self._verdict: Verdict | None = None
        self._question: Question | None = None
        self._news: list[events.Event] = []
        self._pending: list[Effect] = []
        self._is_linked = False

    def sit(self) -> int:
        return self._seats.add("teammate", self._view.name)

    def stand(self, seat: int) -> None:
        del self._seats[seat]

    def act(self, seat: int, action: actions.Action, now: float) -> None:
        if isinstance(action, actions.Quit):
            self.quit()
        elif self._is_linked:
            self._pending.append(Send(messages.write(messages.SeatAction(action))))
        else:
            unheard = N_("Your captain cannot hear you now. Try again when you are reconnected.")
            self.refuse(seat, InputError("not_connected", unheard))

    def refuse(self, seat: int, error: InputError) -> None:
        self._seats[seat].refuse(events.Error.of(error))

    def connected(self, peer: Player, *, key_changed: bool = False) -> None:
        self._is_linked, self._referee = True, Referee()
        if self._view.phase == "paused":
            self._news.append(events.Resumed())

    def disconnected(self) -> None:
        self._is_linked, self._question = False, None
        if self._verdict:
            self.quit()
        elif not self.is_finished:
            self._view = replace(self._view, phase="paused", actions=())
            self._news.append(events.Paused())

    def receive(self, data: bytes, now: float) -> None:
        match message := messages.read(data, messages.TO_TEAMMATE):
            case messages.SeatUpdate():
                self._update(message)
            case messages.Entries():
                message.deliver(self._referee.add)
            case messages.End():
                self.quit()
            case messages.Refused():
                raise refusal(message.reason)

    def quit(self) -> None:
        self.is_finished = True

    def effects(self, now: float) -> list[Effect]:
        effects = [
            *self._pending,
            *self._seats.tell(self._news, lambda _: self._view, self._question),
        ]
        self._pending, self._news = [], []
        return effects

    def _update(self, message: messages.SeatUpdate) -> None:
        try:
            view = msgspec.convert(message.view, View)
        except msgspec.ValidationError as error:
            raise PeerError.because("malformed view") from error
        try:
            event: events.Event = msgspec.convert(message.event, events.Event)
        except msgspec.ValidationError:
            # An event that a later version added.
            event = events.Changed()
        if isinstance(event, events.MatchOver) and self._referee.match:
            self._verdict = self._referee.verdict()
            self._pending.append(Conclude(self._referee, self._verdict, "done"))
            event = narration.match_over(self._verdict, event.reason, resumable=event.resumable)
            self._referee = Referee()
        elif view.verdict is None:
            self._verdict = None
        self._view = replace(view, verdict=self._verdict)
        if isinstance(event, events.YourTurn):
            self._question = event
        elif isinstance(event, events.Error):
            self._question = None
        if not isinstance(event, events.Changed | events.YourTurn):
            self._news.append(event)
