"""Lets a browser open our loopback servers by a LAN address, as a phone opens them.

A browser trusts a page from loopback, and gives it powers that it denies to a page from the LAN.
It goes by the address in the URL, so only that changes here, and no packet leaves the machine.
"""

import select
import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

LAN_HOSTS = {"127.0.0.1": "10.77.0.1", "[::1]": "[fd77::1]"}
# Chromium can redirect an address itself. The other engines need the proxy.
CHROMIUM_FLAGS = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP 10.77.0.1 127.0.0.1,MAP fd77::1 [::1]",
]

_NO_PASSWORD, _CONNECTED, _REFUSED = b"\5\0", b"\5\0\0\1" + bytes(6), b"\5\5\0\1" + bytes(6)
_IPV4, _NAME = 1, 3


def from_the_lan(url):
    """The URL of a server on loopback, with a LAN address in place of its own."""
    host = urlsplit(url).netloc.rpartition(":")[0]
    return url if host in LAN_HOSTS.values() else url.replace(host, LAN_HOSTS[host], 1)


@contextmanager
def running(connect=None):
    """A SOCKS 5 proxy (RFC 1928), and its address.

    `connect` is given a host and a port. By default it leads the IPv4 LAN address to loopback.
    """
    with ThreadingTCPServer(("127.0.0.1", 0), _Request) as server:
        server.daemon_threads, server.connect = True, connect or _to_loopback
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def _to_loopback(host, port):
    if host != LAN_HOSTS["127.0.0.1"]:
        raise ConnectionRefusedError(host)
    return socket.create_connection(("127.0.0.1", port))


class _Request(BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            if not (server := self._connection()):
                self.request.sendall(_REFUSED)
                return
            with server:
                self.request.sendall(_CONNECTED)
                _pass_on({self.request: server, server: self.request})

    def _connection(self):
        """To the server that the browser asks for, or None."""
        self._read(self._read(2)[1])
        self.request.sendall(_NO_PASSWORD)
        kind = self._read(4)[3]
        if kind == _IPV4:
            host = socket.inet_ntoa(self._read(4))
        elif kind == _NAME:
            host = self._read(self._read(1)[0]).decode()
        else:
            return None
        port = int.from_bytes(self._read(2))
        with suppress(OSError):
            return self.server.connect(host, port)
        return None

    def _read(self, count):
        if len(data := self.request.recv(count, socket.MSG_WAITALL)) < count:
            raise ConnectionResetError
        return data


def _pass_on(other_end):
    """Until either socket closes."""
    while True:
        for source in select.select(other_end, [], [])[0]:
            if not (data := source.recv(65536)):
                return
            other_end[source].sendall(data)
