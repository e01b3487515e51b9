"""One websocket, as the rest of the program sees it: messages in, messages out."""

import asyncio
import logging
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
MAX_BACKLOG_BYTES = 4 * 1024 * 1024


class Channel:
    """The connection may have ended already: after packet loss, its end can come with its start."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._closing: asyncio.Task[None] | None = None
        self.remote_address = self._about("peername")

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

    def send_or_drop(self, message: bytes) -> None:
        """Send to someone whom the players will not wait for."""
        if self._is_up and self._connection.transport.get_write_buffer_size() > MAX_BACKLOG_BYTES:
            self.abort()
        else:
            self.send(message)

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
        if self._is_up:
            self._connection.transport.abort()

    @property
    def _is_up(self) -> bool:
        """Once it is not, a TLS transport answers nothing, and may raise."""
        return self._connection.state is not State.CLOSED

    def _about(self, name: str) -> Any:
        return self._connection.transport.get_extra_info(name) if self._is_up else None

    async def _close(self) -> None:
        try:
            # close_timeout does not cover a write that a stalled reader blocks.
            async with asyncio.timeout(1):
                await self._connection.close()
        except TimeoutError:
            self.abort()
