"""One websocket, as the rest of the program sees it: messages in, messages out."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from websockets.asyncio.connection import Connection, broadcast
from websockets.exceptions import ConnectionClosed
from websockets.protocol import State

from torosnet.side.messages import MAX_MESSAGE_BYTES

# What strangers do to a connection is no news to a player.
QUIET = logging.getLogger("torosnet.net")
QUIET.addHandler(logging.NullHandler())
QUIET.propagate = False

# A silent break is noticed within about four and a half seconds.
SETTINGS: dict[str, Any] = {
    "ping_interval": 1,
    "ping_timeout": 3,
    "close_timeout": 0.5,
    "max_size": MAX_MESSAGE_BYTES,
    "max_queue": 8,
    "compression": None,
    "logger": QUIET,
}
STUCK_TIME = 3


class Channel:
    """The connection may have ended already: after packet loss, its end can come with its start."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._closing: asyncio.Task[None] | None = None
        self.remote_address = self._about("peername")
        # asyncio does this only for sockets of its own. Without it, a guess that follows an answer
        # waits 40 ms for that answer's acknowledgement.
        if sock := self._about("socket"):
            with suppress(OSError):
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._check_backlog(0, 0)

    @property
    def certificate(self) -> bytes:
        """The server's, in DER."""
        if tls := self._about("ssl_object"):
            return bytes(tls.getpeercert(binary_form=True))
        raise ConnectionError("closed")

    async def __aiter__(self) -> AsyncIterator[bytes]:
        """Each message, until the connection ends, however it does."""
        with suppress(ConnectionError):
            while True:
                yield await self.receive()

    async def receive(self) -> bytes:
        try:
            return await self._connection.recv(decode=False)
        except ConnectionClosed as closed:
            raise ConnectionError(closed) from closed

    def send(self, message: bytes) -> None:
        """Never waits and never fails: only the other end's reply shows that something arrived."""
        broadcast([self._connection], message.decode())

    async def send_in_turn(self, message: bytes) -> None:
        """Send at the pace at which the other end reads."""
        try:
            await self._connection.send(message, text=True)
        except ConnectionClosed as closed:
            raise ConnectionError(closed) from closed

    def hang_up(self) -> None:
        """Start closing, after what has been sent."""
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
        """Once it is not, a TLS transport answers nothing, and may raise."""
        connection = self._connection
        return connection.state is not State.CLOSED and not connection.transport.is_closing()

    def _about(self, name: str) -> Any:
        return self._connection.transport.get_extra_info(name) if self._is_up else None

    def _check_backlog(self, before: int, seconds_stuck: int) -> None:
        """Pings wait behind unsent bytes, so they cannot show that a reader has stalled."""
        if self._is_up:
            backlog = self._connection.transport.get_write_buffer_size()
            seconds_stuck = seconds_stuck + 1 if 0 < before <= backlog else 0
            if seconds_stuck >= STUCK_TIME:
                self.abort()
            else:
                asyncio.get_running_loop().call_later(
                    1, self._check_backlog, backlog, seconds_stuck
                )

    async def _close(self) -> None:
        try:
            # close_timeout does not cover a write that a stalled reader blocks.
            async with asyncio.timeout(1):
                await self._connection.close()
        except TimeoutError:
            self.abort()
