"""A link between two sides in one process."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial

from torosnet.core.verdict import Player
from torosnet.engine.side import Side
from torosnet.runtime.driver import Driver, Link
from torosnet.waiting import Task


class _End:
    is_busy = False

    def __init__(self, inbox: asyncio.Queue[bytes], outbox: asyncio.Queue[bytes]) -> None:
        self._inbox, self._outbox = inbox, outbox

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while message := await self._inbox.get():
            yield message

    def send(self, message: bytes) -> None:
        self._outbox.put_nowait(message)

    def hang_up(self) -> None:
        self._outbox.put_nowait(b"")


def ends() -> tuple[Link, Link]:
    """What is sent on either of these arrives on the other."""
    there: asyncio.Queue[bytes] = asyncio.Queue()
    back: asyncio.Queue[bytes] = asyncio.Queue()
    return _End(back, there), _End(there, back)


def link(
    ours: Driver[Side], theirs: Driver[Side], is_named: asyncio.Event | None
) -> tuple[Task, Task]:
    """The task that each driver must run. With `is_named`, they wait for that to be linked."""
    near, far = ends()

    async def use_link(driver: Driver[Side], end: Link, other: Driver[Side]) -> None:
        if is_named:
            await is_named.wait()
        await driver.use_link(end, Player(other.machine.config.name, other.machine.key.public))

    async def our_end() -> None:
        await use_link(ours, near, theirs)
        # This link never comes back, so there is nothing to wait for.
        if theirs.failure:
            ours.fail(theirs.failure)
        else:
            ours.quit()

    return our_end, partial(use_link, theirs, far, ours)
