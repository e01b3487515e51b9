"""A small web server: one page, and an encrypted websocket for that page alone."""

import asyncio
import gzip
import re
import socket
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from functools import lru_cache
from http import HTTPStatus

from msgspec import Struct
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from torosnet.net import noise
from torosnet.net.channel import Channel
from torosnet.net.limited_listener import LimitedListener, Report

SOCKET_PATH = "/seat"
HELLO_TIME = 5.0
# When a whole party scans the QR code at once, the listener may fill up. For this many seconds,
# later connections wait for room instead of displacing the earlier ones.
BURST_TIME = 3.0
MAX_MESSAGE_BYTES = 8 * 1024
# A phone's Wi-Fi sleeps to save power, so it gets longer to answer than a computer does.
SILENCE_TIME = 15.0
# Another site can point a name of its own at this machine (DNS rebinding). So a request must be
# for an address, or for the one name that this machine advertises.
_ADDRESS = r"localhost|[0-9]{1,3}(?:\.[0-9]{1,3}){3}|\[[0-9a-f:.]+\]"
# Whatever word is typed after the address opens the page, which then asks for what is missing.
_PAGE_PATH = re.compile(r"/[^./]*/?")

# Takes a client's first message. Returns an awaitable that serves it, or None to refuse it.
Admit = Callable[[bytes, noise.EncryptedChannel], Awaitable[None] | None]


class Site(Struct, frozen=True):
    """`policy` is its content security policy, but for the socket. `name` is our `.local` one."""

    page: bytes
    policy: str
    key: noise.ServerKey
    name: str | None = None


def serving(
    sock: socket.socket, site: Site, admit: Admit, report: Report
) -> AbstractAsyncContextManager[None]:
    """Serve for as long as the block lasts."""
    listener = LimitedListener(sock, BURST_TIME)

    async def serve(channel: Channel) -> None:
        async with asyncio.timeout(HELLO_TIME):
            encrypted = await noise.accept(channel, site.key)
            hello = await encrypted.receive()
        if admitted := admit(hello, encrypted):
            listener.mark_authenticated(channel)
            await admitted

    return listener.serving(
        serve,
        report,
        SILENCE_TIME,
        process_request=lambda _, request: _respond(request, site),
        max_size=MAX_MESSAGE_BYTES,
    )


def _respond(request: Request, site: Site) -> Response | None:
    """The response to a request, or None to let it become a websocket."""
    host, origin, encodings = (
        ",".join(request.headers.get_all(name)).lower()
        for name in ("Host", "Origin", "Accept-Encoding")
    )
    path = request.path.partition("?")[0]
    names = f"{_ADDRESS}|{re.escape(site.name)}" if site.name else _ADDRESS
    if not (found := re.fullmatch(f"({names})(:[0-9]{{1,5}}|)", host)):
        return _response(HTTPStatus.MISDIRECTED_REQUEST)
    name, port = found.groups()
    if path == SOCKET_PATH:
        # A page that came from an address goes on by our name, if that address stops working.
        origins = names if name == site.name else re.escape(name)
        is_our_page = re.fullmatch(f"http://({origins}){port}", origin)
        return None if is_our_page else _response(HTTPStatus.FORBIDDEN)
    if not _PAGE_PATH.fullmatch(path):
        return _response(HTTPStatus.NOT_FOUND)
    response = _response(HTTPStatus.OK, site.page, is_zipped="gzip" in encodings)
    # Safari before 15.4 does not count a websocket as 'self', so the policy names its address too.
    # A policy cannot name an IPv6 address, so for one of those we rely on 'self' alone.
    hosts = dict.fromkeys(each for each in (name, site.name) if each and not each.startswith("["))
    sockets = " ".join(f"ws://{each}{port}" for each in hosts)
    response.headers["Content-Security-Policy"] = f"{site.policy}; connect-src 'self' {sockets}"
    return response


def _response(status: HTTPStatus, page: bytes = b"", *, is_zipped: bool = False) -> Response:
    content = page or f"{status.value} {status.phrase}\n".encode()
    content = _zipped(content) if is_zipped else content
    headers = {
        "Content-Type": "text/html; charset=utf-8",
        "Content-Length": str(len(content)),
        "Connection": "close",
        "Cache-Control": "no-cache",
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }
    if is_zipped:
        headers["Content-Encoding"] = "gzip"
    return Response(status.value, status.phrase, Headers(headers), content)


_zipped = lru_cache(maxsize=8)(gzip.compress)
