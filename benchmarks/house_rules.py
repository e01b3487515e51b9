"""The slowest move or hint under every choice of rules, beside the slowest move of 6 digits.

    python -m benchmarks.house_rules

Each choice runs in a fresh process, so its first move pays for building its tables.
"""

import random
import resource
import sys
import time
from itertools import product
from multiprocessing import get_context

from torosnet.bots.levels import LEVELS, bot
from torosnet.bots.solver import best_guess  # noqa: F401 - loading NumPy is no part of a move
from torosnet.bots.solver.partition import split
from torosnet.core.board import Board
from torosnet.core.rules import LENGTHS, SYMBOLS, Rules, score
from torosnet.engine.hints import Hints

GAMES = 2
MOST_ATTEMPTS = 25


def seconds(work, board):
    start = time.process_time()
    result = work(board)
    return time.process_time() - start, result


def every_hint(board):
    hints = Hints()
    while not hints.next_step(board).guess:
        pass


def slowest_usual():
    """`hard`, on the most secrets that the first answer can leave."""
    rules = Rules(6)
    parts = split(Board(rules).candidates, "012345")
    largest = sorted(parts, key=lambda attempt: len(parts[attempt]))[-3:]
    return max(seconds(bot("hard", 1), Board(rules, (each,)))[0] for each in largest)


def slowest(rules):
    """The slowest move and the slowest hint, in seconds, and the peak memory in MB."""
    chance, moves, hints = random.Random(1), [], []
    for level, seed in product(reversed(LEVELS), range(GAMES)):
        secret, board, guess = rules.draw(chance), Board(rules), None
        while guess != secret and len(board.history) < MOST_ATTEMPTS:
            taken, guess = seconds(bot(level, seed), board)
            moves.append(taken)
            if level == "easy":
                hints.append(seconds(every_hint, Board(rules, board.history))[0])
            board = Board(rules, (*board.history, score(secret, guess)))
    return max(moves), max(hints), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main():
    every = [
        Rules(digits, symbols=symbols, repeats=repeats, leading_zero=leading_zero)
        for digits, symbols, repeats, leading_zero in product(
            LENGTHS, SYMBOLS, *[(False, True)] * 2
        )
        if repeats or digits <= symbols
    ]
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        usual = pool.apply(slowest_usual)
        found = dict(zip(every, pool.map(slowest, every, chunksize=1), strict=True))
    print(f"{len(every)} choices of rules. The slowest move of 6 digits: {usual:.2f} s.")
    is_missed = False
    for n, (what, unit, most) in enumerate(
        (("move", usual, 2), ("hint", usual, 2), ("MB", 1, 300))
    ):
        worst = max(found, key=lambda rules: found[rules][n])
        print(f"{what}: {found[worst][n] / unit:.2f} (at most {most}), under {worst}")
        is_missed |= found[worst][n] / unit > most
    return is_missed


if __name__ == "__main__":
    sys.exit(main())
