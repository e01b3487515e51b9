"""How every possible guess would split a set of secrets, counted all at once.

A guess splits the secrets into "parts", one for each answer. The "crack" is the answer that says
that the guess is the secret.

Up to 64 secrets are held as the bits of one word. The guesses form a grid, with a column for each
choice of digits and a row for each order in which to place them. Where digits repeat, several rows
of a column give the same guess. Sums are in integers and ties go to the earlier guess, so a ranking
is the same on any machine.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, combinations, combinations_with_replacement, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torosnet.core.rules import DIGITS, Rules

Integers = NDArray[np.integer[Any]]

# Entropies are fixed-point numbers, with this as 1.
UNIT = 256
WORD = 64

_ILLEGAL = 1 << 30
# Rows are counted a few at a time, so that the work stays in the processor's cache.
_BLOCK_BYTES = 48_000
_SAMPLED_ORDERS = 12
# The number of guesses that have 6 different digits. There are more only if digits may repeat.
_MOST_GUESSES = 151_200


@dataclass(frozen=True, eq=False)
class Grid:
    """The guesses that put each column of `choices` in each of the `orders`."""

    choices: Integers
    orders: Integers
    leading_zero: bool

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.orders), self.choices.shape[1]

    @cached_property
    def illegal(self) -> Integers:
        return np.flatnonzero((self.choices[self.orders[:, 0]] == 0) & (not self.leading_zero))

    @cached_property
    def copies(self) -> Integers:
        """For each digit in `choices`, which copy it is within its column: 1 for the first."""
        is_same = self.choices[:, None] == self.choices
        return np.array([row[: at + 1].sum(axis=0) for at, row in enumerate(is_same)])

    @cached_property
    def sample(self) -> "Grid":
        """Every choice of digits, in a few orders that are far apart."""
        # The step is a prime, so that the sampled orders vary in every place, not only in some.
        rows = np.arange(_SAMPLED_ORDERS) * 307 % len(self.orders)
        return replace(self, orders=self.orders[rows])

    def narrowed(self, secrets: Sequence[str], columns: int) -> "Grid":
        """A grid of only the `columns` choices of digits that split these secrets best.

        To save time, each choice is judged only in the few orders of `sample`.
        """
        if columns >= self.shape[1]:
            return self
        entropies = self.sample.entropies(self.sample.sizes(secrets)).reshape(self.sample.shape)
        best = np.argsort(entropies.min(axis=0), kind="stable")[:columns]
        return replace(self, choices=np.ascontiguousarray(self.choices[:, best]))

    def guess(self, index: int) -> str:
        row, column = divmod(index, self.shape[1])
        return "".join(map(str, self.choices[self.orders[row], column].tolist()))

    def ranked(self, secrets: Sequence[str], bonus: int) -> Iterator[str]:
        """Yield guesses, starting with the one that leaves the least entropy.

        `bonus` is subtracted from the entropy of a guess that could be the secret. If several
        guesses split the secrets into parts of the same sizes, only the first is yielded.
        """
        sizes = self.sizes(secrets)
        entropies = self.entropies(sizes) - sizes[-1].astype(np.int64) * bonus
        entropies, indexes = np.divmod(
            np.sort(entropies * len(entropies) + np.arange(len(entropies))), len(entropies)
        )
        indexes = indexes[entropies < _ILLEGAL]
        blocks = (indexes[start : start + 256] for start in range(0, len(indexes), 256))
        seen = set()
        for block in blocks:
            for index, parts in zip(block.tolist(), columns_of(sizes[:, block]), strict=True):
                if parts not in seen:
                    seen.add(parts)
                    yield self.guess(index)

    def sizes(self, secrets: Sequence[str]) -> Integers:
        """A table of how many secrets give each answer (a row) to each guess (a column).

        The last row is the crack: the answer in which every digit is a bull.
        """
        answers = math.comb(len(self.choices) + 2, 2)
        sizes = np.zeros((answers, *self.shape), np.min_scalar_type(len(secrets)))
        for start in range(0, len(secrets), WORD):
            self._count(secrets[start : start + WORD], sizes)
        return sizes.reshape(answers, -1)

    def entropies(self, sizes: Integers) -> Integers:
        """The entropy that each guess leaves, unscaled: the sum of m·ln m over its parts' sizes."""
        weights = _weights(1 << int(sizes.max()).bit_length())
        entropies: Integers = weights.take(sizes[0])
        for row in sizes[1:]:
            entropies += weights.take(row)
        entropies[self.illegal] = _ILLEGAL
        return entropies

    def _count(self, secrets: Sequence[str], sizes: Integers) -> None:
        all_bits = (1 << len(secrets)) - 1
        placed = [dict.fromkeys(DIGITS, 0) for _ in self.choices]
        for bit, secret in enumerate(secrets):
            for place, digit in zip(placed, secret, strict=True):
                place[digit] |= 1 << bit
        words = np.array([[*place.values()] for place in placed], np.min_scalar_type(all_bits))
        chosen = words.take(self.choices, axis=1)
        # How many digits a secret shares with a guess does not depend on their order.
        held = _in_at_least(words, all_bits)[self.copies, self.choices]
        sharing = _in_exactly(held, all_bits)[:, None]
        places = np.arange(len(placed))[:, None]
        step = _BLOCK_BYTES // chosen[0, 0].nbytes
        for first in range(0, len(self.orders), step):
            rows = slice(first, first + step)
            by_bulls = _in_exactly(chosen[places, self.orders[rows].T], all_bits)
            answer = 0
            for bulls, members in enumerate(by_bulls):
                by_cows = np.bitwise_count(members & sharing[bulls:])
                sizes[answer : answer + len(by_cows), rows] += by_cows
                answer += len(by_cows)


def all_guesses(rules: Rules) -> Grid:
    return _all_guesses(rules.digits, rules.symbols, rules.repeats, rules.leading_zero)


def guesses_for(rules: Rules, secrets: Sequence[str]) -> Grid:
    """The grid of guesses to consider for these secrets, which is normally all of them.

    If there are too many, it keeps the choices of digits that the secrets themselves use, and fills
    any remaining room with a fixed sample of the others.
    """
    grid = all_guesses(rules)
    most = _MOST_GUESSES // len(grid.orders)
    if grid.shape[1] <= most:
        return grid
    own = (tuple(sorted(map(int, secret))) for secret in secrets)
    others = random.Random(0).sample(grid.choices.T.tolist(), most)
    columns = list(dict.fromkeys(chain(own, map(tuple, others))))[:most]
    return replace(grid, choices=np.array(columns).T.copy())


@cache
def _all_guesses(digits: int, symbols: int, repeats: bool, leading_zero: bool) -> Grid:
    choose = combinations_with_replacement if repeats else combinations
    choices = np.array(list(choose(range(symbols), digits))).T.copy()
    return Grid(choices, np.array(list(permutations(range(digits)))), leading_zero)


def columns_of(table: Integers) -> Iterator[bytes]:
    """Each column as a value that a set can hold."""
    return map(bytes, np.ascontiguousarray(table.T))


def _in_exactly(sets: Integers, all_bits: int) -> Integers:
    """The secrets that are in none of the sets, in exactly one, in exactly two, and so on."""
    at_least = _in_at_least(sets, all_bits)
    return at_least[:-1] ^ at_least[1:]


def _in_at_least(sets: Integers, all_bits: int) -> Integers:
    at_least = np.zeros((len(sets) + 2, *sets.shape[1:]), sets.dtype)
    at_least[0] = all_bits
    for seen, members in enumerate(sets, 1):
        at_least[1 : seen + 1] |= at_least[:seen] & members
    return at_least


@cache
def _weights(limit: int) -> Integers:
    return np.array([round(UNIT * m * math.log(m or 1)) for m in range(limit)], np.int32)
