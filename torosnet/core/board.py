"""One side's attempts at a secret, and the secrets that still fit them."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from torosnet.core.candidate_sets import SecretSets, sets_for
from torosnet.core.rules import Attempt, Rules
from torosnet.errors import N_, InputError


@dataclass(frozen=True)
class Board:
    """One side's attempts in a round, and the secrets that still fit their answers.

    A bot is given a board and returns its next guess. A board is immutable: `after` returns a new
    one.
    """

    rules: Rules = field(default_factory=Rules)
    history: tuple[Attempt, ...] = ()
    round: int = 1

    def after(self, guess: str, bulls: int, cows: int) -> "Board":
        """This board with one more attempt. If no secret fits it, `count` is 0."""
        attempt = Attempt(self.rules.read(guess), bulls, cows)
        if not is_answer(self.rules, bulls, cows):
            raise InputError(
                "bad_answer",
                N_("{answer} is no answer: bulls and cows add up to {digits} at most."),
                answer=attempt.answer,
                digits=self.rules.digits,
            )
        board = Board(self.rules, (*self.history, attempt), self.round)
        vars(board)["_fitting"] = self._secrets.narrow(self._fitting, attempt)
        return board

    @property
    def count(self) -> int:
        """How many secrets fit every answer."""
        return self._fitting.bit_count()

    @cached_property
    def candidates(self) -> tuple[str, ...]:
        """The secrets that fit every answer, in ascending order."""
        return self._secrets.members(self._fitting)

    @property
    def _secrets(self) -> SecretSets:
        return sets_for(self.rules)

    @cached_property
    def _fitting(self) -> int:
        return _fitting(self._secrets, tuple(self.history))


def is_answer(rules: Rules, bulls: int, cows: int) -> bool:
    """Whether these counts form an answer. Some that do, such as 3T1V, fit no secret."""
    return type(bulls) is type(cows) is int and min(bulls, cows, rules.digits - bulls - cows) >= 0


def first_impossible(rules: Rules, history: tuple[Attempt, ...]) -> int | None:
    """The number of the first attempt after which no secret fits, if there is one."""
    if not history or _fitting(secrets := sets_for(rules), history):
        return None
    return next(n for n in range(1, len(history) + 1) if not _fitting(secrets, history[:n]))


# During a match, each history is the previous one plus one attempt. The previous result is still in
# this cache, so each answer is applied only once.
@lru_cache(maxsize=1024)
def _fitting(secrets: SecretSets, history: tuple[Attempt, ...]) -> int:
    if not history:
        return secrets.everything
    return secrets.narrow(_fitting(secrets, history[:-1]), history[-1])
