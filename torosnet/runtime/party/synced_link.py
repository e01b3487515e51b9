"""A link to another computer, on which nothing leaves before what it rests on is on the disk."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from torosnet.runtime.driver import Link

Synced = Callable[[], Awaitable[None]]


class _SyncedLink:
    def __init__(self, link: Link) -> None:
        self._link = link
        # None is for hanging up.
        self._waiting: asyncio.Queue[bytes | None] = asyncio.Queue()

    @property
    def is_busy(self) -> bool:
        return self._link.is_busy

    def __aiter__(self) -> AsyncIterator[bytes]:
        return aiter(self._link)

    def send(self, message: bytes) -> None:
        self._waiting.put_nowait(message)

    def hang_up(self) -> None:
        self._waiting.put_nowait(None)

    async def pass_on(self, synced: Synced) -> None:
        try:
            while True:
                batch = [await self._waiting.get()]
                batch += (self._waiting.get_nowait() for _ in range(self._waiting.qsize()))
                await synced()
                for message in batch:
                    if message is None:
                        return
                    self._link.send(message)
        finally:
            self._link.hang_up()


@asynccontextmanager
async def after_syncing(link: Link, synced: Synced) -> AsyncIterator[Link]:
    """At the end of the block, all that was sent has been passed on to the link."""
    held = _SyncedLink(link)
    passing = asyncio.create_task(held.pass_on(synced))
    try:
        yield held
    finally:
        held.hang_up()
        await passing
