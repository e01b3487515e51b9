"""A link between two tables in one process."""

import asyncio
from collections.abc import AsyncIterator

from torosnet.core.verdict import Player
from torosnet.engine.side import Side
from torosnet.runtime.driver import Driver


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


def join_up(ours: Driver[Side], theirs: Driver[Side], key: str) -> None:
    """Make `theirs` run, linked to `ours`, for as long as `ours` does."""
    there: asyncio.Queue[bytes] = asyncio.Queue()
    back: asyncio.Queue[bytes] = asyncio.Queue()

    async def attend_ours() -> None:
        await ours.attend(_End(back, there), Player(theirs.machine.config.name, key))
        # This link never comes back, so there is nothing to wait for.
        ours.quit()

    async def attend_theirs() -> None:
        await theirs.attend(_End(there, back), Player(ours.machine.config.name, key))

    async def run_theirs() -> None:
        await theirs.run()

    theirs.tasks.append(attend_theirs)
    ours.tasks += [run_theirs, attend_ours]
    ours.opposite = theirs
