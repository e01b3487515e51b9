"""The guess to suggest when nothing more can be deduced: one that asks a single, plain question."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from math import log2
from typing import Literal

from msgspec import Struct

from torosnet.core.board import Board
from torosnet.core.deduction import Knowledge, cells_in, copies_in, digits_of
from torosnet.core.rules import score
from torosnet.core.techniques import TECHNIQUES, Technique

# How many choices of digits are weighed, in how many orders each, against how many secrets.
_CHOICES, _ORDERS, _SECRETS = 24, 3, 80


class Purpose(Struct, frozen=True, omit_defaults=True):
    """What a suggested guess asks.

    "whether" a digit is there as often as it is in `digits`, "which" of two is (the old one, then
    the new), or "how_many" of them are. If there is an `attempt`, the answer is to be compared with
    that one's. "order" tries an order for
    digits that are all known. The others ask nothing: the "first" guess, the "secret" once the
    facts spell it, and one that only "fits" every answer.
    """

    question: Literal["first", "secret", "whether", "which", "how_many", "order", "fits"]
    digits: str = ""
    attempt: int | None = None


def suggest(
    board: Board, known: Knowledge, techniques: Sequence[Technique] = TECHNIQUES
) -> tuple[str, Purpose]:
    """The same board and knowledge always give the same guess, except for the first."""
    if not (board.history and board.count):
        return board.rules.draw(), Purpose("first")
    if known.secret:
        return known.secret, Purpose("secret")
    is_comparing = "inside" in techniques and not board.rules.repeats
    chance = random.Random(str(board.history))
    secrets = chance.sample(board.candidates, min(board.count, _SECRETS))
    if len(known.held.true) == board.rules.digits:
        options = dict.fromkeys(secrets[:_CHOICES], Purpose("order"))
    else:
        options = dict(_tests(board, known, chance, is_comparing))
    # A guess is weighed by how evenly it splits the secrets, and never by being one of them: the
    # hints would then hand over a secret that the player has not been shown how to find.
    worth = {
        guess: (_bits(guess, secrets), purpose.question in ("whether", "order"))
        for guess, purpose in options.items()
    }
    best = max(worth, key=worth.__getitem__, default=None)
    return (best, options[best]) if best and any(worth[best]) else (secrets[0], Purpose("fits"))


def _tests(
    board: Board, known: Knowledge, chance: random.Random, is_comparing: bool
) -> Iterator[tuple[str, Purpose]]:
    rules = board.rules
    choose = combinations_with_replacement if rules.repeats else combinations
    choices = ["".join(digits) for digits in choose(rules.alphabet, rules.digits)]
    chance.shuffle(choices)
    # Digits that are known to be there make the best company, since their places are tested too.
    choices.sort(key=lambda digits: -len(known.held.known(copies_in(digits))))
    found = 0
    for digits in choices:
        if purpose := _purpose(digits, board, known, is_comparing):
            orders = ["".join(chance.sample(digits, len(digits))) for _ in range(8 * _ORDERS)]
            orders = list(filter(rules.allows, dict.fromkeys(orders)))
            orders.sort(key=lambda guess: -len(known.placed.possible(cells_in(guess))))
            yield from ((guess, purpose) for guess in orders[:_ORDERS])
            if (found := found + 1) == _CHOICES:
                break


def _purpose(digits: str, board: Board, known: Knowledge, is_comparing: bool) -> Purpose | None:
    """The one thing that a guess of these digits would test, in whatever order, if there is one."""
    held, copies = known.held, copies_in(digits)
    unknown = set(held.open(copies))
    if len(unknown) <= 1:
        return next((Purpose("whether", digit * copy) for digit, copy in unknown), None)
    purpose, is_new = None, True
    for number, attempt in enumerate(board.history, 1):
        theirs = set(copies_in(attempt.guess))
        before = set(held.open(theirs))
        if unknown == before:
            return None
        is_new &= not unknown & before
        if is_comparing and len(unknown ^ before) == 1:
            return Purpose("whether", digits_of(unknown ^ before), number)
        if len(theirs - set(copies)) == len(before - unknown) == len(unknown - before) == 1:
            purpose = Purpose("which", digits_of([*before - unknown, *unknown - before]), number)
    are_firsts = all(copy == 1 for _digit, copy in unknown)
    if are_firsts and (is_new or (len(unknown) == 2 and not purpose)):
        return Purpose("how_many", digits_of(sorted(unknown)))
    return purpose


def _bits(guess: str, secrets: list[str]) -> float:
    answers, total = Counter(score(secret, guess) for secret in secrets), len(secrets)
    return sum(count * log2(total / count) for count in answers.values()) / total
