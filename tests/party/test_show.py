"""What makes a party a show: its moments, its podium and awards, and what it remembers."""

import random

import pytest
from msgspec.structs import replace

from tests.party.test_race import OPENED
from tests.ui.present.test_party_overview import shown
from torosnet.core import names
from torosnet.core.rules import Rules, score
from torosnet.core.verdict import Hand, Round, Verdict
from torosnet.party import display, log
from torosnet.party.awards import Feat, Feats
from torosnet.party.organiser import Organiser
from torosnet.party.past import Past
from torosnet.party.stalling import WAIT_TIME, Links, Progress
from torosnet.party.state import Pairing, Party
from torosnet.party.views import MemberRow, place_of
from torosnet.ui.present import party as words


def row(name, rank, points=4, **figures):
    return MemberRow(1, name, "waiting", rank, points, **figures)


@pytest.mark.parametrize(
    ("first", "second", "why"),
    [
        ({"points": 6}, {}, "The most points: 6, against 4 for Eva."),
        ({"head_to_head": 2}, {"head_to_head": 0}, "who are level: 2 against 0."),
        ({"head_to_head": 2, "opponents": 9}, {"head_to_head": 2, "opponents": 7}, "9 against 7"),
        ({"per_match": 150}, {"points": 6, "per_match": 133}, "1.50 against 1.33 for Eva."),
        (
            {"points": 6, "per_match": 100, "opponents": 3},
            {"per_match": 100, "opponents": 2},
            "stronger opponents: 3 against 2",
        ),
        ({"heats": (4, 5)}, {"heats": (6, 5)}, "9 in all, against 11 for Eva."),
        ({"heats": (5,), "ms": 61_000}, {"heats": (5,), "ms": 75_500}, "1:01.0* against 1:15.5*"),
    ],
)
def test_the_podium_gives_the_figure_that_decided(first, second, why):
    assert why in shown("over", row("Ana", 1, **first), row("Eva", 2, **second)).podium.why


def test_every_joint_winner_is_on_the_podium():
    podium = shown("over", *(row(name, 1) for name in "abcde"), row("f", 6, 0)).podium
    assert [[who.name for who in step.players] for step in podium.steps] == [list("abcde")]
    assert podium.why == "They each have 4 points, and no tie-break parts them."


def played(host, guest, *, lie=False):
    """A match of "a" and "b", who make these guesses at 9305 and at 4271."""

    def hand(secret, guesses, theirs):
        attempts = tuple(score(theirs, guess) for guess in guesses.split())
        state = "cracked" if guesses.endswith(theirs) else "gave_up"
        return Hand("commitment", secret, "salt", attempts, state)

    rounds = (Round(1, hand("4271", host, "9305"), hand("9305", guest, "4271"), "host"),)
    verdict = Verdict(
        "invalid" if lie else "verified", "host", None, {}, "m", {}, Rules(), rounds, ()
    )
    return Pairing(1, {"host": "a", "guest": "b"}, {}, Rules(), verdict=verdict)


def awards(pairing, *groups):
    (feats := Feats()).follow([pairing])
    return feats.awards(*groups)


def test_an_award_is_true_by_the_answers_and_goes_first_to_one_who_lost():
    # No digit of 1246 is in 9305, which leaves 6 * 5 * 4 * 3 secrets.
    match = played("1246 9305", "5689")
    assert awards(match, ["a"]) == {"a": Feat("luck", 360)}
    assert awards(match, ["b"], ["a"]) == {"b": Feat("question", 5040, 360), "a": Feat("luck", 360)}
    assert awards(played("9350 9035 3905 9305", ""), ["a"]) == {"a": Feat("deduction", 4)}
    assert awards(played("1246 9305", "", lie=True), ["a", "b"]) == {}


def organiser_of(keys, swiss_rounds=None):
    organiser = Organiser(Party(replace(OPENED, swiss_rounds=swiss_rounds), "id"), None)
    for key in keys:
        organiser.enter(key, key, "phone")
        organiser.present.add(key)
    organiser.start()
    organiser.advance()
    return organiser


def end(organiser, number):
    organiser.party.apply(log.Begun(number, f"{number:064}"))
    organiser.party.apply(log.Walkover(number, "host"))


def test_results_take_the_moment_in_turn_and_never_queue():
    organiser = organiser_of("abcdefgh")
    screen = display.Display(organiser, Past(), (), lambda number: None)

    def moment_at(now):
        screen.follow(now)
        moment = screen.view(now, ()).moment
        return moment and moment.pairing

    end(organiser, 1)
    assert moment_at(100) == 1
    for number in (2, 3, 4):
        end(organiser, number)
    assert [moment_at(now) for now in (101, 103, 109, 111, 200)] == [1, 4, 4, None, None]


def test_the_podium_waits_for_the_last_result_to_be_seen():
    organiser = organiser_of("ab")
    screen = display.Display(organiser, Past(), (), lambda number: None)
    end(organiser, 1)
    organiser.advance()
    screen.follow(100)
    held = words.overview(screen.view(100, ()))
    assert (held.phase, held.podium, held.table) == ("revealing", None, [])
    screen.follow(100 + display.LAST_MOMENT)
    assert words.overview(screen.view(0, ())).podium.steps[0].score == "2 points"


def test_a_phone_is_told_truly_what_comes_next():
    def told(organiser, key, **more):
        return words.own(place_of(organiser.party, key, **more)).status

    league, swiss = organiser_of("abc"), organiser_of("abc", swiss_rounds=2)
    (resting,) = (key for key in "abc" if not league.party.open_for(key))
    assert told(league, resting).startswith("You rest until an opponent is free.")
    assert told(league, resting, is_out_of_time=True).startswith("There is no time")
    assert told(swiss, swiss.party.sitting_out).startswith("You sit this round out")
    for _ in range(2):
        end(league, *league.party.open)
        league.advance()
    (done,) = (key for key in "abc" if not league.party.open_for(key))
    assert told(league, done).startswith("You have no match left to play.")


def test_a_staller_is_told_when_the_match_will_be_ended():
    organiser = organiser_of("ab")
    organiser.present.remove(staller := organiser.party.open[1].keys["host"])
    organiser.follow(1, Progress(), Links(()))
    organiser.advance(WAIT_TIME - 100)
    assert organiser.ends_at_for(staller) is None
    organiser.advance(50)
    assert organiser.ends_at_for(staller) == WAIT_TIME


def test_a_player_keeps_their_look_and_their_places_at_the_next_evening():
    first = organiser_of(["a" * 64, "b" * 64])
    end(first, 1)
    winner = first.party.pairings[1].keys["host"]
    past = Past().after(first.party, first.party.standings())
    assert past.looks(["c" * 64, "b" * 64, "a" * 64]) == {"c" * 64: 2, "b" * 64: 1, "a" * 64: 0}
    assert (past.places_of(winner), past.places_of("c" * 64)) == ([(1, 2)], [])


def test_shortened_names_keep_the_part_in_which_they_differ():
    short = names.shortened_apart(["María del Carmen Fernández", "María del Carmen Rodríguez"], 15)
    assert list(short.values()) == ["María…Fernández", "María…Rodríguez"]


@pytest.mark.parametrize("seed", range(30))
def test_shortened_names_always_differ_and_fit(seed):
    dice = random.Random(seed)
    whole = {
        "".join(dice.choices("ab …", [30, 1, 2, 1], k=dice.choice([5, 14, 40]))) for _ in range(60)
    }
    short = names.shortened_apart(whole, most := dice.choice([11, 14, 22]))
    assert len(set(short.values())) == len(whole)
    assert all(len(each) <= most for each in short.values())
