"""Finds the guesses that crack a set of secrets in the least total of attempts.

A set's "total" is the sum, over its secrets, of the attempts that it takes to crack each one.

The search is depth-first branch and bound, memoised by set. It tries only the most promising
guesses for each set, so it finds the optimum when it is wide enough, but does not prove it.
"""

import math
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from torosnet.bots.solver.grid import UNIT, Grid
from torosnet.bots.solver.partition import Secrets, count_parts, uncracked
from torosnet.bots.solver.variety import AnswerBits, Variety

# Subtracted from the entropy that a guess leaves, if that guess could be the secret.
CRACK_BONUS = 2 * UNIT

# Up to this size, trying each secret as the guess is quicker than looking at all guesses.
_SMALL_SET = 7


@dataclass(frozen=True)
class Effort:
    """How hard to try for the sets of up to `size` secrets."""

    size: int
    # How many guesses are searched to the end.
    width: int
    # How many guesses are first compared by a quick search, to choose the ones to search in full.
    previewed: int = 0
    # How many choices of digits (columns of the grid) the guesses are drawn from.
    columns: int = sys.maxsize
    # Whether to rank them by how many different answers they get, which suits only small sets.
    by_variety: bool = False


class Search:
    """A search among the guesses of one grid. It remembers each set that it has solved."""

    def __init__(self, grid: Grid, efforts: Iterable[Effort]) -> None:
        self._efforts = tuple(efforts)
        self._grid = grid
        self._bits = AnswerBits(self._grid)
        # How many parts can be left after a guess. There is one for each answer but two: all bulls
        # ends the round, and one cow with all the rest bulls is impossible.
        self._branches = math.comb(len(grid.choices) + 2, 2) - 2
        self._guesses: dict[Secrets, str] = {}
        # For a set in `_guesses`, its total. For any other set, a lower bound on its total.
        self._bounds: dict[Secrets, int] = {}

    def guess(self, secrets: Secrets) -> str:
        """The best guess found for these secrets."""
        self.total(secrets)
        return self._guesses.get(secrets, secrets[0])

    def total(self, secrets: Secrets, limit: int = sys.maxsize) -> int:
        """The least total found, if it is below `limit`; otherwise, `limit` or more."""
        bound = self._lower_bound(secrets)
        if len(secrets) <= 2 or bound >= limit or secrets in self._guesses:
            return bound
        effort = next(effort for effort in self._efforts if len(secrets) <= effort.size)
        if effort.by_variety:
            variety = Variety(self._bits, secrets)
            bound = self._bounds[secrets] = max(bound, variety.lower_bound)
            if bound >= limit:
                return bound
            options = variety.ranked(limit)
        else:
            options = ((guess, bound) for guess in self._promising(secrets, effort))
        for guess, least in islice(options, effort.width):
            if least < limit and (total := self._total_with(guess, secrets, limit)) < limit:
                self._guesses[secrets], limit = guess, total
                if total <= bound:
                    break
        self._bounds[secrets] = limit
        return limit

    def _total_with(self, guess: str, secrets: Secrets, limit: int) -> int:
        parts = uncracked(secrets, guess)
        least = len(secrets) + 2 * sum(map(len, parts)) - len(parts)
        if least >= limit or len(parts[0]) == len(secrets):
            return limit
        bounds = [self._lower_bound(part) for part in parts]
        total = len(secrets) + sum(bounds)
        for part, bound in zip(parts, bounds, strict=True):
            if total >= limit:
                break
            total += self.total(part, limit - total + bound) - bound
        return total

    def _promising(self, secrets: Secrets, effort: Effort) -> Iterator[str]:
        guesses = self._grid.narrowed(secrets, effort.columns).ranked(secrets, CRACK_BONUS)
        if not effort.previewed:
            return guesses
        totals: dict[str, int] = {}
        for guess in islice(guesses, effort.previewed):
            totals[guess] = self._quick_search._total_with(guess, secrets, sys.maxsize)
        return iter(sorted(totals, key=totals.__getitem__))

    @cached_property
    def _quick_search(self) -> "Search":
        return Search(self._grid, (replace(e, width=1, previewed=0) for e in self._efforts))

    def _lower_bound(self, secrets: Secrets) -> int:
        """A lower bound on a set's total, as far as one is known without searching."""
        size = len(secrets)
        if size <= 2:
            return 2 * size - 1
        if secrets not in self._bounds:
            few = size <= _SMALL_SET
            self._bounds[secrets] = self._try_each(secrets) if few else self._in_full_tree(size)
        return self._bounds[secrets]

    def _try_each(self, secrets: Secrets) -> int:
        """Try each secret of a small set as the guess, and return a lower bound on the total.

        If one of them gets a different answer from every secret, or from all but one pair, it is a
        best guess. It is then recorded, and the bound is exact.
        """
        size = len(secrets)
        for guess in secrets:
            answers = count_parts(secrets, guess)
            if answers == size:
                self._guesses[secrets] = guess
                return 2 * size - 1
            if answers == size - 1:
                # A guess from outside the set cannot do better, since it never cracks a secret at
                # the first attempt.
                self._guesses.setdefault(secrets, guess)
        return 2 * size

    def _in_full_tree(self, size: int) -> int:
        """The total if every guess cracked one secret, and could get every other answer."""
        total, room = 0, 1
        while size > 0:
            total += size
            size -= room
            room *= self._branches
        return total
