"""A table that listens: for its opponent and spectators if it hosts, and for its teammates."""

from torosnet.core.verdict import Player
from torosnet.errors import TorosnetError
from torosnet.match.table import Table
from torosnet.match.venue import Venue, is_guest_of
from torosnet.match.visitors import Gallery, Teammates
from torosnet.net import hello
from torosnet.net.channel import Channel
from torosnet.net.endpoint import DEFAULT_PORT, Endpoint
from torosnet.net.handshake import Guard
from torosnet.net.listener import WELCOME
from torosnet.side import events
from torosnet.side.refusals import refusal
from torosnet.side.side import Side
from torosnet.store.home import Home
from torosnet.store.stored_match import Arrangement


class TableVenue(Venue):
    def __init__(
        self, table: Table[Side], home: Home, how: Arrangement, bind: str | None, port: int | None
    ) -> None:
        self._table, self._side, self._home, self._how = table, table.machine, home, how
        setup = self._side.setup
        super().__init__(home.key, setup.name, setup.rules, bind, port, how.port)
        self._teammates, self._gallery = Teammates(table), Gallery(table)
        if how.code and setup.side == "host":
            self._game_guard = Guard(how.code, self._game_code_withdrawn)
        if how.team_code:
            self._team_guard = Guard(how.team_code, self._code_withdrawn)

    @property
    def state(self) -> hello.State:
        if self._side.setup.side == "guest":
            return "team"
        if self._side.referee.match:
            return "playing"
        return "waiting" if self._side.is_ready else "gathering"

    async def run(self) -> None:
        await self.keep_open(self._how.advertise, self._announce)

    def report(self, error: TorosnetError) -> None:
        self._table.report(error)

    def _announce(self, addresses: tuple[str, ...]) -> None:
        if self._side.setup.side == "host":
            self._table.announce(events.Listening(self.port, addresses, self._how.code))
        if self._how.team_code:
            self._table.announce(events.TeamOpen(self._how.team_code, self.port, addresses))

    def _is_returning(self, visitor: hello.ClientHello) -> bool:
        return is_guest_of(self._side.referee, visitor)

    def _is_our_offer(self, offer: str | None) -> bool:
        referee = self._side.referee
        return not referee.match and offer in referee.nodes

    async def _admit(self, visitor: hello.ClientHello, channel: Channel) -> None:
        heads = visitor.heads or ()
        wants_the_end = visitor.role == "teammate" or (visitor.role == "spectator" and heads)
        if self._table.has_failed or (self._table.is_finished and not wants_the_end):
            # To the visitor this is one more lost connection, which is what it is about to be.
            return
        is_host = self._side.setup.side == "host"
        if visitor.role == "teammate":
            await self._teammates.serve(Player(visitor.name, visitor.key), channel, heads)
        elif visitor.role == "spectator":
            if not is_host or not self._how.spectators:
                raise refusal("no_spectators")
            await self._gallery.serve(visitor.name, channel, heads)
        elif visitor.role == "opponent" and is_host:
            if not self._is_returning(visitor):
                await self._wait_for_the_seat(visitor)
            await seat_opponent(self._table, self._home, visitor, channel)
        else:
            raise refusal("wrong_role", "`role` is not one that this server takes")

    async def _wait_for_the_seat(self, visitor: hello.ClientHello) -> None:
        # An earlier guest has a few seconds in which to accept the offer.
        await self._table.until(lambda: self._side.referee.match or not self._table.link)
        referee = self._side.referee
        if self._is_returning(visitor):
            return
        if visitor.match and not self._is_our_offer(visitor.offer):
            raise refusal("unknown_match")
        if referee.match or self._table.is_finished:
            raise refusal("taken")
        if not self._side.is_ready:
            raise refusal("not_ready")

    def _game_code_withdrawn(self) -> None:
        if self._side.referee.match:
            self._code_withdrawn()
        else:
            self._table.fail(refusal("code_withdrawn"))

    def _code_withdrawn(self) -> None:
        self.report(refusal("code_withdrawn"))


async def seat_opponent(
    table: Table[Side], home: Home, visitor: hello.ClientHello, channel: Channel
) -> None:
    guest = Player(visitor.name, visitor.key)
    key_changed = home.players.familiarity(guest) == "changed"
    channel.send(WELCOME)
    # Where it would be, if it hosted.
    address = str(Endpoint(channel.remote_address[0].removeprefix("::ffff:"), DEFAULT_PORT))
    await table.attend(channel, guest, address, key_changed=key_changed)
