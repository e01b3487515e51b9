"""The techniques by which a person finds facts. No secret is ever given to this module.

A step uses one technique, at most two attempts, and facts that earlier steps have shown.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, permutations
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from torosnet.core.board import Board
from torosnet.core.deduction import (
    Claim,
    Fact,
    Knowledge,
    absent,
    cells_in,
    copies_in,
    digits_of,
    not_placed,
    placed,
    present,
)
from torosnet.core.rules import Attempt

# The easiest first.
Technique = Literal[
    "none_there",
    "all_there",
    "only_cows",
    "no_leading_zero",
    "all_found",
    "just_enough",
    "rest_out",
    "rest_in",
    "only_bulls",
    "one_changed",
    "last_place",
    "last_digit",
    "no_place",
    "bulls_found",
    "bulls_left",
    "outside",
    "cows_found",
    "two_places",
    "inside",
    "one_more",
    "more_bulls",
    "same_bulls",
    "set_aside",
]
TECHNIQUES: tuple[Technique, ...] = get_args(Technique)
EASIEST = TECHNIQUES[: TECHNIQUES.index("outside")]

# Only this many attempts, the latest that still hide something, are compared with each other.
_MOST_COMPARED = 10


class Deduction(Struct, frozen=True):
    """The `facts` hold for every secret that fits these `attempts` and the `given` facts.

    `implied` is what the step needs of a digit's place, and a given fact says only by putting that
    digit elsewhere, or another digit there. `groups` and `counts` are the digits and the amounts of
    which the technique's reason speaks.
    """

    technique: Technique
    attempts: tuple[int, ...]
    given: tuple[Fact, ...]
    facts: tuple[Fact, ...]
    implied: tuple[Fact, ...] = ()
    groups: tuple[str, ...] = ()
    counts: tuple[int, ...] = ()


class _Group(NamedTuple):
    """Exactly `hits` of these copies are in the secret, by an attempt or by a "shared" fact."""

    copies: list[Claim]
    hits: int
    attempts: tuple[int, ...] = ()
    given: tuple[Fact, ...] = ()

    @classmethod
    def of(cls, fact: Fact) -> "_Group":
        return cls(copies_in(fact.guess or ""), fact.count or 0, given=(fact,))


def deductions(
    board: Board, shown: Iterable[Fact] = (), techniques: Sequence[Technique] = TECHNIQUES
) -> Iterator[Deduction]:
    """All that follows, step by step, from the board and the facts that were already `shown`."""
    known = Knowledge(board.rules, shown)
    while board.history and board.count and not known.secret:
        if not (found := _Search(board.history, known).easiest(techniques)):
            return
        yield found
        known = Knowledge(board.rules, (*known.facts, *found.facts))


def _step(
    technique: Technique,
    attempts: Iterable[int],
    given: Iterable[Fact],
    facts: Iterable[Fact],
    *groups: Iterable[Claim],
    counts: tuple[int, ...] = (),
    implied: Iterable[Fact] = (),
) -> Deduction:
    cited, reasons = tuple(sorted(attempts)), tuple(dict.fromkeys(given))
    named = tuple(map(digits_of, groups))
    return Deduction(technique, cited, reasons, tuple(facts), tuple(implied), named, counts)


def _without(claims: Iterable[Claim], others: Sequence[Claim]) -> list[Claim]:
    return [each for each in claims if each not in others]


class _Search:
    """Looks for the next step. Its methods also yield steps with no new fact, which are dropped."""

    def __init__(self, history: Sequence[Attempt], known: Knowledge) -> None:
        self._known, self._rules = known, known.rules
        self._held, self._placed = known.held, known.placed
        self._attempts = list(enumerate(history, 1))[::-1]
        groups = (_Group(copies_in(a.guess), a.bulls + a.cows, (n,)) for n, a in self._attempts)
        self._tried = [group for group in groups if self._held.open(group.copies)]
        self._shared = [_Group.of(fact) for fact in known.facts if fact.kind == "shared"]

    def easiest(self, techniques: Sequence[Technique]) -> Deduction | None:
        def easiest_of(steps: Iterable[Deduction]) -> Deduction | None:
            return min(
                (step for step in steps if step.facts and step.technique in techniques),
                key=lambda step: (TECHNIQUES.index(step.technique), len(step.given)),
                default=None,
            )

        compared = [*self._tried[:_MOST_COMPARED], *self._shared]
        steps = list(self._steps(compared))
        counts = [step for step in steps if step.facts and step.facts[0].kind == "shared"]
        if found := easiest_of(step for step in steps if step not in counts):
            return found
        # That so many of some digits are there is worth a step only if more follows from it.
        waiting = {s.facts[0]: s for s in counts[::-1] if s.technique in techniques}
        waiting = {fact: step for fact, step in waiting.items() if fact not in self._known.facts}
        later = self._comparing([*compared, *map(_Group.of, waiting)])
        found = easiest_of(s for s in later if s.facts and s.facts[0].kind != "shared")
        return found and next(waiting[fact] for fact in found.given if fact in waiting)

    def _steps(self, compared: list[_Group]) -> Iterator[Deduction]:
        yield from self._from_facts_alone()
        for group in (*self._tried, *self._shared):
            yield from self._counting(group)
        for number, attempt in self._attempts:
            yield from self._counting_bulls(number, attempt)
            yield from self._counting_cows(number, attempt)
        yield from self._comparing(compared)
        tried = self._tried[:_MOST_COMPARED]
        for groups in chain(combinations(tried, 1), combinations(tried, 2)):
            yield from self._outside(groups)
        unsettled = [each for each in self._attempts if self._placed.open(cells_in(each[1].guess))]
        for (n, one), (m, other) in permutations(unsettled[:_MOST_COMPARED], 2):
            yield from self._comparing_places((n, m), one, other)

    def _from_facts_alone(self) -> Iterator[Deduction]:
        held, at, rules = self._held, self._placed, self._rules
        every, length = self._known.every_copy, rules.digits
        if not rules.leading_zero:
            yield _step("no_leading_zero", (), (), not_placed(at.open([("0", 1)])))
        if len(held.true) == length:
            yield _step("all_found", (), held.why_true(every), absent(held.open(every)))
        if len(left := held.possible(every)) == length:
            yield _step("just_enough", (), held.why_false(every), present(held.open(every)), left)
        for digit in rules.alphabet:
            cells = [(digit, place) for place in self._known.places]
            copies, room = held.known(cells), at.possible(cells)
            if not room:
                yield _step("no_place", (), at.why_false(cells), absent(held.open([(digit, 1)])))
            elif len(copies) == len(room):
                given = held.why_true(copies[-1:]) + at.why_false(cells)
                yield _step("last_place", (), given, placed(at.open(cells)), counts=(len(room),))
        for place in self._known.places:
            cells = [(digit, place) for digit in rules.alphabet]
            if len(at.possible(cells)) == 1:
                yield _step("last_digit", (), at.why_false(cells), placed(at.open(cells)))

    def _counting(self, group: _Group) -> Iterator[Deduction]:
        held, (copies, hits, cited, given) = self._held, group
        unknown, found = held.open(copies), held.known(copies)
        why_in, why_out = held.why_true(copies), held.why_false(copies)
        if hits == 0:
            yield _step("none_there", cited, given, absent(unknown))
        elif hits == self._rules.digits and cited:
            others = held.open(_without(self._known.every_copy, copies))
            yield _step("all_there", cited, given, present(unknown) + absent(others))
        elif hits == len(found):
            yield _step("rest_out", cited, (*given, *why_in), absent(unknown), counts=(hits,))
        elif hits == len(found) + len(unknown):
            left = held.possible(copies)
            yield _step(
                "rest_in", cited, (*given, *why_out), present(unknown), left, counts=(hits,)
            )
        elif found:
            facts = self._so_many_of(unknown, hits - len(found))
            yield _step("set_aside", cited, (*given, *why_in, *why_out), facts)

    def _counting_bulls(self, number: int, attempt: Attempt) -> Iterator[Deduction]:
        at, cells, bulls = self._placed, cells_in(attempt.guess), attempt.bulls
        unknown = at.open(cells)
        if bulls == 0 and attempt.cows:
            yield _step("only_cows", [number], (), not_placed(unknown))
        elif bulls and bulls == len(at.known(cells)):
            given = at.why_true(cells)
            yield _step("bulls_found", [number], given, not_placed(unknown), counts=(bulls,))
        elif bulls == len(left := at.possible(cells)):
            given, implied = at.why_false(cells), self._implied(cells)
            yield _step("bulls_left", [number], given, placed(unknown), left, implied=implied)

    def _counting_cows(self, number: int, attempt: Attempt) -> Iterator[Deduction]:
        """Once its cows are accounted for, any other digit of an attempt is a bull, or absent."""
        held, at = self._held, self._placed
        cells = [cell for cell in cells_in(attempt.guess) if attempt.guess.count(cell[0]) == 1]
        there = [cell for cell in cells if (cell[0], 1) in held.true]
        cows = [cell for cell in there if cell in at.false]
        if len(cows) != attempt.cows:
            return
        bulls = at.open(there)
        missing = [cell for cell in cells if cell in at.false and held.open([(cell[0], 1)])]
        given = held.why_true((digit, 1) for digit, _place in cows + bulls)
        given += at.why_false(cows + missing)
        facts = placed(bulls) + absent((digit, 1) for digit, _place in missing)
        technique: Technique = "cows_found" if cows else "only_bulls"
        yield _step(technique, [number], given, facts, cows, implied=self._implied(cows + missing))

    def _outside(self, groups: Sequence[_Group]) -> Iterator[Deduction]:
        """What one attempt lacks, or two with nothing in common, is among the other digits."""
        held, inside = self._held, [copy for group in groups for copy in group.copies]
        common = [copy for copy in inside if inside.count(copy) > 1]
        missing = self._rules.digits - sum(group.hits for group in groups)
        if held.possible(common) or (missing and self._rules.repeats):
            return
        rest = _without(self._known.every_copy, inside)
        needed, given = (
            missing - len(held.known(rest)),
            held.why_false(common) + held.why_true(rest),
        )
        if needed:
            given += held.why_false(rest)
        cited = [number for group in groups for number in group.attempts]
        facts = self._so_many_of(held.open(rest), needed)
        named = rest if missing else (), dict.fromkeys(common)
        yield _step("outside", cited, given, facts, *named, counts=(missing,))

    def _comparing(self, groups: Sequence[_Group]) -> Iterator[Deduction]:
        held = self._held
        for one, other in permutations(groups, 2):
            if (more := one.hits - other.hits) < 0:
                continue
            ours, theirs = _without(one.copies, other.copies), _without(other.copies, one.copies)
            cited, given = one.attempts + other.attempts, one.given + other.given
            counts = other.hits, one.hits
            if more == len(ours) == len(theirs) == 1 and len(cited) == 2:
                facts = present(held.open(ours)) + absent(held.open(theirs))
                yield _step("one_changed", cited, (), facts, ours, theirs)
            elif held.known(ours + theirs):
                # The sum would be too hard. "set_aside" first takes out the digits that are known.
                continue
            elif not held.open(theirs):
                # The other group is wholly inside this one.
                facts = self._so_many_of(held.open(ours), more)
                given += tuple(held.why_false(theirs + (ours if more else [])))
                named = held.possible(other.copies), held.open(ours)
                yield _step("inside", cited, given, facts, *named, counts=counts)
            elif more and more == len(left := held.open(ours)):
                given += tuple(held.why_false(ours))
                if common := _without(one.copies, ours):
                    yield _step(
                        "one_more", cited, given, present(left), common, left, counts=counts
                    )

    def _comparing_places(
        self, cited: tuple[int, int], one: Attempt, other: Attempt
    ) -> Iterator[Deduction]:
        at, cells, other_cells = self._placed, cells_in(one.guess), cells_in(other.guess)
        ours, theirs = _without(cells, other_cells), _without(other_cells, cells)
        if not (one.cows or other.cows or self._rules.repeats):
            moved = self._held.open((digit, 1) for digit, _place in ours if digit in other.guess)
            yield _step("two_places", cited, (), absent(moved), moved)
        more, left = one.bulls - other.bulls, at.possible(ours)
        if more != len(left):
            return
        given, implied = at.why_false(ours), self._implied(ours)
        alike = _without(cells, ours)
        if more:
            facts = placed(at.open(ours))
            yield _step("more_bulls", cited, given, facts, alike, left, implied=implied)
        else:
            facts = not_placed(at.open(theirs))
            yield _step("same_bulls", cited, given, facts, alike, cells, implied=implied)

    def _implied(self, cells: Iterable[Claim]) -> list[Fact]:
        why_false = self._placed.why_false
        return not_placed(c for c in cells if any(f.kind == "placed" for f in why_false([c])))

    @staticmethod
    def _so_many_of(copies: list[Claim], count: int) -> list[Fact]:
        if count in (0, len(copies)):
            return present(copies) if count else absent(copies)
        if any(copy > 1 for _digit, copy in copies):
            return []
        return [Fact("shared", guess=digits_of(sorted(copies)), count=count)]
