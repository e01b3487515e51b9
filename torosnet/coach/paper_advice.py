"""Reads the clues of a game played on paper, and finds the mistake when no secret fits them."""

from collections.abc import Callable, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from torosnet.coach import clues
from torosnet.coach.review import outcomes
from torosnet.core.board import Board
from torosnet.core.rules import DIGITS, LENGTHS, MAX_ATTEMPTS, Attempt, Rules, tidy
from torosnet.errors import N_, InputError


class Sheet(Struct, frozen=True):
    """The clues of a game on paper.

    Where its symbols are numbered from 1, the board has a 0 for the highest. `from_one` is None if
    nothing shows how they are numbered.
    """

    board: Board
    from_one: bool | None = False

    def written(self, number: str) -> str:
        return number.replace("0", str(self.board.rules.symbols)) if self.from_one else number


class Suspect(Struct, frozen=True):
    """An attempt whose answer may be the mistake, and how many secrets each correction leaves."""

    number: int
    attempt: Attempt
    corrections: dict[Attempt, int]


def read_sheet(
    typed: Sequence[str],
    digits: int | None,
    rules_for: Callable[[int], Rules],
    first: int | None = None,
) -> Sheet:
    """The sheet for clues such as 1234=1T2V. `first` is the lowest symbol, if it is known.

    If `digits` is None, the length of the first clue's guess is used.
    """
    written = list(islice(clues.split(" ".join(typed)), MAX_ATTEMPTS + 1))
    if len(written) > MAX_ATTEMPTS:
        raise InputError("many_clues", N_("Give {most} clues at most."), most=MAX_ATTEMPTS)
    answers = [answer for _clue, _guess, answer in written]
    attempts = [_read_clue(*each, answers) for each in written]
    if digits is None:
        digits = len(attempts[0].guess) if attempts else Rules().digits
    board = Board(rules := rules_for(digits))
    from_one = _is_from_one("".join(each.guess for each in attempts), rules, first)
    for (clue, *_parts), attempt in zip(written, attempts, strict=True):
        if from_one:
            attempt = replace(attempt, guess=_from_zero(clue, attempt.guess, rules))
        _check(clue, attempt, rules)
        board = board.after(attempt.guess, attempt.bulls, attempt.cows)
    return Sheet(board, from_one)


def _is_from_one(used: str, rules: Rules, first: int | None) -> bool | None:
    is_possible = rules.alphabet != DIGITS and rules.leading_zero
    if first == 1 and not is_possible:
        said = N_("--from 1 needs --symbols, from 4 to 9, and takes no --no-leading-zero.")
        raise InputError("bad_rules", said)
    if first is not None or not is_possible or "0" in used:
        return first == 1
    return str(rules.symbols) in used or None


def _from_zero(clue: str, guess: str, rules: Rules) -> str:
    if guess.strip(DIGITS[1 : rules.symbols + 1]):
        said = N_("The guess in {clue} may hold only the digits 1 to {last}.")
        raise InputError("impossible_clue", said, clue=clue, last=rules.symbols)
    return guess.replace(str(rules.symbols), "0")


def suspects(board: Board) -> list[Suspect]:
    """Each attempt whose removal lets some secret fit the rest, the likeliest mistake first."""
    found = []
    for index, attempt in enumerate(board.history):
        others = Board(board.rules, board.history[:index] + board.history[index + 1 :])
        if others.count:
            found.append(Suspect(index + 1, attempt, outcomes(others, attempt.guess)))
    return sorted(found, key=lambda suspect: -sum(suspect.corrections.values()))


def _read_clue(clue: str, guess: str, answer: str, answers: list[str]) -> Attempt:
    attempt = Attempt(tidy(guess), *clues.read_answer(answer, clue, answers))
    if len(attempt.guess) not in LENGTHS:
        raise InputError(
            "wrong_length",
            N_("In {clue}, the guess must have {least} to {most} digits."),
            clue=clue[:40],
            least=LENGTHS[0],
            most=LENGTHS[-1],
        )
    return attempt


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
