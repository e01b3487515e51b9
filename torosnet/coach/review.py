"""Grades the attempts of a finished round.

What an answer teaches is counted in bits: each bit halves the secrets that are still possible.
Skill is choosing a guess that can be expected to teach much. Luck is being taught more than that.
"""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from torosnet.bots import levels
from torosnet.core.board import Board
from torosnet.core.rules import Attempt, Rules, misfits, score
from torosnet.core.techniques import Deduction, deductions

# What cracking the secret at once is worth, in bits: about what one more attempt would teach.
_CRACK = 3.0
# A guess that is within this many bits of the coach's is as good.
_TOLERANCE = 0.1


class Prospect(Struct, frozen=True):
    """A guess, the bits that its answer is expected to give, and its chance of being right."""

    guess: str
    bits: float
    chance: float

    @property
    def worth(self) -> float:
        return self.bits + _CRACK * self.chance


class Step(Struct, frozen=True):
    """One graded attempt. `better` is the coach's guess, if that was clearly better."""

    attempt: Attempt
    # How many secrets were possible before the answer, and after it.
    before: int
    after: int
    played: Prospect
    better: Prospect | None
    # The numbers of the earlier attempts which show that the guess was not the secret.
    contradicts: tuple[int, ...]
    # For a wasted guess: the first step of the hints that rules it out, cut to the facts that do.
    missed: Deduction | None = None

    @property
    def learnt(self) -> float:
        return math.log2(self.before / self.after)


class Review(Struct, frozen=True):
    """One side's graded attempts in a round.

    `impossible` is the number of an attempt whose answer left no secret. Grading ends there.
    """

    steps: tuple[Step, ...]
    impossible: int | None

    @property
    def skill(self) -> float:
        """The worth of the guesses played, as a share of the worth of the coach's."""
        best = sum((step.better or step.played).worth for step in self.steps)
        return sum(step.played.worth for step in self.steps) / best

    @property
    def luck(self) -> float:
        """How many more bits the answers taught than could be expected."""
        return sum(step.learnt - step.played.bits for step in self.steps)


def review(rules: Rules, attempts: Sequence[Attempt]) -> Review:
    steps = tuple(_steps(rules, attempts))
    return Review(steps, len(steps) + 1 if len(steps) < len(attempts) else None)


def outcomes(board: Board, guess: str) -> dict[Attempt, int]:
    """For each answer that a guess can get, how many secrets it leaves."""
    digits = board.rules.digits
    boards = (
        board.after(guess, bulls, cows)
        for bulls in range(digits + 1)
        for cows in range(digits + 1 - bulls)
    )
    return {after.history[-1]: after.count for after in boards if after.count}


def prospect(board: Board, guess: str) -> Prospect:
    left = outcomes(board, guess)
    bits = sum(count * math.log2(board.count / count) for count in left.values()) / board.count
    return Prospect(guess, bits, left.get(score(guess, guess), 0) / board.count)


def advice(board: Board) -> Prospect:
    """The coach's guess, for a board that some secret fits."""
    return prospect(board, levels.bot("optimal", seed=0)(board))


def _steps(rules: Rules, attempts: Sequence[Attempt]) -> Iterator[Step]:
    board = Board(rules)
    for attempt in attempts:
        after = board.after(attempt.guess, attempt.bulls, attempt.cows)
        if not after.count:
            return
        played, advised = prospect(board, attempt.guess), advice(board)
        contradicts = misfits(attempt.guess, board.history)
        better = advised if advised.worth > played.worth + _TOLERANCE else None
        missed = _missed(board, attempt.guess) if better and contradicts else None
        yield Step(attempt, board.count, after.count, played, better, contradicts, missed)
        board = after


def _missed(board: Board, guess: str) -> Deduction | None:
    for found in deductions(board):
        if broken := tuple(fact for fact in found.facts if fact.rules_out(guess)):
            return replace(found, facts=broken)
    return None
