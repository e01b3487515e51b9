"""Which names are allowed, which are one name, and which only look alike."""

import subprocess
import sys

import pytest
from confusable_homoglyphs.confusables import confusables_data
from hypothesis import given, settings
from hypothesis import strategies as st

from torosnet.core import names, wordlist
from torosnet.errors import InputError

FAMILY = "👨\u200d👩\u200d👧"
ENGLAND, SCOTLAND = (
    "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in f"gb{nation}\x7f")
    for nation in ("eng", "sct")
)
UNSEEN = [
    *("\u200b", "\u200d", "\u2060\ufeff", "\u00ad", "\u3164", "\u115f\u1160", "\uffa0", "\u2800"),
    *("\ufe0f", "\u0301", "\u200b \u200b", "\u202e", "\x1b", "\U000e0041", "\u034f", "\u00a0"),
]
KEYS = [digit * 64 for digit in "123"]


@pytest.mark.parametrize("name", UNSEEN, ids=ascii)
def test_a_name_that_cannot_be_seen_is_refused_when_entered_and_visible_when_shown(name):
    with pytest.raises(InputError) as refused:
        names.read_name(name)
    assert refused.value.code == "bad_name"
    assert names.shown(name) == names.UNSEEN


@pytest.mark.parametrize(
    "name", ["❤️", FAMILY, SCOTLAND, "1️⃣", "राम", "می\u200cنا", "?", "\U0001fae9"], ids=ascii
)
def test_emoji_and_every_script_are_kept_as_they_are_typed(name):
    assert names.read_name(f" {name} ") == names.shown(name) == name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("José", "JOSE"), ("José", "Jose\u0301"), ("Νίκος", "ΝΙΚΟΣ"), ("Ana", "Ａｎａ")),
        *(("Li Na", "li\u00a0 na"), ("Pablo", "Pab\u200blo"), ("Pablo", "Pablo\u3164")),
        *(("❤️", "❤"), ("Ana", "A\u200dna"), ("が", "か\u3099"), ("Ines", "ines")),
    ],
    ids=ascii,
)
def test_case_accents_and_what_cannot_be_seen_make_no_second_name(one, other):
    assert names.same(one, other)
    assert names.alike(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("राम", "रमा"), ("Ana 🐄", "Ana 🐂"), ("Lina", "Li Na"), ("🐄", "🐂"), ("かき", "がき")),
        *(("Ana", "Ana 🐄"), ("👍🏻", "👍🏿"), (ENGLAND, SCOTLAND), ("🇪🇸", "🇸🇪"), ("!!!", "???")),
        *(("Maria", "Marla"), ("C", "C++"), ("มา", "ม้า"), ("Ana 1", "Ana 2"), (".", "-")),
    ],
    ids=ascii,
)
def test_different_names_are_different_players(one, other):
    assert not names.same(one, other)
    assert not names.alike(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("Pablo", "PabIo"), ("Pablo", "Pаblo"), ("pablo", "PAB1O"), ("Pablo", "Pabl0")),
        *(("Marta", "rnarta"), ("ANA", "ΑΝΑ"), ("ines", "Іnes"), ("Hugo", "Нugo")),
        *(
            ("Pablo", "Pablo."),
            ("Ana María", "Ana-María"),
            ("O'Neil", "O’Neil"),
            ("Søren", "Soren"),
        ),
        *(("Алёна", "Алена"), (FAMILY, "👨👩👧"), ("Pablo", "Pab\u05c0o"), ("José", "Jоsé")),
    ],
    ids=ascii,
)
def test_some_different_names_look_alike(one, other):
    assert not names.same(one, other)
    assert names.alike(one, other)


@settings(max_examples=200, deadline=None)
@given(st.text(st.characters(), max_size=6))
def test_any_text_can_be_compared_and_shown(name):
    assert names.alike(name, name + "\u200b")
    assert names.can_be_seen(names.told_apart({KEYS[0]: name})[KEYS[0]])


def test_every_pair_of_ascii_look_alikes_in_unicode_is_known():
    pairs = [
        (one, other["c"])
        for one, others in confusables_data.items()
        for other in others
        if len(one) == 1 and (one + other["c"]).isascii()
    ]
    assert len(pairs) > 5
    assert [pair for pair in pairs if not names.alike(*(f"a{each}a" for each in pair))] == []


def test_spanish_and_english_names_do_not_load_the_table_of_look_alikes():
    program = (
        "import sys; from torosnet.core import names; names.alike('Íñigo', 'Bob');"
        "print('confusable_homoglyphs' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


def test_only_names_that_could_be_mistaken_get_their_keys_words():
    def told(*given):
        return list(names.told_apart(dict(zip(KEYS, given, strict=True))).values())

    first, second = (" ".join(wordlist.key_words(key).split()[:2]) for key in KEYS[:2])
    assert told("José", "jose", "Teo") == [f"José ({first})", f"jose ({second})", "Teo"]
    assert told("Pablo", "PabIo", "Teo") == [f"Pablo ({first})", f"PabIo ({second})", "Teo"]
    assert told("\u200b", "🐄", "🐂") == [f"{names.UNSEEN} ({first})", "🐄", "🐂"]


def test_a_name_that_looks_taken_gets_a_number_and_still_fits():
    assert names.unused("Ana", ["Bea"]) == "Ana"
    assert names.unused("PabIo", ["Pablo", "pablo 2"]) == "PabIo 3"
    numbered = names.unused("x" * 40, ["x" * 40])
    assert (len(numbered), numbered[-2:]) == (40, " 2")
