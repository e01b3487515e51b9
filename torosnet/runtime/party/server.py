"""The party's server for computers. Each has one connection to stay, and one for each match."""

import socket
from typing import Protocol

from msgspec.structs import replace

from torosnet.core.crypto import SigningKey
from torosnet.core.verdict import Player
from torosnet.engine.messages import refusal
from torosnet.errors import TorosnetError
from torosnet.net import hello
from torosnet.net.accept import WELCOME
from torosnet.net.channel import Channel
from torosnet.net.join_code import JoinCode
from torosnet.party.state import Party
from torosnet.runtime.driver import Link
from torosnet.runtime.game_server import GameServer


class Host(Protocol):
    """What the server needs of the `PartyHost`."""

    @property
    def party(self) -> Party: ...

    @property
    def is_closed(self) -> bool: ...

    def admit_computer(self, player: Player) -> None: ...

    async def serve_entrant(self, key: str, link: Link, *, is_local: bool) -> None: ...

    async def serve_match(self, key: str, link: Link, *, is_local: bool) -> None: ...

    def report(self, error: TorosnetError) -> None: ...


class PartyServer(GameServer):
    """It greets as a team's captain does, so a program that knows no parties leaves it alone."""

    def __init__(
        self,
        host: Host,
        key: SigningKey,
        code: str | None,
        bind: str | None,
        listener: socket.socket,
    ) -> None:
        opened = host.party.opened
        super().__init__(key, opened.name, opened.rules, bind, listener)
        self._host = host
        if code:
            self._game_code = JoinCode(code, lambda: host.report(refusal("code_withdrawn")))

    @property
    def state(self) -> hello.State:
        return "team"

    def report(self, error: TorosnetError) -> None:
        self._host.report(error)

    def greet(self, client: hello.ClientHello) -> tuple[hello.ServerHello, JoinCode | None]:
        self._rules = self._host.party.opened.rules
        greeting, join_code = super().greet(client)
        if client.role not in ("probe", "entrant", "paired"):
            raise refusal("party")
        if (
            client.role == "entrant"
            and self._host.party.keeper
            and hello.RACE not in client.features
        ):
            raise refusal("version", "this party is a race, and `features` lacks `race`")
        # A member's key takes the place of the code.
        join_code = None if client.role == "paired" else join_code
        return replace(greeting, features=(hello.PARTY,), code=join_code is not None), join_code

    def _advertised(self) -> dict[str, str]:
        self._rules = self._host.party.opened.rules
        return super()._advertised() | {hello.PARTY: "1"}

    def _is_returning(self, client: hello.ClientHello) -> bool:
        return False

    async def _admit(self, client: hello.ClientHello, channel: Channel) -> None:
        host = self._host
        member = host.party.members.get(client.key)
        if host.is_closed:
            return
        if client.role == "entrant":
            host.admit_computer(Player(client.name, client.key))
            channel.send(WELCOME)
            await host.serve_entrant(client.key, channel, is_local=False)
        elif member and member.kind == "computer":
            channel.send(WELCOME)
            await host.serve_match(client.key, channel, is_local=False)
        else:
            raise refusal("unknown_match")
