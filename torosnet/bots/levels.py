"""The four built-in opponents.

A strategy keeps nothing between moves, so it can take over any board. With a seed, its guess
depends on the seed and the board alone.
"""

import random
import unicodedata
from collections.abc import Callable
from functools import partial

from torosnet.bots.solver.symmetry import tree_guess
from torosnet.core.board import Board
from torosnet.errors import N_, InputError

Strategy = Callable[[Board], str]

LEVELS = ("easy", "medium", "hard", "optimal")

_SPANISH = {
    "easy": ("fácil", "facil"),
    "medium": ("medio", "media"),
    "hard": ("difícil", "dificil"),
    "optimal": ("óptimo", "optimo"),
}

# The probability that `easy` takes each answer before the last into account.
_RECALL = 0.25


def level_named(name: str) -> str | None:
    """The level that a person means by this word, in either language."""
    word = unicodedata.normalize("NFC", name.strip().casefold())
    return next((level for level in LEVELS if word in (level, *_SPANISH[level])), None)


def bot(level: str, seed: int | None = None) -> Strategy:
    """The strategy of one of the `LEVELS`. A seed makes its play repeatable."""
    if not (named := level_named(str(level))):
        raise InputError(
            "unknown_level",
            N_("There is no level called {level}. Choose easy, medium, hard or optimal."),
            level=level,
        )
    return partial((_easy, _medium, _hard, _optimal)[LEVELS.index(named)], seed)


def _easy(seed: int | None, board: Board) -> str:
    """Any guess that fits the last answer, and a random few of the earlier ones."""
    generator = _generator(seed, board)
    recalled = [attempt for attempt in board.history[:-1] if generator.random() < _RECALL]
    return _any_fit(Board(board.rules, (*recalled, *board.history[-1:])), board, generator)


def _medium(seed: int | None, board: Board) -> str:
    """Any guess that fits every answer."""
    return _any_fit(board, board, _generator(seed, board))


def _hard(seed: int | None, board: Board) -> str:
    """The guess whose answer has the greatest entropy."""
    if not board.history or board.count <= 2:
        return _medium(seed, board)
    from torosnet.bots.solver import best_guess

    return best_guess.most_informative(board)


def _optimal(seed: int | None, board: Board) -> str:
    """The guess that leads to the least total of attempts."""
    if board.count <= 2:
        return _medium(seed, board)
    relabelling = random.Random(None if seed is None else f"relabelling {seed} {board.round}")
    if guess := tree_guess(board, relabelling):
        return guess
    from torosnet.bots.solver import best_guess

    return best_guess.quickest(board)


def _any_fit(known: Board, board: Board, generator: random.Random) -> str:
    """A guess that is not yet on `board`, and that fits what is `known` if any does."""
    if not board.history:
        return board.rules.draw(generator)
    played = {attempt.guess for attempt in board.history}
    for source in (known, Board(board.rules)):
        for guess in generator.sample(source.candidates, min(source.count, len(played) + 1)):
            if guess not in played:
                return guess
    return board.rules.draw(generator)


def _generator(seed: int | None, board: Board) -> random.Random:
    if seed is None:
        return random.Random()
    moves = " ".join(attempt.guess + attempt.answer for attempt in board.history)
    return random.Random(f"guess {seed} {board.round} {moves}")
