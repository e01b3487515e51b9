"""A listening socket that limits its pending connections: those not yet authenticated."""

import asyncio
import gc
import socket
from collections import Counter, deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count
from time import monotonic
from typing import Any

from websockets.asyncio.server import ServerConnection, serve

from torosnet.errors import N_, TorosnetError
from torosnet.net.channel import SETTINGS, SILENCE_TIME, Channel

# asyncio gives each TLS connection a buffer of 256 KiB, before it has sent a byte.
MAX_PENDING = 128
OPEN_TIME = 5.0
# A closed connection keeps that buffer in a reference cycle. Python collects by object count and
# not by size, so we force a collection after this many connections.
COLLECT_EVERY = 32

# Called with the error when a connection fails for a local reason.
Report = Callable[[TorosnetError], None]


class LimitedListener(socket.socket):
    """A listening socket that keeps at most `MAX_PENDING` pending connections.

    When it is full, it makes room by dropping the oldest pending connection from the address that
    has the most. But if it filled up within the last `burst_time` seconds, new connections wait for
    room until that time has passed.

    asyncio has no hook before a TLS handshake, so this relies on its selector loop calling the
    socket's own `accept`. The tests of strangers in `tests/net/test_handshake.py` check that it
    does.
    """

    def __init__(self, listening: socket.socket, burst_time: float = 0.0) -> None:
        super().__init__(fileno=listening.detach())
        self._has_tls = False
        self._burst_time = burst_time
        self._pending: dict[Any, socket.socket] = {}
        self._dropped: list[socket.socket] = []
        self._arrivals = count(1)
        self._accepted_at: deque[float] = deque(maxlen=MAX_PENDING)

    def accept(self) -> tuple[socket.socket, Any]:
        if self._has_tls and next(self._arrivals) % COLLECT_EVERY == 0:
            gc.collect()
            # The event loop calls again, after it has closed the connections that were dropped.
            raise BlockingIOError
        waiting = {at: other for at, other in self._pending.items() if _is_open(other)}
        if len(waiting) >= MAX_PENDING and monotonic() - self._accepted_at[0] < self._burst_time:
            raise BlockingIOError
        connection, address = super().accept()
        self._accepted_at.append(monotonic())
        self._dropped = list(filter(_is_open, self._dropped))
        if len(self._dropped) >= MAX_PENDING:
            # On Windows a dropped connection may stay open until it times out, and `select`
            # takes only 512 sockets.
            connection.close()
            raise BlockingIOError
        if len(waiting) >= MAX_PENDING:
            ((busiest, _),) = Counter(at[0] for at in waiting).most_common(1)
            self._dropped.append(waiting.pop(next(at for at in waiting if at[0] == busiest)))
            _drop(self._dropped[-1])
        self._pending = waiting | {address: connection}
        return connection, address

    def mark_authenticated(self, channel: Channel) -> None:
        """Stop counting this connection as pending, so that it is never dropped to make room."""
        self._pending.pop(channel.remote_address, None)

    @asynccontextmanager
    async def serving(
        self,
        handler: Callable[[Channel], Awaitable[None]],
        report: Report,
        silence_time: float = SILENCE_TIME,
        **options: Any,
    ) -> AsyncIterator[None]:
        """Run `handler` for each websocket. A timeout or a lost connection ends it quietly."""
        channels: set[Channel] = set()

        async def handle(connection: ServerConnection) -> None:
            channels.add(channel := Channel(connection, silence_time))
            try:
                with suppress(ConnectionError, TimeoutError):
                    await handler(channel)
            except Exception as error:
                # Otherwise websockets would only log the error.
                report(error if isinstance(error, TorosnetError) else _unexpected(error))
            await channel.close()
            channels.remove(channel)

        options = SETTINGS | {"server_header": None, "open_timeout": OPEN_TIME} | options
        self._has_tls = "ssl" in options
        with self:
            async with serve(handle, sock=self, **options):
                try:
                    yield
                finally:
                    # Otherwise websockets would wait for each pending connection to time out.
                    while self._pending:
                        _drop(self._pending.popitem()[1])
                    # Close the channels first, or websockets would cut off the messages that are
                    # still being delivered.
                    await asyncio.gather(*(channel.close() for channel in channels))


def _unexpected(error: Exception) -> TorosnetError:
    return TorosnetError(
        "connection_failed",
        N_("A connection failed on this machine ({cause}). If it happens again, update torosnet."),
        cause=repr(error)[:200],
    )


def _is_open(connection: socket.socket) -> bool:
    return connection.fileno() != -1


def _drop(connection: socket.socket) -> None:
    # Its transport sees the end of the stream, and closes it.
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
