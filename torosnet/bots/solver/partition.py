"""The parts into which a guess splits a set of secrets."""

from collections import defaultdict
from functools import cache

from torosnet.core.rules import DIGITS, LENGTHS, Attempt, score

Secrets = tuple[str, ...]

_BULL = LENGTHS[-1] + 1


def split(secrets: Secrets, guess: str) -> dict[Attempt, Secrets]:
    """For each answer that the guess can get, the secrets that give it."""
    return {score(part[0], guess): tuple(part) for part in _parts(secrets, guess)}


def uncracked(secrets: Secrets, guess: str) -> list[Secrets]:
    """The parts that are left to crack after a guess, the largest first."""
    parts = [tuple(part) for part in _parts(secrets, guess) if part[0] != guess]
    return sorted(parts, key=len, reverse=True)


def count_parts(secrets: Secrets, guess: str) -> int:
    guessed = _marks(guess)
    return len({(marks & guessed).bit_count() for marks in map(_marks, secrets)})


def _parts(secrets: Secrets, guess: str) -> list[list[str]]:
    parts = defaultdict(list)
    guessed = _marks(guess)
    for secret in secrets:
        parts[(_marks(secret) & guessed).bit_count()].append(secret)
    return list(parts.values())


@cache
def _marks(number: str) -> int:
    """A bit for each digit, and more for each digit in its place than all those together.

    How many bits two numbers share thus tells answers apart, far more quickly than scoring does.
    """
    marks = 0
    for place, digit in enumerate(map(int, number)):
        start = len(DIGITS) + (place * len(DIGITS) + digit) * _BULL
        marks |= 1 << digit | (1 << _BULL) - 1 << start
    return marks
