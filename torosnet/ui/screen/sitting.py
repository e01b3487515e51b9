"""A running table and our seat at it. It outlives the screen, so it always ends in good order."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from torosnet import events
from torosnet.core.verdict import Verdict
from torosnet.engine.machine import StateMachine
from torosnet.engine.views import Update
from torosnet.errors import TorosnetError
from torosnet.runtime.driver import Driver
from torosnet.ui.present import messages
from torosnet.ui.present.i18n import _


class Sitting:
    def __init__(self, driver: Driver[StateMachine]) -> None:
        self.seat = driver.add_seat()
        self.quit = driver.quit
        self.is_advertised = driver.is_advertised
        self.verdict: Verdict | None = None
        self.failure: TorosnetError | None = None
        self._running = asyncio.create_task(driver.run())
        self._last_ending: Update | None = None

    async def updates(self) -> AsyncIterator[Update]:
        async for update in self.seat.updates():
            if isinstance(update.event, events.MatchOver):
                self._last_ending = update
            yield update

    async def end(self) -> None:
        """Stop the table, and wait until it has put everything away. An open match is kept."""
        self.quit()
        try:
            self.verdict = await asyncio.shield(self._running)
        except TorosnetError as error:
            self.failure = error
        with suppress(TorosnetError):
            async for _update in self.updates():
                pass

    def farewell(self) -> list[str]:
        """The last verdict, where its record is, and how to resume."""
        if not self._last_ending:
            return []
        event = self._last_ending.event
        lines = messages.news(event, self._last_ending.view)
        if isinstance(event, events.MatchOver) and event.record:
            lines.append(_("The record is in {path}", path=event.record))
        return lines
