"""Guesses that are worked out on the spot, for any set of secrets, well within a second."""

from threading import Lock

from torosnet.bots.solver.grid import WORD, all_guesses
from torosnet.bots.solver.search import CRACK_BONUS, Effort, Search
from torosnet.bots.solver.variety import MOST_SECRETS
from torosnet.core.board import Board

# A limit on the work for one move: guesses, times 64-bit words of secrets. It allows every guess
# to be tried, except early in a round with 6 digits.
_BUDGET = 4_000_000
_TIE_BREAK = 1
_EFFORT = Effort(MOST_SECRETS, width=12, by_variety=True)

# With many matches at once, only one at a time holds the large arrays.
_one_at_a_time = Lock()


def most_informative(board: Board) -> str:
    """The guess whose answer has the greatest entropy; among equals, one that could crack."""
    return _least_entropy_left(board, _TIE_BREAK)


def quickest(board: Board) -> str:
    """The guess that seems to lead to the least total of attempts."""
    if board.count > MOST_SECRETS:
        return _least_entropy_left(board, CRACK_BONUS)
    with _one_at_a_time:
        return Search(board.rules, [_EFFORT]).guess(board.candidates)


def _least_entropy_left(board: Board, bonus: int) -> str:
    grid = all_guesses(board.rules.digits, board.rules.leading_zero)
    columns = _BUDGET // (len(grid.orders) * (board.count // WORD + 1))
    with _one_at_a_time:
        return next(grid.narrowed(board.candidates, columns).ranked(board.candidates, bonus))
