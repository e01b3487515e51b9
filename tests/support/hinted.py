"""A player who does only what the hints say."""

from torosnet.core.board import Board
from torosnet.core.rules import score
from torosnet.engine.hints import Hints


def hinted(rules, secret, *, opening=(), is_lesson=False):
    """Each hint with its board, until the secret is cracked or the attempts run out.

    The guesses of the `opening` are played first, with no hint.
    """
    board, hints = (
        Board(rules, tuple(score(secret, g) for g in opening)),
        Hints(is_lesson=is_lesson),
    )
    while len(board.history) < rules.max_attempts and secret not in [
        a.guess for a in board.history
    ]:
        hint = hints.next_step(board)
        yield board, hint
        if hint.guess:
            board = Board(rules, (*board.history, score(secret, hint.guess)))
