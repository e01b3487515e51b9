import random

import pytest

from tests.support.simulation import World, rules_for, run_schedule, unbroken


@pytest.mark.parametrize("first", range(0, 400, 100))
@pytest.mark.slow
def test_crashes_cuts_repeats_and_delays_change_nothing(first):
    for seed in range(first, first + 100):
        run_schedule(seed)


@pytest.mark.parametrize("game", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_a_crash_before_or_after_each_save_and_each_send_changes_nothing(game):
    points = World(rules_for(game), game).run(random.Random(0)).crash_points
    assert points > 40
    for point in range(1, points + 1):
        world = World(rules_for(game), game)
        world.should_crash = lambda world=world, point=point: world.crash_points == point
        assert world.run(random.Random(0)).result() == unbroken(game), point
