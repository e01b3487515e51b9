"""Bots of every kind behind one interface, with a limit on their time."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from torosnet.bots import levels
from torosnet.core.board import Board
from torosnet.errors import N_, BotError, InputError
from torosnet.side import events

MOVE_TIME = 30.0

Result = TypeVar("Result")


class Bot:
    """A built-in strategy. Subclasses run the user's code, which may do anything."""

    def __init__(self, strategy: levels.Strategy) -> None:
        self._strategy = strategy

    def hear(self, event: events.Event) -> None:
        """Take note of something that happened. This never blocks."""

    def move(self, board: Board, seconds: float | None = None) -> str | None:
        """A legal guess, or None to give up the round. Any failure is a `BotError`."""
        guess = self._think(board, seconds or MOVE_TIME)
        try:
            return None if guess is None else board.rules.read(guess)
        except InputError as error:
            raise illegal(guess) from error

    def close(self) -> None:
        """Let go of whatever the bot holds, even in the middle of a move."""

    def _think(self, board: Board, seconds: float) -> str | None:
        return self._strategy(board)


class FunctionBot(Bot):
    """A function of the program that imported torosnet. If it hangs, its thread is left behind."""

    def _think(self, board: Board, seconds: float) -> str:
        thinking = in_thread(lambda: self._strategy(board))
        try:
            error = thinking.exception(seconds)
        except TimeoutError:
            raise too_slow(seconds) from None
        if error:
            logging.getLogger("torosnet").warning("The strategy failed.", exc_info=error)
            raise crashed(repr(error))
        if not isinstance(guess := thinking.result(), str):
            raise illegal(guess)
        return guess


def load(spelling: str, seed: int | None = None) -> Bot:
    """The bot that a command line names. If it cannot be loaded, this is where that shows."""
    if spelling in levels.LEVELS:
        return Bot(levels.bot(spelling, seed))
    from torosnet.bots import program

    if spelling.startswith("exec:"):
        return program.from_command(spelling.removeprefix("exec:"))
    file, _, function = spelling.rpartition(":")
    if file.lower().endswith(".py") and function:
        return program.from_file(file, function, seed)
    raise BotError(
        "unknown_bot",
        N_("{bot} is no bot. Give easy, medium, hard, optimal, FILE.py:FUNCTION or exec:COMMAND."),
        bot=spelling,
    )


def in_thread(work: Callable[[], Result]) -> Future[Result]:
    """Unlike an executor's, this thread cannot keep the process from exiting."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def too_slow(seconds: float) -> BotError:
    return BotError(
        "bot_timeout",
        N_(
            "The bot took over {seconds} s, so it gives up this round. Allow more with --move-time."
        ),
        seconds=f"{seconds:g}",
    )


def crashed(cause: str) -> BotError:
    return BotError(
        "bot_crashed", N_("The bot failed, so it gives up this round: {cause}"), cause=cause[:300]
    )


def illegal(guess: object) -> BotError:
    return BotError(
        "bot_illegal",
        N_("The bot sent {guess}, which is no legal guess, so it gives up this round."),
        guess=repr(guess)[:100],
    )
