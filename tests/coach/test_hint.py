from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.bot_games import after
from torosnet import Rules
from torosnet.coach.paper_advice import read_sheet, suspects
from torosnet.core.board import Board
from torosnet.core.rules import Attempt
from torosnet.errors import InputError
from torosnet.ui.reports.paper_advice import lines


def read(typed, digits=None, leading_zero=True):
    return read_sheet(typed.split(), digits, partial(Rules, leading_zero=leading_zero)).board


def said(typed, first=None, **rules):
    return " ".join(lines(read_sheet(typed.split(), None, partial(Rules, **rules), first)))


@pytest.mark.parametrize(
    "typed",
    [
        "1234=1T2V",
        "1234=1t2v",
        "1234=1B2C",
        "1234=1A2B",
        "1234:2V1T,",
        "１２３４ = 1T2V",
        "1234 1A2B",
        "1234=1B 2C",
        "1234: 1 toro y 2 vacas",
        "1234 -> 1 bull, 2 cows",
        "1234=TVV",
        "1234 1-2",
        "1234=12",
        "1234=1B2W",
        "1234=1N2B",
        "1234 2 picas 1 fija",
        "1234=T1 V2",
        "1-2-3-4=1T2V",
    ],
)
def test_every_notation_is_read(typed):
    assert read(typed).history == (Attempt("1234", 1, 2),)


@pytest.mark.parametrize(
    ("typed", "explanation"),
    [
        ("1234=3T1V", "no other place to be"),
        ("1234=3T2V", "add up to 4 at most"),
        ("123456=0T1V", "too few digits are left over"),
        ("1234=1T2V 567=1T0V", "567=1T0V should have 4 digits"),
        ("12=1T0V", "must have 3 to 6 digits"),
        ("1123=1T0V", "repeats a digit"),
        ("12x4=1T0V", "only the digits"),
        ("1234", "Cannot read 1234"),
        ("1234=2B", "B could mean toros, as in 1B2C, or vacas"),
        ("1234=2", "2 toros or 2 vacas"),
        ("hello 1234=1T", "Cannot read hello"),
        ("1234=1T1T", "Cannot read"),
        ("1234=1T2V " * 101, "100 clues at most"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_clue_is_explained(typed, explanation):
    with pytest.raises(InputError, match=explanation):
        read(typed)


def test_several_clues_need_no_signs_and_one_settles_the_letters_of_another():
    assert [each.answer for each in read("1234 1A1B 5678=0, 9012 2B").history] == [
        "1T1V",
        "0T0V",
        "0T2V",
    ]
    assert read("1234 1B 1C; 9012 2B").history[1].answer == "2T0V"


def test_colours_may_be_numbered_from_one_and_a_doubt_is_said():
    mastermind = {"symbols": 6, "repeats": True}
    assert said("6543=4T", **mastermind) == "The secret is 6543."
    assert said("1122=0 3344=0 5555=0", 1, **mastermind) == "The secret is 6666."
    assert "read each 0 in a guess as 6" in said("1122=0 3344=0 5555=0", **mastermind)
    assert "--from" not in said("0011=1T", **mastermind)
    with pytest.raises(InputError, match="digits 0 to 5"):
        said("0016=1T", **mastermind)
    with pytest.raises(InputError, match="digits 1 to 6"):
        said("0011=1T", 1, **mastermind)
    with pytest.raises(InputError, match="needs --symbols"):
        said("1234=1T", 1)


def test_the_rules_can_be_given():
    assert read("", digits=3, leading_zero=False).count == 648
    with pytest.raises(InputError, match="starts with 0"):
        read("0123=1T0V", leading_zero=False)


@settings(max_examples=60)
@given(st.text(max_size=6), st.text("01234TVBCAtvß٣²= ", max_size=5))
def test_any_text_is_read_or_refused(guess, answer):
    try:
        assert read(f"{guess}={answer}").count
    except InputError as error:
        assert "{clue}" not in str(error) or "{clue}" in guess


def test_following_the_hints_cracks_the_secret():
    clues = ["1234=1T2V", "5678=1T0V"]
    assert said(" ".join(clues)).startswith("36 secrets are possible.")
    for _ in range(4):
        if guess := said(" ".join(clues)).partition("Try ")[2][:4]:
            clues.append(f"{guess}={after(Board(), '4271', guess).history[0].answer}")
    assert said(" ".join(clues)) == "The secret is 4271."


def test_the_mistaken_answer_is_among_the_suspects_with_its_true_value():
    board = read("1234=1T2V 5678=1T1V 9012=0T2V")
    found = {suspect.number: suspect for suspect in suspects(board)}
    assert set(found) == {1, 2}
    assert Attempt("5678", 1, 0) in found[2].corrections


def test_two_mistakes_are_told_from_one():
    assert "at least two are wrong" in said("1234=0T0V 1234=1T0V 1234=2T0V")


def test_the_command_exits_by_what_it_found(peers):
    runs = [
        peers.run("ana", "hint", "--lang", "es", *clues.split())
        for clues in ("1234=1T2V", "1234=0T0V 5678=0T0V", "1234=3T1V")
    ]
    assert [run.returncode for run in runs] == [0, 1, 2]
    assert runs[0].stdout.startswith("Hay 216 números posibles.")
    assert "1234=3T1V es imposible" in runs[2].stderr
