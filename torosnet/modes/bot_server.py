"""`host --forever`: a bot that plays every guest who connects, each in a match of its own."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from time import monotonic

from msgspec.structs import replace

from torosnet import events
from torosnet.bots.runner.bot import Bot
from torosnet.core import standings, wordlist
from torosnet.core.rules import Rules
from torosnet.core.verdict import Verdict
from torosnet.engine.messages import refusal
from torosnet.engine.side import Side
from torosnet.engine.views import Update, View
from torosnet.errors import TorosnetError
from torosnet.net import addresses, hello
from torosnet.net.channel import Channel
from torosnet.net.join_code import JoinCode
from torosnet.runtime import bot_player, side_factory
from torosnet.runtime.driver import Driver
from torosnet.runtime.game_server import GameServer, is_guest_of, listen
from torosnet.runtime.match_server import seat_opponent
from torosnet.runtime.options import Options
from torosnet.runtime.session import Session
from torosnet.runtime.writers import MatchWriter
from torosnet.store.data_dir import DataDir
from torosnet.store.entries_and_secrets import StoredOptions
from torosnet.store.matches import MatchSummary
from torosnet.threads import in_thread
from torosnet.waiting import Supervisor

MAX_MATCHES = 128
# Seconds that a guest may take over a move, or stay away, unless --move-time says otherwise.
IDLE_TIME = 300.0
# Seconds to wait after a match ends before showing the standings, so that matches which end close
# together produce only one table.
STANDINGS_DELAY = 2.0


class BotServer(GameServer):
    """A server that runs a session, with a new bot, for each guest."""

    def __init__(
        self,
        data_dir: DataDir,
        options: Options,
        rules: Rules,
        new_bot: Callable[[], Bot],
        *,
        code: bool = False,
        port: int | None = None,
        advertise: bool = True,
        max_matches: int = MAX_MATCHES,
    ) -> None:
        addresses.check_bind(options.bind)
        key, options = options.identity(data_dir)
        config = options.config("host", rules)
        idle_time = config.their_time or IDLE_TIME
        absence = options.timeout or idle_time
        self._config = replace(
            config, our_time=None, their_time=idle_time, absence=absence, is_bot=True
        )
        self._data_dir, self._options, self._new_bot = data_dir, options, new_bot
        self._record = f"{options.record}/" if options.record else None
        self._advertise, self._max_matches = advertise, max_matches
        self._drivers: set[Driver[Side]] = set()
        self._supervisor, self._is_stopping = Supervisor(), False
        self._tallies: dict[str, list[standings.Tally]] = {}
        self._standings_timer: asyncio.TimerHandle | None = None
        # Fail now if the records, the database or the bot cannot be used, not when a guest comes.
        MatchWriter(data_dir, self._record)
        data_dir.matches.recent(1)
        new_bot().close()
        super().__init__(key, config.name, rules, options.bind, listen(options.bind, port))
        if code:
            self._game_code = JoinCode(wordlist.new_code(), self._code_withdrawn)

    @property
    def state(self) -> hello.State:
        return "waiting"

    async def run(self, show: Callable[[Update], None]) -> None:
        """Play until `stop`. `show` gets each match's start and end, the standings and errors."""
        self._show = show
        supervisor = self._supervisor
        listening = partial(self.keep_open, self._advertise, self._announce)
        await supervisor.run(
            [listening], lambda: self._is_stopping and not self._drivers, self.stop
        )
        self._show_standings()
        if supervisor.failure:
            raise supervisor.failure

    def stop(self) -> None:
        self._is_stopping = True
        for driver in list(self._drivers):
            driver.quit()
        self._supervisor.changes.notify()

    def report(self, error: TorosnetError) -> None:
        self._tell(events.Error.of(error))

    def _code_withdrawn(self) -> None:
        self._supervisor.fail(refusal("code_withdrawn"))

    def _announce(self, addresses: tuple[str, ...]) -> None:
        code = self._game_code.code if self._game_code else None
        self._tell(events.Listening(self.port, addresses, code))

    def _tell(self, event: events.Event) -> None:
        self._show(Update(event, View("captain", self._name, "host", rules=self._config.rules)))

    def _driver_of(self, client: hello.ClientHello) -> Driver[Side] | None:
        drivers = (each for each in self._drivers if is_guest_of(each.machine.referee, client))
        return next(drivers, None)

    def _is_returning(self, client: hello.ClientHello) -> bool:
        return bool(self._driver_of(client) or self._stored_match_of(client))

    def _stored_match_of(self, client: hello.ClientHello) -> MatchSummary | None:
        with suppress(TorosnetError):
            for stored in self._data_dir.matches.find(client.match) if client.match else ():
                if stored.stored_options.forever and stored.players["guest"].key == client.key:
                    return stored
        return None

    async def _admit(self, client: hello.ClientHello, channel: Channel) -> None:
        if client.role != "opponent":
            raise refusal("no_spectators")
        driver = self._driver_of(client) or self._new_driver(client)
        try:
            await seat_opponent(driver, self._data_dir, client, channel)
        finally:
            if not driver.machine.referee.match:
                driver.quit()

    def _new_driver(self, client: hello.ClientHello) -> Driver[Side]:
        if len(self._drivers) >= self._max_matches or self._is_stopping:
            raise refusal("busy")
        try:
            kept = StoredOptions(forever=True, bind=self._bind)
            writer = MatchWriter(self._data_dir, self._record, "host", kept)
            driver = side_factory.drive(
                self._config, self._key, writer, self._stored_match_of(client)
            )
        except TorosnetError as error:
            self.report(error)
            raise refusal("busy") from error
        session = Session(driver, partial(self._play_with_a_new_bot, driver))
        self._drivers.add(driver)
        self._supervisor.start(partial(self._follow, driver, session))
        return driver

    async def _follow(self, driver: Driver[Side], session: Session) -> None:
        try:
            async with session.running() as seat:
                async for update in seat.updates():
                    if self._is_worth_showing(update):
                        self._show(update)
                    if isinstance(update.event, events.MatchOver) and update.view.verdict:
                        self._count(update.view.verdict)
        except TorosnetError as error:
            self.report(error)
        finally:
            self._drivers.remove(driver)
            self._supervisor.changes.notify()

    def _count(self, verdict: Verdict) -> None:
        if verdict.match and (tallies := standings.tallies(verdict)):
            self._tallies[verdict.match] = tallies
            later = partial(asyncio.get_running_loop().call_later, STANDINGS_DELAY)
            self._standings_timer = self._standings_timer or later(self._show_standings)

    def _show_standings(self) -> None:
        """Show them if they have changed. The bot plays every match, so its row is left out."""
        timer, self._standings_timer = self._standings_timer, None
        if not timer:
            return
        timer.cancel()
        rows = standings.rank(chain.from_iterable(self._tallies.values()))
        ours = next((row.rank for row in rows if row.key == self._key.public), len(rows))
        guests = (row for row in rows if row.key != self._key.public)
        ranked = (replace(row, rank=row.rank - (row.rank > ours), other_rules=0) for row in guests)
        self._tell(events.Standings(tuple(ranked)))

    def _is_worth_showing(self, update: Update) -> bool:
        if isinstance(update.event, events.Error):
            # Errors from before a match are rate-limited here, across all the guests' sessions.
            return bool(update.view.match) or self._notices.allows(monotonic())
        return isinstance(update.event, events.MatchStarted | events.MatchOver)

    async def _play_with_a_new_bot(self, driver: Driver[Side]) -> None:
        # Loading a user's bot takes a while, and the other matches must not wait for it.
        bot = await asyncio.wrap_future(in_thread(self._new_bot))
        await bot_player.play(driver, bot, self._options.move_time, driver.announce)
