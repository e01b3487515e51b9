"""A teammate's end of the link to its captain: actions go up, updates come down."""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from torosnet import actions, events
from torosnet.core import canonical, entries
from torosnet.core.referee import Referee
from torosnet.core.rules import SIDES, SideName
from torosnet.core.verdict import Player, Verdict
from torosnet.engine import match_events, messages
from torosnet.engine.effects import Conclude, Effect, Send
from torosnet.engine.messages import refusal
from torosnet.engine.seats import Question, Seats
from torosnet.engine.views import Update, View
from torosnet.errors import N_, InputError, PeerError, TorosnetError

_TOLD_ANY_TIME = (
    events.Team | events.Chat | events.Watchers | events.Paused | events.Resumed | events.Error
)
_TOLD_IN_A_MATCH = (
    _TOLD_ANY_TIME
    | events.MatchStarted
    | events.KeyChanged
    | events.YourTurn
    | events.Answer
    | events.GaveUp
    | events.RoundOver
    | events.Proposal
    | events.Notes
    | events.Hint
    | events.HintTaken
    | events.OpponentAway
    | events.RematchOffered
    | events.MatchOver
)


class ConcludeAsMember(Conclude, frozen=True):
    """Write the record of a match that is over for the side on which we played, under `name`."""

    side: SideName
    name: str


def as_message(update: Update) -> bytes:
    """An update as it crosses a link: small enough for one message, and with no local path."""
    event, view = update.event, update.view
    if isinstance(event, events.MatchOver):
        event = replace(event, record=None, findings=())
    if verdict := view.verdict:
        findings = verdict.findings[: match_events.MAX_FINDINGS_TOLD]
        view = replace(view, verdict=replace(verdict, rounds=(), findings=findings))
    return messages.write(messages.SeatUpdate(event, view))


def _carrying(action: actions.Action) -> bytes | None:
    """The message that carries an action to the captain, or None if it cannot be sent.

    The captain would drop our link for a message that is too long or is not canonical JSON.
    """
    with suppress(ValueError):
        message = messages.write(messages.SeatAction(action))
        if len(message) <= messages.MAX_MESSAGE_BYTES and canonical.decode(message):
            return message
    return None


def _is_sound(view: View) -> bool:
    """Whether a view from the captain is complete and valid enough for the interfaces to show.

    It must be checked, because the captain may be running a modified program.
    """
    if view.puzzle:
        return False
    if view.round is None:
        return view.hint is None
    hands = [round.hand(side) for round in (view.round, view.previous) if round for side in SIDES]
    numbers = [attempt.guess for hand in hands for attempt in hand.attempts]
    numbers += filter(
        None, [*(h.secret for h in hands), *(m.proposal for m in view.team), view.unsent_guess]
    )
    by_side = (view.players, view.wins, view.tally)
    is_whole = view.side and all(each.keys() == set(SIDES) for each in by_side)
    return bool(is_whole and view.rules and all(map(view.rules.allows, numbers)))


class TeammateClient:
    """A teammate's `StateMachine`.

    The captain sends all the entries when the match ends, so we work out the verdict ourselves
    instead of trusting the captain's.
    """

    deadline: float | None = None

    def __init__(self, name: str) -> None:
        self.is_finished = False
        self._name, self._view = name, View("teammate", name)
        self._seats = Seats()
        self.referee = Referee()
        self._verdict: Verdict | None = None
        self._question: Question | None = None
        self._news: list[events.Event] = []
        self._pending: list[Effect] = []
        self._is_linked = False
        # The latest match that we saw in play.
        self._played: str | None = None

    def add_seat(self) -> int:
        return self._seats.add("teammate", self._view.name)

    def remove_seat(self, seat: int) -> None:
        del self._seats[seat]

    def act(self, seat: int, action: actions.Action, now: float) -> None:
        if isinstance(action, actions.Quit):
            self.quit()
        elif not (message := _carrying(action)):
            self.refuse(seat, actions.too_long())
        elif self._is_linked:
            self._pending.append(Send(message))
        else:
            unheard = N_("Your captain cannot hear you now. Try again when you are reconnected.")
            self.refuse(seat, InputError("not_connected", unheard))

    def refuse(self, seat: int, error: TorosnetError) -> None:
        self._seats[seat].refuse(events.Error.of(error))

    def connected(self, peer: Player, *, key_changed: bool = False) -> None:
        self._is_linked = True
        if self._view.phase == "paused":
            self._news.append(events.Resumed())

    def disconnected(self) -> None:
        self._is_linked, self._question = False, None
        if self._verdict:
            self.quit()
        elif not self.is_finished:
            self._view = replace(self._view, phase="paused", paused_by="lost", actions=())
            self._news.append(events.Paused())

    def receive(self, data: bytes, now: float) -> None:
        match message := messages.read(data, messages.TO_TEAMMATE):
            case messages.SeatUpdate():
                self._update(message)
            case messages.Entries():
                message.deliver(self._take)
            case messages.End():
                self.quit()
            case messages.Refused():
                raise refusal(message.reason, message.detail)

    def quit(self) -> None:
        self.is_finished = True

    def effects(self, now: float) -> list[Effect]:
        effects = [
            *self._pending,
            *self._seats.tell(self._news, lambda _: self._view, self._question),
        ]
        self._pending, self._news = [], []
        return effects

    def _take(self, entry: entries.Entry) -> None:
        if isinstance(entry.body, entries.Offer) and entry.hash not in self.referee:
            # What we hold is the start of an earlier match, whose transfer was cut short.
            self.referee = Referee()
        self.referee.add(entry)

    def _conclusion(self, verdict: Verdict, view: View) -> Conclude:
        """Someone who only came after the end gets the record, and no share in the result."""
        referee, side = self.referee, view.side
        has_played = self._played == referee.match
        if (
            side
            and referee.has_ended(side)
            and (has_played or view.name in referee.players[side].team)
        ):
            return ConcludeAsMember(referee, verdict, "done", side, self._name)
        return Conclude(referee, verdict, "done")

    def _update(self, message: messages.SeatUpdate) -> None:
        try:
            view = msgspec.convert(message.view, View)
        except msgspec.ValidationError as error:
            raise PeerError.because(f"malformed view: {error}") from error
        if not _is_sound(view):
            raise PeerError.because(
                "malformed view: a side is missing, or a number breaks the rules"
            )
        try:
            event: events.Event = msgspec.convert(
                message.event, _TOLD_IN_A_MATCH if view.round else _TOLD_ANY_TIME
            )
        except msgspec.ValidationError:
            # An event that a later version added, or that is not a teammate's to hear.
            event = events.Changed()
        if (
            isinstance(event, events.MatchOver)
            and event.match
            and event.match == self.referee.match
        ):
            self._verdict = self.referee.verdict()
            self._pending.append(self._conclusion(self._verdict, view))
            event = match_events.match_over(self._verdict, event.reason, resumable=event.resumable)
            self.referee = Referee()
        elif view.verdict is None:
            self._verdict, self._played = None, view.match
        self._view = replace(view, verdict=self._verdict)
        if isinstance(event, events.YourTurn):
            self._question = event
        elif isinstance(event, events.Error) or not view.turn or view.turn.side != view.side:
            self._question = None
        if not isinstance(event, events.Changed | events.YourTurn):
            self._news.append(event)
