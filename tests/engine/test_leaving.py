"""Quitting costs the match, and the record says who ended it."""

import pytest

from tests.support.simulation import World
from torosnet import actions, events
from torosnet.core import standings
from torosnet.core.referee import Referee
from torosnet.core.rules import Rules
from torosnet.engine.leaving import PATIENCE
from torosnet.ui.present import controls, verdicts
from torosnet.ui.present.draft import Draft

# The guest has cracked the secret, and the host has one attempt left in which to draw.
HOST_IS_BEHIND = "g1234 h1234 g4271"


def verdict_of(*processes):
    referee = Referee()
    for process in processes:
        for entry in process.disk:
            referee.add(entry, trusted=True)
    return referee.verdict()


def told(verdict):
    return " ".join([verdicts.headline(verdict), *verdicts.details(verdict)])


def table(verdict, own):
    rows = standings.rank(standings.tallies(verdict, [own]))
    return {row.name: (row.points, row.claims, row.abandoned) for row in rows}


def labels(process):
    return [each.label for each in controls.controls(process.view, Draft())]


def deserted(script=HOST_IS_BEHIND, seconds=PATIENCE, **how):
    world = World(**how).begin().play(script)
    world.cut()
    world.wait(seconds)
    return world


@pytest.mark.parametrize("leaver", ["host", "guest"])
@pytest.mark.parametrize("script", ["g1234", HOST_IS_BEHIND])
def test_to_leave_an_opponent_who_is_there_is_to_resign(leaver, script):
    world = World().begin().play(script)
    assert "End the match as it stands" not in labels(world[leaver])
    world.do(leaver, actions.Leave())
    assert world.result()[:2] == ("verified", "guest" if leaver == "host" else "host")
    assert not world.host.named(events.MatchOver)[0].resumable


def test_so_it_is_at_nil_to_one_of_three_rounds():
    world = World(Rules(rounds=3)).begin().play("g4271 h-").do("host", actions.Leave())
    assert world.result()[:2] == ("verified", "guest")


def test_leaving_before_any_answer_is_free_and_only_the_leaver_left():
    verdict = verdict_of(World().begin().do("guest", actions.Leave()).host)
    assert told(verdict) == (
        "The match is unfinished, and nobody has won. "
        "eva left the match. ana only acknowledged that."
    )
    assert table(verdict, "host") == {}


def test_leaving_a_beaten_opponent_takes_the_win():
    world = World().begin().play("g4271 h1234").do("guest", actions.Leave())
    assert world.result()[1] == "guest"


@pytest.mark.parametrize(("seconds", "winner"), [(PATIENCE - 1, "host"), (PATIENCE, None)])
def test_leaving_is_free_once_the_opponent_has_kept_us_waiting_for_a_minute(seconds, winner):
    world = World().begin().play("g1234")
    world.wait(seconds)
    assert world.do("guest", actions.Leave()).result()[1] == winner


def test_our_own_delay_does_not_make_leaving_free():
    world = World().begin().play(HOST_IS_BEHIND)
    world.wait(10 * PATIENCE)
    assert world.do("host", actions.Leave()).result()[1] == "guest"


def test_a_button_that_promised_no_loss_never_resigns():
    world = World().begin().play("g1234")
    world.wait(PATIENCE)
    world.play("h1234").do("guest", actions.Leave(unless_resigning=True))
    assert [each.code for each in world.guest.named(events.Error)] == ["not_now"]
    assert not world.guest.side.referee.closes


def test_a_win_can_be_claimed_from_one_who_pulled_the_cable_and_counts_only_for_the_claimant():
    world = deserted()
    assert (len(world.guest.named(events.CanClaim)), world.host.named(events.CanClaim)) == (1, [])
    assert "Claim the win" in labels(world.guest)
    verdict = verdict_of(world.do("guest", actions.Leave()).guest)
    assert (verdict.verdict, verdict.winner, verdict.claimant) == ("unfinished", None, "guest")
    assert told(verdict).startswith("eva claims the win. That is only their word")
    assert table(verdict, own="guest") == {"eva": (2, 1, 0), "ana": (0, 0, 1)}
    assert standings.tallies(verdict) == []


@pytest.mark.parametrize(
    ("script", "seconds"),
    [
        pytest.param(HOST_IS_BEHIND, PATIENCE - 1, id="too soon"),
        pytest.param("g1234", PATIENCE, id="not behind"),
        pytest.param("g1234 h9305", PATIENCE, id="the claimant is behind"),
    ],
)
def test_no_claim(script, seconds):
    world = deserted(script, seconds)
    assert not world.guest.named(events.CanClaim)
    assert verdict_of(world.do("guest", actions.Leave()).guest).claimant is None


def test_a_copy_that_contradicts_a_claim_makes_it_disputed():
    world = deserted().do("guest", actions.Leave()).do("host", actions.Leave())
    verdict = verdict_of(world.host, world.guest)
    assert (verdict.claimant, verdict.is_disputed) == (None, True)
    assert told(verdict).startswith("A claim to this match is disputed")
    assert table(verdict, own="guest") == {}


def test_one_who_leaves_with_the_cable_pulled_has_abandoned_the_match_and_concedes_it():
    world = deserted(seconds=5).do("host", actions.Leave())
    assert table(verdict_of(world.host), own="host") == {"ana": (0, 0, 1), "eva": (0, 0, 0)}
    world.host.start()
    world.connect().deliver()
    assert verdict_of(world.guest).claimant == "guest"


def test_stopping_for_now_is_free():
    world = World().begin().play(HOST_IS_BEHIND).do("host", actions.Quit())
    world.cut()
    world.wait(86400)
    world.host.start()
    assert world.connect().deliver().play("h9305").result()[:2] == ("verified", None)


def test_a_guess_that_is_never_answered_stays_in_the_verdict():
    world = World().begin()
    world.guest.act(actions.Guess("4271"))
    world.cut()
    verdict = verdict_of(world.do("guest", actions.Leave()).guest)
    assert verdict.rounds[0].guest.unanswered == "4271"
    assert "The record holds no answer from ana to the guess 4271." in told(verdict)


def at_a_party():
    config = {"pairing": ("p" * 64, 1), "clock": 10}
    return World(host=config, guest=config).begin()


def test_a_pause_stops_the_clock():
    world = at_a_party()
    world.wait(9)
    world.guest.side.stop_the_clock(is_stopped=True)
    for _ in range(30):
        world.wait(0 if not world.guest.view.is_clock_stopped else 10)
    world.guest.side.stop_the_clock(is_stopped=False)
    world.wait(0)
    assert (world.guest.view.seconds_left, world.guest.named(events.Error)) == (1, [])


def test_the_third_move_in_a_row_by_the_clock_resigns_after_a_warning():
    world = at_a_party()
    for _ in range(2):
        assert not world.guest.view.is_last_timeout
        world.wait(10)
        world.deliver().play("h1234")
    assert world.guest.view.is_last_timeout
    assert world.guest.named(events.Error)[-1].code == "last_warning"
    world.wait(10)
    assert world.deliver().result()[:2] == ("verified", "host")
    assert "eva kept running out of time." in told(verdict_of(world.host))
