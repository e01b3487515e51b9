"""A strategy. Play it with: torosnet join --bot examples/strategy.py:freshest"""

import torosnet


def freshest(board: torosnet.Board) -> str:
    """Of the secrets that still fit, the one with the most digits that we have not tried."""
    tried = {digit for attempt in board.history for digit in attempt.guess}
    return max(board.candidates, key=lambda candidate: len(set(candidate) - tried))
