"""The listening end: takes connections, shakes hands, and passes on those that prove a key."""

import asyncio
import socket
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from torosnet.core.crypto import SigningKey
from torosnet.engine import messages
from torosnet.errors import NoGameError, PeerError, TorosnetError
from torosnet.net import hello, tls
from torosnet.net.channel import Channel
from torosnet.net.handshake import HANDSHAKE_TIME, Handshake, JoinCode
from torosnet.net.limited_listener import LimitedListener

WELCOME = messages.write(hello.Welcome())


class Admission(Protocol):
    """Decides who comes in. Raising a `refusal` turns someone away."""

    def greet(self, visitor: hello.ClientHello) -> tuple[hello.ServerHello, JoinCode | None]: ...

    async def serve(self, visitor: hello.ClientHello, channel: Channel) -> None:
        """Send `WELCOME`, and return when the connection is no longer needed."""

    def report(self, error: TorosnetError) -> None:
        """A visit went wrong through no fault of the visitor, as when the disk fails."""

    def report_refusal(self, address: str, detail: str) -> None:
        """A visit ended because one end found that the other had broken the protocol."""


def listening(
    sock: socket.socket, key: SigningKey, admission: Admission
) -> AbstractAsyncContextManager[None]:
    listener = LimitedListener(sock)
    context, certificate = tls.server_context()

    async def shake_hands(channel: Channel) -> hello.ClientHello | None:
        theirs = await channel.receive()
        visitor = hello.read(theirs, hello.ClientHello)
        visitor.check_version()
        greeting, join_code = admission.greet(visitor)
        if visitor.role == "probe":
            channel.send(messages.write(greeting))
            return None
        if join_code:
            join_code.check_open()
        channel.send(ours := messages.write(greeting))
        await Handshake(channel, theirs, ours, certificate).as_server(key, visitor.key, join_code)
        return visitor

    async def visit(channel: Channel) -> None:
        try:
            async with asyncio.timeout(HANDSHAKE_TIME):
                visitor = await shake_hands(channel)
            if visitor:
                listener.let_in(channel)
                await admission.serve(visitor, channel)
        except (NoGameError, PeerError) as error:
            channel.send(messages.write(messages.Refused.of(error)))
            if error.detail and channel.remote_address:
                admission.report_refusal(
                    channel.remote_address[0].removeprefix("::ffff:"), error.detail
                )

    return listener.serving(
        visit, admission.report, ssl=context, subprotocols=[hello.SUBPROTOCOL], origins=[None]
    )
