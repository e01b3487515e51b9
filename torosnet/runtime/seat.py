"""A seat, as an interface, a bot or a program holds it, and the queue through which it is told."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from typing import Any

from msgspec.structs import replace

from torosnet import actions, events
from torosnet.engine.views import Update, View
from torosnet.errors import N_, InputError, TorosnetError

_MOVES = frozenset({"secret", "guess", "propose", "give_up", "take_back", "hint"})

Submit = Callable[[actions.Action | TorosnetError], None]


class Inbox:
    """The driver's end of a seat. When a bot makes the moves, a person's seat `plays` none."""

    view: View

    def __init__(self, *, plays: bool) -> None:
        self.plays = plays
        self.is_closed = False
        self.last_ending: Update | None = None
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

    def close(self, failure: Exception | None = None) -> None:
        self.is_closed = True
        self.unread.put_nowait(failure)


class Seat:
    """A place at a match, for whoever plays or watches: a `view`, its `updates`, and `act`."""

    def __init__(self, inbox: Inbox, submit: Submit) -> None:
        self._inbox, self._submit = inbox, submit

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
