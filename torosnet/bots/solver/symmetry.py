"""Plays the shipped trees with their digits and places relabelled at random.

Renaming the digits and reordering the places changes no answer, so every such relabelling of a
tree has the same total, but different slowest secrets. Nothing is remembered between moves: each
move looks for a relabelling under which the tree would have played the board so far.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import permutations

from torosnet.bots.solver import tree
from torosnet.core.board import Board
from torosnet.core.rules import Rules


def tree_guess(board: Board, generator: random.Random) -> str | None:
    """The tree's next guess, unless the board has left the tree.

    Given a `generator` in the same state at each move, a round keeps to one relabelling.
    """
    shipped = tree.shipped(board.rules)
    answers = tuple((attempt.bulls, attempt.cows) for attempt in board.history)
    if answers not in shipped:
        return None
    *earlier, planned = (shipped[answers[:depth]] for depth in range(len(answers) + 1))
    played = [attempt.guess for attempt in board.history]
    spare_names = generator.sample(board.rules.alphabet, board.rules.symbols)
    for order in _orders(board.rules, generator):
        if (names := _names(earlier, played, order, board.rules)) is not None:
            unnamed = [digit for digit in board.rules.alphabet if digit not in names]
            unused = [name for name in spare_names if name not in names.values()]
            names.update(zip(unnamed, unused, strict=True))
            return "".join(names[planned[place]] for place in order)
    return None


def _orders(rules: Rules, generator: random.Random) -> Iterator[tuple[int, ...]]:
    """Every order of the places, starting from a random one.

    If a number may not start with 0, the first place is special, so it is never moved.
    """
    fixed = () if rules.leading_zero else (0,)
    free = range(len(fixed), rules.digits)
    return (fixed + order for order in permutations(generator.sample(free, len(free))))


def _names(
    planned: Sequence[str], played: Sequence[str], order: Sequence[int], rules: Rules
) -> dict[str, str] | None:
    """The renaming of digits that turns the planned guesses into those played, if there is one."""
    names = {} if rules.leading_zero else {"0": "0"}
    for plan, guess in zip(planned, played, strict=True):
        for place, name in zip(order, guess, strict=True):
            if names.setdefault(plan[place], name) != name:
                return None
    return names if len(set(names.values())) == len(names) else None
