"""Sets of secrets. A set is one integer, with a bit for each legal secret.

An answer then narrows a whole set in a few dozen bitwise operations.
"""

from functools import cache, cached_property
from itertools import compress, permutations, product

from torosnet.core.rules import Attempt, Rules

_BITS_AS_FLAGS = bytes.maketrans(b"01", b"\0\1")


class SecretSets:
    """Every legal secret, in order. The first secret is a set's highest bit.

    `placed[place][digit]` is the set of those with that digit there, counting places from 0.
    `holding[digit][n]` is the set of those that hold the digit more than n times.
    """

    def __init__(self, digits: int, alphabet: str, leading_zero: bool, repeats: bool) -> None:
        self._digits, self._alphabet = digits, alphabet
        every = product(alphabet, repeat=digits) if repeats else permutations(alphabet, digits)
        self._text = "".join(map("".join, every))
        if not leading_zero:
            # Each digit starts as many secrets as any other, and those with a 0 come first.
            self._text = self._text[len(self._text) // len(alphabet) :]
        self.size = len(self._text) // digits
        self.everything = (1 << self.size) - 1
        self.placed = [self._sets_in(self._text[place::digits]) for place in range(digits)]
        self.holding = {digit: self._sets_holding(digit) for digit in alphabet}

    @cached_property
    def listed(self) -> tuple[str, ...]:
        starts = range(0, len(self._text), self._digits)
        return tuple(self._text[start : start + self._digits] for start in starts)

    def members(self, secrets: int) -> tuple[str, ...]:
        flags = f"{secrets:0{self.size}b}".encode().translate(_BITS_AS_FLAGS)
        return tuple(compress(self.listed, flags))

    def narrow(self, secrets: int, attempt: Attempt) -> int:
        guess = attempt.guess
        placed = [place[digit] for place, digit in zip(self.placed, guess, strict=True)]
        held = [self.holding[digit][guess.count(digit, 0, at)] for at, digit in enumerate(guess)]
        secrets = _in_exactly(attempt.bulls, placed, secrets)
        return _in_exactly(attempt.bulls + attempt.cows, held, secrets)

    def _sets_in(self, column: str) -> dict[str, int]:
        def as_bits(digit: str) -> dict[int, str]:
            return {ord(other): "01"[other == digit] for other in self._alphabet}

        return {digit: int(column.translate(as_bits(digit)), 2) for digit in self._alphabet}

    def _sets_holding(self, digit: str) -> list[int]:
        more_than = [0] * self._digits
        for place in self.placed:
            before = zip(more_than, [self.everything, *more_than], strict=False)
            more_than = [already | one_fewer & place[digit] for already, one_fewer in before]
        return more_than


_cached = cache(SecretSets)


def sets_for(rules: Rules) -> SecretSets:
    return _cached(rules.digits, rules.alphabet, rules.leading_zero, rules.repeats)


def _in_exactly(count: int, sets: list[int], among: int) -> int:
    # Count, for all secrets at once, how many of the sets hold each one. A secret's bits in `ones`,
    # `twos` and `fours` are the three binary digits of its count.
    ones = twos = fours = 0
    for members in sets:
        carry = ones & members
        ones ^= members
        fours |= twos & carry
        twos ^= carry
    for bit, plane in ((1, ones), (2, twos), (4, fours)):
        among = among & plane if count & bit else among ^ (among & plane)
    return among
