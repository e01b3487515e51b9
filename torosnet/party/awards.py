"""A few feats of the evening, for the podium. Each can be checked against a record's answers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, get_args

from msgspec import Struct

from torosnet.core.board import Board
from torosnet.core.rules import OTHER, Rules
from torosnet.core.verdict import Hand
from torosnet.party.state import Pairing

Kind = Literal["deduction", "luck", "question", "secret", "grit"]

# The fewest attempts that make a secret hard to crack, or a crack a long one.
_MANY_ATTEMPTS = 6


class Feat(Struct, frozen=True):
    """`count` is attempts, except for `luck` and `question`, where it is the secrets that fitted.

    After a `question`, `left` of them did.
    """

    kind: Kind
    count: int
    left: int = 1

    @property
    def merit(self) -> float:
        return -self.count if self.kind == "deduction" else self.count / self.left


class Feats:
    """Each member's best feat of each kind, by key."""

    def __init__(self) -> None:
        self._best: dict[tuple[str, Kind], Feat] = {}
        self._read = 0

    def follow(self, ended: Sequence[Pairing], most: int | None = None) -> None:
        """Read the pairings that have ended since the last call, or only the first `most`."""
        for pairing in ended[self._read :][:most]:
            self._read += 1
            for key, feat in _feats_in(pairing):
                if feat.merit >= self._best.get((key, feat.kind), feat).merit:
                    self._best[key, feat.kind] = feat

    def awards(self, *groups: Sequence[str]) -> dict[str, Feat]:
        """One award of each kind, and at most one for a member. Earlier groups are served first."""
        given: dict[str, Feat] = {}
        for keys in groups:
            for kind in get_args(Kind):
                held = {k: self._best[k, kind] for k in keys if (k, kind) in self._best}
                free = [key for key in held if key not in given]
                if free and all(each.kind != kind for each in given.values()):
                    best = max(free, key=lambda key: held[key].merit)
                    given[best] = held[best]
        return given


def _feats_in(pairing: Pairing) -> Iterator[tuple[str, Feat]]:
    """Only a round whose secrets were revealed has answers that are known to be true."""
    verdict = pairing.verdict
    if not verdict or verdict.cheats or verdict.verdict == "invalid":
        return
    for round in (each for each in verdict.rounds if each.is_checked):
        for side, key in pairing.keys.items():
            hand = round.hand(side)
            yield from ((key, feat) for feat in _feats_of(pairing.rules, hand))
            if len(hand.attempts) >= _MANY_ATTEMPTS:
                yield pairing.keys[OTHER[side]], Feat("secret", _held_for(hand))


def _held_for(hand: Hand) -> int:
    return len(hand.attempts) - (hand.state == "cracked")


def _feats_of(rules: Rules, hand: Hand) -> Iterator[Feat]:
    counts = [Board(rules, hand.attempts[:n]).count for n in range(len(hand.attempts) + 1)]
    if hand.state == "cracked":
        counts.pop()
        attempts, fitting = len(hand.attempts), counts[-1]
        yield Feat("luck", fitting) if fitting > 1 else Feat("deduction", attempts)
        if attempts >= _MANY_ATTEMPTS:
            yield Feat("grit", attempts)
    for before, after in pairwise(counts):
        if after and before >= 2 * after:
            yield Feat("question", before, after)
