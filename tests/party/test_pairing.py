"""Pairing and the organiser's decisions, with no I/O."""

import random
from collections import Counter, defaultdict
from itertools import permutations

import pytest

from tests.support.party_simulation import Simulation
from torosnet.core.rules import Rules
from torosnet.party import log, pairing
from torosnet.party.organiser import WAIT_TIME, Organiser
from torosnet.party.stalling import RULING_TIME, Links, Progress
from torosnet.party.state import Party


def under_way(names, swiss_rounds=None, id="id"):
    party = Party(log.Opened("0" * 64, "casa", "f" * 64, "", Rules(), None, swiss_rounds, 2), id)
    organiser = Organiser(party, len(names))
    for name in names:
        organiser.enter(name, name, "phone")
    organiser.present = set(names)
    organiser.advance()
    return organiser


def playing(organiser):
    return ["".join(each.keys.values()) for each in organiser.party.open.values()]


def rows(organiser):
    return {row.name: (row.points, row.wins, row.losses) for row in organiser.party.standings()}


def test_removing_a_winner_who_has_yet_to_reveal_gives_the_beaten_player_nothing():
    organiser = under_way("ab")
    organiser.follow(1, Progress(9, "m", None, favourite="host"), Links(("host",)))
    organiser.set_status("a", "removed")
    for _ in range(3):
        organiser.advance(RULING_TIME)
    assert (organiser.party.phase, rows(organiser)) == ("over", dict.fromkeys("ab", (0, 0, 0)))


def test_a_league_does_not_wait_for_a_player_whose_key_is_lost():
    organiser = under_way("ab")
    organiser.present.remove("a")
    organiser.stop_waiting_for("a")
    organiser.advance()
    assert (organiser.party.phase, rows(organiser)) == ("over", dict.fromkeys("ab", (0, 0, 0)))


def test_simulated_parties_end_with_the_table_of_their_folder():
    counts = sum((Simulation(seed, most_players=16).run() for seed in range(150)), Counter())
    assert counts["parties"] == 150
    assert min(counts[kind] for kind in ("crashes", "walkovers", "left", "vanished")) > 20
    assert min(counts[kind] for kind in ("heats", "timed", "cut short")) > 2


@pytest.mark.parametrize("seed", range(20))
def test_swiss_rounds_repeat_no_pair_that_another_pairing_avoids(seed):
    chance, met, byes = random.Random(seed), defaultdict(Counter), []
    points = dict.fromkeys("abcdefg"[: chance.randint(3, 7)], 0)

    def repeats(pairs):
        return sum(met[one][other] for one, other in pairs)

    for _ in range(len(points) - 1):
        pairs, bye = pairing.swiss(points, met, byes, rounds_left=1)
        orders = [each for each in permutations(points) if not bye or each[-1] not in byes]
        fewest = [
            o for o in orders if repeats(zip(o[::2], o[1::2], strict=False)) <= repeats(pairs)
        ]
        assert {repeats(zip(o[::2], o[1::2], strict=False)) for o in fewest} == {repeats(pairs)}
        if bye and points[bye] == max(points.values()):
            assert {points[order[-1]] for order in fewest} == {points[bye]}, "a leader sat out"
        assert bye not in byes
        for one, other in pairs:
            met[one][other] += 1
            met[other][one] += 1
            points[chance.choice([one, other])] += 2
        if bye:
            byes.append(bye)
            points[bye] += 2


def test_two_who_are_free_start_at_once():
    organiser = under_way("abcde")
    assert playing(organiser) == ["ab", "cd"]
    organiser.award_walkover("a")
    organiser.advance()
    assert playing(organiser) == ["cd", "ea"]


def test_a_dropped_phone_keeps_its_seat_for_a_while_and_then_holds_up_nobody():
    organiser = under_way("abc")
    organiser.present.remove("b")
    organiser.follow(1, Progress(5, "m"), Links(("guest",)))
    organiser.advance(WAIT_TIME - 1)
    assert playing(organiser) == ["ab"]
    organiser.advance(1)
    organiser.advance(RULING_TIME)
    assert (playing(organiser), organiser.party.members["b"].status) == (["ca"], "left")
    assert rows(organiser) == {"a": (2, 1, 0), "b": (0, 0, 1), "c": (0, 0, 0)}
    assert organiser.party.standings()[0].awarded == 2


def test_nothing_is_paired_or_awarded_once_everyone_has_gone():
    organiser = under_way("abc")
    organiser.present.clear()
    organiser.advance(100 * WAIT_TIME)
    assert (playing(organiser), set(rows(organiser).values())) == (["ab"], {(0, 0, 0)})


def test_a_late_arrival_plays_the_next_swiss_round_and_is_charged_with_no_earlier_one():
    organiser = under_way("abc", swiss_rounds=2)
    organiser.enter("d", "d", "phone")
    organiser.award_walkover(playing(organiser)[0][0])
    organiser.advance()
    assert sorted("".join(playing(organiser))) == list("abcd")
    assert rows(organiser)["d"] == (0, 0, 0)


def test_leaving_the_only_match_that_is_left_does_not_end_the_party_at_once():
    organiser = under_way("abc")
    for winner in "ac":
        organiser.award_walkover(winner)
        organiser.advance()
        organiser.set_status("b", "left")
    organiser.advance(WAIT_TIME - 1)
    assert (organiser.party.phase, playing(organiser)) == ("playing", [])
    organiser.set_status("b", "in")
    organiser.advance()
    assert playing(organiser) == ["bc"]


def test_the_matches_of_one_who_goes_are_given_to_those_who_stay():
    organiser = under_way("abc")
    organiser.award_walkover("b")
    organiser.set_status("a", "away")
    organiser.advance()
    organiser.set_status("a", "left")
    organiser.award_walkover("b")
    organiser.advance()
    organiser.advance(WAIT_TIME)
    assert organiser.party.phase == "over"
    assert rows(organiser) == {"a": (0, 0, 2), "b": (4, 2, 0), "c": (2, 1, 1)}


def test_a_bot_and_a_vanished_computer_end_the_party():
    party = Party(log.Opened("0" * 64, "casa", "f" * 64, "", Rules(), None, None, 2), "id")
    organiser = Organiser(party, 2)
    organiser.enter("a", "a", "bot")
    organiser.enter("b", "b", "computer")
    organiser.present = {"a", "b"}
    organiser.advance()
    organiser.present = {"a"}
    organiser.award_walkover("a")
    organiser.advance()
    assert party.phase == "over"


def test_ending_in_mid_match_leaves_everyone_a_row():
    organiser = under_way("abc")
    organiser.end()
    organiser.advance()
    assert (organiser.party.phase, rows(organiser)) == ("over", dict.fromkeys("abc", (0, 0, 0)))


@pytest.mark.parametrize(("players", "rounds"), [(6, 4), (6, 5), (7, 6), (8, 7), (10, 8)])
def test_swiss_rounds_repeat_no_pair_when_the_rounds_allow_it(players, rounds):
    for seed in range(12):
        chance = random.Random(seed)
        organiser = under_way("abcdefghij"[:players], rounds, str(seed))
        for _ in range(rounds):
            for pair in playing(organiser):
                organiser.award_walkover(chance.choice(pair))
            organiser.advance()
        party = organiser.party
        assert party.phase == "over"
        assert {count for met in party.met.values() for count in met.values()} == {1}
        assert len(set(party.byes)) == len(party.byes)


def test_the_first_swiss_round_and_its_bye_are_drawn():
    assert {under_way("abcde", 2, str(seed)).party.byes[0] for seed in range(40)} == set("abcde")
