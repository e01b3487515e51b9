"""The public calls that need no network, and bots as Python strategies."""

import logging
import os
import weakref
from collections.abc import Callable
from contextlib import closing
from datetime import date
from pathlib import Path

from torosnet import dates, events
from torosnet.bots import levels
from torosnet.bots.levels import Strategy
from torosnet.bots.runner import load
from torosnet.bots.runner.bot import Bot, FunctionBot, solo_match_started
from torosnet.core.board import Board
from torosnet.core.rules import Rules
from torosnet.core.standings import Standing
from torosnet.core.verdict import Verdict
from torosnet.errors import N_, BotError, InputError
from torosnet.modes.duel import Contender, play_out
from torosnet.store import records
from torosnet.verifier.files import verify_files


def bot(level: str | os.PathLike[str], seed: int | None = None) -> Strategy:
    """A BOT as a strategy: a level, a bot's file, FILE.py:FUNCTION or exec:COMMAND.

    A seed makes a level, or a Python file's `random` module, repeatable. A bot that does not load
    is a `BotError`.
    """
    spec = str(level)
    if levels.level_named(spec):
        return levels.bot(spec, seed)
    try:
        return ProgramStrategy(spec, seed)
    except BotError as error:
        if error.code != "unknown_bot":
            raise
        raise InputError("unknown_level", error.template, **error.details) from None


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

    def start(self) -> Bot:
        return load.load(self._pinned, self._seed, self._folder)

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


def as_bot(strategy: Strategy) -> Bot:
    """The caller closes it. Its faults go to the logger."""
    if isinstance(strategy, ProgramStrategy):
        return _LoggedProgram(strategy.start())
    return FunctionBot(strategy)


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


def verify(record: str | os.PathLike[str], *copies: str | os.PathLike[str]) -> Verdict:
    """Judge a record, merged with any other copies of the same match."""
    return verify_files([Path(path) for path in (record, *copies)])


def duel(
    host: Strategy,
    guest: Strategy,
    rules: Rules | None = None,
    *,
    move_time: float | None = None,
    record: str | os.PathLike[str] | None = None,
) -> Verdict:
    """Play two strategies against each other in this process, on secrets drawn at random."""
    with closing(as_bot(host)) as hosting, closing(as_bot(guest)) as joining:
        contenders = Contender("host", hosting), Contender("guest", joining)
        referee = play_out(*contenders, rules or Rules(), move_time)
    if record is not None:
        records.write(records.RecordPaths(record).place_for(referee.position.match), referee)
    return referee.verdict()


def standings(*sources: str | os.PathLike[str], since: date | str | None = None) -> list[Standing]:
    """Rank the players of these files and folders, or of this computer's matches, best first.

    Every record is verified. One that is damaged is left out, with a warning to the logger.
    """
    from torosnet.verifier.standings import report

    day = dates.read_date(since) if isinstance(since, str) else since
    found = report([os.fspath(source) for source in sources], dates.start_of(day) if day else None)
    for problem in (*found.damaged, *found.party_damage, *found.unreadable):
        logging.getLogger("torosnet").warning("Left out of the standings: %s", problem)
    return found.table
