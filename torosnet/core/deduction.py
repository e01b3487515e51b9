"""The facts that can be deduced about a secret, and what a list of them settles."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from torosnet.core.rules import Rules

FactKind = Literal["absent", "placed", "present", "not_placed", "shared", "at_most"]

# A digit and a number. In `Knowledge.held` the number counts copies: ("7", 2) is a second 7. In
# `Knowledge.placed` it is a place.
Claim = tuple[str, int]


class Fact(Struct, frozen=True, omit_defaults=True):
    """The secret lacks `digit` ("absent"), holds it ("present"), or has it at `place` or not.

    Places count from 1. "shared" says that it has exactly `count` of the digits in `guess`. Where
    digits may repeat, it holds `digit` at least `count` times ("present"), or "at_most" that many.
    """

    kind: FactKind
    digit: str | None = None
    place: int | None = None
    guess: str | None = None
    count: int | None = None

    def rules_out(self, number: str) -> bool:
        """Whether this fact shows that `number` is not the secret."""
        if self.kind == "shared":
            return len(set(self.guess or "") & set(number)) != self.count
        copies = (number[self.place - 1] if self.place else number).count(self.digit or "")
        if self.kind in ("present", "placed"):
            return copies < (self.count or 1)
        return copies > (self.count or 0)


class Claims:
    """The claims that are known to be true or false, each with the facts that show it."""

    def __init__(self) -> None:
        self.true: dict[Claim, tuple[Fact, ...]] = {}
        self.false: dict[Claim, tuple[Fact, ...]] = {}

    def open(self, claims: Iterable[Claim]) -> list[Claim]:
        return [each for each in claims if each not in self.true and each not in self.false]

    def known(self, claims: Iterable[Claim]) -> list[Claim]:
        """Those that are true."""
        return [each for each in claims if each in self.true]

    def possible(self, claims: Iterable[Claim]) -> list[Claim]:
        return [each for each in claims if each not in self.false]

    def why_true(self, claims: Iterable[Claim]) -> list[Fact]:
        return [fact for each in claims for fact in self.true.get(each, ())]

    def why_false(self, claims: Iterable[Claim]) -> list[Fact]:
        return [fact for each in claims for fact in self.false.get(each, ())]


class Knowledge:
    """What some facts say outright, or so nearly that it needs no step of its own.

    For example, a digit that goes first is in the secret, and no other digit goes first.
    """

    def __init__(self, rules: Rules, facts: Iterable[Fact] = ()) -> None:
        self.rules, self.facts = rules, tuple(facts)
        self.places = range(1, rules.digits + 1)
        self._copies = self.places if rules.repeats else range(1, 2)
        self.every_copy = [(digit, copy) for digit in rules.alphabet for copy in self._copies]
        self.held, self.placed = Claims(), Claims()
        for fact in self.facts:
            self._take(fact)
        for digit in rules.alphabet:
            self._follow_the_places_of(digit)

    @property
    def secret(self) -> str | None:
        """The secret, once every place is settled."""
        found = digits_of(sorted(self.placed.true, key=lambda claim: claim[1]))
        return found if len(found) == self.rules.digits else None

    def _take(self, fact: Fact) -> None:
        digit, why = fact.digit or "", (fact,)
        if fact.kind == "present":
            for copy in self._copies[: fact.count or 1]:
                self.held.true[digit, copy] = why
        elif fact.kind in ("absent", "at_most"):
            for copy in self._copies[fact.count or 0 :]:
                self.held.false[digit, copy] = why
        elif fact.place:
            claims = self.placed.true if fact.kind == "placed" else self.placed.false
            claims[digit, fact.place] = why

    def _follow_the_places_of(self, digit: str) -> None:
        cells = [(digit, place) for place in self.places]
        if why_absent := self.held.false.get((digit, 1)):
            self.placed.false |= dict.fromkeys(cells, why_absent)
        if not (taken := self.placed.known(cells)):
            return
        why = tuple(self.placed.why_true(taken))
        for copy, cell in enumerate(taken, 1):
            self.held.true.setdefault((digit, copy), why[:copy])
            for other in self.rules.alphabet.replace(digit, ""):
                self.placed.false.setdefault((other, cell[1]), self.placed.true[cell])
        why_no_more = self.held.false.get((digit, len(taken) + 1), ())
        if why_no_more or not self.rules.repeats:
            for cell in self.placed.open(cells):
                self.placed.false[cell] = why + why_no_more


def copies_in(number: str) -> list[Claim]:
    """An answer's bulls and cows together count how many of these claims are true."""
    return [(digit, number.count(digit, 0, place)) for place, digit in enumerate(number, 1)]


def cells_in(number: str) -> list[Claim]:
    """An answer's bulls count how many of these claims are true."""
    return [(digit, place) for place, digit in enumerate(number, 1)]


def digits_of(claims: Iterable[Claim]) -> str:
    return "".join(digit for digit, _number in claims)


def present(copies: Iterable[Claim]) -> list[Fact]:
    most = dict(sorted(copies))
    return [Fact("present", d, count=copy if copy > 1 else None) for d, copy in most.items()]


def absent(copies: Iterable[Claim]) -> list[Fact]:
    least = sorted(dict(sorted(copies, reverse=True)).items())
    return [Fact("at_most", d, count=n - 1) if n > 1 else Fact("absent", d) for d, n in least]


def placed(cells: Iterable[Claim]) -> list[Fact]:
    return [Fact("placed", digit, place) for digit, place in cells]


def not_placed(cells: Iterable[Claim]) -> list[Fact]:
    return [Fact("not_placed", digit, place) for digit, place in cells]
