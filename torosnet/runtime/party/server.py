"""The party's server for computers. Each has one connection to stay, and one for each match."""

import asyncio
from time import monotonic

from msgspec.structs import replace

from torosnet.core.verdict import Player
from torosnet.engine import messages as match_messages
from torosnet.engine.rate_limit import RateLimit
from torosnet.engine.refusals import refusal
from torosnet.errors import PeerError, TorosnetError
from torosnet.net import hello
from torosnet.net.accept import WELCOME
from torosnet.net.channel import Channel
from torosnet.net.join_code import JoinCode
from torosnet.party import messages
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.server.game_server import GameServer

# Seconds between two views for a computer that is waiting.
SHOW_EVERY = 1.0
# A view must fit in one message.
MOST_ROWS = 80


class PartyServer(GameServer):
    """To a program that knows no parties, it looks like a team's captain, whom nobody lists."""

    def __init__(self, host: PartyHost, bind: str | None, port: int | None) -> None:
        opened, key = host.party.opened, host.data_dir.key
        super().__init__(key, opened.name, opened.rules, bind, port, host.memory.port)
        self._host = host
        self._entered: dict[str, Channel] = {}
        if code := host.memory.code:
            self._game_code = JoinCode(code, lambda: host.report(refusal("code_withdrawn")))

    @property
    def state(self) -> hello.State:
        return "team"

    def report(self, error: TorosnetError) -> None:
        self._host.report(error)

    def greet(self, client: hello.ClientHello) -> tuple[hello.ServerHello, JoinCode | None]:
        greeting, join_code = super().greet(client)
        if client.role not in ("probe", "entrant", "paired"):
            raise refusal("party")
        # A member's key takes the place of the code.
        join_code = None if client.role == "paired" else join_code
        return replace(greeting, features=(hello.PARTY,), code=join_code is not None), join_code

    def _advertised(self) -> dict[str, str]:
        return super()._advertised() | {hello.PARTY: "1"}

    def _is_returning(self, client: hello.ClientHello) -> bool:
        return False

    async def _admit(self, client: hello.ClientHello, channel: Channel) -> None:
        host = self._host
        member = host.party.members.get(client.key)
        if host.is_closed:
            return
        if client.role == "entrant":
            await self._serve_entrant(client, channel)
        elif member and member.kind == "computer":
            channel.send(WELCOME)
            await host.serve_match(client.key, channel)
        else:
            raise refusal("unknown_match")

    async def _serve_entrant(self, client: hello.ClientHello, channel: Channel) -> None:
        host, key = self._host, client.key
        host.admit_computer(Player(client.name, key))
        channel.send(WELCOME)
        if earlier := self._entered.get(key):
            _turn_away(earlier, "replaced")
        self._entered[key] = channel
        telling = asyncio.create_task(self._keep_told(key, channel))
        rate = RateLimit(burst=10, per_second=0.5)
        try:
            async for data in channel:
                if not rate.allows(monotonic()):
                    raise PeerError.because("too many messages")
                if wanted := messages.read(data, messages.StatusWanted):
                    host.set_status(key, wanted.status)
        finally:
            telling.cancel()
            if self._entered.get(key) is channel:
                del self._entered[key]
                host.depart(key)

    async def _keep_told(self, key: str, channel: Channel) -> None:
        """A place is sent at once. Only the latest view is, and only between matches."""
        host, place, view, shown_at = self._host, None, None, 0.0
        while True:
            now = host.place_of(key)
            if now and now.status == "removed":
                return _turn_away(channel, "removed")
            is_idle = not (now and now.assignment) and not channel.is_busy
            is_due = now != place or monotonic() - shown_at >= SHOW_EVERY
            if (host.party.phase == "over" or (is_idle and is_due)) and host.view != view:
                view, shown_at = host.view, monotonic()
                channel.send(
                    messages.write(messages.Shown(replace(view, rows=view.rows[:MOST_ROWS])))
                )
            if now and now != place:
                channel.send(messages.write(messages.Placed(place := now)))
            if host.party.phase == "over":
                host.have_seen_the_end.add(key)
            if host.is_closed:
                return channel.hang_up()
            await host.changes.next(SHOW_EVERY)


def _turn_away(channel: Channel, reason: str) -> None:
    channel.send(match_messages.write(match_messages.Refused.of(refusal(reason))))
    channel.hang_up()
