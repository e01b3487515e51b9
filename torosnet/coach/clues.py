"""Reads guesses and answers as people write them down."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from torosnet.core.rules import LENGTHS
from torosnet.errors import N_, InputError

# The letters for bulls and for cows: toros and vacas, bulls and cows, as in East Asia, fijas and
# picas, muertos and heridos, and Mastermind's black and white pegs in both languages.
_NOTATIONS = ("TV", "BC", "AB", "FP", "MH", "BW", "NB")
_WORDS = {
    "T": r"TOROS?|BULLS?|BLACKS?|NEGR[AO]S?|FIJAS?|MUERTOS?",
    "V": r"VACAS?|COWS?|WHITES?|BLANC[AO]S?|PICAS?|HERIDOS?",
}
_NOTHING = ("0", "-", "NADA", "NONE", "NOTHING")
# A guess is three digits or more, or whatever stands before an equals sign or a colon.
_GUESS = re.compile(r"(?<![^\s,;])([^\s,;=:]+(?=\s*[=:])|\d{3,}(?![^\s,;:>→-]))\s*(?:[=:→]|-?>)?")


def _plain(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed)


def split(typed: str) -> Iterator[tuple[str, str, str]]:
    """Each clue as it was written, its guess, and its answer."""
    text = _plain(typed)
    starts = list(_GUESS.finditer(text))
    if stray := text[: starts[0].start() if starts else None].strip(" ,;"):
        raise _unreadable(stray)
    for found, end in zip(starts, [*(each.start() for each in starts[1:]), None], strict=False):
        yield text[found.start() : end].strip(" ,;"), found[1], text[found.end() : end]


def read_answer(typed: str, clue: str = "", others: Sequence[str] = ()) -> tuple[int, int]:
    """The bulls and the cows. Two bare numbers are in that order.

    The letters in the `others`, which are answers from the same game, settle what a lone B means.
    """
    text, clue = _tidied(typed), clue or typed.strip()
    if text in _NOTHING:
        return 0, 0
    if bare := re.fullmatch(r"\(?([0-9])[-/.+]?([0-9])\)?", text):
        return int(bare[1]), int(bare[2])
    if re.fullmatch("[1-9]", text):
        said = N_("In {clue}, is that {count} toros or {count} vacas? Write {count}T or {count}V.")
        raise InputError("unclear_clue", said, clue=clue[:40], count=text)
    counts = _counts(text)
    fitting = [letters for letters in _NOTATIONS if counts and set(counts) <= set(letters)]
    if not fitting:
        raise _unreadable(clue)
    used = [set(_counts(_tidied(other))) for other in others]
    in_use = [letters for letters in fitting if any((each - {"B"}) & set(letters) for each in used)]
    meanings = {
        (counts.get(bulls, 0), counts.get(cows, 0)) for bulls, cows in map(tuple, in_use or fitting)
    }
    if len(meanings) > 1:
        said = N_(
            "In {clue}, B could mean toros, as in 1B2C, or vacas, as in 1A2B. "
            "Write {count}T or {count}V."
        )
        raise InputError("unclear_clue", said, clue=clue[:40], count=counts["B"])
    return meanings.pop()


def _tidied(typed: str) -> str:
    text = _plain(typed).upper()
    for letter, words in _WORDS.items():
        text = re.sub(words, letter, text)
    return re.sub(r"\b(AND|Y)\b|[\s,;]", "", text)


def _counts(text: str) -> dict[str, int]:
    """By letter, from 1T2V, T1V2 or TVV. It is empty if the text is none of those."""
    if re.fullmatch(f"[A-Z]{{1,{LENGTHS[-1]}}}", text):
        return {letter: text.count(letter) for letter in text}
    if not re.fullmatch("([0-9][A-Z][-/+]?){1,2}|([A-Z][0-9]){1,2}", text):
        return {}
    letters, numbers = re.findall("[A-Z]", text), re.findall("[0-9]", text)
    counts = dict(zip(letters, map(int, numbers), strict=True))
    return counts if len(counts) == len(letters) else {}


def _unreadable(clue: str) -> InputError:
    return InputError(
        "bad_clue",
        N_("Cannot read {clue}. Write each answer as 1T2V, 1B2C or 1A2B, as in 1234=1T2V."),
        clue=clue[:40],
    )
