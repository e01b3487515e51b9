"""A locked phone is the normal case: it is called by name, and loses nothing that it never saw."""

import asyncio
from contextlib import asynccontextmanager, closing

import pytest

from tests.party.test_pairing import playing, rows, under_way
from tests.support.parties import ScriptedPhone
from tests.support.simulation import World
from torosnet import actions, events
from torosnet.party import actions as party_actions
from torosnet.party import machine
from torosnet.party.stalling import RULING_TIME, WAIT_TIME, Links, Progress
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.party.opening import Settings
from torosnet.store.data_dir import DataDir
from torosnet.ui.present import status
from torosnet.ui.web import connection
from torosnet.ui.web.party_pages import PartyPages

HOUR = 3600


def wait(organiser, seconds):
    for _ in range(20):
        organiser.advance(seconds / 20)


def finish(organiser, *numbers):
    for number in numbers or list(organiser.party.open):
        organiser.award_walkover(organiser.party.open[number].keys["host"])
    organiser.advance(RULING_TIME)


@pytest.mark.parametrize("awake", ["a", ""])
def test_a_league_waits_for_phones_that_are_asleep_and_names_them(awake):
    organiser = under_way("abcd")
    organiser.present = set(awake)
    finish(organiser)
    wait(organiser, HOUR)
    assert (organiser.party.phase, playing(organiser)) == ("playing", [])
    assert organiser.asleep() == sorted(set("abcd") - set(awake))
    organiser.present = set("abcd")
    organiser.advance()
    assert (len(playing(organiser)), organiser.asleep()) == (2, [])


def test_a_phone_that_nobody_is_waiting_for_is_left_to_sleep():
    organiser = under_way("abc")
    (resting,) = set("abc") - set(playing(organiser)[0])
    organiser.present.remove(resting)
    assert organiser.asleep() == []


@pytest.mark.parametrize("swiss_rounds", [None, 2])
def test_no_time_runs_against_a_phone_until_it_has_shown_the_match(swiss_rounds):
    organiser = under_way("ab", swiss_rounds)
    organiser.present.remove(sleeper := organiser.party.open[1].keys["host"])
    organiser.follow(1, Progress(), Links((), unshown=("host",)))
    wait(organiser, HOUR)
    assert (organiser.asleep(), organiser.countdown(1)) == ([sleeper], None)
    organiser.follow(1, Progress(), Links(()))
    wait(organiser, WAIT_TIME - 1)
    assert 1 in organiser.party.open
    wait(organiser, 2)
    assert rows(organiser)[sleeper][2] == 1


def test_ending_the_party_does_not_lose_a_match_that_was_never_shown():
    organiser = under_way("ab")
    organiser.present.remove(organiser.party.open[1].keys["host"])
    organiser.follow(1, Progress(), Links((), unshown=("host",)))
    wait(organiser, HOUR)
    organiser.end()
    wait(organiser, RULING_TIME * 2)
    assert (organiser.party.phase, set(rows(organiser).values())) == ("over", {(0, 0, 0)})


def test_breaking_the_link_does_not_start_a_stall_again():
    organiser = under_way("ab")
    staller = organiser.party.open[1].keys["host"]
    for second in range(int(WAIT_TIME)):
        assert 1 in organiser.party.open
        organiser.follow(1, Progress(), Links([(), ("host",)][second % 2]))
        organiser.advance(1)
    assert rows(organiser)[staller][2] == 1


def test_a_phone_that_slept_through_a_slow_swiss_round_forfeits_nothing():
    organiser = under_way("abcd", swiss_rounds=2)
    finish(organiser, 1)
    organiser.present.remove(sleeper := organiser.party.pairings[1].keys["host"])
    for steps in range(1, 4):
        organiser.follow(2, Progress(steps), Links(()))
        wait(organiser, WAIT_TIME / 2)
    finish(organiser, 2)
    assert organiser.party.open_for(sleeper) and rows(organiser)[sleeper] == (2, 1, 0)


def test_the_clock_starts_when_the_match_is_shown():
    world = World(host={"clock": 30, "waits_to_be_shown": True}).connect().deliver()
    world.do("guest", actions.Secret("9305")).wait(HOUR)
    world.host.side.mark_as_shown()
    world.wait(0)
    world.wait(29)
    assert not world.host.named(events.Error)
    world.wait(2)
    assert [error.code for error in world.host.named(events.Error)] == ["out_of_time"]


def test_the_opponent_is_told_of_a_locked_phone_on_every_link_until_someone_acts():
    world = World().begin()
    world.guest.side.set_away(is_away=True)
    world.cut()
    world.connect().deliver()
    assert status.status(world.host.view).text == "eva, unlock your phone."
    world.do("guest", actions.Peek())
    assert status.status(world.host.view).text == "eva is thinking…"
    assert [each.away for each in world.host.named(events.OpponentAway)] == [True, False]


@asynccontextmanager
async def party_of_two(folder, **settings):
    with closing(DataDir(folder)) as data_dir:
        host = PartyHost(data_dir, Settings(name="Marta", **settings), "127.0.0.1", 0)
        async with host.running(PartyPages(host)):
            news = host.news()
            url = (await anext(news)).url
            async with ScriptedPhone(url, "Ana") as ana, ScriptedPhone(url, "Beto") as beto:
                await ana.in_the_lobby()
                await beto.in_the_lobby()
                yield host, news, ana, beto


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(connection, "AWAY_AFTER", 0)
    monkeypatch.setattr(machine, "FAREWELL_TIME", 0)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["hidden", "frozen"])
async def test_a_page_that_still_answers_pings_is_away(tmp_path, monkeypatch, quick, how):
    monkeypatch.setattr(connection, "SILENCE_TIME", 5)
    async with party_of_two(tmp_path) as (host, _, ana, beto):
        if how == "hidden":
            await beto.send(hidden=True)
        beto.link.is_frozen = how == "frozen"
        await ana.until(lambda state: state["party"]["call"] == "Beto, unlock your phone.")
        host.act(actions.Start())
        assert (host.party.phase, host.party.open) == ("playing", {})
        await beto.send(hidden=False)
        await beto.asked_for("secret")


@pytest.mark.slow
async def test_the_party_knows_which_phone_has_not_shown_its_match(tmp_path, quick):
    async with party_of_two(tmp_path, swiss_rounds=1) as (host, _, ana, beto):
        await beto.send(hidden=True)
        await ana.until(lambda state: state["party"]["call"])
        host.act(actions.Start())
        await ana.asked_for("secret")
        await ana.act("secret")
        await ana.until(lambda state: state["status"]["text"] == "Beto, unlock your phone.")
        relay, side = (
            host._machine._relays[1],
            host.party.open[1].side_of(host.party.key_of("Beto")),
        )
        assert relay.links(0).unshown == (side,)
        await beto.send(hidden=False)
        assert await host.changes.until(lambda: not relay.links(0).unshown, 30)


@pytest.mark.slow
@pytest.mark.parametrize("then", ["it wakes", "quit", "time passes"])
async def test_a_party_does_not_exit_before_its_phones_have_the_end(
    tmp_path, monkeypatch, quick, then
):
    async with party_of_two(tmp_path) as (host, news, ana, beto):
        await beto.hang_up()
        host.act(party_actions.End())
        await ana.until(lambda state: state["closing"] and state["party"]["call"])
        async for event in news:
            if isinstance(event, machine.events.Closing) and "Beto" in event.players:
                break
        await asyncio.sleep(3 * machine.TICK)
        assert not host.is_closed
        if then == "it wakes":
            assert (await beto.until(lambda state: state["closing"]))["proof"]["is_small"]
        elif then == "quit":
            host.act(actions.Quit())
        else:
            monkeypatch.setattr(machine, "WAKING_TIME", 0)
        assert await host.changes.until(lambda: host.is_closed, 30)


@pytest.mark.slow
async def test_no_phone_is_waited_for_by_name_before_it_is_shown_the_podium(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "FAREWELL_TIME", 1)
    async with party_of_two(tmp_path) as (host, news, ana, beto):
        host.act(actions.Start())
        for phone in (ana, beto):
            await phone.asked_for("secret")
            await phone.act("secret", secret="4271")
        beto.takes_the_end = False
        for phone in (beto, ana):
            await phone.asked_for("propose")
            await phone.act("propose", guess="4271")
        async for event in news:
            if isinstance(event, machine.events.Closing):
                break
        assert (host.view.moment, event.players[-1]) == (None, "Beto")


@pytest.mark.parametrize(("called_for", "losses"), [(5, 0), (70, 1)])
def test_only_a_phone_that_kept_the_party_waiting_forfeits_at_its_end(called_for, losses):
    organiser = under_way("abc")
    finish(organiser)
    sleeper = next(key for key in "abc" if not organiser.party.open_for(key))
    before = rows(organiser)[sleeper][2]
    organiser.present.remove(sleeper)
    wait(organiser, WAIT_TIME - 10)
    finish(organiser)
    wait(organiser, called_for)
    organiser.end()
    organiser.advance()
    assert rows(organiser)[sleeper][2] - before == losses


@pytest.mark.slow
async def test_a_phone_that_locks_at_the_podium_is_in_the_next_party(tmp_path, quick):
    async with party_of_two(tmp_path) as (host, _, ana, beto):
        await beto.send(hidden=True)
        await ana.until(lambda state: state["party"]["call"])
        host.act(party_actions.End())
        host.act(party_actions.Again())
        state = await ana.until(lambda state: state["party"]["phase"] == "playing")
        assert state["party"]["call"] == "Beto, unlock your phone."
