"""A seat, as a screen, a bot or a program holds it, and the inbox through which it is told."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from typing import Any

from msgspec.structs import replace

from torosnet import actions, events
from torosnet.engine.views import Update, View
from torosnet.errors import N_, InputError

_MOVES = frozenset({"secret", "guess", "propose", "give_up"})


class Inbox:
    """The table's end of a seat. Beside a bot, a person's seat `plays` no moves."""

    view: View

    def __init__(self, *, plays: bool) -> None:
        self.plays = plays
        # Anything but an update is the end of the sitting.
        self.unread: asyncio.Queue[Update | Exception | None] = asyncio.Queue()

    def tell(self, update: Update) -> None:
        if not self.plays:
            allowed = tuple(name for name in update.view.actions if name not in _MOVES)
            is_question = isinstance(update.event, events.NeedSecret | events.YourTurn)
            event = events.Changed() if is_question else update.event
            update = Update(event, replace(update.view, actions=allowed))
        self.view = update.view
        self.unread.put_nowait(update)

    def end(self, failure: Exception | None = None) -> None:
        self.unread.put_nowait(failure)


class Seat:
    """Whoever plays or watches: a `view`, a stream of `updates`, and `act`."""

    def __init__(self, inbox: Inbox, submit: Callable[[actions.Action | InputError], None]) -> None:
        self._inbox, self._submit = inbox, submit

    @property
    def view(self) -> View:
        """The latest, which may be ahead of the updates read so far."""
        return self._inbox.view

    async def updates(self) -> AsyncIterator[Update]:
        """The present state, then each event, until the sitting ends. One reader at a time."""
        while isinstance(update := await self._inbox.unread.get(), Update):
            yield update
        self._inbox.end(update)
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
