import math
import random
import sys
from functools import cache

import pytest

from scripts.tree_builder import build
from tests.support.bot_games import by_answer
from torosnet.bots.solver import partition, tree
from torosnet.bots.solver.grid import all_guesses
from torosnet.bots.solver.search import Effort, Search
from torosnet.bots.solver.variety import AnswerBits
from torosnet.core.board import Board
from torosnet.core.rules import LENGTHS, Attempt, Rules


def some_secrets(rules, count, seed=1):
    return tuple(sorted(random.Random(seed).sample(Board(rules).candidates, count)))


@pytest.mark.parametrize("count", [5, 16, 64, 300])
@pytest.mark.parametrize("digits", LENGTHS)
def test_the_quick_counts_agree_with_the_rules(digits, count):
    secrets, grid = some_secrets(Rules(digits), count), all_guesses(Rules(digits))
    sizes = grid.sizes(secrets)
    answers = [(bulls, cows) for bulls in range(digits + 1) for cows in range(digits + 1 - bulls)]
    for index in random.Random(2).sample(range(math.prod(grid.shape)), 40):
        guess = grid.guess(index)
        true = by_answer(secrets, guess)
        assert partition.split(secrets, guess) == {key: tuple(part) for key, part in true.items()}
        assert partition.count_parts(secrets, guess) == len(true)
        assert [*sizes[:, index]] == [len(true[Attempt(guess, *answer)]) for answer in answers]


@pytest.mark.parametrize("digits", LENGTHS)
def test_each_answer_has_bits_of_its_own(digits):
    grid = all_guesses(Rules(digits))
    secret = "908172"[:digits]
    bits = AnswerBits(grid).of(secret)
    indexes = [*random.Random(1).sample(range(len(bits)), 700), int(bits.argmax())]
    by_guess = {grid.guess(index): int(bits[index]) for index in indexes}
    alike = [{by_guess[guess] for guess in part} for part in by_answer(by_guess, secret).values()]
    assert all(len(values) == 1 for values in alike)
    assert sum(value for (value,) in alike).bit_count() == len(alike) + 1


def test_a_guess_with_a_forbidden_zero_is_never_ranked():
    rules = Rules(3, leading_zero=False)
    ranked = [*all_guesses(rules).ranked(some_secrets(rules, 100), bonus=0)]
    assert len(ranked) > 100
    assert all(map(rules.allows, ranked))


@pytest.mark.parametrize("by_variety", [True, False])
@pytest.mark.slow
def test_a_wide_search_agrees_with_trying_everything(by_variety):
    rules = Rules(3)

    @cache
    def least(secrets):
        if len(secrets) <= 2:
            return 2 * len(secrets) - 1
        ways = {tuple(partition.uncracked(secrets, guess)) for guess in Board(rules).candidates}
        return len(secrets) + min(sum(map(least, way)) for way in ways if way != (secrets,))

    for seed in range(2):
        secrets = tuple(random.Random(seed).sample(Board(rules).after("012", 2, 0).candidates, 8))
        search = Search(all_guesses(rules), [Effort(sys.maxsize, width=100, by_variety=by_variety)])
        assert search.total(secrets) == least(secrets)


def test_previewing_and_narrowing_do_no_worse_than_the_first_ranked_guess():
    secrets = Board().after("0123", 1, 2).candidates
    plain = Search(all_guesses(Rules()), [Effort(sys.maxsize, width=1, columns=40)])
    previewing = Search(
        all_guesses(Rules()), [Effort(sys.maxsize, width=1, previewed=4, columns=40)]
    )
    assert previewing.total(secrets) < plain.total(secrets)


@pytest.mark.slow
def test_the_search_builds_the_shipped_tree_byte_for_byte():
    placed = []
    assert tree.encode(build(Rules(3), placed.append)) == tree.path_of(Rules(3)).read_bytes()
    assert sum(placed) == 720


@pytest.mark.parametrize(
    ("digits", "leading_zero", "expected"),
    [
        (3, True, 3575),
        (3, False, 3151),
        (4, True, 26274),
        (4, False, 23290),
        (5, True, 171987),
        (5, False, 152730),
        (6, True, 955820),
        (6, False, 849050),
    ],
)
@pytest.mark.slow
def test_each_shipped_tree_cracks_every_secret(digits, leading_zero, expected):
    rules = Rules(digits, leading_zero=leading_zero)
    shipped = tree.shipped(rules)

    def total(secrets, answers):
        if len(secrets) <= 2:
            return 2 * len(secrets) - 1
        guess = shipped[answers]
        assert rules.allows(guess)
        return len(secrets) + sum(
            total(part, (*answers, (attempt.bulls, attempt.cows)))
            for attempt, part in by_answer(secrets, guess).items()
            if attempt.bulls < digits
        )

    assert total(Board(rules).candidates, ()) == expected
