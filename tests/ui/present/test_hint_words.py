import random
import re

import msgspec
import pytest

from tests.support.hinted import hinted
from torosnet import Board, Fact, Rules, events
from torosnet.actions import Note
from torosnet.core.next_guess import Purpose
from torosnet.core.rules import MASTERMIND
from torosnet.core.techniques import TECHNIQUES, Deduction
from torosnet.engine.hints import Hints, notes_for
from torosnet.ui.present import hint_words, i18n


def told(board, count):
    hints = Hints()
    return [hints.next_step(board) for _ in range(count)]


def test_it_says_where_to_look_then_why_then_a_guess_and_then_all_again():
    board = Board().after("1234", 1, 1).after("1235", 1, 0)
    look, why, _more, guess, again = told(board, 5)
    assert hint_words.text(look, board.rules).startswith("Compare attempts 1 and 2.")
    assert hint_words.line(why, board.rules) == (
        "[One change] 1234 got 1T1V: two of its digits are in the secret. 1235 got 1T0V: one of "
        "its digits is in the secret. Only one changed. The rest count the same in any order: "
        "the 4 adds one and the 5 adds none. So the 4 is there and the 5 is not there."
    )
    assert [hint_words.marks(why, n, g) for n, g in ((1, "1234"), (3, "4567"))] == ["   n", ""]
    assert hint_words.text(guess, board.rules).startswith("Nothing else simple follows")
    assert again == look


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_with_colours_no_hint_names_a_digit(language):
    chance = random.Random(1)
    for _ in range(6):
        for _board, hint in hinted(MASTERMIND, MASTERMIND.draw(chance), opening=["0011"]):
            with i18n.speaking(language):
                said = hint_words.line(hint, MASTERMIND)
            rest = re.sub(r"\dT\dV|(attempt|intento)s? \d+( \w+ \d+)?", "", said)
            assert not re.search(r"\d|digit|cifra|[{}]", rest), said


@pytest.mark.parametrize("technique", TECHNIQUES)
def test_a_captains_hint_that_lacks_its_parts_does_not_stop_a_teammate(technique):
    odd = (Fact("placed", place=99), Fact("shared", count=-1), Fact("not_placed", "x"))
    hint = events.Hint(2, (7,), deduction=Deduction(technique, (), odd, odd, odd))
    assert hint_words.line(hint, Rules()).endswith(".")
    guess = msgspec.structs.replace(hint, guess="1", purpose=Purpose("which"))
    assert "Try 1" in hint_words.text(guess, Rules())


def test_a_fact_goes_into_the_notes_without_rubbing_out_what_is_there():
    rules, board = Rules(), Board().after("1234", 1, 1).after("1235", 1, 0)
    hint, own = told(board, 2)[1], [Note(4, 1, "no")]
    wanted = [Note(4, n, "maybe") for n in (2, 3, 4)] + [Note(5, n, "no") for n in (1, 2, 3, 4)]
    assert notes_for(hint, own, rules) == wanted
    assert notes_for(hint, own + wanted, rules) == []


def steps_of(rules, puzzles):
    chance = random.Random(2)
    for _ in range(puzzles):
        for _board, hint in hinted(rules, rules.draw(chance), opening=[rules.draw(chance)]):
            if hint.deduction:
                yield hint


def test_which_is_the_toro_gives_one_reason_for_each_digit_that_is_none():
    hints = [hint for hint in steps_of(Rules(), 20) if hint.deduction.technique == "bulls_left"]
    assert hints
    for hint in hints:
        refused = re.findall(r"Not the (\d),", hint_words.text(hint, Rules()))
        assert refused == [d for d in hint.clues[0].guess if d not in hint.deduction.groups[0]]


@pytest.mark.parametrize("rules", [Rules(), Rules(digits=5), Rules(repeats=True)])
def test_no_list_of_digits_is_empty_or_reads_as_a_range_in_spanish(rules):
    for hint in steps_of(rules, 8):
        with i18n.speaking("es"):
            said = hint_words.line(hint, rules)
        assert not re.search(r"[Ee]ntre el|\bde el\b| [ ,.:]", said), said
