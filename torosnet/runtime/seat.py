"""A seat, as an interface, a bot or a program holds it; and two seats at one keyboard."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any

from msgspec.structs import replace

from torosnet import actions, events
from torosnet.core.verdict import Verdict
from torosnet.engine.views import Update, View
from torosnet.errors import N_, InputError, NoGameError, TorosnetError

_MOVES = frozenset({"secret", "guess", "propose", "give_up", "take_back", "hint"})

Submit = Callable[[actions.Action | TorosnetError], None]


class Inbox:
    """The driver's end of a seat. When a bot makes the moves, a person's seat `plays` none."""

    view: View

    def __init__(self, *, plays: bool) -> None:
        self.plays = plays
        self.is_closed = False
        self.last_ending: Update | None = None
        self.failure: Exception | None = None
        # Set once there is a verdict, or play has stopped without one.
        self.ended = asyncio.Event()
        # Anything but an update is the last item.
        self.unread: asyncio.Queue[Update | Exception | None] = asyncio.Queue()

    def tell(self, update: Update) -> None:
        if not self.plays:
            allowed = tuple(name for name in update.view.actions if name not in _MOVES)
            is_question = isinstance(update.event, events.NeedSecret | events.YourTurn)
            event = events.Changed() if is_question else update.event
            update = Update(event, replace(update.view, actions=allowed))
        if isinstance(update.event, events.MatchOver | events.PuzzleOver):
            self.last_ending = update
        self.view = update.view
        self.unread.put_nowait(update)
        if update.view.verdict:
            self.ended.set()

    def close(self, failure: Exception | None = None) -> None:
        self.is_closed, self.failure = True, failure
        self.ended.set()
        self.unread.put_nowait(failure)


class Seat:
    """A place at a match, for whoever plays or watches: a `view`, its `updates`, and `act`."""

    def __init__(
        self, inbox: Inbox, submit: Submit, taken: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        """If `submit` passes an action to another thread, `taken` waits for its effects."""
        self._inbox, self._submit, self._taken = inbox, submit, taken

    @property
    def view(self) -> View:
        """The latest, which may be ahead of the updates read so far."""
        return self._inbox.view

    async def updates(self) -> AsyncIterator[Update]:
        """The present state, then each event, until play stops. One reader at a time."""
        while isinstance(update := await self._inbox.unread.get(), Update):
            yield update
        self._inbox.close(update)
        if update:
            raise update

    async def act(self, action: actions.Action | Mapping[str, Any]) -> None:
        """Take an action, or its JSON form. One that is refused comes back as an `Error` event."""
        try:
            action = actions.parse(action)
            if action.name in _MOVES and not self._inbox.plays:
                raise InputError("bot_plays", N_("The bot makes this side's moves."))
            self._submit(action)
        except InputError as error:
            self._submit(error)
        if self._taken:
            await self._taken()

    async def result(self) -> Verdict:
        """Wait for the verdict. It reads no update, and makes no move."""
        await self._inbox.ended.wait()
        if self._inbox.failure:
            raise self._inbox.failure
        if not self.view.verdict:
            raise NoGameError("no_match", N_("Play stopped before any match began."))
        return self.view.verdict


class InterfaceSeat(Seat):
    """A seat with the few extras that our own interfaces use. They are not part of the API."""

    @property
    def plays(self) -> bool:
        """False if a bot makes this side's moves."""
        return self._inbox.plays

    @property
    def is_closed(self) -> bool:
        """Whether play has stopped. Some updates may still be unread."""
        return self._inbox.is_closed

    @property
    def has_unread(self) -> bool:
        return self._inbox.unread.qsize() > self._inbox.is_closed

    @property
    def last_ending(self) -> Update | None:
        """The latest `MatchOver` or `PuzzleOver`, whether or not it has been read."""
        return self._inbox.last_ending

    def refuse(self, error: TorosnetError) -> None:
        """Report input that was no action, as an `Error` event, and have the question repeated."""
        self._submit(error)

    def submit(self, checked: actions.Action | TorosnetError) -> None:
        """Pass on what another seat's `act` or `refuse` has already checked."""
        self._submit(checked)

    def through(self, submit: Submit) -> "InterfaceSeat":
        """The same seat, with its actions given to `submit` instead."""
        return InterfaceSeat(self._inbox, submit)


class SharedKeyboard:
    """`seat` is that of whoever must move. Nothing of the other's passes through it meanwhile."""

    def __init__(self, first: InterfaceSeat, second: InterfaceSeat) -> None:
        self._holder, self._waiting = first, second
        self._questions: dict[InterfaceSeat, Update] = {}
        self._inbox = Inbox(plays=True)
        self._inbox.view = first.view
        self.seat = InterfaceSeat(self._inbox, self._submit)

    async def run(self) -> None:
        """Pass updates on until both seats have closed."""
        seats = (self._holder, self._waiting)
        ends = await asyncio.gather(*map(self._follow, seats), return_exceptions=True)
        self._inbox.close(next((end for end in ends if isinstance(end, Exception)), None))

    async def _follow(self, seat: InterfaceSeat) -> None:
        async for update in seat.updates():
            if isinstance(update.event, events.NeedSecret | events.YourTurn):
                self._questions[seat] = update
            if seat is self._holder:
                self._inbox.tell(update)
                self._inbox.view = seat.view
            self._hand_over_if_due()

    def _hand_over_if_due(self) -> None:
        holder, waiting = self._holder, self._waiting
        # The two sides hear of a move one after the other. Both must have heard of the last.
        is_settled = not (holder.has_unread or waiting.has_unread) and _step(holder) == _step(
            waiting
        )
        if is_settled and _is_asked(waiting) and not _is_asked(holder):
            self._holder, self._waiting, view = waiting, holder, waiting.view
            assert view.side
            self._inbox.tell(Update(events.HandOver(view.side, view.name), view))
            self._inbox.tell(Update(self._questions[waiting].event, view))

    def _submit(self, action: actions.Action | TorosnetError) -> None:
        # Both are here, so one key agrees to a rematch for both.
        is_for_both = isinstance(action, actions.Rematch)
        for seat in (self._waiting, self._holder) if is_for_both else (self._holder,):
            seat.submit(action)
        # A seat's view is the latest, even before its updates have been passed on.
        self._inbox.view = self._holder.view


def _is_asked(seat: InterfaceSeat) -> bool:
    return "secret" in seat.view.actions or "guess" in seat.view.actions


def _step(seat: InterfaceSeat) -> object:
    return seat.view.match, seat.view.round, seat.view.turn
