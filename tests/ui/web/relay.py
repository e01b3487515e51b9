"""A TCP relay between a phone and its computer, which can fail as Wi-Fi does."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

LOOPBACK = "127.0.0.1"


class Relay:
    """`loses` holds the directions, "up" and "down", in which bytes vanish without a word.

    `captured` holds all that has passed, for each connection and direction.
    """

    def __init__(self, url):
        self.loses, self.captured = set(), []
        self._port = urlsplit(url).port
        self._listener = socket.create_server((LOOPBACK, 0))
        self._sockets = []
        self.url = url.replace(f":{self._port}/", f":{self._listener.getsockname()[1]}/")
        threading.Thread(target=self._accept, daemon=True).start()

    def break_connections(self):
        for each in list(self._sockets):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self.break_connections()
        self.loses = set()

    def close(self):
        self._sockets.append(self._listener)
        self.break_connections()
        for each in self._sockets:
            each.close()

    def _accept(self):
        with suppress(OSError):
            while phone := self._listener.accept()[0]:
                try:
                    computer = socket.create_connection((LOOPBACK, self._port))
                except OSError:
                    phone.close()
                    continue
                self._sockets += [phone, computer]
                self.captured.append(kept := {"up": bytearray(), "down": bytearray()})
                for way in ((phone, computer, "up", kept), (computer, phone, "down", kept)):
                    threading.Thread(target=self._pass_on, args=way, daemon=True).start()

    def _pass_on(self, source, target, direction, kept):
        with suppress(OSError):
            while data := source.recv(65536):
                if direction not in self.loses:
                    kept[direction] += data
                    target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
