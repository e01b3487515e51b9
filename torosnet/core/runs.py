"""What a run of a race costs, and how far it has got. A run is a one-way match."""

from math import log

from torosnet.core.board import Board
from torosnet.core.rules import Attempt, Rules
from torosnet.core.verdict import Verdict

USUAL_ATTEMPTS = 12
# In thousandths. A runner who knows the secret, and has yet to say it, is just short of the finish.
FINISH, LAST_STEP = 1000, 80


def cracked_in(verdict: Verdict | None) -> int | None:
    """The attempts that the runner is shown to have needed, or None if the run was not cracked.

    A keeper who is proved to have cheated has spoilt the run, so it counts as cracked there.
    """
    if (
        not (verdict and verdict.rounds)
        or verdict.verdict == "invalid"
        or "guest" in verdict.cheats
    ):
        return None
    hand = verdict.rounds[0].guest
    if proof := next((each for each in verdict.findings if each.is_proof), None):
        is_a_lie = proof.kind in ("false_answer", "impossible_answer")
        return proof.attempt if is_a_lie else max(1, len(hand.attempts))
    return len(hand.attempts) if hand.state == "cracked" else None


def cost(rules: Rules, attempts: int | None) -> int:
    """Any run that is not cracked costs more than every run that is, so stopping never pays."""
    return rules.max_attempts + 1 if attempts is None else rules.cost("guest", attempts)


def distance(rules: Rules, attempts: tuple[Attempt, ...]) -> int:
    """From 0 to `FINISH`, as the secrets that still fit fall, on a logarithmic scale."""
    if attempts and attempts[-1].bulls == rules.digits:
        return FINISH
    left = log(max(1, Board(rules, attempts).count)) / log(Board(rules).count)
    return round((FINISH - LAST_STEP) * (1 - left))
