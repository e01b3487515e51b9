"""One side's attempts at a secret, and the secrets that still fit them.

A set of secrets is one integer, with a bit for each secret. An answer then narrows the whole set
in a few dozen bitwise operations.
"""

from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import compress, permutations

from torosnet.core.rules import DIGITS, Attempt, Rules
from torosnet.errors import N_, InputError

_BITS_AS_FLAGS = bytes.maketrans(b"01", b"\0\1")


class _Secrets:
    """Every legal secret of one length, in order. The first secret is a set's highest bit."""

    def __init__(self, digits: int, leading_zero: bool) -> None:
        self._digits = digits
        self._text = "".join(
            "".join(secret)
            for secret in permutations(DIGITS, digits)
            if leading_zero or secret[0] != "0"
        )
        self.size = len(self._text) // digits
        self.everything = (1 << self.size) - 1
        self._placed = [
            {digit: self._set_with(digit, self._text[place::digits]) for digit in DIGITS}
            for place in range(digits)
        ]
        self._holding = {digit: sum(place[digit] for place in self._placed) for digit in DIGITS}

    @cached_property
    def listed(self) -> tuple[str, ...]:
        starts = range(0, len(self._text), self._digits)
        return tuple(self._text[start : start + self._digits] for start in starts)

    def members(self, secrets: int) -> tuple[str, ...]:
        flags = f"{secrets:0{self.size}b}".encode().translate(_BITS_AS_FLAGS)
        return tuple(compress(self.listed, flags))

    def narrow(self, secrets: int, attempt: Attempt) -> int:
        placed = [place[digit] for place, digit in zip(self._placed, attempt.guess, strict=True)]
        held = [self._holding[digit] for digit in attempt.guess]
        secrets = self._in_exactly(attempt.bulls, placed, secrets)
        return self._in_exactly(attempt.bulls + attempt.cows, held, secrets)

    @staticmethod
    def _set_with(digit: str, column: str) -> int:
        as_bits = str.maketrans({other: "01"[other == digit] for other in DIGITS})
        return int(column.translate(as_bits), 2)

    @staticmethod
    def _in_exactly(count: int, sets: list[int], among: int) -> int:
        # ones, twos and fours are the binary digits of how many of the sets hold each secret.
        ones = twos = fours = 0
        for members in sets:
            carry = ones & members
            ones ^= members
            fours |= twos & carry
            twos ^= carry
        for bit, plane in ((1, ones), (2, twos), (4, fours)):
            among = among & plane if count & bit else among ^ (among & plane)
        return among


_secrets = cache(_Secrets)


@dataclass(frozen=True)
class Board:
    """One side's attempts in a round, and the secrets that still fit their answers.

    A bot is given a board and returns its next guess. A board is immutable: `after` returns a new
    one.
    """

    rules: Rules = field(default_factory=Rules)
    history: tuple[Attempt, ...] = ()
    round: int = 1

    def after(self, guess: str, bulls: int, cows: int) -> "Board":
        """This board with one more attempt. If no secret fits it, `count` is 0."""
        attempt = Attempt(self.rules.read(guess), bulls, cows)
        if not is_answer(self.rules, bulls, cows):
            raise InputError(
                "bad_answer",
                N_("{answer} is no answer: bulls and cows add up to {digits} at most."),
                answer=attempt.answer,
                digits=self.rules.digits,
            )
        board = Board(self.rules, (*self.history, attempt), self.round)
        vars(board)["_fitting"] = self._secrets.narrow(self._fitting, attempt)
        return board

    @property
    def count(self) -> int:
        """How many secrets fit every answer."""
        return self._fitting.bit_count()

    @cached_property
    def candidates(self) -> tuple[str, ...]:
        """The secrets that fit every answer, in ascending order."""
        return self._secrets.members(self._fitting)

    @property
    def _secrets(self) -> _Secrets:
        return _secrets(self.rules.digits, self.rules.leading_zero)

    @cached_property
    def _fitting(self) -> int:
        return _fitting(self._secrets, tuple(self.history))


def is_answer(rules: Rules, bulls: int, cows: int) -> bool:
    """Whether these counts form an answer. Some that do, such as 3T1V, fit no secret."""
    return type(bulls) is type(cows) is int and min(bulls, cows, rules.digits - bulls - cows) >= 0


def first_impossible(rules: Rules, history: tuple[Attempt, ...]) -> int | None:
    """The number of the first attempt after which no secret fits, if there is one."""
    if not history or _fitting(secrets := _secrets(rules.digits, rules.leading_zero), history):
        return None
    return next(n for n in range(1, len(history) + 1) if not _fitting(secrets, history[:n]))


# Live play asks about each history just after its prefix, so each answer is applied once.
@lru_cache(maxsize=256)
def _fitting(secrets: _Secrets, history: tuple[Attempt, ...]) -> int:
    if not history:
        return secrets.everything
    return secrets.narrow(_fitting(secrets, history[:-1]), history[-1])
