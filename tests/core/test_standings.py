import random

import pytest
from msgspec.structs import replace

from torosnet.core import standings
from torosnet.core.standings import Tally


def match(one, other, result, attempts=(5, 6), date="2026-01-01T00:00:00Z"):
    """`result` is 1, 0 or -1 for `one`. A key is named in capitals."""
    return [
        Tally(key, rival, key.upper(), date, sign > 0, sign == 0, sign < 0, 0, int(n > 0), n)
        for key, rival, sign, n in (
            (one, other, result, attempts[0]),
            (other, one, -result, attempts[1]),
        )
    ]


def ranked(*matches):
    return standings.rank(tally for each in matches for tally in each)


def test_points_then_mean_attempts_decide_and_true_ties_share_a_rank():
    table = ranked(
        match("a", "x", 1, (4, 0)),
        match("b", "x", 1, (5, 0)),
        match("c", "x", 1, (5, 0)),
        match("d", "x", 1, (0, 0)),
        match("e", "x", 0, (7, 7)),
    )
    assert [(row.rank, row.name, row.points) for row in table] == [
        *((1, "A", 2), (2, "B", 2), (2, "C", 2), (4, "D", 2), (5, "E", 1), (5, "X", 1))
    ]
    assert [row.mean_attempts for row in table] == [4, 5, 5, None, 7, 7]


def test_playing_often_is_not_playing_well():
    often = [match("often", "rival", result) for result in [1, -1, -1] * 10]
    table = {row.key: row for row in ranked(*often, *[match("well", "rival", 1)] * 5)}
    assert table["often"].points > table["well"].points
    assert table["well"].rating > table["rival"].rating > table["often"].rating


def test_ratings_follow_elos_scale_around_1500():
    a, b = ranked(*[match("a", "b", 1)] * 3000, *[match("a", "b", -1)] * 1000)
    # Odds of 3 to 1 are 191 points.
    assert (a.rating, b.rating) == (1595, 1405)
    assert {row.rating for row in ranked(match("a", "b", 0))} == {1500}


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_the_matches_changes_nothing(seed):
    chance = random.Random(seed)
    matches = [
        match(*chance.sample("abcdef", 2), chance.randint(-1, 1), chance.choices(range(9), k=2))
        for _ in range(40)
    ]
    table = ranked(*matches)
    assert ranked(*chance.sample(matches, len(matches))) == table
    assert sum(row.points for row in table) == 2 * len(matches)


def test_a_key_goes_by_its_latest_name():
    early, late = match("a", "b", 1), match("a", "b", 1, date="2026-02-01T00:00:00Z")
    early[0] = replace(early[0], name="Zoe")
    assert ranked(late, early)[0].name == "A"


@pytest.mark.parametrize(
    ("results", "expected"), [("", (0, 0)), ("110111", (3, 3)), ("11101", (1, 3)), ("110", (0, 2))]
)
def test_streaks(results, expected):
    assert standings.streaks([each == "1" for each in results]) == expected
