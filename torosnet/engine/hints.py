"""The steps of a hint: where to look, what follows from there, and a guess that fits."""

import random
from collections.abc import Iterator

from torosnet.core.board import Board
from torosnet.core.deduction import Fact, deduce
from torosnet.core.rules import Attempt
from torosnet.engine.timing import RateLimit
from torosnet.errors import N_, InputError
from torosnet.events import Hint


class Hints:
    """Gives one step at a time. It is shown only a board, so it cannot read the secret."""

    def __init__(self) -> None:
        self._board = Board()
        self._told: set[Fact] = set()
        self._steps: Iterator[Hint] = iter(())
        self._latest: Hint | None = None
        self._rate = RateLimit(burst=60, per_second=5)

    def on_show(self, round: int, attempts: tuple[Attempt, ...]) -> Hint | None:
        """The hint to keep showing: the latest step, or None once another attempt is answered."""
        is_current = self._latest and (self._board.round, self._board.history) == (round, attempts)
        return self._latest if is_current else None

    def take(self, board: Board, now: float) -> Hint:
        """The next step. After the last, another fact is taught."""
        if not self._rate.allows(now):
            raise InputError("too_fast", N_("That is a lot of hints. Wait a moment."))
        self._turn_to(board)
        if not (step := next(self._steps, None)):
            self._steps = self._steps_for(board)
            step = next(self._steps)
        self._latest = step
        return step

    def take_all(self, board: Board) -> Hint:
        """The last step, which says all that the others do."""
        self._turn_to(board)
        *_, last = self._steps_for(board)
        self._latest = last
        return last

    def _turn_to(self, board: Board) -> None:
        if board.round != self._board.round:
            self._told.clear()
        if board != self._board:
            self._board, self._steps = board, iter(())

    def _steps_for(self, board: Board) -> Iterator[Hint]:
        if not (found := deduce(board, self._told)):
            yield Hint(3, guess=board.rules.draw())
            return
        yield Hint(1, found.attempts)
        self._told.add(found.fact)
        clues = tuple(board.history[number - 1] for number in found.attempts)
        yield Hint(2, found.attempts, clues, found.fact)
        guess = random.Random(str(board.history)).choice(board.candidates)
        yield Hint(3, found.attempts, clues, found.fact, guess)
