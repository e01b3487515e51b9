"""What every server has: a listening socket, an advertisement, and its join codes."""

import asyncio
import secrets
import socket
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

import msgspec

from torosnet.core import wordlist
from torosnet.core.crypto import SigningKey
from torosnet.core.entries import VERSION, SignedRules
from torosnet.core.referee import Referee
from torosnet.core.rules import Rules
from torosnet.endpoint import DEFAULT_PORT
from torosnet.engine.messages import notice_rate, refusal
from torosnet.errors import N_, PeerError, TorosnetError
from torosnet.net import addresses, hello, mdns
from torosnet.net.accept import listening
from torosnet.net.channel import FLUSH_TIME, Channel
from torosnet.net.join_code import JoinCode
from torosnet.waiting import Changes

# Seconds between two checks for a change of address.
LOOK_EVERY = 1.5
# Seconds for which we stay open for a client whose transfer was interrupted.
RETURN_TIME = 5.0


class GameServer(ABC):
    """The `Admission` of a listener. Subclasses say what state it is in, and who may do what."""

    def __init__(
        self,
        key: SigningKey,
        name: str,
        rules: Rules | None,
        bind: str | None,
        listener: socket.socket,
    ) -> None:
        self._socket = listener
        self.port: int = self._socket.getsockname()[1]
        self._key, self._name, self._bind = key, name, bind
        self._rules = rules
        self._id = secrets.token_hex(8)
        self._game_code: JoinCode | None = None
        self._team_code: JoinCode | None = None
        self._clients: set[Channel] = set()
        self._changes = Changes()
        self._open_until = 0.0
        self._notices = notice_rate()

    @property
    @abstractmethod
    def state(self) -> hello.State: ...

    @abstractmethod
    def _is_returning(self, client: hello.ClientHello) -> bool:
        """Whether this is our opponent in a match, whose key then takes the place of a code."""

    def _is_our_offer(self, offer: str | None) -> bool:
        return False

    @abstractmethod
    async def _admit(self, client: hello.ClientHello, channel: Channel) -> None: ...

    @abstractmethod
    def report(self, error: TorosnetError) -> None: ...

    def report_refusal(self, address: str, detail: str) -> None:
        if self._notices.allows(monotonic()):
            said = N_("The connection from {address} did not follow the protocol ({detail}).")
            self.report(PeerError("visitor_refused", said, address=address, detail=detail))

    def greet(self, client: hello.ClientHello) -> tuple[hello.ServerHello, JoinCode | None]:
        join_code = self._team_code if client.role == "teammate" else self._game_code
        if client.role == "teammate" and not join_code:
            raise refusal("no_team")
        if client.role == "opponent" and self._is_returning(client):
            join_code = None
        elif client.match and not self._is_our_offer(client.offer):
            # Before the code: a guest waiting for an earlier match must not use up its tries.
            raise refusal("unknown_match")
        greeting = hello.ServerHello(
            key=self._key.public,
            name=self._name,
            role="captain" if self.state == "team" else "host",
            game=self._id,
            state=self.state,
            rules=msgspec.to_builtins(self._rules),
            code=join_code is not None,
        )
        return greeting, join_code

    async def serve(self, client: hello.ClientHello, channel: Channel) -> None:
        self._clients.add(channel)
        try:
            await self._admit(client, channel)
        finally:
            self._clients.remove(channel)
            if client.role != "opponent" and channel.was_interrupted:
                self._open_until = monotonic() + RETURN_TIME
            self._changes.notify()

    async def keep_open(self, advertise: bool, opened: Callable[[tuple[str, ...]], None]) -> None:
        """Listen until cancelled. `opened` gets our addresses, again if the best one changes."""
        advertiser = mdns.Advertiser(self._id, self.port, self._bind)
        async with listening(self._socket, self._key, self):
            try:
                told = None
                while True:
                    if advertise:
                        await advertiser.show(self._advertised())
                    ours = addresses.reachable_at(self._bind)
                    if ours and ours[0] != told:
                        told = ours[0]
                        opened(ours)
                    await asyncio.sleep(LOOK_EVERY)
            finally:
                await asyncio.gather(advertiser.withdraw(), self._wait_for_clients())

    async def _wait_for_clients(self) -> None:
        """Let them take the last entries. A connection ends by itself if it stops delivering."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(FLUSH_TIME):
                    while self._clients or monotonic() < self._open_until:
                        await self._changes.next(None if self._clients else RETURN_TIME / 10)
        finally:
            for channel in self._clients:
                channel.abort()

    def _advertised(self) -> dict[str, str]:
        text = {
            "v": VERSION,
            "name": self._name,
            "state": self.state,
            "key": self._key.public[: mdns.KEY_PREFIX_LENGTH],
        }
        if self._rules:
            text |= msgspec.structs.asdict(SignedRules.of(self._rules))
            text["leading_zero"] = int(self._rules.leading_zero)
        for field, join_code in (("code", self._game_code), ("team", self._team_code)):
            if join_code:
                text[field] = wordlist.channel(join_code.code)
        return {field: str(value) for field, value in text.items()}


def listen(bind: str | None, port: int | None, last_port: int | None = None) -> socket.socket:
    """With no `port`, the one that was used last is tried first, or else the usual one."""
    return addresses.listen(bind, port, last_port or DEFAULT_PORT)


def is_guest_of(referee: Referee, client: hello.ClientHello) -> bool:
    guest = referee.players.get("guest")
    return guest is not None and (client.match, client.key) == (referee.match, guest.key)
