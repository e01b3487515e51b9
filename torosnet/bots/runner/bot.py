"""Bots of every kind behind one interface: their time limit, their faults and their output."""

import logging
import signal
from collections.abc import Awaitable, Callable
from concurrent import futures
from threading import Lock
from typing import TYPE_CHECKING, Any

from torosnet import clock, events
from torosnet.bots import levels
from torosnet.core.board import Board
from torosnet.core.rules import Rules, SideName
from torosnet.core.verdict import Player
from torosnet.errors import N_, BotError, InputError
from torosnet.threads import in_thread

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

# A strategy, which may be an `async def`.
AnyStrategy = Callable[[Board], str | Awaitable[str]]


def too_slow(seconds: float) -> BotError:
    return BotError(
        "bot_timeout",
        N_(
            "The bot took over {seconds} s, so it gives up this round. "
            "A program must flush its output. To allow more time, use --move-time, or at a party "
            "--clock."
        ),
        seconds=f"{seconds:g}",
    )


def exited(status: int | None) -> BotError:
    """The error for a program that closed its output. A negative status is a signal."""
    if status is None or status >= 0:
        return BotError(
            "bot_crashed",
            N_(
                "The bot ended without a guess (exit status {status}), so it gives up this round. "
                "It must keep reading its input, and answer each your_turn."
            ),
            status="?" if status is None else status,
        )
    return BotError(
        "bot_crashed",
        N_(
            "The bot crashed or was killed ({signal}), so it gives up this round. "
            "Run it by itself to find the fault."
        ),
        signal=next((each.name for each in signal.Signals if each == -status), -status),
    )


def crashed(cause: str) -> BotError:
    return BotError(
        "bot_crashed", N_("The bot failed, so it gives up this round: {cause}"), cause=cause[:300]
    )


def illegal(guess: str, cause: InputError) -> BotError:
    said = {
        "repeated_digit": N_(
            "The bot guessed {guess}, which repeats a digit, so it gives up this round."
        ),
        "not_digits": N_(
            "The bot guessed {guess}, which holds a sign that is no digit of this match, "
            "so it gives up this round."
        ),
        "leading_zero": N_(
            "The bot guessed {guess}, but this match allows no leading zero, "
            "so it gives up this round."
        ),
    }
    wrong_form = N_(
        "The bot guessed {guess}, which is not a number of this match's length, "
        "so it gives up this round."
    )
    return BotError("bot_illegal", said.get(cause.code, wrong_form), guess=repr(guess)[:100])


def not_a_string(guess: object) -> BotError:
    return BotError(
        "bot_illegal",
        N_(
            "The bot guessed {guess}, so it gives up this round. "
            'A guess is a string, such as "0123".'
        ),
        guess=repr(guess)[:100],
    )


def not_a_command(line: str) -> BotError:
    return BotError(
        "bot_illegal",
        N_(
            "The bot wrote {line}, so it gives up this round. Write only lines such as "
            '{"do":"guess","guess":"0123"}, and print anything else to standard error.'
        ),
        line=line[:100],
    )


# Bytes kept from the start of the output, and as many from its end.
_KEPT = 256 * 1024


class OutputLog:
    """A log that any thread may add to. If it grows too long, its middle is left out."""

    def __init__(self) -> None:
        self._start, self._end = bytearray(), bytearray()
        self._size = 0
        self._lock = Lock()

    def add(self, data: bytes) -> None:
        with self._lock:
            room = _KEPT - len(self._start)
            self._start += data[:room]
            self._end += data[room:]
            del self._end[:-_KEPT]
            self._size += len(data)

    def add_fault(self, round: int, fault: BotError) -> None:
        self.add(f"[round {round}] {fault}\n".encode(errors="replace"))

    def contents(self) -> bytes:
        with self._lock:
            missing = self._size - len(self._start) - len(self._end)
            gap = f"\n[{missing} bytes left out]\n".encode() if missing else b""
            return bytes(self._start + gap + self._end)


MOVE_TIME = 30.0


class Bot:
    """Makes moves with a built-in strategy. Subclasses run a user's code, which may fail."""

    def __init__(self, strategy: levels.Strategy) -> None:
        self._strategy = strategy

    def hear(self, event: events.Event) -> None:
        """Receive an event of the match. This never blocks."""

    def move(self, board: Board, seconds: float | None = None) -> str | None:
        """A legal guess, or None to give up the round. Any failure is a `BotError`."""
        guess = self._think(board, seconds or MOVE_TIME)
        if guess is None:
            return None
        try:
            return board.rules.read(guess)
        except InputError as error:
            raise illegal(guess, error) from error

    def close(self) -> None:
        """Stop the bot's process, if it has one, even in the middle of a move."""

    def _think(self, board: Board, seconds: float) -> str | None:
        return self._strategy(board)


class FunctionBot(Bot):
    """A function given to the Python API. It runs in a thread, which is abandoned if it hangs.

    What an `async def` returns is awaited on `loop`, or else on a loop that the bot keeps for that.
    """

    _is_closed = False

    def __init__(self, strategy: AnyStrategy, loop: "AbstractEventLoop | None" = None) -> None:
        self._function, self._loop = strategy, loop
        self._close_own_loop: Callable[[], None] = lambda: None
        self._thinking: futures.Future[Any] | None = None

    def close(self) -> None:
        self._is_closed = True
        if self._thinking:
            self._thinking.cancel()
        self._close_own_loop()

    def move(self, board: Board, seconds: float | None = None) -> str | None:
        try:
            return super().move(board, seconds)
        except BotError as fault:
            traceback = fault.__cause__ if fault.code == "bot_crashed" else None
            # A move that was cut short by the end of its match is no fault.
            if not self._is_closed:
                logging.getLogger("torosnet").warning("%s", fault, exc_info=traceback)
            raise

    def _think(self, board: Board, seconds: float) -> str | None:
        waits = iter(clock.waits(seconds))

        def outcome_of(thinking: futures.Future[Any]) -> object:
            self._thinking = thinking
            if self._is_closed:
                thinking.cancel()
            try:
                if not any(
                    futures.wait([thinking], wait).done or thinking.cancelled() for wait in waits
                ):
                    raise too_slow(seconds)
            finally:
                # This stops a coroutine. A thread runs on.
                thinking.cancel()
            try:
                return thinking.result()
            except BaseException as error:
                raise crashed(repr(error)) from error

        guess = outcome_of(in_thread(lambda: self._function(board)))
        if isinstance(guess, Awaitable):
            guess = outcome_of(self._await(guess))
        if not isinstance(guess, str):
            raise not_a_string(guess)
        return guess

    def _await(self, guess: Awaitable[object]) -> futures.Future[object]:
        import asyncio

        from torosnet.loop_thread import LoopThread

        async def awaited() -> object:
            return await guess

        if not self._loop:
            own = LoopThread(asyncio.Event().wait())
            self._loop, self._close_own_loop = own.loop, own.cancel
        return asyncio.run_coroutine_threadsafe(awaited(), self._loop)


def solo_match_started(name: str, rules: Rules) -> events.MatchStarted:
    """What a program is told when it plays alone. It is the guest, and nothing is signed."""
    players: dict[SideName, Player] = {
        "host": Player("torosnet", "0" * 64),
        "guest": Player(name, "0" * 64),
    }
    return events.MatchStarted("0" * 64, "guest", players["host"], rules, players)
