"""A standing host: a bot that plays all comers, each at a table of its own."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic

from msgspec.structs import replace

from torosnet.bots.runner import Bot
from torosnet.core import spoken
from torosnet.core.rules import Rules
from torosnet.errors import TorosnetError
from torosnet.match.bot_seat import play_with
from torosnet.match.choices import Choices
from torosnet.match.hosting import seat_opponent
from torosnet.match.keeper import Keeper
from torosnet.match.table import Table
from torosnet.match.tables import seated
from torosnet.match.venue import Venue, is_guest_of
from torosnet.net import addresses, hello
from torosnet.net.channel import Channel
from torosnet.net.handshake import Guard
from torosnet.side import events
from torosnet.side.refusals import refusal
from torosnet.side.side import Side
from torosnet.side.views import Update, View
from torosnet.store.home import Home
from torosnet.store.matches import Summary
from torosnet.store.stored_match import Arrangement
from torosnet.threads import in_thread

MAX_MATCHES = 128
# Seconds that a guest may take over a move, or stay away, unless --move-time says otherwise.
IDLE_TIME = 300.0


class StandingHost(Venue):
    def __init__(
        self,
        home: Home,
        choices: Choices,
        rules: Rules,
        new_bot: Callable[[], Bot],
        *,
        code: bool = False,
        port: int | None = None,
        advertise: bool = True,
        max_matches: int = MAX_MATCHES,
    ) -> None:
        addresses.check_bind(choices.bind)
        setup = choices.setup("host", rules)
        patience = setup.their_time or IDLE_TIME
        self._setup = replace(setup, our_time=None, their_time=patience, absence=patience)
        self._home, self._choices, self._new_bot = home, choices, new_bot
        self._record = f"{choices.record}/" if choices.record else None
        self._advertise, self._max_matches = advertise, max_matches
        self._tables: dict[Table[Side], asyncio.Task[None]] = {}
        self._stopping = asyncio.Event()
        self._failure: TorosnetError | None = None
        # What a match would find wrong is better found now.
        Keeper(home, self._record)
        home.matches.recent(1)
        new_bot().close()
        super().__init__(home.key, setup.name, rules, choices.bind, port, None)
        if code:
            self._game_guard = Guard(spoken.new_code(), self._code_withdrawn)

    @property
    def state(self) -> hello.State:
        return "waiting"

    async def run(self, show: Callable[[Update], None]) -> None:
        """Play until `stop`. Each match's start and end, and every error, goes to `show`."""
        self._show = show
        listening = asyncio.create_task(self.keep_open(self._advertise, self._announce))
        listening.add_done_callback(lambda _: self.stop())
        try:
            await self._stopping.wait()
        finally:
            for table in list(self._tables):
                table.quit()
            listening.cancel()
            await asyncio.gather(*self._tables.values())
            with suppress(asyncio.CancelledError):
                await listening
        if self._failure:
            raise self._failure

    def stop(self) -> None:
        self._stopping.set()

    def report(self, error: TorosnetError) -> None:
        self._tell(events.Error.of(error))

    def _code_withdrawn(self) -> None:
        self._failure = refusal("code_withdrawn")
        self.stop()

    def _announce(self, addresses: tuple[str, ...]) -> None:
        code = self._game_guard.code if self._game_guard else None
        self._tell(events.Listening(self.port, addresses, code))

    def _tell(self, event: events.Event) -> None:
        self._show(Update(event, View("captain", self._name, "host", rules=self._rules)))

    def _table_of(self, visitor: hello.ClientHello) -> Table[Side] | None:
        return next((t for t in self._tables if is_guest_of(t.machine.referee, visitor)), None)

    def _is_returning(self, visitor: hello.ClientHello) -> bool:
        return bool(self._table_of(visitor) or self._stored_match_of(visitor))

    def _stored_match_of(self, visitor: hello.ClientHello) -> Summary | None:
        with suppress(TorosnetError):
            for held in self._home.matches.find(visitor.match) if visitor.match else ():
                if held.arrangement.forever and held.players["guest"].key == visitor.key:
                    return held
        return None

    async def _admit(self, visitor: hello.ClientHello, channel: Channel) -> None:
        if visitor.role != "opponent":
            raise refusal("no_spectators")
        table = self._table_of(visitor) or self._new_table(visitor)
        try:
            await seat_opponent(table, self._home, visitor, channel)
        finally:
            if not table.machine.referee.match:
                table.quit()

    def _new_table(self, visitor: hello.ClientHello) -> Table[Side]:
        if len(self._tables) >= self._max_matches or self._stopping.is_set():
            raise refusal("busy")
        try:
            keeper = Keeper(self._home, self._record, "host", Arrangement(forever=True))
            table = seated(self._home, self._setup, keeper, self._stored_match_of(visitor))
        except TorosnetError as error:
            self.report(error)
            raise refusal("busy") from error
        self._tables[table] = asyncio.create_task(self._play(table))
        return table

    async def _play(self, table: Table[Side]) -> None:
        seat = table.sit()
        table.errands.append(partial(self._seat_the_bot, table))
        running = asyncio.create_task(table.run())
        try:
            async for update in seat.updates():
                if isinstance(update.event, events.Error) and not update.view.match:
                    # Each stranger has a table of its own, so the limit is kept here.
                    if self._notices.allows(monotonic()):
                        self._show(update)
                elif isinstance(
                    update.event, events.MatchStarted | events.MatchOver | events.Error
                ):
                    self._show(update)
        except TorosnetError as error:
            self.report(error)
        finally:
            await asyncio.gather(running, return_exceptions=True)
            del self._tables[table]

    async def _seat_the_bot(self, table: Table[Side]) -> None:
        # Loading a user's bot takes a while, and the other tables must not wait for it.
        bot = await asyncio.wrap_future(in_thread(self._new_bot))
        await play_with(table, bot, self._choices.move_time)
