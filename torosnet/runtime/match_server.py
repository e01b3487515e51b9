"""The server of one player: a host's for its opponent and spectators, a captain's for its team."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from math import inf
from time import monotonic

from torosnet import events
from torosnet.core.referee import Referee
from torosnet.core.verdict import Player
from torosnet.endpoint import DEFAULT_PORT, Endpoint
from torosnet.engine import match_events, messages, teammate
from torosnet.engine.messages import refusal
from torosnet.engine.side import Side
from torosnet.engine.timing import RateLimit
from torosnet.engine.views import Update
from torosnet.errors import PeerError, TorosnetError
from torosnet.net import hello
from torosnet.net.accept import WELCOME
from torosnet.net.channel import Channel
from torosnet.net.join_code import JoinCode
from torosnet.runtime.driver import Driver
from torosnet.runtime.game_server import GameServer, is_guest_of, listen
from torosnet.runtime.seat import InterfaceSeat
from torosnet.store.data_dir import DataDir
from torosnet.store.entries_and_secrets import StoredOptions

# Spectators are served in batches, so that their number does not slow a turn.
FEED_EVERY = 0.1


class SpectatorFeed:
    """Sends each spectator the saved entries, at its own pace."""

    def __init__(self, driver: Driver[Side]) -> None:
        self._driver = driver
        self._names: list[str] = []
        self._will_publish = False

    async def serve(self, name: str, channel: Channel, heads: tuple[str, ...] = ()) -> None:
        if len(self._names) >= messages.MAX_WATCHERS:
            raise refusal("busy")
        channel.send(WELCOME)
        self._names.append(name)
        self._publish()
        feeding = asyncio.create_task(self._feed(channel, heads))
        rate = RateLimit(burst=10, per_second=1)
        try:
            async for data in channel:
                message = messages.read(data, messages.FROM_SPECTATOR)
                if isinstance(message, messages.Refused):
                    raise refusal(message.reason, message.detail)
                if not rate.allows(monotonic()):
                    raise PeerError.because("too many messages")
        finally:
            feeding.cancel()
            self._names.remove(name)
            self._publish()

    def _publish(self) -> None:
        """Tell the players who is watching. A short delay merges a burst of changes into one."""

        def publish() -> None:
            self._will_publish = False
            if not self._driver.is_finished:
                self._driver.machine.watched_by(tuple(self._names))
                self._driver.step()

        if not self._will_publish:
            self._will_publish = True
            asyncio.get_running_loop().call_later(FEED_EVERY, publish)

    async def _feed(self, channel: Channel, heads: tuple[str, ...]) -> None:
        """We keep only a count of the entries sent, so a slow spectator costs no memory."""
        driver, followed, sent = self._driver, Referee(), 0
        side, pause_told = driver.machine, None

        def is_in_another_match() -> bool:
            return driver.machine.referee is not followed and bool(driver.machine.referee.match)

        def has_news() -> bool:
            is_behind = sent < len(followed) or is_in_another_match()
            return not driver.failure and (is_behind or side.paused_by != pause_told)

        with suppress(ConnectionError):
            while has_news() or not driver.is_finished:
                await driver.until(has_news)
                if sent == len(followed) and is_in_another_match():
                    followed, sent = driver.machine.referee, 0
                # Unless the driver has failed, every entry that it holds has been saved.
                if driver.failure:
                    break
                unsent = followed.latest(len(followed) - sent) if sent else followed.beyond(heads)
                sent = len(followed)
                for batch in messages.carrying(unsent):
                    await channel.send_in_turn(batch)
                if side.paused_by != pause_told:
                    pause_told = side.paused_by
                    if not driver.is_finished:
                        channel.send(messages.write(messages.Pause(pause_told)))
                await asyncio.sleep(0 if driver.is_finished else FEED_EVERY)
            if driver.machine.is_finished and not driver.failure:
                is_kept = driver.conclusion is not None and driver.conclusion.standing == "open"
                channel.send(messages.write(messages.End(kept=is_kept)))
        channel.hang_up()


# Seconds after the captain has finished. A teammate who is still behind then skips to the verdict.
BACKLOG_TIME = 10.0

# The heads of the entries that a client already holds.
Heads = tuple[str, ...]


class TeammateServer:
    """Gives each teammate a seat, and passes its actions in and its updates out."""

    def __init__(self, driver: Driver[Side]) -> None:
        self._driver = driver
        self._present: dict[Player, tuple[InterfaceSeat, Channel]] = {}

    async def serve(self, player: Player, channel: Channel, heads: Heads) -> None:
        driver = self._driver
        if earlier := self._present.pop(player, None):
            old_seat, old_channel = earlier
            old_channel.send_refusal(refusal("replaced"))
            old_channel.hang_up()
            driver.remove_seat(old_seat)
        if driver.machine.is_team_full:
            raise refusal("team_full")
        channel.send(WELCOME)
        seat = driver.attach_seat(driver.machine.add_seat(player))
        self._present[player] = (seat, channel)
        telling = asyncio.create_task(self._tell(seat, channel, heads))
        try:
            await self._listen(seat, channel)
        finally:
            telling.cancel()
            driver.remove_seat(seat)
            if self._present.get(player) == (seat, channel):
                del self._present[player]

    async def _listen(self, seat: InterfaceSeat, channel: Channel) -> None:
        rate = RateLimit(burst=1000, per_second=500)
        async for data in channel:
            if not rate.allows(monotonic()):
                raise PeerError.because("too many messages")
            message = messages.read(data, messages.FROM_TEAMMATE)
            if isinstance(message, messages.SeatAction):
                await seat.act(message.action)
            elif isinstance(message, messages.Refused):
                raise refusal(message.reason, message.detail)

    async def _tell(self, seat: InterfaceSeat, channel: Channel, heads: Heads) -> None:
        # If the captain's program fails, no `END` is sent, so the teammate waits for it to resume.
        with suppress(Exception):
            async for update in self._updates(seat):
                event, ended = update.event, self._driver.conclusion
                if isinstance(event, events.MatchOver) and ended:
                    lacking = {entry.hash for entry in ended.referee.beyond(heads)}
                    unsent = (each for each in ended.referee.in_order() if each.hash in lacking)
                    heads = ()
                    for batch in messages.carrying(unsent):
                        await channel.send_in_turn(batch)
                await channel.send_in_turn(teammate.as_message(update))
            channel.send(messages.END)
        channel.hang_up()

    async def _updates(self, seat: InterfaceSeat) -> AsyncIterator[Update]:
        """The seat's updates, with a `MatchOver` even if it connected after the match had ended."""
        driver, updates = self._driver, seat.updates()
        if (verdict := seat.view.verdict) and (ended := driver.conclusion):
            view = seat.view
            greeting = []
            while seat.has_unread:
                greeting.append(await anext(updates))
            is_open = ended.standing == "open" and verdict.verdict == "unfinished"
            over = match_events.match_over(
                verdict, "quit" if is_open else "finished", resumable=is_open
            )
            for update in (*greeting, Update(over, view)):
                yield update
        skip_from = inf
        async for update in updates:
            if driver.is_finished:
                skip_from = min(skip_from, monotonic() + BACKLOG_TIME)
            if monotonic() < skip_from or isinstance(update.event, events.MatchOver):
                yield update


class MatchServer(GameServer):
    """Admits each client to the driver of one session, according to its role."""

    def __init__(
        self,
        driver: Driver[Side],
        data_dir: DataDir,
        options: StoredOptions,
        bind: str | None,
        port: int | None,
    ) -> None:
        self._driver, self._side = driver, driver.machine
        self._data_dir, self._options = data_dir, options
        config = self._side.config
        super().__init__(
            self._side.key, config.name, config.rules, bind, listen(bind, port, options.port)
        )
        self._teammates, self._spectators = TeammateServer(driver), SpectatorFeed(driver)
        if options.code and config.side == "host":
            self._game_code = JoinCode(options.code, self._game_code_withdrawn)
        if options.team_code:
            self._team_code = JoinCode(options.team_code, self._code_withdrawn)

    @property
    def state(self) -> hello.State:
        if self._side.config.side == "guest":
            return "team"
        if self._side.referee.match:
            return "playing"
        return "waiting" if self._side.is_ready else "gathering"

    async def run(self) -> None:
        await self.keep_open(self._options.advertise, self._announce)

    def report(self, error: TorosnetError) -> None:
        self._driver.report(error)

    def _announce(self, addresses: tuple[str, ...]) -> None:
        if self._side.config.side == "host":
            self._driver.announce(events.Listening(self.port, addresses, self._options.code))
        if self._options.team_code:
            self._driver.announce(events.TeamOpen(self._options.team_code, self.port, addresses))

    def _is_returning(self, client: hello.ClientHello) -> bool:
        return is_guest_of(self._side.referee, client)

    def _is_our_offer(self, offer: str | None) -> bool:
        referee = self._side.referee
        return not referee.match and offer in referee.nodes

    async def _admit(self, client: hello.ClientHello, channel: Channel) -> None:
        heads = client.heads or ()
        wants_the_end = client.role == "teammate" or (client.role == "spectator" and heads)
        if self._driver.failure or (self._driver.is_finished and not wants_the_end):
            # We are about to stop. The client treats this like any other lost connection.
            return
        is_host = self._side.config.side == "host"
        if client.role == "teammate":
            await self._teammates.serve(Player(client.name, client.key), channel, heads)
        elif client.role == "spectator":
            if not is_host or not self._options.spectators:
                raise refusal("no_spectators")
            await self._spectators.serve(client.name, channel, heads)
        elif client.role == "opponent" and is_host:
            if not self._is_returning(client):
                await self._wait_for_the_seat(client)
            await seat_opponent(self._driver, self._data_dir, client, channel)
        else:
            raise refusal("wrong_role", "`role` is not one that this server takes")

    async def _wait_for_the_seat(self, client: hello.ClientHello) -> None:
        # An earlier guest has a few seconds in which to accept the offer.
        await self._driver.until(lambda: self._side.referee.match or not self._driver.link)
        referee = self._side.referee
        if self._is_returning(client):
            return
        if client.match and not self._is_our_offer(client.offer):
            raise refusal("unknown_match")
        if referee.match or self._driver.is_finished:
            raise refusal("taken")
        if not self._side.is_ready:
            raise refusal("not_ready")

    def _game_code_withdrawn(self) -> None:
        if self._side.referee.match:
            self._code_withdrawn()
        else:
            self._driver.fail(refusal("code_withdrawn"))

    def _code_withdrawn(self) -> None:
        self.report(refusal("code_withdrawn"))


async def seat_opponent(
    driver: Driver[Side], data_dir: DataDir, client: hello.ClientHello, channel: Channel
) -> None:
    guest = Player(client.name, client.key)
    key_changed = data_dir.known_players.familiarity(guest) == "changed"
    channel.send(WELCOME)
    # We remember this address, and try it if we later look for a game that this player hosts.
    address = channel.remote_host and str(Endpoint(channel.remote_host, DEFAULT_PORT))
    await driver.use_link(channel, guest, address, key_changed=key_changed)
