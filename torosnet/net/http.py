"""A small web server: a few fixed files, and a websocket that only our own page may open."""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from http import HTTPStatus

from msgspec import Struct
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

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
_ADDRESS = r"localhost|[0-9]{1,3}(\.[0-9]{1,3}){3}|\[[0-9a-f:.]+\]"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self' {socket}; frame-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)

# Takes a client's first message. Returns an awaitable that serves it, or None to refuse it.
Admit = Callable[[bytes, Channel], Awaitable[None] | None]


class File(Struct, frozen=True):
    content_type: str
    content: bytes
    # For a page that brings its own content security policy.
    policy: str | None = None


# Makes the file for a path that is not fixed, given the languages that the browser accepts.
Make = Callable[[str, str], Awaitable[File | None]]


def serving(
    sock: socket.socket,
    files: Mapping[str, File],
    make: Make,
    admit: Admit,
    report: Report,
    name: str | None = None,
) -> AbstractAsyncContextManager[None]:
    """Serve for as long as the block lasts. `name` is accepted as a host, beside addresses."""
    names = f"{_ADDRESS}|{re.escape(name)}" if name else _ADDRESS
    hosts = re.compile(f"({names})(:[0-9]{{1,5}})?")
    listener = LimitedListener(sock, BURST_TIME)

    async def serve(channel: Channel) -> None:
        async with asyncio.timeout(HELLO_TIME):
            hello = await channel.receive()
        if admitted := admit(hello, channel):
            listener.mark_authenticated(channel)
            await admitted

    return listener.serving(
        serve,
        report,
        SILENCE_TIME,
        process_request=lambda _, request: _respond(request, files, make, hosts),
        max_size=MAX_MESSAGE_BYTES,
    )


async def _respond(
    request: Request, files: Mapping[str, File], make: Make, hosts: re.Pattern[str]
) -> Response | None:
    """The response to a request, or None to let it become a websocket."""
    host = ",".join(request.headers.get_all("Host"))
    path = request.path.partition("?")[0]
    if not hosts.fullmatch(host):
        return _response(HTTPStatus.MISDIRECTED_REQUEST)
    if path == SOCKET_PATH:
        is_our_page = request.headers.get_all("Origin") == [f"http://{host}"]
        return None if is_our_page else _response(HTTPStatus.FORBIDDEN)
    languages = ",".join(request.headers.get_all("Accept-Language"))
    if not (file := files.get(path) or await make(path, languages)):
        return _response(HTTPStatus.NOT_FOUND)
    response = _response(HTTPStatus.OK, file)
    # Safari before 15.4 does not count a websocket as 'self', so the policy names its address too.
    # A policy cannot name an IPv6 address, so for one of those we rely on 'self' alone.
    source = "" if host.startswith("[") else f"ws://{host}"
    response.headers["Content-Security-Policy"] = file.policy or _POLICY.format(socket=source)
    return response


def _response(status: HTTPStatus, file: File | None = None) -> Response:
    file = file or File("text/plain", f"{status.value} {status.phrase}\n".encode())
    headers = {
        "Content-Type": f"{file.content_type}; charset=utf-8",
        "Content-Length": str(len(file.content)),
        "Connection": "close",
        "Cache-Control": "no-cache",
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status.value, status.phrase, Headers(headers), file.content)
