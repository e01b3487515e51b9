"""One websocket, as the rest of the program sees it: messages in, messages out.

A ping travels behind whatever was sent before it, so on a slow link its answer can be very late.
A channel therefore puts pings between its messages, takes each answer as a receipt for the bytes
before it, and keeps only a few bytes in flight. The link is alive for as long as it delivers.
"""

import asyncio
import logging
import socket
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from websockets.asyncio.connection import Connection
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.protocol import State

from torosnet.engine import messages
from torosnet.engine.messages import BATCH_BYTES, MAX_MESSAGE_BYTES
from torosnet.errors import TorosnetError
from torosnet.waiting import Changes

# websockets logs every malformed connection. Players should not see that.
_LOGGER = logging.getLogger("torosnet.net")
_LOGGER.addHandler(logging.NullHandler())
_LOGGER.propagate = False

SETTINGS: dict[str, Any] = {
    # The channel sends the pings.
    "ping_interval": None,
    "close_timeout": 0.5,
    "max_size": MAX_MESSAGE_BYTES,
    "max_queue": 8,
    "compression": None,
    "logger": _LOGGER,
}
# A link that delivers nothing for this many seconds is lost.
SILENCE_TIME = 4.5
# In that time it is pinged this often, and looked at twice as often.
_PINGS_IN_A_SILENCE = 4.5
# How long closing waits for the messages that are still being delivered.
FLUSH_TIME = 60.0
# In a long transfer we send a ping after every _PING_BYTES. We stop writing while _WINDOW_BYTES or
# more are still waiting to be confirmed by a pong.
_PING_BYTES = BATCH_BYTES // 2
_WINDOW_BYTES = BATCH_BYTES * 2
# This much can still arrive during the closing handshake, so closing does not wait for it.
_FEW_BYTES = 2048


class Channel:
    """Sends and receives whole messages, and drops a link that has stopped delivering.

    It may be given a connection that is already closed: after packet loss, the opening and the
    closing can arrive together.
    """

    def __init__(self, connection: Connection, silence_time: float = SILENCE_TIME) -> None:
        # Whether messages are sent as bytes. Otherwise they are sent as text.
        self.is_binary = False
        self._connection = connection
        self._closing: asyncio.Task[None] | None = None
        self._silence_time = self._time_left = silence_time
        self._outbox: deque[bytes] = deque()
        # Counts of bytes: all that were written, those before our last ping, and those delivered.
        self._written = self._pinged = self._delivered = 0
        self._changes = Changes()
        self.remote_address = self._transport_info("peername")
        # Turn off Nagle's algorithm, which asyncio does only for sockets that it made itself.
        # Otherwise a guess that follows an answer waits 40 ms for that answer's acknowledgement.
        if sock := self._transport_info("socket"):
            with suppress(OSError):
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._watching = asyncio.create_task(self._watch())

    @property
    def certificate(self) -> bytes:
        """The server's TLS certificate, in DER."""
        if tls := self._transport_info("ssl_object"):
            return bytes(tls.getpeercert(binary_form=True))
        raise ConnectionError("closed")

    @property
    def remote_host(self) -> str | None:
        """The other end's address. A dual-stack socket gives an IPv4 address an IPv6 prefix."""
        return self.remote_address[0].removeprefix("::ffff:") if self.remote_address else None

    @property
    def is_busy(self) -> bool:
        """Whether much of what we sent has yet to be delivered."""
        return bool(self._outbox) or self._written - self._delivered > _FEW_BYTES

    @property
    def was_interrupted(self) -> bool:
        """Whether the connection broke while we were sending something long."""
        return self.is_busy and self._connection.close_code == CloseCode.ABNORMAL_CLOSURE

    async def __aiter__(self) -> AsyncIterator[bytes]:
        """Each message, until the connection ends, however it does."""
        with suppress(ConnectionError):
            while True:
                yield await self.receive()

    async def receive(self) -> bytes:
        try:
            message = await self._connection.recv(decode=False)
        except ConnectionClosed as closed:
            raise ConnectionError(closed) from closed
        # A message shows that the link is alive, as a pong may be queued behind it. It does not
        # count while our own messages pile up, since the peer has then stopped reading.
        if self._is_up and not (self._outbox or self._connection.transport.get_write_buffer_size()):
            self._time_left = self._silence_time
        return message

    def send(self, message: bytes) -> None:
        """Queue a message for sending.

        This never waits, and never fails even if the link is down. Only a reply from the other end
        shows that a message arrived.
        """
        if self._is_up:
            self._outbox.append(message)
            self._write()

    def send_refusal(self, error: TorosnetError) -> None:
        self.send(messages.write(messages.Refused.of(error)))

    async def send_in_turn(self, message: bytes) -> None:
        """Send at the pace at which the other end reads."""
        self.send(message)
        await self.drain()

    async def drain(self) -> None:
        """Wait until all that has been queued so far is on its way."""
        queued = self._written + sum(map(len, self._outbox))
        await self._until(lambda: self._written >= queued)

    def hang_up(self) -> None:
        """Start closing. Whatever is sent before the caller's next `await` is still delivered."""
        self._closing = self._closing or asyncio.create_task(self._close())

    async def close(self) -> None:
        self.hang_up()
        assert self._closing
        await asyncio.shield(self._closing)

    def abort(self) -> None:
        if self._connection.state is not State.CLOSED:
            self._connection.transport.abort()

    @property
    def _is_up(self) -> bool:
        """Check this before using the transport: a closed TLS transport may raise."""
        connection = self._connection
        return connection.state is not State.CLOSED and not connection.transport.is_closing()

    @property
    def _ping_every(self) -> float:
        return self._silence_time / _PINGS_IN_A_SILENCE

    def _transport_info(self, name: str) -> Any:
        return self._connection.transport.get_extra_info(name) if self._is_up else None

    def _write(self) -> None:
        """Write from the outbox, until a ping is due or enough is in flight."""
        while self._written - self._pinged < _PING_BYTES:
            if not self._outbox or self._written - self._delivered >= _WINDOW_BYTES:
                break
            message = self._outbox.popleft()
            self._written += len(message)
            broadcast([self._connection], message if self.is_binary else message.decode())
        self._changes.notify()

    async def _until(self, condition: Callable[[], bool]) -> None:
        await self._changes.until(lambda: not self._is_up or condition())
        if not self._is_up:
            raise ConnectionError("closed")

    async def _watch(self) -> None:
        """Drop the link when it stops delivering.

        Time is counted in ticks, not read from a clock, so the time for which this process was
        suspended is not taken for silence from the other end.
        """
        pinging = asyncio.create_task(self._ping())
        closed = asyncio.create_task(self._connection.wait_closed())
        try:
            while self._time_left > 0 and not closed.done():
                await asyncio.wait([closed], timeout=(tick := self._ping_every / 2))
                self._time_left -= tick
        finally:
            pinging.cancel()
            closed.cancel()
            self.abort()
            self._changes.notify()

    async def _ping(self) -> None:
        with suppress(ConnectionClosed):
            while True:
                await self._changes.until(self._needs_a_ping, self._ping_every)
                written = self._written
                pong = asyncio.ensure_future(await self._connection.ping())
                pong.add_done_callback(partial(self._on_pong, written))
                self._pinged = written
                self._write()

    def _on_pong(self, written: int, pong: asyncio.Future[float]) -> None:
        if not pong.cancelled() and not pong.exception():
            self._delivered, self._time_left = written, self._silence_time
            self._write()

    async def _close(self) -> None:
        self._silence_time = SILENCE_TIME
        self._time_left = min(self._time_left, SILENCE_TIME)
        self._changes.notify()
        try:
            # The system throws away what is still in flight when the program exits.
            with suppress(ConnectionError):
                async with asyncio.timeout(FLUSH_TIME):
                    await self._until(lambda: not self.is_busy)
            # close_timeout does not cover a write that a stalled reader blocks.
            async with asyncio.timeout(1):
                await self._connection.close()
        except TimeoutError:
            self.abort()

    def _needs_a_ping(self) -> bool:
        """Whether to ping now, without waiting for the regular ping.

        We do so after many bytes, and when closing, to find out whether the last ones arrived.
        """
        unpinged = self._written - self._pinged
        return unpinged >= _PING_BYTES or bool(unpinged and self._closing and self.is_busy)
