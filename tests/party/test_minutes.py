"""An evening that fits: `--minutes`, and the warning about a league that is too long."""

import pytest

from tests.party.test_race import (
    NOT_CRACKED,
    come,
    crack,
    decide,
    lobby,
    machine_of,
    race,
    running,
    started,
    table,
    wait,
)
from tests.support.misbehaviour import KEYS
from tests.support.party_simulation import Simulation
from torosnet.actions import Start
from torosnet.core import standings
from torosnet.core.standings import Tally
from torosnet.core.verdict import Hand
from torosnet.engine.effects import Announce
from torosnet.party import events, log
from torosnet.party.machine import PartyConfig, PartyMachine, RememberTime
from torosnet.party.stalling import RULING_TIME, Links, Progress
from torosnet.party.timetable import GRACE_TIME, REST_TIME


def play_on(organiser, seconds):
    """Everyone who is in a match keeps moving."""
    for _ in range(int(seconds)):
        for number in list(organiser.party.open):
            progress = Progress(3 + int(organiser.times.now), f"match {number}")
            organiser.follow(number, progress, Links(()))
        organiser.advance(1)


def win(organiser, name):
    pairing = organiser.party.open_for(name)
    decide(organiser, pairing, pairing.side_of(name), Hand())


def hosts(organiser):
    return [pairing.keys["host"] for pairing in organiser.party.open.values()]


@pytest.mark.parametrize("game", [{}, {"swiss_rounds": 3}, {"heats": 3}])
@pytest.mark.parametrize("awake", ["abcd", ""])
def test_any_party_ends_on_time_after_an_announced_grace(game, awake):
    organiser = started(lobby("abcd", minutes=3, **game))
    organiser.present = set(awake)
    play_on(organiser, 180 - GRACE_TIME - 1)
    assert organiser.ends_at is None
    play_on(organiser, GRACE_TIME)
    assert (organiser.ends_at, organiser.is_ending) == (180, False)
    play_on(organiser, 1 + RULING_TIME)
    assert (organiser.party.phase, len(organiser.party.standings())) == ("over", 4)


def test_a_pause_takes_none_of_the_minutes():
    organiser = race("a", minutes=1)
    organiser.pause()
    wait(organiser, 120)
    organiser.start()
    wait(organiser, 59)
    assert running(organiser) == "a"


def test_no_heat_begins_that_is_unlikely_to_finish_and_none_is_charged_for():
    organiser = race("a", heats=5, minutes=5)
    for _ in range(2):
        play_on(organiser, 100)
        crack(organiser, "a", 5)
        wait(organiser, REST_TIME)
    assert (organiser.party.phase, table(organiser)) == ("over", [(1, "a", (5, 5))])


def test_a_heat_that_time_cuts_off_counts():
    organiser = race("ab", heats=2, minutes=1)
    crack(organiser, "b", 5)
    wait(organiser, 60)
    assert table(organiser) == [(1, "b", (5,)), (2, "a", (NOT_CRACKED,))]


def test_a_latecomer_gets_no_run_as_time_runs_out():
    organiser = race("a", minutes=1)
    come(organiser, "b")
    organiser.advance(60)
    assert list(organiser.party.heats[0].runs) == ["a"]


def test_no_swiss_round_begins_that_is_unlikely_to_finish():
    organiser = started(lobby("abcd", swiss_rounds=3, minutes=3))
    play_on(organiser, 100)
    for name in hosts(organiser):
        win(organiser, name)
    rows = [(row.points, row.played) for row in organiser.party.standings()]
    assert (organiser.party.phase, rows) == ("over", [(2, 1), (2, 1), (0, 1), (0, 1)])


def test_a_league_cut_short_is_ranked_by_the_points_for_each_match():
    tallies = [
        Tally("busy", "rival", "busy", "", wins=4, losses=4),
        Tally("good", "rival", "good", "", wins=3),
        Tally("lucky", "rival", "lucky", "", wins=1),
        Tally("rival", "busy", "rival", "", losses=4),
    ]
    assert [row.name for row in standings.rank(tallies)] == ["busy", "good", "lucky", "rival"]
    cut_short = standings.rank(tallies, per_match=True)
    assert [row.name for row in cut_short] == ["good", "lucky", "busy", "rival"]


@pytest.mark.parametrize("is_last_finished", [True, False])
def test_a_league_is_cut_short_even_if_only_its_last_match_is(is_last_finished):
    organiser = started(lobby("abc", minutes=2))
    for _ in range(2 + is_last_finished):
        play_on(organiser, 30)
        win(organiser, *hosts(organiser))
    play_on(organiser, 60 + RULING_TIME)
    assert (organiser.party.phase, organiser.party.is_cut_short) == ("over", not is_last_finished)


@pytest.mark.parametrize("going", ["locks", "left", "away"])
def test_nothing_is_forfeited_by_going_once_it_is_too_late_for_another_match(going):
    organiser = started(lobby("abcdef", minutes=5))
    early, other, late = hosts(organiser)
    play_on(organiser, 160)
    win(organiser, early)
    win(organiser, other)
    organiser.present.remove(early)
    if going != "locks":
        organiser.set_status(early, going)
    play_on(organiser, 100)
    assert organiser.asleep() == []
    win(organiser, late)
    champions = standings.champions(organiser.party.standings())
    assert organiser.party.is_cut_short
    assert {(row.name, row.played) for row in champions} == {(early, 1), (other, 1), (late, 1)}


def test_a_leader_who_leaves_while_there_is_time_does_not_keep_a_perfect_mean():
    organiser = started(lobby("abcd", minutes=2))
    leader, other = hosts(organiser)
    play_on(organiser, 40)
    win(organiser, leader)
    organiser.set_status(leader, "left")
    win(organiser, other)
    play_on(organiser, 80 + RULING_TIME)
    assert [row.name for row in standings.champions(organiser.party.standings())] == [other]


def test_a_restart_goes_on_from_the_time_that_was_stored_and_announces_the_end():
    config = PartyConfig(KEYS["Casa"], minutes=10, played=530.0)
    machine = PartyMachine(config, machine_of(Start()).party, log.Log())
    effects = [effect for now in range(70) for effect in machine.effects(now)]
    news = [each.event for each in effects if isinstance(each, Announce)]
    assert RememberTime(540.0) in effects
    assert [each.seconds for each in news if isinstance(each, events.Countdown)] == [GRACE_TIME]
    assert (machine.view.seconds_left, machine.view.minutes_left) == (1, 1)
    for now in (70, 71):
        machine.effects(now)
    assert machine.party.phase == "over"


@pytest.mark.parametrize(
    ("players", "game", "said"),
    [
        (40, {}, [195]),
        (30, {}, []),
        (40, {"minutes": 60}, []),
        (40, {"heats": 3}, []),
        (40, {"swiss_rounds": 3}, []),
    ],
)
def test_a_league_that_could_not_end_in_an_evening_says_so_as_it_starts(players, game, said):
    organiser = lobby([f"p{number}" for number in range(players)], **game)
    organiser.wanted = players
    organiser.advance()
    assert organiser.party.phase == "playing"
    assert [each.minutes for each in organiser.news if isinstance(each, events.LongLeague)] == said


def test_one_who_goes_when_time_is_nearly_up_gets_no_byes():
    (simulation := Simulation(6545)).run()
    assert [each.status for each in simulation.party.members.values()] == ["left", "in"]
    assert not simulation.party.byes
