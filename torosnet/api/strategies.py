"""Bots as Python strategies, and Python strategies as bots."""

import os
import weakref
from asyncio import AbstractEventLoop
from collections.abc import Callable

from torosnet import events
from torosnet.bots import levels
from torosnet.bots.levels import Strategy
from torosnet.bots.runner import load
from torosnet.bots.runner.bot import AnyStrategy, Bot, FunctionBot, solo_match_started
from torosnet.core.board import Board
from torosnet.core.rules import Rules
from torosnet.errors import N_, BotError, InputError


def bot(level: str | os.PathLike[str], seed: int | None = None) -> Strategy:
    """A BOT as a strategy: a level, a bot's file, FILE.py:FUNCTION or exec:COMMAND.

    A seed makes a level, or a Python file's `random` module, repeatable. A bot that does not load
    is a `BotError`.
    """
    spec = str(level)
    if named := levels.level_named(spec):
        return LevelStrategy(named, seed)
    try:
        return ProgramStrategy(spec, seed)
    except BotError as error:
        if error.code != "unknown_bot":
            raise
        raise InputError("unknown_level", error.template, **error.details) from None


class LevelStrategy:
    """A built-in level."""

    def __init__(self, level: str, seed: int | None) -> None:
        self.__name__, self._seed = level, seed

    def seeded(self, seed: int | None) -> Strategy:
        """With this seed, unless it has one of its own."""
        return levels.bot(self.__name__, seed if self._seed is None else self._seed)

    def __call__(self, board: Board) -> str:
        return self.seeded(None)(board)


class ProgramStrategy:
    """A user's bot, in a process of its own. Each match that it is given to starts another."""

    def __init__(self, spec: str, seed: int | None) -> None:
        self.spec, self._seed = spec, seed
        self._pinned, self._folder = load.pinned(spec)
        # The process that serves direct calls, and the rules that it was told.
        self._bot: Bot | None = None
        self._rules: Rules | None = None
        self._close_bot: Callable[[], object] = lambda: None
        load.load(spec, seed).close()

    def start(self, seed: int | None = None) -> Bot:
        """With this seed, unless it has one of its own."""
        return load.load(self._pinned, seed if self._seed is None else self._seed, self._folder)

    def __call__(self, board: Board) -> str:
        """Called directly, it keeps one process for as long as the rules stay the same."""
        if not self._bot or self._rules != board.rules:
            self._close_bot()
            self._bot, self._rules = self.start(), board.rules
            self._close_bot = weakref.finalize(self, self._bot.close)
            self._bot.hear(solo_match_started(self.spec, board.rules))
        if guess := self._bot.move(board):
            return guess
        raise BotError("bot_gave_up", N_("The bot gave up this round."))


def as_bot(
    strategy: AnyStrategy, *, seed: int | None = None, loop: AbstractEventLoop | None = None
) -> Bot:
    """The caller closes it. Its faults go to the logger. `seed` is for what `bot` has made."""
    if isinstance(strategy, ProgramStrategy):
        return _LoggedProgram(strategy.start(seed))
    if not callable(strategy):
        said = N_("{given} is no strategy. Give a function, or what torosnet.bot() returns.")
        raise InputError("bad_call", said, given=repr(strategy))
    return FunctionBot(
        strategy.seeded(seed) if isinstance(strategy, LevelStrategy) else strategy, loop
    )


class _LoggedProgram(FunctionBot):
    """A program that hears the whole match, and whose faults are logged as a function's are."""

    def __init__(self, program: Bot) -> None:
        self._program = program

    def hear(self, event: events.Event) -> None:
        self._program.hear(event)

    def close(self) -> None:
        self._program.close()

    def _think(self, board: Board, seconds: float) -> str | None:
        return self._program.move(board, seconds)
