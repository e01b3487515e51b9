"""What a secret or a guess may be, and how one is scored against the other."""

import random
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Literal, TypeVar

from msgspec import Struct, field

from torosnet.errors import N_, InputError

SideName = Literal["host", "guest"]
Turns = Literal["alternate", "classic"]

SIDES: tuple[SideName, SideName] = ("host", "guest")
OTHER: dict[SideName, SideName] = {"host": "guest", "guest": "host"}
DIGITS = "0123456789"
LENGTHS = range(3, 7)
SYMBOLS = range(4, len(DIGITS) + 1)
MAX_ROUNDS = 1000
MAX_ATTEMPTS = 100

_Value = TypeVar("_Value")


class Attempt(Struct, frozen=True, gc=False, cache_hash=True):
    """A guess with its answer: `bulls` digits in the right place, and `cows` in a wrong one."""

    guess: str
    bulls: int
    cows: int

    @property
    def answer(self) -> str:
        return f"{self.bulls}T{self.cows}V"


def score(secret: str, guess: str) -> Attempt:
    """Answer a guess truthfully. Each digit of the secret counts for at most one of the guess."""
    bulls, unmatched = 0, secret
    for hidden, guessed in zip(secret, guess, strict=True):
        if hidden == guessed:
            bulls += 1
        if guessed in unmatched:
            unmatched = unmatched.replace(guessed, "", 1)
    return Attempt(guess, bulls, len(secret) - len(unmatched) - bulls)


def bulls_and_cows(secret: str, guess: str) -> tuple[str, str]:
    """The digits of the guess that `score` counts as bulls, and those that it counts as cows."""
    bulls = [guessed for hidden, guessed in zip(secret, guess, strict=True) if hidden == guessed]
    cows = (Counter(guess) & Counter(secret)) - Counter(bulls)
    return "".join(bulls), "".join(cows.elements())


def misfits(secret: str, attempts: Iterable[Attempt]) -> tuple[int, ...]:
    """The numbers of the attempts to which this secret would have given another answer."""
    return tuple(n for n, given in enumerate(attempts, 1) if score(secret, given.guess) != given)


def round_winner(host: float, guest: float) -> SideName | Literal["draw"]:
    """The winner of a round, given each side's cost (see `Rules.cost`).

    The lower cost wins. A side that did not crack the secret has an infinite cost.
    """
    if host == guest:
        return "draw"
    return "host" if host < guest else "guest"


def tidy(typed: str) -> str:
    """A number as a person typed it, without spaces or hyphens, and in ASCII digits."""
    return "".join(
        str(unicodedata.decimal(character, character))
        for character in typed
        if not character.isspace() and unicodedata.category(character) not in ("Pd", "Cf")
    )


def _always_written(default: _Value) -> _Value:
    """A default value that is encoded even though the struct has `omit_defaults`.

    This works because msgspec does not omit a value that such a factory supplies.
    """
    return field(default_factory=lambda: default)


class Rules(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The rules that a host chooses for a match. A value out of range is an `InputError`.

    With `turns="alternate"` the sides guess in turn; with "classic" one finishes before the other
    starts. `max_attempts` is for each side in each round. Numbers use the first `symbols` digits,
    which `colours` draws as pegs. `head_start=("guest", 2)` takes two attempts off that side's
    cost in each round. `hints` allows them between people. In a `one_way` match, as in a race, only
    the host keeps a secret and only the guest guesses.
    """

    digits: int = _always_written(4)
    rounds: int = _always_written(1)
    turns: Turns = _always_written("alternate")
    max_attempts: int = _always_written(50)
    leading_zero: bool = _always_written(True)
    # The protocol writes the five rules above always, and these only when they are used.
    repeats: bool = False
    symbols: int = len(DIGITS)
    head_start: tuple[SideName, int] | None = None
    colours: bool = False
    hints: bool = False
    one_way: bool = False

    def __post_init__(self) -> None:
        for name, least, most in (
            ("digits", LENGTHS[0], LENGTHS[-1]),
            ("rounds", 1, MAX_ROUNDS),
            ("max_attempts", 1, MAX_ATTEMPTS),
            ("symbols", SYMBOLS[0], SYMBOLS[-1]),
        ):
            value = getattr(self, name)
            if type(value) is not int or not least <= value <= most:
                raise InputError(
                    "bad_rules",
                    N_("Give {name} as a whole number from {least} to {most}."),
                    name=name,
                    least=least,
                    most=most,
                )
        if self.turns not in ("alternate", "classic"):
            raise InputError("bad_rules", N_("Give turns as alternate or classic."))
        for name in ("leading_zero", "repeats", "colours", "hints", "one_way"):
            if type(getattr(self, name)) is not bool:
                raise InputError("bad_rules", N_("Give {name} as True or False."), name=name)
        if self.digits > self.symbols and not self.repeats:
            said = N_(
                "{symbols} symbols cannot fill {digits} places unless they repeat. "
                "Allow repeats, or choose more symbols or fewer digits."
            )
            raise InputError("bad_rules", said, symbols=self.symbols, digits=self.digits)
        if self.one_way and self.rounds > 1:
            raise InputError("bad_rules", N_("A run of a race has one round. Leave --rounds out."))
        if self.head_start is not None:
            self._check_head_start()

    @property
    def keepers(self) -> tuple[SideName, ...]:
        """The sides that keep a secret."""
        return ("host",) if self.one_way else SIDES

    @property
    def alphabet(self) -> str:
        """The digits that a number may hold."""
        return DIGITS[: self.symbols]

    def cost(self, side: SideName, attempts: int) -> int:
        """The side's cost in a round: the attempts that it took, less any head start.

        The cost may be zero or negative.
        """
        if self.head_start and self.head_start[0] == side:
            return attempts - self.head_start[1]
        return attempts

    def allows(self, number: str) -> bool:
        """Whether `number`, exactly as written, is a legal secret or guess."""
        return len(number) == self.digits and self.objection(number) is None

    def objection(self, draft: str) -> InputError | None:
        """The error that says why no legal number starts with `draft`, or None if one does."""
        if draft.strip(self.alphabet):
            said = N_("Use only the digits 0 to {last}.")
            return InputError("not_digits", said, last=self.alphabet[-1])
        if len(draft) > self.digits:
            return self._wrong_length(draft)
        if not self.repeats and len(set(draft)) < len(draft):
            # The digit is not named: the number may be a secret, typed where others can see.
            return InputError("repeated_digit", N_("A digit is repeated. Use each only once."))
        if not self.leading_zero and draft.startswith("0"):
            return InputError(
                "leading_zero", N_("In this match a number cannot start with 0. Choose another.")
            )
        return None

    def read(self, typed: str) -> str:
        """The legal number that a person typed, or an `InputError` that says what is wrong."""
        if self.allows(typed):
            return typed
        number = tidy(typed)
        if objection := self.objection(number):
            raise objection
        if len(number) < self.digits:
            raise self._wrong_length(number)
        return number

    def draw(self, chance: random.Random | None = None) -> str:
        """A legal number at random: from the operating system, unless `chance` is given."""
        chance, alphabet = chance or random.SystemRandom(), self.alphabet
        first = chance.choice(alphabet if self.leading_zero else alphabet[1:])
        if self.repeats:
            return first + "".join(chance.choices(alphabet, k=self.digits - 1))
        return first + "".join(chance.sample(alphabet.replace(first, ""), self.digits - 1))

    def _check_head_start(self) -> None:
        given: object = self.head_start
        match given:
            case tuple(("host" | "guest", attempts)) if type(attempts) is int and attempts > 0:
                if attempts >= self.max_attempts:
                    said = N_("A head start must be less than the {most} attempts of a round.")
                    raise InputError("bad_rules", said, most=self.max_attempts)
            case _:
                said = N_('Give head_start as a side and its attempts, such as ("guest", 2).')
                raise InputError("bad_rules", said)

    def _wrong_length(self, number: str) -> InputError:
        return InputError(
            "wrong_length",
            N_("Type {digits} digits, not {count}."),
            digits=self.digits,
            count=len(number),
        )


MASTERMIND = Rules(repeats=True, symbols=6, colours=True)
