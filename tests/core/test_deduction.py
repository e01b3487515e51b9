import random
from collections import Counter
from itertools import combinations

import pytest

from torosnet import Board, Fact, Rules
from torosnet.core import deduction
from torosnet.core.deduction import deduce
from torosnet.core.rules import MASTERMIND, score


def holds(fact, secret):
    if fact.kind == "shared":
        told = score(secret, fact.guess)
        return told.bulls + told.cows == fact.count
    is_there = secret[fact.place - 1] == fact.digit if fact.place else fact.digit in secret
    return is_there == (fact.kind in ("present", "placed"))


def follows(fact, board, numbers):
    cited = Board(board.rules, tuple(board.history[number - 1] for number in numbers))
    return all(holds(fact, secret) for secret in cited.candidates)


def boards(rules, games):
    chance = random.Random(1)
    for _ in range(games):
        secret, history = rules.draw(chance), ()
        for _ in range(6):
            history += (score(secret, rules.draw(chance)),)
            yield Board(rules, history)


@pytest.mark.parametrize(
    "rules", [Rules(), MASTERMIND, Rules(3, leading_zero=False), Rules(4, symbols=4)], ids=str
)
def test_each_fact_follows_from_its_attempts_and_from_no_fewer(rules):
    kinds = set()
    for board in boards(rules, 15):
        told = set()
        for _ in range(3):
            found = deduce(board, told)
            assert follows(found.fact, board, found.attempts)
            fewer = combinations(range(1, len(board.history) + 1), len(found.attempts) - 1)
            if found.fact.kind != "shared":
                assert not any(follows(found.fact, board, numbers) for numbers in fewer)
            told.add(found.fact)
            kinds.add(found.fact.kind)
    assert len(kinds) >= 3


def test_with_no_time_to_search_it_still_cites_only_what_it_needs(monkeypatch):
    monkeypatch.setattr(deduction, "_BUDGET", 0)
    for board in boards(Rules(), 5):
        found = deduce(board)
        assert follows(found.fact, board, found.attempts)
        fewer = combinations(found.attempts, len(found.attempts) - 1)
        is_spare = any(follows(found.fact, board, numbers) for numbers in fewer)
        assert found.fact.kind == "shared" or not is_spare


def test_it_teaches_what_the_last_guess_overlooked():
    board = Board().after("5678", 0, 0).after("1237", 1, 1)
    assert deduce(board) == deduction.Deduction(Fact("absent", "7"), (1,))
    assert deduce(Board()) is None


def all_that_is_taught(board):
    told = []
    while (fact := deduce(board, told).fact) not in told:
        told.append(fact)
    return told


def test_nothing_is_deduced_from_answers_that_no_secret_fits():
    assert deduce(Board().after("1234", 0, 0).after("1234", 1, 0)) is None


def test_when_no_digit_is_settled_it_says_how_many_are_shared():
    board = Board().after("1234", 1, 1)
    assert deduce(board) == deduction.Deduction(Fact("shared", guess="1234", count=2), (1,))


def test_a_settled_digit_or_place_is_spoken_of_only_once():
    # The secret is 145 or 154.
    board = Board(Rules(3, symbols=6)).after("023", 0, 0).after("123", 1, 0)
    absent = [Fact("absent", digit) for digit in "023"]
    present = [Fact("present", digit) for digit in "45"]
    told = all_that_is_taught(board)
    assert Counter(told) == Counter([*absent, *present, Fact("placed", "1", 1)])


def test_what_the_last_answer_proved_comes_before_older_facts():
    board = Board().after("0123", 0, 0).after("4567", 0, 2)
    proved = [Fact("not_placed", digit, place) for place, digit in enumerate("4567", 1)]
    # These rest on both attempts, so they come after those that rest on one.
    proved += [Fact("present", digit) for digit in "89"]
    assert all_that_is_taught(board) == [*proved, *(Fact("absent", digit) for digit in "0123")]


def test_a_digit_tried_again_in_a_place_that_was_ruled_out_is_pointed_out():
    # The last answer settles nothing. Its guess has the 2 where it was, and the 1 elsewhere.
    board = Board().after("1234", 0, 2).after("5216", 1, 1)
    assert deduce(board) == deduction.Deduction(Fact("not_placed", "2", 2), (1,))


def test_of_two_attempts_that_prove_a_fact_the_later_is_cited():
    board = Board().after("0123", 0, 0).after("0124", 0, 0)
    assert deduce(board) == deduction.Deduction(Fact("absent", "0"), (2,))
