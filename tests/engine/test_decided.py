"""A match that is decided before its last round says so, and can end there or go on."""

import pytest

from tests.support.simulation import World
from torosnet import actions, events
from torosnet.core import standings
from torosnet.core.rules import SIDES, Rules
from torosnet.ui.present import controls, ending, header, messages, situation, status, verdicts
from torosnet.ui.present.draft import Draft

GUEST_WINS = ("g4271 h-", "h- g4271")


def choose_secrets(world):
    return world.do("host", actions.Secret("4271")).do("guest", actions.Secret("9305"))


def two_nil(rounds=3):
    again = {"offers_rematch": True}
    world = World(Rules(rounds=rounds), host=again, guest=again).begin().play(GUEST_WINS[0])
    assert world.host.view.decided is None
    return choose_secrets(world).play(GUEST_WINS[1])


def ending_of(process):
    return ending.ending(process.view, process.named(events.MatchOver)[-1])


@pytest.mark.parametrize(("rounds", "decided"), [(2, None), (3, "guest"), (4, None)])
def test_it_is_decided_only_if_rounds_are_left_that_cannot_even_draw_it(rounds, decided):
    for process in two_nil(rounds).values():
        assert [each.decided for each in process.named(events.RoundOver)] == [None, decided]
        assert process.view.decided == decided


def test_both_are_told_while_the_next_secret_is_asked_for():
    for process in two_nil().values():
        view, said = process.view, "eva has won the match, 2–0."
        assert status.status(view).text == said
        assert messages.news(process.named(events.RoundOver)[-1], view)[-1] == said
        assert "play on for fun" in status.advice(view, Draft()).text


@pytest.mark.parametrize("has_played_on", [False, True])
@pytest.mark.parametrize("stopper", SIDES)
def test_whoever_stops_the_result_stands_and_nobody_has_walked_off(stopper, has_played_on):
    world = two_nil()
    if has_played_on:
        choose_secrets(world).play("g1234")
    world.do(stopper, actions.Leave())
    for process in world.values():
        view, shown = process.view, ending_of(process)
        assert shown.headline == "eva wins 2–0. The match was decided, so the rest was not played."
        assert shown.details == ([] if has_played_on else ["ana gave up in round 2."])
        assert {each.name: each.points for each in header.header(view).scores} == {
            "ana": "0",
            "eva": "2",
        }
        assert situation.round_on_show(view).round == 2 + has_played_on
        rows = standings.rank(standings.tallies(view.verdict, [view.side]))
        assert [(row.name, row.points, row.abandoned) for row in rows] == [
            ("eva", 2, 0),
            ("ana", 0, 0),
        ]
        assert "rematch" in view.actions


def test_playing_on_changes_the_score_and_not_the_winner():
    world = choose_secrets(two_nil()).play("g- h9305")
    assert ending_of(world.host).headline == "eva wins, and the scoring is verified."


def test_a_leader_who_resigns_is_not_called_the_winner():
    world = two_nil().do("guest", actions.Resign())
    assert ending_of(world.host).headline.startswith("eva resigned, so ana wins")


def test_a_rematch_shows_the_tally_from_its_start_to_its_end():
    world = two_nil().do("guest", actions.Leave())
    assert ending_of(world.host).remarks == []
    world.do("guest", actions.Rematch()).do("host", actions.Rematch())
    headers = [header.header(process.view).round for process in world.values()]
    assert headers == ["Round 1 of 3 · Matches 0–1", "Round 1 of 3 · Matches 1–0"]
    started = world.host.named(events.MatchStarted)[-1]
    assert messages.news(started, world.host.view)[-1] == "Matches won: ana 0 – eva 1."
    world.do("guest", actions.Resign())
    assert ending_of(world.host).remarks == ["Matches won: ana 1 – eva 1."]


@pytest.mark.parametrize("stopper", SIDES)
def test_each_side_has_one_button_that_ends_it_and_none_that_changes_the_winner(stopper):
    world = two_nil()
    offered = controls.controls(world[stopper].view, Draft())
    (stop,) = [each for each in offered if each.action in ("leave", "resign")]
    assert (stop.label, stop.place) == ("End the match here", "main")
    world.do(stopper, actions.parse({"do": stop.action, **stop.fields}))
    assert world.result()[1] == "guest"
    assert "left" not in " ".join(verdicts.details(world.host.view.verdict))
