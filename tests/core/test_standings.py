import random
from itertools import chain, combinations

import pytest
from msgspec.structs import replace

from torosnet.core import standings
from torosnet.core.rules import Attempt, Rules
from torosnet.core.standings import Standing, Tally
from torosnet.core.verdict import Finding, Hand, Player, Round, Verdict


def hand(attempts, state="cracked"):
    return Hand(attempts=(Attempt("1234", 0, 0),) * attempts, state=state)


DATE = "2026-01-01T00:00:00Z"
PLAYERS = {"host": Player("Ana", "a"), "guest": Player("Eva", "e")}
ROUNDS = (Round(1, hand(4), hand(6)), Round(2, hand(5), hand(9, "gave_up")))
LIES = (Finding("false_answer", "guest"), Finding("false_answer", "host"))
WON = Verdict("verified", "host", None, {}, "id", PLAYERS, Rules(), ROUNDS, (), DATE)


def match(one, other, result, attempts=(5, 6), date=DATE):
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


def results(**changes):
    """Each side's wins, draws, losses and cheats."""
    tallies = standings.tallies(replace(WON, **changes))
    return [(each.wins, each.draws, each.losses, each.cheated) for each in tallies]


def test_a_match_is_tallied_for_both_sides():
    assert standings.tallies(WON) == [
        Tally("a", "e", "Ana", DATE, wins=1, draws=0, losses=0, cheated=0, solved=2, attempts=9),
        Tally("e", "a", "Eva", DATE, wins=0, draws=0, losses=1, cheated=0, solved=1, attempts=6),
    ]
    assert [each.date for each in standings.tallies(replace(WON, date=None))] == ["", ""]


def test_a_match_counts_if_it_has_a_winner_or_is_a_verified_draw():
    assert results(winner=None) == [(0, 1, 0, 0)] * 2
    left = (Finding("left", "guest"),)
    assert results(verdict="unfinished", findings=left) == [(1, 0, 0, 0), (0, 0, 1, 0)]
    assert results(verdict="unfinished", winner=None) == []
    assert results(players=dict.fromkeys(PLAYERS, PLAYERS["host"])) == []


def test_a_cheat_is_counted_and_its_attempts_are_not():
    cheated = {"verdict": "cheated", "cheater": "guest", "findings": LIES[:1]}
    assert results(**cheated) == [(1, 0, 0, 0), (0, 0, 1, 1)]
    assert [each.solved for each in standings.tallies(replace(WON, **cheated))] == [0, 0]
    assert results(**cheated | {"winner": None, "findings": LIES}) == [(0, 0, 0, 1)] * 2
    assert results(**cheated, players=dict.fromkeys(PLAYERS, PLAYERS["host"])) == []


def test_a_row_adds_up_matches_head_starts_and_awards():
    favoured = replace(WON, winner="guest", rules=Rules(head_start=("guest", 2)))
    lied = replace(WON, cheater="guest", findings=LIES[:1])
    played = map(standings.tallies, (WON, favoured, replace(WON, winner=None), lied))
    awards = [Tally("e", "", "Eva", DATE, byes=1), Tally("t", "", "Teo", DATE, byes=1)]
    ana, eva, teo = ranked(*played, awards)
    of_ana = Standing(1, "Ana", "a", 5, 4, 2, 1, 1, 4.5, 0, 0, head_to_head=5)
    of_eva = Standing(2, "Eva", "e", 5, 4, 1, 1, 2, 6, 0, 1, 1, awarded=2, head_to_head=3)
    assert (replace(ana, rating=0), replace(eva, rating=0)) == (of_ana, of_eva)
    assert teo == Standing(3, "Teo", "t", 2, 0, 0, 0, 0, None, 1500, 0, awarded=2)


def test_two_who_both_cheated_have_rows_and_no_points():
    both = replace(WON, verdict="cheated", winner=None, cheater="guest", findings=LIES)
    assert [(row.points, row.cheated) for row in ranked(standings.tallies(both))] == [(0, 1)] * 2
    assert standings.champions(ranked(standings.tallies(both))) == []


def test_a_match_with_other_secrets_is_marked():
    small = replace(WON, rules=Rules(digits=4, symbols=4))
    table = ranked(standings.tallies(WON), standings.tallies(small))
    assert [row.other_rules for row in table] == [1, 1]


def test_head_to_head_and_then_the_opponents_break_a_tie_and_the_figure_is_given():
    table = ranked(match("b", "a", 1), match("a", "x", 1), match("c", "y", 1), match("y", "z", 0))
    assert [(row.rank, row.name, row.head_to_head, row.opponents) for row in table[:3]] == [
        *((1, "B", 2, None), (2, "C", 0, 2), (3, "A", 0, 0))
    ]


def test_giving_up_a_lost_round_changes_no_rank():
    def ranks(attempts_of_cid):
        circle = match("a", "b", 1, (5, 6)), match("b", "c", 1, (5, attempts_of_cid))
        return [(row.rank, row.name) for row in ranked(*circle, match("c", "a", 1, (4, 6)))]

    assert ranks(7) == ranks(0) == [(1, "A"), (1, "B"), (1, "C")]


def test_a_better_result_never_gives_a_worse_rank_in_a_league():
    for seed in range(200):
        chance = random.Random(seed)
        others = [match(*pair, chance.randint(-1, 1)) for pair in combinations("abcde", 2)][1:]
        tables = (ranked(*others, match("a", "b", result)) for result in (1, 0, -1))
        ranks = [next(row.rank for row in table if row.key == "a") for table in tables]
        assert ranks == sorted(ranks)


def test_in_a_first_version_log_mean_attempts_decide_and_true_ties_share_a_rank():
    attempts = {"a": 4, "b": 5, "c": 5, "d": 0}
    wins = [match(key, "x", 1, (count, 0)) for key, count in attempts.items()]
    table = standings.rank_by_attempts(chain(*wins, match("e", "x", 0, (7, 7))))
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


def test_ratings_predict_each_score_if_two_draws_against_1500_are_added():
    games = [("a", "b", 1), ("a", "b", 0), ("a", "c", 1), ("b", "c", 0), ("b", "c", 1)]
    table = ranked(*(match(*game) for game in games))
    ratings = {row.key: row.rating for row in table}
    for row in table:
        rivals = [ratings[a if b == row.key else b] for a, b, _ in games if row.key in (a, b)]
        predicted = sum(
            1 / (1 + 10 ** ((each - row.rating) / 400)) for each in [*rivals, 1500, 1500]
        )
        assert predicted == pytest.approx(row.wins + (row.draws + 2) / 2, abs=0.01)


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
    ("won", "expected"), [("", (0, 0)), ("110111", (3, 3)), ("11101", (1, 3)), ("110", (0, 2))]
)
def test_streaks(won, expected):
    assert standings.streaks([each == "1" for each in won]) == expected
