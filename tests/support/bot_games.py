"""Plays strategies against secrets, with only the core's scoring."""

from collections import Counter, defaultdict

from torosnet.core.board import Board
from torosnet.core.rules import score


def by_answer(secrets, guess):
    parts = defaultdict(list)
    for secret in secrets:
        parts[score(secret, guess)].append(secret)
    return parts


def after(board, secret, *guesses):
    for guess in guesses:
        attempt = score(secret, guess)
        board = board.after(guess, attempt.bulls, attempt.cows)
    return board


def crack(strategy, rules, secret, round=1):
    """The board at the end of a game."""
    board = Board(rules, round=round)
    for _ in range(rules.max_attempts):
        board = after(board, secret, guess := strategy(board))
        if guess == secret:
            return board
    raise AssertionError(f"{secret} was not cracked")


def against_all(strategy, board):
    """How many secrets take each number of attempts. Games share a move until they differ."""
    assert len(board.history) < 12
    guess = strategy(board)
    assert board.rules.allows(guess)
    taken = Counter()
    for secret, *_ in by_answer(board.candidates, guess).values():
        if secret == guess:
            taken[len(board.history) + 1] += 1
        else:
            taken += against_all(strategy, after(board, secret, guess))
    return taken


def total(taken):
    return sum(taken.elements())
