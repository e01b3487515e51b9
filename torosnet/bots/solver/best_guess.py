"""Guesses that are worked out on the spot, for any set of secrets, well within a second."""

import random
from threading import Lock

from torosnet.bots.solver.grid import WORD, guesses_for
from torosnet.bots.solver.search import CRACK_BONUS, Effort, Search
from torosnet.bots.solver.variety import MOST_SECRETS
from torosnet.core.board import Board
from torosnet.core.rules import DIGITS

# A limit on the work for one move, counted as the number of guesses times the number of 64-bit
# words that the secrets fill. It allows every guess to be tried, except early in a round with 6
# digits.
_BUDGET = 4_000_000
_TIE_BREAK = 1
# With house rules there may be a million possible secrets, and no shipped tree for the first moves.
# Guesses are then judged against a sample of this many secrets.
_SAMPLE = 4096
_EFFORT = Effort(MOST_SECRETS, width=12, by_variety=True)

# With many matches at once, only one at a time holds the large arrays.
_one_at_a_time = Lock()


def most_informative(board: Board) -> str:
    """The guess whose answer has the greatest entropy. Ties go to one that could be the secret."""
    return _least_entropy_left(board, _TIE_BREAK)


def quickest(board: Board) -> str:
    """The guess that seems to lead to the least total of attempts."""
    if board.count > MOST_SECRETS:
        return _least_entropy_left(board, CRACK_BONUS)
    grid = guesses_for(board.rules, board.candidates)
    with _one_at_a_time:
        return Search(grid, [_EFFORT]).guess(board.candidates)


def _least_entropy_left(board: Board, bonus: int) -> str:
    rules, secrets = board.rules, board.candidates
    if rules.repeats or rules.alphabet != DIGITS:
        secrets = tuple(random.Random(0).sample(secrets, min(len(secrets), _SAMPLE)))
    grid = guesses_for(rules, secrets)
    columns = _BUDGET // (len(grid.orders) * (len(secrets) // WORD + 1))
    with _one_at_a_time:
        return next(grid.narrowed(secrets, columns).ranked(secrets, bonus))
