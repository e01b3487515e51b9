"""Facts that follow from some of a board's attempts. No secret is ever given to this module."""

from collections.abc import Container, Iterator, Sequence
from functools import reduce
from itertools import combinations, islice
from operator import and_
from typing import Literal, get_args

from msgspec import Struct

from torosnet.core.board import Board
from torosnet.core.candidate_sets import SecretSets, sets_for

# The most useful first.
FactKind = Literal["absent", "placed", "present", "not_placed", "shared"]

# `_BUDGET` limits the search for the fewest attempts that prove a fact. Comparing two sets of
# secrets costs one unit for each of their bits, plus `_OVERHEAD`. In the usual game the budget is
# enough to try every combination of a dozen attempts.
_BUDGET, _OVERHEAD = 10**10, 20_000


class Fact(Struct, frozen=True, omit_defaults=True):
    """The secret lacks `digit` ("absent"), holds it ("present"), or has it at `place` or not.

    Places count from 1. "shared" says only that it has `count` of the digits of `guess`.
    """

    kind: FactKind
    digit: str | None = None
    place: int | None = None
    guess: str | None = None
    count: int | None = None


class Deduction(Struct, frozen=True):
    """A fact that holds for every secret that fits the attempts with these numbers."""

    fact: Fact
    attempts: tuple[int, ...]


def deduce(board: Board, told: Container[Fact] = ()) -> Deduction | None:
    """The next fact to teach, proved from as few attempts as possible.

    It prefers facts that were not yet `told`, and among those, facts that the latest answer proved
    or that the latest guess overlooked. It returns None if the board has no attempts, or if no
    secret fits them.
    """
    if not (board.history and board.count):
        return None
    sets, last = sets_for(board.rules), board.history[-1]
    fitting = [sets.narrow(sets.everything, attempt) for attempt in board.history]
    earlier = reduce(and_, fitting[:-1], sets.everything)
    known = _known(sets, earlier & fitting[-1])
    fresh = {fact: against for fact, against in known.items() if fact not in told}
    pressing = {
        fact: against
        for fact, against in fresh.items()
        if earlier & against or _is_broken_by(last.guess, fact)
    }
    if wanted := pressing or fresh or known:
        return _from_fewest(wanted, fitting, sets)
    shared = Fact("shared", guess=last.guess, count=last.bulls + last.cows)
    return Deduction(shared, (len(fitting),))


def _known(sets: SecretSets, possible: int) -> dict[Fact, int]:
    """The facts that are true of all the `possible` secrets, the most useful first.

    Each maps to the set of secrets for which it is false. Once a digit is known to be absent or
    placed, weaker facts about that digit or that place are left out.
    """
    known = {fact: against for fact, against in _facts(sets) if against and not possible & against}
    settled = [fact for fact in known if fact.kind in ("absent", "placed")]
    digits, places = {fact.digit for fact in settled}, {fact.place for fact in settled}
    worth_saying = (
        fact
        for fact in known
        if fact in settled or not (fact.digit in digits or (fact.place and fact.place in places))
    )
    in_order = sorted(worth_saying, key=lambda fact: get_args(FactKind).index(fact.kind))
    return {fact: known[fact] for fact in in_order}


def _facts(sets: SecretSets) -> Iterator[tuple[Fact, int]]:
    for digit, (holding, *_) in sets.holding.items():
        yield Fact("absent", digit), holding
        yield Fact("present", digit), sets.everything ^ holding
        for place, placed in enumerate(sets.placed, 1):
            yield Fact("placed", digit, place), sets.everything ^ placed[digit]
            yield Fact("not_placed", digit, place), placed[digit]


def _is_broken_by(guess: str, fact: Fact) -> bool:
    is_there = fact.digit in tuple(guess[fact.place - 1] if fact.place else guess)
    return is_there == (fact.kind in ("absent", "not_placed"))


def _from_fewest(wanted: dict[Fact, int], fitting: Sequence[int], sets: SecretSets) -> Deduction:
    def follows_from(numbers: Sequence[int]) -> Fact | None:
        possible = reduce(and_, (fitting[number - 1] for number in numbers), sets.everything)
        return next((fact for fact, against in wanted.items() if not possible & against), None)

    # Try the latest attempts first. If two attempts allow exactly the same secrets, only the later
    # one is kept.
    latest = {secrets: number for number, secrets in enumerate(fitting, 1)}
    numbers = sorted(latest.values(), reverse=True)
    choices = (each for size in range(len(numbers)) for each in combinations(numbers, size + 1))
    for chosen in islice(choices, _BUDGET // (sets.size + _OVERHEAD) // (len(wanted) + 8)):
        if fact := follows_from(chosen):
            return Deduction(fact, tuple(sorted(chosen)))
    # There are too many choices to try. Leave out each attempt that is not needed.
    for number in numbers[::-1]:
        if follows_from(others := [each for each in numbers if each != number]):
            numbers = others
    fact = follows_from(numbers)
    assert fact
    return Deduction(fact, tuple(sorted(numbers)))
