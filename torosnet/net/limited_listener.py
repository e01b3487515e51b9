"""A listening socket that bounds how many strangers may wait on it."""

import asyncio
import gc
import socket
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Any

from websockets.asyncio.server import ServerConnection, serve

from torosnet.errors import N_, TorosnetError
from torosnet.net.channel import SETTINGS, SILENCE_TIME, Channel

# asyncio gives each TLS connection a buffer of 256 KiB, before it has sent a byte.
MAX_STRANGERS = 128
OPEN_TIME = 5.0
# A connection that has ended holds that buffer in a cycle, and the collector counts only objects.
COLLECT_EVERY = 32

# Told why a visit went wrong on our side.
Report = Callable[[TorosnetError], None]


class LimitedListener(socket.socket):
    """When it is full, the oldest stranger from the busiest address makes room for the newest."""

    def __init__(self, listening: socket.socket) -> None:
        super().__init__(fileno=listening.detach())
        self._strangers: dict[Any, socket.socket] = {}
        self._leaving: list[socket.socket] = []
        self._arrivals = count(1)

    def accept(self) -> tuple[socket.socket, Any]:
        if next(self._arrivals) % COLLECT_EVERY == 0:
            gc.collect()
            # The loop will ask again, after it has closed those who were shown out.
            raise BlockingIOError
        connection, address = super().accept()
        self._leaving = list(filter(_is_open, self._leaving))
        if len(self._leaving) >= MAX_STRANGERS:
            # On Windows they may linger until they time out, and `select` takes only 512.
            connection.close()
            raise BlockingIOError
        waiting = {at: other for at, other in self._strangers.items() if _is_open(other)}
        if len(waiting) >= MAX_STRANGERS:
            ((busiest, _),) = Counter(at[0] for at in waiting).most_common(1)
            self._leaving.append(waiting.pop(next(at for at in waiting if at[0] == busiest)))
            _show_out(self._leaving[-1])
        self._strangers = waiting | {address: connection}
        return connection, address

    def let_in(self, channel: Channel) -> None:
        self._strangers.pop(channel.remote_address, None)

    @asynccontextmanager
    async def serving(
        self,
        visit: Callable[[Channel], Awaitable[None]],
        report: Report,
        silence_time: float = SILENCE_TIME,
        **options: Any,
    ) -> AsyncIterator[None]:
        """Serve websockets here. A visit may end by timing out, or by losing its connection."""
        channels: set[Channel] = set()

        async def handle(connection: ServerConnection) -> None:
            channels.add(channel := Channel(connection, silence_time))
            try:
                with suppress(ConnectionError, TimeoutError):
                    await visit(channel)
            except Exception as error:
                # websockets would only log it.
                report(error if isinstance(error, TorosnetError) else _unexpected(error))
            await channel.close()
            channels.remove(channel)

        options = SETTINGS | {"server_header": None, "open_timeout": OPEN_TIME} | options
        with self:
            async with serve(handle, sock=self, **options):
                try:
                    yield
                finally:
                    # The server would wait for each of them to time out.
                    while self._strangers:
                        _show_out(self._strangers.popitem()[1])
                    # The server would also cut off whatever is still being delivered.
                    await asyncio.gather(*(channel.close() for channel in channels))


def _unexpected(error: Exception) -> TorosnetError:
    return TorosnetError(
        "connection_failed",
        N_("A connection failed on this machine ({cause}). If it happens again, update torosnet."),
        cause=repr(error)[:200],
    )


def _is_open(connection: socket.socket) -> bool:
    return connection.fileno() != -1


def _show_out(connection: socket.socket) -> None:
    # Its transport sees the end of the stream, and closes it.
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
