"""The server's end: accepts connections, and passes on those that complete the handshake."""

import asyncio
import socket
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from torosnet.core.crypto import SigningKey
from torosnet.engine import messages
from torosnet.errors import NoGameError, PeerError, TorosnetError
from torosnet.net import handshake, hello
from torosnet.net.channel import Channel
from torosnet.net.handshake import HANDSHAKE_TIME, Handshake
from torosnet.net.join_code import JoinCode
from torosnet.net.limited_listener import LimitedListener

WELCOME = messages.write(hello.Welcome())


class Admission(Protocol):
    """Decides which clients are accepted, and serves them. To refuse one, raise a `refusal`."""

    def greet(self, client: hello.ClientHello) -> tuple[hello.ServerHello, JoinCode | None]:
        """Our hello for this client, and the code that it must prove, if any."""

    async def serve(self, client: hello.ClientHello, channel: Channel) -> None:
        """Send `WELCOME`, and return when the connection is no longer needed."""

    def report(self, error: TorosnetError) -> None:
        """Called when a connection fails for a local reason, such as a disk error."""

    def report_refusal(self, address: str, detail: str) -> None:
        """Called when a connection ends because one end broke the protocol."""


def listening(
    sock: socket.socket, key: SigningKey, admission: Admission
) -> AbstractAsyncContextManager[None]:
    """Accept clients on the socket for as long as the `async with` block lasts."""
    listener = LimitedListener(sock)
    context, certificate = handshake.server_context()

    async def run_handshake(channel: Channel) -> hello.ClientHello | None:
        theirs = await channel.receive()
        client = hello.read(theirs, hello.ClientHello)
        client.check_version()
        greeting, join_code = admission.greet(client)
        if client.role == "probe":
            channel.send(messages.write(greeting))
            return None
        if join_code:
            join_code.check_open()
        channel.send(ours := messages.write(greeting))
        await Handshake(channel, theirs, ours, certificate).as_server(key, client.key, join_code)
        return client

    async def handle(channel: Channel) -> None:
        try:
            async with asyncio.timeout(HANDSHAKE_TIME):
                client = await run_handshake(channel)
            if client:
                listener.mark_authenticated(channel)
                await admission.serve(client, channel)
        except (NoGameError, PeerError) as error:
            channel.send_refusal(error)
            if error.detail and channel.remote_host:
                admission.report_refusal(channel.remote_host, error.detail)

    return listener.serving(
        handle, admission.report, ssl=context, subprotocols=[hello.SUBPROTOCOL], origins=[None]
    )
