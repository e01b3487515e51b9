"""Real signed entries through the party's real decisions. The benchmark plays 10,000 parties."""

from collections import Counter

import pytest

from tests.support.misbehaviour import FAULTS, Evening, Fault, run_party
from torosnet.party import views
from torosnet.ui.present import results


def test_a_few_parties_keep_every_promise():
    assert sum(map(run_party, range(50, 60)), Counter())["parties"] == 10


@pytest.mark.slow
def test_no_misbehaviour_pays_no_earned_win_is_lost_and_every_sentence_is_true():
    counts = sum(map(run_party, range(50)), Counter())
    assert min(counts[kind] for kind in (*FAULTS, "rulings", "tables compared")) > 0


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(14, id="a winner hides its secret from a loser who has revealed"),
        pytest.param(565, id="a ruling comes between the two reveals"),
        pytest.param(1343, id="a ruling favours a withholder as the other's link drops"),
        pytest.param(4107, id="the same, just after the withholder has been named"),
    ],
)
def test_a_rare_party(seed):
    assert run_party(seed)["parties"] == 1


def first_match(faults, clock=None):
    """Of Ana and Beto, alone at a party in which Ana would win by playing on."""

    def suits(evening):
        needs = evening.attempts_needed("Ana", "Beto"), evening.attempts_needed("Beto", "Ana")
        return (len(evening.party.members), evening.party.opened.clock, needs) == (2, clock, (2, 3))

    evening = next(filter(suits, (Evening(seed, faults) for seed in range(1000)))).run()
    (pairing,) = evening.party.ended
    return evening, results.sentence(views.result_of(pairing, evening.party))


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("lie", "Beto cheated, so Ana wins."),
        ("hide", "Ana beat Beto by a walkover."),
        ("withhold", "Ana beat Beto by a walkover."),
        ("sulk", "Ana beat Beto."),
        ("vanish", "Ana beat Beto."),
        ("leave", "Ana beat Beto."),
    ],
)
def test_what_a_sore_loser_gets(kind, said):
    assert first_match({"Beto": Fault(kind, match=1, attempt=3)})[1] == said


def test_three_moves_in_a_row_by_the_clock_lose_after_a_warning():
    evening, said = first_match({"Ana": Fault("stall", match=1, attempt=1)}, clock=30)
    assert said == "Beto beat Ana."
    assert evening.now < 4 * 30 + 4 * 20


def test_two_idle_players_earn_nothing():
    idle = Fault("stall", match=1, attempt=1)
    evening, said = first_match({"Ana": idle, "Beto": idle}, clock=30)
    assert said == "The match of Ana and Beto counts for nobody."
    assert [row.points for row in evening.party.standings()] == [0, 0]
