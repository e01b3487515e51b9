"""A listening socket that bounds how many strangers may wait on it."""

import socket
from collections import Counter
from contextlib import suppress
from typing import Any

# asyncio gives each TLS connection a buffer of 256 KiB, before it has sent a byte.
MAX_STRANGERS = 128


class Porch(socket.socket):
    """When it is full, the oldest stranger from the busiest address makes room for the newest."""

    def __init__(self, listening: socket.socket) -> None:
        super().__init__(fileno=listening.detach())
        self._strangers: dict[Any, socket.socket] = {}

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        waiting = {at: other for at, other in self._strangers.items() if other.fileno() != -1}
        if len(waiting) >= MAX_STRANGERS:
            ((busiest, _),) = Counter(at[0] for at in waiting).most_common(1)
            _show_out(waiting.pop(next(at for at in waiting if at[0] == busiest)))
        self._strangers = waiting | {address: connection}
        return connection, address

    def let_in(self, address: Any) -> None:
        self._strangers.pop(address, None)

    def clear(self) -> None:
        while self._strangers:
            _show_out(self._strangers.popitem()[1])


def _show_out(connection: socket.socket) -> None:
    # Its transport sees the end of the stream, and closes it.
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
