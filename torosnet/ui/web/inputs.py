"""What a person enters on the page, delivered to their seat exactly once.

The page keeps each input, and sends it again on every connection, until its delivery is final. An
input names the match, round and attempt for which it was entered, and is good for no other.
"""

import secrets
from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import Annotated, Literal

from msgspec import Meta, Struct

from torosnet import actions, events
from torosnet.core.rules import LENGTHS
from torosnet.engine.views import Update, View
from torosnet.errors import N_, InputError
from torosnet.runtime.seat import InterfaceSeat
from torosnet.ui.present import conversation, situation
from torosnet.ui.present.draft import Draft

MAX_OPEN = 100
FINAL_DELIVERIES_KEPT = 500
RETRY_CHAT_AFTER = 1.0

# "held": it waits here until the seat can take it. "taken": the seat has it, but would lose it if
# the program stopped. The other two are final: "done", and "returned" for the person to mend.
Delivery = Literal["held", "taken", "done", "returned"]
FINAL = ("done", "returned")


class Moment(Struct, frozen=True):
    """A moment of play."""

    match: str | None = None
    round: int | None = None
    attempt: int | None = None

    @classmethod
    def of(cls, view: View) -> "Moment":
        round = view.round.round if view.round else None
        return cls(view.match, round, situation.next_attempt(view))

    def is_in_round_of(self, other: "Moment") -> bool:
        return (self.match, self.round) == (other.match, other.round)


class Input(Struct, frozen=True):
    """One action, or the several notes of one tap.

    `run` is that of the `Inputs` to which it was first sent. For a line of chat, `copies` is how
    many times its writer had already said the same, among the lines on show.
    """

    id: Annotated[str, Meta(max_length=32)]
    run: str
    step: Moment
    actions: Annotated[list[actions.Action], Meta(min_length=1, max_length=LENGTHS[-1])]
    copies: int = 0


class Inputs:
    """The inputs of one seat. `on_refusal` is told why one was returned."""

    def __init__(self, on_refusal: Callable[[InputError], None]) -> None:
        # Tells this run of the program from any earlier one.
        self.run = secrets.token_hex(6)
        self.deliveries: dict[str, Delivery] = {}
        self._on_refusal = on_refusal
        self._open: dict[str, Input] = {}
        self._final: deque[str] = deque()
        # One line of chat is sent at a time, since only its echo shows that it arrived.
        self._unechoed: Input | None = None
        self._perhaps_said: set[str] = set()
        self._retry_at = 0.0

    @property
    def is_waiting_to_retry(self) -> bool:
        return bool(self._retry_at and self._open)

    def add(self, entered: Input) -> None:
        if entered.id in self.deliveries:
            return
        self._open[entered.id], self.deliveries[entered.id] = entered, "held"
        if len(self._open) > MAX_OPEN:
            too_many = N_("You are writing too fast. Wait a moment.")
            self._set_delivery(entered, self._refuse(InputError("too_fast", too_many)))

    def hear(self, update: Update) -> bool:
        """Follow the seat. Say whether this is a refusal that will be overcome by trying again."""
        event, line = update.event, self._unechoed
        if line is None:
            return False
        if conversation.is_own_chat(event, update.view):
            self._set_delivery(line, "done")
        elif isinstance(event, events.Error) and event.code in ("bad_chat", "too_long"):
            self._set_delivery(line, "returned")
        elif isinstance(event, events.Error) and event.code in ("too_fast", "not_connected"):
            self._unechoed, self._retry_at = None, monotonic() + RETRY_CHAT_AFTER
            return True
        elif isinstance(event, events.Paused):
            self._unechoed = None
            self._perhaps_said.add(line.id)
        return False

    async def deliver(self, seat: InterfaceSeat) -> None:
        """Give the seat whatever it can take now, and bring the deliveries up to date."""
        if monotonic() >= self._retry_at:
            self._retry_at = 0.0
        for entered in list(self._open.values()):
            if not seat.is_closed:
                self._set_delivery(entered, await self._deliver(entered, seat))

    def close(self, view: View) -> None:
        """Play has stopped. The ending says that an unsent guess is to be played again."""
        for entered in list(self._open.values()):
            if _guess_in(entered) and _guess_in(entered) == view.unsent_guess:
                self._set_delivery(entered, "returned")

    def forget_open(self) -> None:
        """The seat is gone, with its proposal. The page will send these again to the next."""
        for id in self._open:
            del self.deliveries[id]
        self._open, self._unechoed = {}, None

    async def _deliver(self, entered: Input, seat: InterfaceSeat) -> Delivery:
        view, first = seat.view, entered.actions[0]
        if isinstance(first, actions.Chat):
            return await self._deliver_chat(entered, first, seat)
        if view.match is None and entered.step.match:
            # A teammate's computer has yet to hear from its captain.
            return "held"
        if isinstance(first, actions.Guess | actions.Propose):
            return await self._deliver_guess(entered, first, seat)
        if isinstance(first, actions.Secret) and not view.puzzle:
            return await self._deliver_secret(entered, first, seat)
        if isinstance(first, actions.Note):
            return await self._deliver_notes(entered, seat)
        # A button is not pressed again after a restart: it may be the one that stopped the program.
        if entered.run != self.run:
            return "done"
        now = Moment.of(view)
        is_for_an_attempt = isinstance(first, actions.GiveUp | actions.TakeBack)
        if not (entered.step == now if is_for_an_attempt else entered.step.is_in_round_of(now)):
            return self._too_late()
        await seat.act(first)
        return "done"

    async def _deliver_guess(
        self, entered: Input, action: actions.Guess | actions.Propose, seat: InterfaceSeat
    ) -> Delivery:
        view = seat.view
        if self.deliveries[entered.id] == "taken":
            is_waiting = action.guess in (situation.our_proposal(view), view.unsent_guess)
            is_kept = view.verdict is not None or is_waiting
            return "taken" if entered.step == Moment.of(view) and is_kept else "done"
        if entered.step != Moment.of(view):
            return "done" if _was_played(entered, view) else self._too_late()
        if action.name not in view.actions and not view.unsent_guess:
            return "held" if view.phase == "paused" else self._too_late()
        try:
            guess = _tidied(action.guess, view)
        except InputError as error:
            return self._refuse(error)
        if view.unsent_guess and "take_back" in view.actions and view.role == "captain":
            await seat.act(actions.TakeBack())
        action = type(action)(guess, entered.step.attempt)
        self._open[entered.id] = Input(entered.id, entered.run, entered.step, [action])
        await seat.act(action)
        return "taken"

    async def _deliver_secret(
        self, entered: Input, action: actions.Secret, seat: InterfaceSeat
    ) -> Delivery:
        view = seat.view
        is_uncommitted = view.round and view.side and not view.round.hand(view.side).commitment
        is_due = is_uncommitted and entered.step.is_in_round_of(Moment.of(view))
        if self.deliveries[entered.id] == "taken":
            return "taken" if is_due else "done"
        if not is_due and entered.run != self.run:
            return "done"
        if not is_due or "secret" not in view.actions:
            return "held" if is_due and view.phase == "paused" else self._too_late()
        try:
            await seat.act(actions.Secret(_tidied(action.secret, view) if action.secret else None))
        except InputError as error:
            return self._refuse(error)
        return "taken"

    async def _deliver_notes(self, entered: Input, seat: InterfaceSeat) -> Delivery:
        if not entered.step.is_in_round_of(Moment.of(seat.view)):
            return "done"
        if "note" not in seat.view.actions:
            return "held" if seat.view.phase == "paused" else "done"
        for note in entered.actions:
            await seat.act(note)
        return "done"

    async def _deliver_chat(
        self, entered: Input, line: actions.Chat, seat: InterfaceSeat
    ) -> Delivery:
        view = seat.view
        if self._unechoed:
            return "held"
        if entered.run != self.run or entered.id in self._perhaps_said:
            mine = [each.text for each in view.chat if conversation.is_own_chat(each, view)]
            if mine.count(line.text) > entered.copies:
                return "done"
        if view.match and entered.step.match not in (None, view.match):
            return self._too_late()
        if view.role == "spectator":
            await seat.act(line)
            return "returned"
        can_be_heard = line.to == "team" or view.phase in ("playing", "over")
        if can_be_heard and "chat" in view.actions and not self._retry_at:
            self._unechoed = entered
            await seat.act(line)
        return "held"

    def _too_late(self) -> Delivery:
        late = N_("The match had moved on, so that was not sent.")
        return self._refuse(InputError("too_late", late))

    def _refuse(self, error: InputError) -> Delivery:
        self._on_refusal(error)
        return "returned"

    def _set_delivery(self, entered: Input, delivery: Delivery) -> None:
        self.deliveries[entered.id] = delivery
        if delivery not in FINAL:
            return
        del self._open[entered.id]
        self._perhaps_said.discard(entered.id)
        if self._unechoed is entered:
            self._unechoed = None
        self._final.append(entered.id)
        if len(self._final) > FINAL_DELIVERIES_KEPT:
            del self.deliveries[self._final.popleft()]


def _guess_in(entered: Input) -> str | None:
    first = entered.actions[0]
    return first.guess if isinstance(first, actions.Guess | actions.Propose) else None


def _tidied(typed: str, view: View) -> str:
    """The number that these keys leave in a draft. The page may send them before it is told."""
    draft = Draft()
    draft.follow(view)
    draft.type(typed)
    if draft.objection and not draft.rules.allows(draft.digits):
        raise draft.objection
    return draft.rules.read(draft.digits)


def _was_played(entered: Input, view: View) -> bool:
    """Whether the guess is on the board already, as the attempt that it was meant for."""
    step = entered.step
    for round in filter(None, (view.round, view.previous)):
        if view.side and step.attempt and (view.match, round.round) == (step.match, step.round):
            played = [attempt.guess for attempt in round.hand(view.side).attempts]
            if round is view.round and view.turn and view.turn.side != view.side:
                played += filter(None, [view.turn.guess])
            return played[step.attempt - 1 : step.attempt] == [_guess_in(entered)]
    return False
