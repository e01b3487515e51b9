"""How many different answers each guess can get from a few secrets.

A small set is best split by the guess with the most different answers, and that number also gives a
lower bound on the set's total of attempts. Each answer is held as one bit, so the answers to a
guess are gathered with one OR for each secret, and then the bits are counted.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from torosnet.bots.solver.grid import UNIT, Grid, Integers, columns_of
from torosnet.core.rules import DIGITS

MOST_SECRETS = 32

_SHORTLIST = 300
_CACHE_BYTES = 250_000_000
_LOGS = np.array([round(UNIT * math.log(size or 1)) for size in range(MOST_SECRETS + 1)])


class AnswerBits:
    """Gives a secret's answer to every guess of a grid, with a different bit for each answer.

    The answer that cracks the secret sets two bits, because it saves two attempts in the lower
    bound of `Variety`, where any other answer saves one.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        digits = len(grid.choices)
        is_digit = grid.choices[:, None] == np.arange(len(DIGITS))[:, None]
        self._holding = is_digit.sum(axis=0)
        # By place and digit, which guesses have that digit there.
        self._placing = is_digit[grid.orders].transpose(1, 2, 0, 3).astype(np.uint8, order="C")
        # The bit of the answer that has no bulls, for each number of shared digits.
        firsts = [1 << math.comb(shared + 1, 2) for shared in range(digits + 1)]
        self._firsts = np.array(firsts, np.min_scalar_type(firsts[-1] * 3 << digits))
        row_bytes = math.prod(grid.shape) * self._firsts.itemsize
        self._capacity = _CACHE_BYTES // row_bytes
        self._known: dict[str, Integers] = {}

    def of(self, secret: str) -> Integers:
        if secret not in self._known:
            if len(self._known) == self._capacity:
                self._known.clear()
            self._known[secret] = self._compute(secret)
        return self._known[secret]

    def _compute(self, secret: str) -> Integers:
        digits = [int(digit) for digit in secret]
        bulls = reduce(np.add, (self._placing[place, digit] for place, digit in enumerate(digits)))
        copies = np.bincount(digits, minlength=len(DIGITS))
        shared = np.minimum(self._holding, copies[:, None]).sum(axis=0)
        bits: Integers = (self._firsts[shared] << bulls).ravel()
        bits[np.flatnonzero(bulls == len(digits))] *= 3
        bits[self.grid.illegal] = 0
        return bits


class Variety:
    """The guesses for up to `MOST_SECRETS` secrets, by how many answers they can get."""

    def __init__(self, bits: AnswerBits, secrets: Sequence[str]) -> None:
        self._grid = bits.grid
        self._rows = [bits.of(secret) for secret in secrets]
        answers = self._rows[0].copy()
        for row in self._rows[1:]:
            answers |= row
        self._counts = np.bitwise_count(answers)
        self._most = int(self._counts.max())
        # Counting this guess, a secret takes one attempt if it is the guess. In each other part,
        # one secret at best takes two, and the rest take at least three. So the total is at least
        # three for each secret, less one for each answer bit.
        self._ceiling = 3 * len(secrets)
        self.lower_bound = self._ceiling - self._most

    def ranked(self, limit: int) -> Iterator[tuple[str, int]]:
        """Promising guesses that might total less than `limit`, each with its least total."""
        if self._most >= len(self._rows) - 1:
            yield self._grid.guess(int(self._counts.argmax())), self.lower_bound
        shortlist = np.zeros(0, np.intp)
        for count in range(self._most, max(self._most - 3, self._ceiling - limit, 1), -1):
            if len(shortlist) < _SHORTLIST:
                shortlist = np.append(shortlist, np.flatnonzero(self._counts == count))[:_SHORTLIST]
        answers = np.array([row[shortlist] for row in self._rows])
        # For each secret and guess, the size of the part in which that secret falls.
        sizes = (answers[:, None] == answers).sum(axis=0, dtype=np.uint8)
        counts = self._counts[shortlist].astype(np.int64)
        order = np.argsort(_LOGS[sizes].sum(axis=0) - UNIT * counts, kind="stable")
        seen = set()
        for rank, parts in zip(order.tolist(), columns_of(sizes[:, order]), strict=True):
            if parts not in seen:
                seen.add(parts)
                yield self._grid.guess(int(shortlist[rank])), self._ceiling - int(counts[rank])
