import random
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.forge import true_answer
from torosnet import Board, Rules
from torosnet.core.board import first_impossible
from torosnet.core.rules import Attempt, score
from torosnet.errors import InputError


def test_the_example_of_the_rules():
    guesses = ["1234", "5678", "9012", "9087", "4271"]
    assert [score("4271", g).answer for g in guesses] == ["1T2V", "1T0V", "0T2V", "0T1V", "4T0V"]


@pytest.mark.parametrize(
    "typed", ["1234", " 12 34\r", "1-2-3-4", "１２３４", "1\u00a02–3\u200b4", "\ufeff1234"]
)
def test_a_number_is_read_as_people_type_it(typed):
    assert Rules().read(typed) == "1234"


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("1123", "repeated_digit"),
        ("1１23", "repeated_digit"),
        ("", "wrong_length"),
        ("123", "wrong_length"),
        ("12345", "wrong_length"),
        ("12a4", "not_digits"),
        ("12³4", "not_digits"),
        ("0123", "leading_zero"),
    ],
)
def test_an_illegal_number_is_refused_with_the_reason(typed, code):
    with pytest.raises(InputError) as refused:
        Rules(leading_zero=False).read(typed)
    assert refused.value.code == code


@pytest.mark.parametrize(
    "wrong",
    [
        *({"digits": n} for n in (2, 7, 4.0, "4")),
        *({"rounds": n} for n in (0, 1001, True)),
        *({"max_attempts": n} for n in (0, 101)),
        {"turns": "both"},
        {"leading_zero": 1},
    ],
    ids=str,
)
def test_rules_out_of_range_are_refused(wrong):
    with pytest.raises(InputError):
        Rules(**wrong)


def test_the_limits_themselves_are_allowed():
    assert Rules(6, 1000, max_attempts=100).allows("012345")
    assert Rules(3, 1, max_attempts=1).allows("012")


@pytest.mark.parametrize(("leading_zero", "count"), [(True, 720), (False, 648)])
def test_drawing_reaches_every_legal_secret_and_no_other(leading_zero, count):
    rules, chance = Rules(digits=3, leading_zero=leading_zero), random.Random(1)
    drawn = {rules.draw(chance) for _ in range(12_000)}
    assert drawn == set(Board(rules).candidates)
    assert len(drawn) == count


@settings(max_examples=25)
@given(st.integers(3, 5), st.booleans(), st.randoms(use_true_random=False), st.booleans())
@pytest.mark.slow
def test_a_board_keeps_exactly_the_secrets_that_fit(digits, leading_zero, chance, is_truthful):
    rules = Rules(digits, leading_zero=leading_zero)
    fitting = [
        "".join(p) for p in permutations("0123456789", digits) if leading_zero or p[0] != "0"
    ]
    board, secret = Board(rules), rules.draw(chance)
    for _ in range(3):
        guess = rules.draw(chance)
        answer = true_answer(secret if is_truthful else rules.draw(chance), guess)
        board = board.after(guess, *answer)
        fitting = [each for each in fitting if true_answer(each, guess) == answer]
    assert (list(board.candidates), board.count) == (fitting, len(fitting))
    assert Board(rules, board.history).candidates == board.candidates


def test_six_digits_split_among_the_answers_without_loss():
    board = Board(Rules(digits=6))
    parts = {(b, c): board.after("012345", b, c) for b in range(7) for c in range(7 - b)}
    assert sum(part.count for part in parts.values()) == 151_200
    assert all(
        true_answer(s, "012345") == answer
        for answer, part in parts.items()
        for s in part.candidates[:50]
    )


def test_a_board_is_immutable():
    board = Board(Rules(digits=4))
    assert (board.after("1234", bulls=1, cows=2).count, board.count) == (216, 5040)
    with pytest.raises(AttributeError):
        board.history = ()


@pytest.mark.parametrize("answer", [(5, 0), (2, 3), (-1, 0), (0, -1), (True, 0), (1.0, 0)])
def test_a_board_refuses_what_is_no_answer(answer):
    with pytest.raises(InputError):
        Board().after("1234", *answer)


def test_the_first_impossible_answer_is_found():
    nothing = [Attempt("1234", 0, 0), Attempt("5678", 0, 0), Attempt("9012", 0, 0)]
    assert [first_impossible(Rules(), tuple(nothing[:n])) for n in range(4)] == [None, None, 2, 2]
