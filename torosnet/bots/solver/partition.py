"""The parts into which a guess splits a set of secrets."""

from collections import defaultdict
from functools import cache

from torosnet.core.rules import DIGITS, LENGTHS, Attempt, score

Secrets = tuple[str, ...]

_BULL = LENGTHS[-1] + 1
_COPY_BITS = LENGTHS[-1] * len(DIGITS)


def split(secrets: Secrets, guess: str) -> dict[Attempt, Secrets]:
    """For each answer that the guess can get, the secrets that give it."""
    return {score(part[0], guess): tuple(part) for part in _parts(secrets, guess)}


def uncracked(secrets: Secrets, guess: str) -> list[Secrets]:
    """The parts that are left to crack after a guess, the largest first."""
    parts = [tuple(part) for part in _parts(secrets, guess) if part[0] != guess]
    return sorted(parts, key=len, reverse=True)


def count_parts(secrets: Secrets, guess: str) -> int:
    guessed = _mask(guess)
    return len({(mask & guessed).bit_count() for mask in map(_mask, secrets)})


def _parts(secrets: Secrets, guess: str) -> list[list[str]]:
    parts = defaultdict(list)
    guessed = _mask(guess)
    for secret in secrets:
        parts[(_mask(secret) & guessed).bit_count()].append(secret)
    return list(parts.values())


@cache
def _mask(number: str) -> int:
    """A number as a bit mask, from which answers can be told apart far quicker than by scoring.

    The mask has one bit for each copy of a digit, and `_BULL` bits for each digit in its place. So
    two masks share `bulls + cows + _BULL * bulls` bits. `_BULL` is greater than the length of any
    number, which makes that count different for each answer.
    """
    mask = 0
    for place, digit in enumerate(number):
        copy = number.count(digit, 0, place) * len(DIGITS) + int(digit)
        start = _COPY_BITS + (place * len(DIGITS) + int(digit)) * _BULL
        mask |= 1 << copy | (1 << _BULL) - 1 << start
    return mask
