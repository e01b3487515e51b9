"""A seat, as a screen, a bot or a program holds it.

The class is public, so what only torosnet itself may use has an underscore.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from torosnet.errors import N_, InputError
from torosnet.side import actions, events
from torosnet.side.views import Update, View

_MOVES = frozenset({"secret", "guess", "propose", "give_up"})


class Seat:
    """Whoever plays or watches: a `view`, a stream of `updates`, and `act`."""

    view: View

    def __init__(
        self, number: int, submit: Callable[[int, actions.Action | InputError], None], plays: bool
    ) -> None:
        self._number = number
        self._submit = partial(submit, number)
        # Beside a bot, a person's seat makes no moves.
        self._plays = plays
        self._updates: asyncio.Queue[Update | Exception | None] = asyncio.Queue()

    async def updates(self) -> AsyncIterator[Update]:
        """The present state, then each event, until the sitting ends. One reader at a time."""
        while isinstance(update := await self._updates.get(), Update):
            yield update
        self._updates.put_nowait(update)
        if update:
            raise update

    @property
    def _has_more(self) -> bool:
        return not self._updates.empty()

    async def act(self, action: actions.Action | Mapping[str, Any]) -> None:
        """Take an action, or its JSON form. One that is refused comes back as an `Error` event."""
        try:
            if not isinstance(action, actions.Action):
                action = actions.parse(action)
            if action.name in _MOVES and not self._plays:
                raise InputError("bot_plays", N_("The bot makes this side's moves."))
            self._submit(action)
        except InputError as error:
            self._submit(error)

    def _tell(self, update: Update) -> None:
        if not self._plays:
            allowed = tuple(name for name in update.view.actions if name not in _MOVES)
            is_question = isinstance(update.event, events.NeedSecret | events.YourTurn)
            event = events.Changed() if is_question else update.event
            update = Update(event, replace(update.view, actions=allowed))
        self.view = update.view
        self._updates.put_nowait(update)

    def _end(self, failure: Exception | None = None) -> None:
        self._updates.put_nowait(failure)
