"""The server of one player: a host's for its opponent and spectators, a captain's for its team."""

from torosnet import events
from torosnet.core.verdict import Player
from torosnet.endpoint import DEFAULT_PORT, Endpoint
from torosnet.engine.refusals import refusal
from torosnet.engine.side import Side
from torosnet.errors import TorosnetError
from torosnet.net import hello
from torosnet.net.accept import WELCOME
from torosnet.net.channel import Channel
from torosnet.net.join_code import JoinCode
from torosnet.runtime.driver import Driver
from torosnet.runtime.server.game_server import GameServer, is_guest_of, listen
from torosnet.runtime.server.spectators import SpectatorFeed
from torosnet.runtime.server.teammates import TeammateServer
from torosnet.store.data_dir import DataDir
from torosnet.store.stored_match import StoredOptions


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
