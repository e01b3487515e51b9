"""From a playing command's flags to a running table, with the interface that they ask for."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from torosnet import events
from torosnet.bots import levels
from torosnet.bots.runner import bot as runner
from torosnet.cli import options
from torosnet.core.rules import Rules
from torosnet.core.verdict import EXIT_CODES
from torosnet.engine.machine import StateMachine
from torosnet.errors import INTERRUPTED, N_, InputError, TorosnetError
from torosnet.runtime.client.game_query import SeveralGames
from torosnet.runtime.driver import Driver
from torosnet.runtime.event_loop import run
from torosnet.runtime.factory import PHONE
from torosnet.runtime.options import Options
from torosnet.store import player_name, preferences
from torosnet.store.data_dir import DataDir
from torosnet.ui import output
from torosnet.ui.laying import MakeSession, invite_phones
from torosnet.ui.lines import json_lines, plain
from torosnet.ui.lines.stdin import Lines
from torosnet.ui.present import messages
from torosnet.ui.reports import game_lines
from torosnet.ui.signals import stopping_on_signals


def rules_in(flags: dict[str, Any]) -> Callable[[], Rules]:
    """Take the rules out of the flags. They are checked later, where an error can be shown."""
    chosen = {rule: flags.pop(rule) for rule in ("digits", "rounds", "turns", "max_attempts")}
    return partial(Rules, **chosen, leading_zero=not flags.pop("no_leading_zero"))


@dataclass(frozen=True)
class Flags:
    name: str | None
    record: str | None
    plain: bool
    as_json: bool
    web: bool
    bind: str | None
    secret: str | None = None
    bot: str | None = None
    seed: int | None = None
    move_time: float | None = None
    team_size: int = 1
    against: str | None = None

    def sit(self, lay: Callable[..., Driver[StateMachine]]) -> int:
        """`lay` is given a home and the choices, and then whatever a `MakeSession` is."""
        with self._data_dir() as data_dir:
            bot = runner.load(self.bot, self.seed) if self.bot else None
            choices = self._choices(bot)
            if self.name and not preferences.recall("name") and not (self.bot or self.as_json):
                preferences.remember("name", choices.player_name())
            if self.name is None and (problem := player_name.damage()):
                output.say(messages.error(problem), file=sys.stderr)
            lay_here = partial(lay, data_dir, choices)
            try:
                if self._wants_the_screen():
                    from torosnet.ui import screen

                    return run(screen.run(data_dir, choices, lay_here))
                return run(self._in_lines(lay_here, choices))
            finally:
                if bot:
                    bot.close()

    def stand(self, rules: Callable[[], Rules], **how: Any) -> int:
        from torosnet.modes.bot_server import BotServer

        async def serve(data_dir: DataDir, bot: str) -> int:
            new_bot = partial(runner.load, bot, self.seed)
            host = BotServer(data_dir, self._choices(None), rules(), new_bot, **how)
            with stopping_on_signals(host.stop):
                await host.run(json_lines.show if self.as_json else plain.show)
            return 0

        with self._data_dir() as data_dir:
            if not self.bot or self.web or self.team_size > 1 or self.secret:
                raise InputError(
                    "bad_call",
                    N_("--forever needs --bot, and takes no --secret, --team-size or --web."),
                )
            return run(serve(data_dir, self.bot))

    @contextmanager
    def _data_dir(self) -> Iterator[DataDir]:
        with closing(DataDir()) as data_dir:
            try:
                yield data_dir
            except TorosnetError as error:
                if self.as_json:
                    output.print_json(events.Error.of(error))
                raise

    def _choices(self, bot: runner.Bot | None) -> Options:
        return Options(
            name=self.name,
            record=self.record,
            bind=self.bind,
            secret=self.secret,
            bot=bot,
            seed=self.seed,
            move_time=self.move_time,
            team_size=self.team_size,
            web=self.web,
            rematch=not self.as_json and (self.web or options.is_at_a_terminal()),
        )

    def _wants_the_screen(self) -> bool:
        # A user's bot prints where it likes, which the full screen could not bear.
        is_tidy = self.against in (None, PHONE, *levels.LEVELS)
        return (
            options.is_at_a_terminal() and is_tidy and not (self.plain or self.as_json or self.bot)
        )

    async def _in_lines(self, lay: MakeSession, choices: Options) -> int:
        lines = Lines()
        try:
            return await self._attend(lay(), choices, lines)
        except SeveralGames as several:
            game = (
                None if self.as_json or self.bot else await game_lines.which(several.games, lines)
            )
            if game is None:
                raise
            return await self._attend(lay(str(game.endpoint)), choices, lines)

    async def _attend(self, driver: Driver[StateMachine], choices: Options, lines: Lines) -> int:
        invite_phones(driver, choices)
        # Reading the terminal would stop a bot that was started in the background, and with a
        # phone in the seat, the end of the input is not the end of the moves.
        is_unread = (self.bot and lines.is_terminal) or (
            self.web and not self.as_json and not lines.is_terminal
        )
        heard = None if is_unread else lines
        seat = driver.add_seat()
        running = asyncio.create_task(driver.run())
        with stopping_on_signals(driver.quit) as signals:
            try:
                if self.as_json:
                    await json_lines.attend(driver, seat, heard)
                else:
                    await plain.Plain(driver, seat, heard).attend()
            finally:
                driver.quit()
                verdict = await running
        if verdict:
            return verdict.exit_code
        return INTERRUPTED if signals else EXIT_CODES["unfinished"]
