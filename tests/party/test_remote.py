"""The remote is the organiser's only way in over the network; and the door that it can lock."""

import asyncio

import pytest

from tests.party.test_race import BETO, machine_of
from tests.support.parties import (
    ScriptedPhone,
    address_of,
    changed_program,
    open_party,
    party_on_a_terminal,
)
from torosnet.errors import NoGameError
from torosnet.party import actions

START = {"orders": [{"do": "start"}], "menu": ""}


async def choose(remote, *labels):
    """Tap through the menus, from the first, as the page does."""
    await remote.send(menu="")

    def options(state):
        return ((state.get("remote") or {}).get("menu") or {}).get("options", ())

    for label in labels:
        await remote.until(lambda state: label in (o["label"] for o in options(state)))  # noqa: B023
        (option,) = (each for each in options(remote.state) if each["label"] == label)
        await remote.send(orders=option.get("actions", []), menu=option.get("opens", False))


async def expect(party, name, **fields):
    return await asyncio.to_thread(party.expect, name, **fields)


async def test_only_the_present_code_runs_the_party(peers):
    party, opened = open_party(peers, "--add-bot", "easy")
    code = opened["remote_url"].rpartition(".")[2]
    party.send("new_remote")
    renewed = party.expect("party_open")
    assert renewed | {"remote_url": ""} == opened | {"remote_url": ""}
    present = renewed["remote_url"].rpartition(".")[2]
    urls = (opened["url"], f"{opened['tv_url']}.{present}", opened["remote_url"])
    for number, url in enumerate(urls):
        async with ScriptedPhone(url, f"Guest {number}") as page:
            page.hello["only_runs"] = True
            await page.in_the_lobby()
            await page.send(**START)
            state = await page.next()
            assert (state["party"]["phase"], state.get("remote")) == ("gathering", None)
            assert code not in str(state)
            assert present not in str(state)
    async with ScriptedPhone(renewed["remote_url"], "Marta") as remote:
        await remote.in_the_lobby()
        await choose(remote, "Start")
        await expect(party, "party_phase", phase="playing")


async def test_a_remote_whose_code_is_replaced_is_at_once_only_a_player(peers):
    party, opened = open_party(peers, "--add-bot", "easy")
    async with ScriptedPhone(opened["remote_url"], "Marta") as remote:
        await remote.in_the_lobby()
        await remote.send(orders=[{"do": "new_remote"}, {"do": "start"}])
        await remote.until(lambda state: state["remote"] is None)
        await remote.send(**START)
        await remote.send(status="away")
        state = await remote.until(lambda state: "break" in state["own"]["status"])
    assert state["party"]["phase"] == "gathering"
    renewed = party.expect("party_open")
    party.kill()
    assert open_party(peers)[1]["remote_url"] == renewed["remote_url"]


async def test_the_door_asks_locks_and_lets_a_removed_player_back(peers):
    party, opened = open_party(peers)
    url = opened["url"]
    async with (
        ScriptedPhone(opened["remote_url"]) as remote,
        ScriptedPhone(opened["tv_url"]) as television,
        ScriptedPhone(url, "Caca") as rude,
        ScriptedPhone(url, "Ana") as ana,
        ScriptedPhone(url, "Late") as late,
    ):
        assert (await remote.next())["may_only_run"]
        remote.hello["only_runs"] = True
        await remote.in_the_lobby()
        await choose(remote, "The door…", "Ask me about each name")
        await expect(party, "door", door="ask")
        assert [await phone.refusal() for phone in (rude, ana)] == ["name_asked"] * 2
        await choose(remote, "No to Caca")
        await choose(remote, "Yes to Ana")
        await ana.in_the_lobby()
        assert "Caca" not in str(await television.until(lambda state: "Ana" in str(state)))

        await choose(remote, "The door…", "Lock the door")
        await expect(party, "door", door="locked")
        assert await late.refusal() == "door_locked"
        computer = peers.start("eva", "enter", address_of(opened))
        assert (await expect(computer, "error"))["code"] == "door_locked"
        await choose(remote, "Players…", "Ana", "Take out of the party…", "Take Ana out")
        assert await ana.refusal() == "removed"
        await choose(remote, "Players…", "Ana (removed)", "Let Ana back in")
        assert "You are in" in (await ana.in_the_lobby())["own"]["status"]


async def test_the_remote_comes_in_as_the_organiser_but_takes_no_guests_seat_by_mistake(peers):
    _party, opened = open_party(peers)
    async with (
        ScriptedPhone(opened["url"], "Ana") as ana,
        ScriptedPhone(opened["remote_url"], "ana") as remote,
    ):
        await ana.in_the_lobby()
        assert await remote.refusal() == "name_asked"
        remote.hello["name"] = "casa"
        assert (await remote.in_the_lobby())["own"]["greeting"] == "Hello, casa."


async def test_a_refused_order_is_explained_on_the_remote(peers):
    _party, opened = open_party(peers)
    async with ScriptedPhone(opened["remote_url"], "Marta") as remote:
        await remote.in_the_lobby()
        await remote.send(orders=[{"do": "start"}], menu=False)
        state = await remote.until(lambda state: state["remote"]["refusal"])
    assert "too few players" in state["remote"]["refusal"]


@pytest.mark.slow
def test_the_organiser_plays_in_plain_lines_and_can_get_up_meanwhile():
    with party_on_a_terminal("--add-bot", "easy") as (running, _url, _tv_url):
        running.expect("has come in", then="/remote\n")
        running.expect("This code is private", then="/play\n/start\n")
        running.expect("Your secret", then="/quit\n")
        running.expect("for the party again", then="/table\n")
        running.expect("Matches played: 0 of 1", then="/play\n")
        running.expect("Your secret", then="/resign\n")
        running.expect("wins the party!")


def test_the_television_opens_in_the_computers_own_browser(peers, tmp_path):
    seen = tmp_path / "opened"
    change = (
        f"import webbrowser\nwebbrowser.open = lambda url: open({str(seen)!r}, 'w').write(url) < 0"
    )
    with changed_program(peers, change, "casa", "party", "--port", "0") as party:
        opened = party.expect("party_open")
        party.send("television")
        # This stand-in says that it found no browser.
        assert opened["tv_url"] in party.expect("error", code="no_browser")["message"]
    assert seen.read_text() == opened["tv_url"]


def test_a_computer_leaves_from_within_a_match(peers):
    party, opened = open_party(peers, "--players", 3, *("--add-bot", "easy") * 2)
    ana = peers.start("ana", "enter", address_of(opened))
    ana.expect("need_secret")
    ana.send("leave_party")
    party.expect("player_changed", name="ana", status="left")
    assert ana.finish() == 3
    assert len([each for each in party.named("paired") if "ana" in str(each["players"])]) == 1
    party.send("end")
    row = next(row for row in party.expect("party_over")["standings"] if row["name"] == "ana")
    assert (row["wins"], row["draws"]) == (0, 0)
    assert row["losses"] >= 1


def test_a_locked_door_lets_the_last_partys_computers_into_the_next():
    machine = machine_of(actions.SetDoor("locked"), actions.End())
    machine.act(actions.Again())
    for now in range(1, 20):
        machine.effects(now)
    machine.check_may_enter(BETO, "computer")
    assert BETO not in machine.party.members
    with pytest.raises(NoGameError, match="locked"):
        machine.check_may_enter("0" * 64, "computer")


def test_a_party_goes_on_though_its_organiser_was_playing_and_was_removed(peers):
    lines = ("party", "--plain", "--port", 0, "--name", "casa", "--bind", "127.0.0.1")
    for typed in ("/play\n/remove casa\n/quit\n", "/quit\n"):
        assert peers.run("casa", *lines, input=typed).returncode == 3
