"""A link between two sides in one process."""

import asyncio
from collections.abc import AsyncIterator

from torosnet.core.verdict import Player
from torosnet.engine.side import Side
from torosnet.runtime.driver import Driver, Task


class _End:
    def __init__(self, inbox: asyncio.Queue[bytes], outbox: asyncio.Queue[bytes]) -> None:
        self._inbox, self._outbox = inbox, outbox

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while message := await self._inbox.get():
            yield message

    def send(self, message: bytes) -> None:
        self._outbox.put_nowait(message)

    def hang_up(self) -> None:
        self._outbox.put_nowait(b"")


def link(ours: Driver[Side], theirs: Driver[Side]) -> tuple[Task, Task]:
    """The task that each driver must run, for the two to be linked."""
    there: asyncio.Queue[bytes] = asyncio.Queue()
    back: asyncio.Queue[bytes] = asyncio.Queue()

    async def our_end() -> None:
        await ours.use_link(_End(back, there), _player_of(theirs))
        # This link never comes back, so there is nothing to wait for.
        ours.quit()

    async def their_end() -> None:
        await theirs.use_link(_End(there, back), _player_of(ours))

    return our_end, their_end


def _player_of(driver: Driver[Side]) -> Player:
    return Player(driver.machine.config.name, driver.machine.key.public)
