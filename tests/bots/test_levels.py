import math
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import pytest

from tests.support.bot_games import after, against_all, by_answer, crack, total
from torosnet.bots.levels import LEVELS, bot
from torosnet.core.board import Board
from torosnet.core.rules import LENGTHS, Rules, score
from torosnet.errors import InputError


def guesses(board):
    return [attempt.guess for attempt in board.history]


def python(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_an_unknown_level_is_refused():
    with pytest.raises(InputError, match="Choose easy, medium, hard or optimal"):
        bot("expert")


@pytest.mark.parametrize("leading_zero", [True, False])
@pytest.mark.parametrize("digits", LENGTHS)
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.slow
def test_every_level_cracks_under_all_rules_without_repeating_itself(level, digits, leading_zero):
    rules = Rules(digits, leading_zero=leading_zero)
    played = guesses(crack(bot(level, seed=3), rules, "908172"[:digits]))
    assert len(set(played)) == len(played)


@pytest.mark.parametrize("level", LEVELS)
def test_a_board_that_no_secret_fits_still_gets_a_new_legal_guess(level):
    board = Board(Rules(leading_zero=False)).after("1234", 0, 0).after("5678", 0, 0)
    guess = bot(level)(board)
    assert board.rules.allows(guess)
    assert guess not in guesses(board)


@pytest.mark.parametrize("level", LEVELS)
def test_a_seeded_guess_depends_only_on_the_seed_and_the_board(level):
    played = crack(bot(level, seed=5), Rules(), "4271")
    boards = [Board(Rules(), played.history[:n]) for n in range(len(played.history))]
    with ThreadPoolExecutor(4) as threads:
        assert [*threads.map(bot(level, seed=5), boards[::-1])] == guesses(played)[::-1]


def test_another_process_plays_the_same_and_only_hard_loads_numpy():
    printed = python(
        "import sys\n"
        "from torosnet.bots.levels import bot\n"
        "from torosnet.core.board import Board\n"
        "for level in ('easy', 'medium', 'optimal', 'hard'):\n"
        "    print(bot(level, 5)(Board().after('1234', 1, 1)), 'numpy' in sys.modules)"
    )
    board = Board().after("1234", 1, 1)
    assert printed[::2] == [bot(level, 5)(board) for level in ("easy", "medium", "optimal", "hard")]
    assert printed[1::2] == ["False", "False", "False", "True"]


def test_easy_forgets_and_medium_does_not():
    secrets = random.Random(1).sample(Board().candidates, 60)
    lengths, slips = {}, {}
    for level in ("easy", "medium"):
        games = [crack(bot(level, seed), Rules(), secret) for seed, secret in enumerate(secrets)]
        lengths[level] = fmean(len(game.history) for game in games)
        slips[level] = sum(
            score(game.history[n].guess, earlier.guess) != earlier
            for game in games
            for n in range(len(game.history))
            for earlier in game.history[:n]
        )
    assert slips["easy"] > slips["medium"] == 0
    assert lengths["easy"] > lengths["medium"] + 2


def test_no_guess_teaches_more_than_that_of_hard():
    board = after(Board(), "4271", "1234", "5678")

    def doubt(guess):
        parts = by_answer(board.candidates, guess).values()
        return sum(len(part) * math.log(len(part)) for part in parts)

    assert doubt(bot("hard")(board)) == pytest.approx(min(map(doubt, Board().candidates)))


@pytest.mark.parametrize(("digits", "optimum"), [(3, 3575), (4, 26274)])
@pytest.mark.slow
def test_optimal_reaches_the_published_optimum(digits, optimum):
    taken = against_all(bot("optimal", seed=7), Board(Rules(digits)))
    assert (total(taken), max(taken)) == (optimum, 7)


@pytest.mark.parametrize(("leading_zero", "expected"), [(True, 3575), (False, 3151)])
def test_a_new_unseeded_optimal_at_every_move_loses_nothing(leading_zero, expected):
    board = Board(Rules(3, leading_zero=leading_zero))
    assert total(against_all(lambda board: bot("optimal")(board), board)) == expected


def test_optimal_carries_on_a_round_that_another_seed_began():
    first = bot("optimal", seed=1)
    board = Board()
    for _ in range(2):
        board = after(board, "4271", first(board))
    assert against_all(bot("optimal"), board) == against_all(first, board)


def test_optimal_beats_medium_from_a_board_that_is_not_in_its_tree():
    board = after(Board(), "4271", "1234", "1235")
    optimal, medium = (against_all(bot(level, 1), board) for level in ("optimal", "medium"))
    assert total(optimal) < total(medium)


@pytest.mark.parametrize("seed", [None, 7])
def test_no_secret_is_always_hard_for_optimal(seed):
    strategy = bot("optimal", seed)
    games = [crack(strategy, Rules(), "4271", round) for round in range(1, 101)]
    assert len({game.history[0].guess for game in games}) > 80
    assert {4, 5, 6} <= {len(game.history) for game in games}
