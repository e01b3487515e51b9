"""Every step of a hint is checked against all the secrets, by `score` alone."""

import random
from functools import cache
from itertools import product

import pytest

from tests.support.hinted import hinted
from torosnet import Board, Fact, Rules
from torosnet.core.deduction import Knowledge
from torosnet.core.rules import LENGTHS, MASTERMIND, SYMBOLS, score
from torosnet.core.techniques import EASIEST, TECHNIQUES, deductions
from torosnet.engine.practice import LESSON

EVERY_RULE = [
    Rules(digits, symbols=symbols, repeats=repeats, leading_zero=leading_zero)
    for digits, symbols, repeats, leading_zero in product(LENGTHS, SYMBOLS, *[(False, True)] * 2)
    if repeats or digits <= symbols
]
SMALL = [LESSON, MASTERMIND, Rules(3, leading_zero=False), Rules(4, symbols=4), Rules(4, symbols=7)]


def holds(fact, secret):
    match fact.kind:
        case "shared":
            return sum(digit in secret for digit in fact.guess) == fact.count
        case "present":
            return secret.count(fact.digit) >= (fact.count or 1)
        case "absent" | "at_most":
            return secret.count(fact.digit) <= (fact.count or 0)
    return (secret[fact.place - 1] == fact.digit) == (fact.kind == "placed")


@cache
def steps_checked(rules, games):
    """Play with the hints, after some guesses at random, and give the techniques that came up."""
    chance, used = random.Random(1), set()
    for game in range(games):
        secret, shown = rules.draw(chance), set()
        opening = [rules.draw(chance) for _ in range(1 + game % 6)]
        for _board, hint in hinted(rules, secret, opening=opening):
            if not (step := hint.deduction):
                continue
            assert len(hint.clues) <= 2 and shown.issuperset(step.given)
            assert step.facts and shown.isdisjoint(step.facts)
            fitting = Board(rules, hint.clues).candidates
            for fact in step.given:
                fitting = [each for each in fitting if holds(fact, each)]
            assert secret in fitting
            for fact in (*step.implied, *step.facts):
                assert all(holds(fact, each) for each in fitting), (hint, fact)
                assert fact.rules_out(opening[0]) != holds(fact, opening[0])
            shown.update(step.facts)
            used.add(step.technique)
        assert secret in opening or hint.guess == secret
    return used


@pytest.mark.parametrize("rules", SMALL, ids=str)
def test_every_step_follows_from_what_it_cites(rules):
    assert len(steps_checked(rules, 8)) > 3


@pytest.mark.slow
def test_so_does_each_technique():
    assert set().union(*(steps_checked(r, 120) for r in (*SMALL, Rules()))) == set(TECHNIQUES)


@pytest.mark.slow
def test_so_do_the_steps_under_every_house_rule():
    for rules in EVERY_RULE:
        assert steps_checked(rules, 6 if Board(rules).count < 5000 else 1), rules


@pytest.mark.parametrize("rules", [Rules(), LESSON, MASTERMIND], ids=str)
def test_a_test_tells_what_it_promises_whatever_the_secret(rules):
    chance, kept = random.Random(2), set()
    for _ in range(8):
        shown = []
        for board, hint in hinted(rules, rules.draw(chance), opening=[rules.draw(chance)]):
            shown += hint.deduction.facts if hint.deduction else ()
            if not hint.guess or (question := hint.purpose.question) not in ("whether", "which"):
                continue
            kept.add(question)
            digits = hint.purpose.digits
            for told in {score(secret, hint.guess) for secret in board.candidates}:
                after = Board(rules, (*board.history, told))
                if question == "whether":
                    found = [fact for step in deductions(after, shown) for fact in step.facts]
                    known = Knowledge(rules, shown + found)
                    assert known.secret or not known.held.open([(digits[0], len(digits))])
                    continue
                before = board.history[hint.purpose.attempt - 1]
                if change := told.bulls + told.cows - before.bulls - before.cows:
                    assert all(digits[change > 0] in secret for secret in after.candidates)
    assert kept == {"whether", "which"}


def test_the_lesson_needs_only_the_easiest_techniques():
    for secret in Board(LESSON).candidates:
        told = [hint for _, hint in hinted(LESSON, secret, opening=["012"], is_lesson=True)]
        assert all(h.guess or h.deduction.technique in EASIEST for h in told)
        assert secret == "012" or told[-1].guess == secret
        assert sum(bool(hint.guess) for hint in told) < 8


def steps(*attempts, rules=Rules()):  # noqa: B008
    board = Board(rules)
    for attempt in attempts:
        board = board.after(*attempt)
    return list(deductions(board))


def test_a_step_says_all_that_its_technique_gives():
    (step,) = steps(("152", 0, 0), rules=Rules(3))
    assert step.facts == tuple(Fact("absent", digit) for digit in "125")


def test_the_easiest_comes_first_and_a_longer_argument_is_several_steps():
    found = steps(("0314", 0, 3), ("1703", 1, 1), ("4183", 2, 2))
    # That the 4 goes third is true too, but only by working through cases.
    assert [step.technique for step in found] == ["all_there", "only_cows"]
    found = steps(("0123", 0, 0), ("0145", 2, 0))
    assert [step.technique for step in found] == ["none_there", "rest_in", "only_bulls"]


def test_how_many_of_some_digits_are_there_is_said_only_if_more_follows():
    assert steps(("0123", 1, 0), ("4567", 1, 1)) == []
    count, following, *_ = steps(("0123", 1, 0), ("4567", 1, 1), ("8904", 1, 2))
    assert count.facts == following.given == (Fact("shared", guess="89", count=1),)


def test_nothing_is_deduced_from_answers_that_no_secret_fits():
    assert steps(("1234", 0, 0), ("1234", 1, 0)) == []
