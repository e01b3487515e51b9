"""Repeats, fewer symbols and head starts, held to a plain reading of protocol.md."""

import random
from collections import Counter
from itertools import product

import msgspec
import pytest

import torosnet
from tests.support.forge import RULES, true_answer
from torosnet import Board, InputError, Rules
from torosnet.bots.levels import LEVELS
from torosnet.bots.solver.grid import all_guesses
from torosnet.bots.solver.partition import split
from torosnet.core.rules import MASTERMIND, score

VARIED = [
    MASTERMIND,
    Rules(3, repeats=True, leading_zero=False),
    Rules(4, symbols=4),
    Rules(5, symbols=7, leading_zero=False),
    Rules(6, symbols=4, repeats=True),
]


@pytest.mark.parametrize("rules", VARIED, ids=str)
def test_the_board_the_solver_and_the_score_agree_with_the_specification(rules):
    every = ["".join(each) for each in product("0123456789"[:7], repeat=rules.digits)]
    secrets, chance = Board(rules).candidates, random.Random(1)
    assert [each for each in secrets if max(each) < "7"] == list(filter(rules.allows, every))
    assert all(rules.draw(chance) in secrets for _ in range(50))
    grid = all_guesses(rules)
    sizes = grid.sizes(secrets[:200])
    for index in chance.sample(range(sizes.shape[1]), 15):
        if not rules.allows(guess := grid.guess(index)):
            continue
        answers = {secret: true_answer(secret, guess) for secret in secrets}
        for attempt, part in split(secrets, guess).items():
            assert {answers[secret] for secret in part} == {(attempt.bulls, attempt.cows)}
            assert {score(secret, guess) for secret in part} == {attempt}
            assert Board(rules, (attempt,)).candidates == part
        counted = Counter(answers[secret] for secret in secrets[:200])
        assert sorted(filter(None, sizes[:, index].tolist())) == sorted(counted.values())


@pytest.mark.parametrize("rules", [*VARIED, Rules(6, symbols=7, repeats=True)], ids=str)
@pytest.mark.slow
def test_every_level_cracks_the_secret(rules):
    for level in LEVELS:
        verdict = torosnet.duel(torosnet.bot(level, 1), torosnet.bot("medium", 1), rules=rules)
        assert (verdict.verdict, verdict.rules) == ("verified", rules)
        assert verdict.rounds[0].host.state == "cracked" or level == "easy"


def test_optimal_has_the_known_total_in_mastermind():
    def total(board, secrets):
        guess = torosnet.bot("optimal", seed=3)(board)
        parts = split(secrets, guess).items()
        left = ((board.after(guess, a.bulls, a.cows), part) for a, part in parts if a.bulls < 4)
        return len(secrets) + sum(total(*each) for each in left)

    assert total(Board(MASTERMIND), Board(MASTERMIND).candidates) == 5625


def test_the_usual_game_is_written_with_its_five_rules_alone():
    assert msgspec.to_builtins(Rules()) == RULES
    assert msgspec.to_builtins(Rules(repeats=True)) == RULES | {"repeats": True}


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"digits": 5, "symbols": 4}, "4 symbols cannot fill 5 places"),
        ({"symbols": 11}, "from 4 to 10"),
        ({"repeats": 1}, "True or False"),
        ({"head_start": "guest:2"}, "a side and its attempts"),
        ({"head_start": ("guest", True)}, "a side and its attempts"),
        ({"head_start": ("guest", 8), "max_attempts": 8}, "less than the 8 attempts"),
    ],
)
def test_an_impossible_game_is_refused_with_the_reason(rules, reason):
    with pytest.raises(InputError, match=reason):
        Rules(**rules)


def test_a_digit_beyond_the_symbols_is_refused_with_the_last_one_allowed():
    with pytest.raises(InputError, match="only the digits 0 to 5"):
        MASTERMIND.read("1236")
