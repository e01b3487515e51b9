"""Reads the clues of a game played on paper, and finds the mistake when no secret fits them."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from msgspec import Struct

from torosnet.coach.review import outcomes
from torosnet.core.board import Board
from torosnet.core.rules import DIGITS, LENGTHS, MAX_ATTEMPTS, Attempt, Rules, tidy
from torosnet.errors import N_, InputError

# The letters for bulls and for cows: in Spanish, in English, and as written in East Asia.
_NOTATIONS = ("TV", "BC", "AB")
_CLUE = re.compile(r"([^=:]+)[=:](\d[A-Z])(\d[A-Z])?")


class Suspect(Struct, frozen=True):
    """An attempt whose answer may be the mistake, and how many secrets each correction leaves."""

    number: int
    attempt: Attempt
    corrections: dict[Attempt, int]


def read_board(
    typed: Sequence[str], digits: int | None, rules_for: Callable[[int], Rules]
) -> Board:
    """The board for clues such as 1234=1T2V.

    If `digits` is None, the length of the first clue's guess is used.
    """
    text = re.sub(r"\s*([=:])\s*", r"\1", unicodedata.normalize("NFKC", " ".join(typed)))
    clues = re.findall(r"[^\s,;]+", text)
    if len(clues) > MAX_ATTEMPTS:
        raise InputError("many_clues", N_("Give {most} clues at most."), most=MAX_ATTEMPTS)
    attempts = [_read_clue(clue) for clue in clues]
    if digits is None:
        digits = len(attempts[0].guess) if attempts else Rules().digits
    board = Board(rules_for(digits))
    for clue, attempt in zip(clues, attempts, strict=True):
        _check(clue, attempt, board.rules)
        board = board.after(attempt.guess, attempt.bulls, attempt.cows)
    return board


def suspects(board: Board) -> list[Suspect]:
    """Each attempt whose removal lets some secret fit the rest, the likeliest mistake first."""
    found = []
    for index, attempt in enumerate(board.history):
        others = Board(board.rules, board.history[:index] + board.history[index + 1 :])
        if others.count:
            found.append(Suspect(index + 1, attempt, outcomes(others, attempt.guess)))
    return sorted(found, key=lambda suspect: -sum(suspect.corrections.values()))


def _read_clue(clue: str) -> Attempt:
    if match := _CLUE.fullmatch(clue.upper()):
        guess, counts = tidy(match[1]), [count for count in match.groups()[1:] if count]
        by_letter = {letter: int(number) for number, letter in map(tuple, counts)}
        # A lone B could be bulls or cows, so it fits two notations and is refused.
        fitting = [letters for letters in _NOTATIONS if set(by_letter) <= set(letters)]
        if len(fitting) == 1 and len(by_letter) == len(counts):
            if len(guess) not in LENGTHS:
                raise InputError(
                    "wrong_length",
                    N_("In {clue}, the guess must have {least} to {most} digits."),
                    clue=clue,
                    least=LENGTHS[0],
                    most=LENGTHS[-1],
                )
            bulls, cows = (by_letter.get(letter, 0) for letter in fitting[0])
            return Attempt(guess, bulls, cows)
    raise InputError(
        "bad_clue",
        N_("Cannot read {clue}. Write each clue as 1234=1T2V, 1234=1B2C or 1234=1A2B."),
        clue=clue[:40],
    )


def _check(clue: str, attempt: Attempt, rules: Rules) -> None:
    """Refuse a clue that is wrong whatever the others say."""
    shared = attempt.bulls + attempt.cows
    if len(attempt.guess) != rules.digits:
        template = N_("The guess in {clue} should have {digits} digits, like all in this game.")
    elif objection := rules.objection(attempt.guess):
        template = {
            "not_digits": N_("The guess in {clue} may hold only the digits 0 to {last}."),
            "repeated_digit": N_("The guess in {clue} repeats a digit. Mend it, or add --repeats."),
            "leading_zero": N_("The guess in {clue} starts with 0. Leave out --no-leading-zero."),
        }[objection.code]
    elif shared > rules.digits:
        template = N_("{clue} is impossible: bulls and cows add up to {digits} at most. Check it.")
    elif Board(rules, (attempt,)).count:
        return
    elif (attempt.bulls, attempt.cows) == (rules.digits - 1, 1):
        template = N_(
            "{clue} is impossible: when all digits but one are in place, the last has no other "
            "place to be. Check it."
        )
    elif rules.repeats or rules.alphabet != DIGITS:
        template = N_("{clue} is impossible: by these rules no secret gives that answer. Check it.")
    else:
        template = N_(
            "{clue} is impossible: too few digits are left over to make a secret of {digits}. "
            "Check it."
        )
    raise InputError(
        "impossible_clue", template, clue=clue, digits=rules.digits, last=rules.alphabet[-1]
    )
