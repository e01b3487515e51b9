"""The client's end: probes a game, or connects to it and runs the handshake."""

import asyncio
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException
from websockets.typing import Subprotocol

from torosnet.core.crypto import SigningKey
from torosnet.endpoint import Endpoint, is_ip
from torosnet.engine import messages
from torosnet.engine.messages import refusal
from torosnet.errors import TorosnetError
from torosnet.net import handshake, hello
from torosnet.net.channel import SETTINGS, Channel
from torosnet.net.handshake import HANDSHAKE_TIME, Handshake
from torosnet.threads import in_thread

# Seconds to wait for a TCP connection. This allows for one lost SYN packet, but is short enough
# that we try again soon after the network comes back. Windows gets longer, because it takes just
# over two seconds to report a refused connection.
CONNECT_TIME = 2.5 if sys.platform == "win32" else 2.0


async def probe(endpoint: Endpoint, bind: str | None) -> hello.ServerHello:
    """The hello of the game at an endpoint. It is up to date, but not authenticated."""
    async with _opening(endpoint, bind) as channel:
        # A probe is not authenticated, so it sends a dummy key and name.
        channel.send(messages.write(hello.ClientHello(key="0" * 64, name="?", role="probe")))
        greeting = hello.read(await channel.receive(), hello.ServerHello)
    channel.hang_up()
    return greeting


async def dial(
    endpoint: Endpoint,
    bind: str | None,
    key: SigningKey,
    ours: hello.ClientHello,
    *,
    code: str | None,
    server_key: str | None,
) -> tuple[Channel, hello.ServerHello]:
    """Connect, and complete the handshake.

    If we have a code and the server asks for none, we go on only if we know its `server_key`.
    """
    async with _opening(endpoint, bind) as channel:
        channel.send(sent := messages.write(ours))
        theirs = hello.read(received := await channel.receive(), hello.ServerHello)
        theirs.check_version()
        if server_key and theirs.key != server_key:
            raise refusal("unknown_match")
        if theirs.code and code is None:
            raise refusal("code_needed")
        if code is not None and not theirs.code and not server_key:
            raise refusal("code_not_asked")
        handshake = Handshake(channel, sent, received, channel.certificate)
        await handshake.as_client(key, theirs.key, code if theirs.code else None)
        return channel, theirs


@asynccontextmanager
async def _opening(endpoint: Endpoint, bind: str | None) -> AsyncIterator[Channel]:
    """A new connection. Any failure of the network is an `OSError`."""
    async with asyncio.timeout(HANDSHAKE_TIME):
        connection = await _websocket(await _connected(endpoint, bind))
        channel = Channel(connection)
        try:
            if connection.subprotocol != hello.SUBPROTOCOL:
                raise ConnectionError("not torosnet")
            yield channel
        except TorosnetError as error:
            if error.detail:
                channel.send_refusal(error)
            await channel.close()
            raise
        except BaseException:
            channel.abort()
            raise


async def _connected(endpoint: Endpoint, bind: str | None) -> socket.socket:
    loop = asyncio.get_running_loop()
    family = socket.AF_INET6 if ":" in endpoint.host else socket.AF_INET
    host = await _resolved(endpoint.host)
    sock = socket.socket(family)
    try:
        sock.setblocking(False)
        # Otherwise the websocket's request waits 40 ms for the last TLS packet to be acknowledged.
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        if bind:
            sock.bind(socket.getaddrinfo(bind, 0, family, flags=socket.AI_NUMERICHOST)[0][4])
        async with asyncio.timeout(CONNECT_TIME):
            await loop.sock_connect(sock, (host, endpoint.port))
    except BaseException:
        sock.close()
        raise
    return sock


async def _resolved(host: str) -> str:
    """Look a name up in a daemon thread. asyncio's resolver could delay the exit past `--wait`."""
    if is_ip(host):
        return host
    return await asyncio.wrap_future(in_thread(lambda: socket.gethostbyname(host)))


async def _websocket(sock: socket.socket) -> ClientConnection:
    try:
        # Given a socket, websockets uses no proxy and follows no redirect.
        return await connect(
            "wss://torosnet/",
            sock=sock,
            ssl=handshake.client_context(),
            subprotocols=[Subprotocol(hello.SUBPROTOCOL)],
            user_agent_header=None,
            open_timeout=None,
            **SETTINGS,
        )
    except (WebSocketException, EOFError, ValueError, LookupError) as error:
        raise ConnectionError(error) from error
