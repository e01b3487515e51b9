"""A race, with real processes and sockets."""

import asyncio
import json
from itertools import permutations
from operator import eq
from pathlib import Path

import pytest

from tests.support.parties import (
    ScriptedPhone,
    address_of,
    answered,
    changed_program,
    checked_table,
    open_party,
    party_on_a_terminal,
)
from torosnet.party.organiser import MAX_PLAYERS

pytestmark = pytest.mark.slow


async def attempt(phone, guess):
    await phone.act("propose", guess=guess)
    await phone.until(lambda state: guess in [row[0] for row in answered(state)])


def printed(peers, who, *arguments):
    done = peers.run(who, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


async def test_a_phone_a_bot_and_a_computer_get_a_table_that_anyone_can_check(peers):
    party, opened = open_party(peers, "--race", 2, "--add-bot", "Toro=medium", "--players", 3)
    eva = peers.start("eva", "enter", address_of(opened), "--bot", "medium")
    async with ScriptedPhone(opened["url"], "Ana") as ana:
        for _ in range(2):
            await ana.until(lambda state: not state.get("ending") and state.get("boards"))
            await ana.act("give_up")
            await ana.until(lambda state: state.get("ending"))
        table = (await asyncio.to_thread(party.expect, "party_over"))["standings"]
        assert [await asyncio.to_thread(peer.finish) for peer in (party, eva)] == [0, 0]

    heats = party.named("heat_over")
    assert [each["heat"] for each in party.named("heat_started") + heats] == [1, 2, 1, 2]
    assert not party.named("paired") + party.named("result")
    keys = {each["name"]: each["key"] for each in party.named("entered")}
    assert {row["name"]: row["key"] for row in table} == keys
    assert (table[0]["rank"], table[2]["rank"]) == (1, 3)
    assert (table[2]["name"], table[2]["attempts"]) == ("Ana", 26)
    runs = [run for heat in heats for run in heat["results"]]
    for row in table:
        costs = [run["attempts"] for run in runs if run["key"] == row["key"]]
        assert (row["heats"], row["attempts"]) == (costs, sum(costs))

    assert checked_table(peers, opened["folder"]) == table
    records = [Path(opened["folder"], f"{run['match'][:16]}.jsonl") for run in runs]
    verdicts = printed(peers, "checker", "verify", *records)
    assert {each["verdict"] for each in verdicts} == {"verified"}
    assert {each["match"] for each in verdicts} == {run["match"] for run in runs}

    hers = {run["match"] for run in runs if run["name"] == "eva"}
    [history] = printed(peers, "eva", "history")
    assert {each["match"] for each in history} == hers
    for who in ("eva", "casa"):
        assert not [row for row in printed(peers, who, "standings") if row["played"]], who


async def test_a_killed_race_keeps_every_attempt_that_a_phone_was_shown(peers):
    party, opened = open_party(peers, "--race", 1, "--players", 1, "--digits", 6)
    async with ScriptedPhone(opened["url"], "Ana") as ana:
        await ana.asked_for("propose")
        for guess in ("123456", "234567", "345678"):
            await attempt(ana, guess)
        party.kill()
        shown = answered(ana.state)
        await ana.hang_up()
        party, again = open_party(peers)
        assert again == opened | {"resumed": True}
        assert answered(await ana.asked_for("propose")) == shown
        await attempt(ana, "456789")
        await ana.act("give_up")
        table = (await asyncio.to_thread(party.expect, "party_over"))["standings"]
    assert [(row["name"], row["heats"]) for row in table] == [("Ana", [13])]
    assert checked_table(peers, opened["folder"]) == table


def test_a_program_that_knows_no_races_is_refused_and_has_no_row(peers):
    party, opened = open_party(peers, "--race", 1, "--add-bot", "Toro=medium")
    older = "from torosnet.net import hello\nhello.RACE = 'another'"
    with changed_program(peers, older, "old", "enter", address_of(opened)) as old:
        old.expect("error", code="version")
        assert old.finish() != 0
    party.send("start")
    assert [row["name"] for row in party.expect("party_over")["standings"]] == ["Toro"]


async def test_the_201st_runner_is_told_that_the_race_is_full(peers):
    _, opened = open_party(peers, "--race", 1)
    for number in range(MAX_PLAYERS):
        async with ScriptedPhone(opened["url"], f"p{number:03}") as phone:
            await phone.in_the_lobby()
    async with ScriptedPhone(opened["url"], "late") as late:
        assert await late.refusal() == "party_full" and "200" in late.state["message"]
    computer = peers.start("eva", "enter", address_of(opened))
    assert "200" in computer.expect("error", code="party_full")["message"]


async def crack(phone):
    """A secret of three digits, by guessing only what could be it."""
    fitting = ["".join(each) for each in permutations("0123456789", 3)]
    bulls = 0
    while bulls < 3:
        await attempt(phone, guess := fitting.pop())
        *_, bulls, cows = answered(phone.state)[-1]
        fitting = [
            each
            for each in fitting
            if sum(map(eq, each, guess)) == bulls and len({*each} & {*guess}) == bulls + cows
        ]


async def test_typed_lines_choose_the_game_add_time_and_end_a_heat():
    with party_on_a_terminal() as (terminal, url, _):
        async with ScriptedPhone(url, "Ana") as ana, ScriptedPhone(url, "Eva") as eva:
            await ana.in_the_lobby()
            await eva.in_the_lobby()
            terminal.expect("Eva has come in.", "/addtime\n")
            terminal.expect("No heat is under way.", "/race 2\n")
            terminal.expect("A race of 2 heats", "/league\n")
            terminal.expect("Everyone plays everyone", "/encierro 1\n")
            terminal.expect("A race of 1 heat", "/rules digits=3 max-attempts=20\n")
            terminal.expect("3 digits · 20 attempts at most", "/hints yes\n")
            terminal.expect("hints allowed", "/start\n")
            terminal.expect("Heat 1 has started.", "/addtime 30\n/league\n")
            # The refusal shows that the line before it has been read.
            terminal.expect("only before the party starts")
            await ana.asked_for("propose")
            assert "hint" in [each["action"] for each in ana.state["controls"].values()]
            await crack(ana)
            terminal.expect("ends in 120 s.", "/endheat\n")
            terminal.expect("Heat 1 is over.")
            await eva.until(lambda state: state.get("ending"))


async def test_added_time_outlasts_a_restart(peers):
    party, opened = open_party(peers, "--race", 1, "--digits", 3, "--players", 2)
    async with (
        ScriptedPhone(opened["url"], "Ana") as ana,
        ScriptedPhone(opened["url"], "Eva") as eva,
    ):
        await ana.in_the_lobby()
        await eva.asked_for("propose")
        party.send("add_time", seconds=300)
        # The refusal comes after the line before it has been stored.
        party.send("format")
        await asyncio.to_thread(party.expect, "error", code="not_now")
        party.kill()
        await ana.hang_up()
        party, _ = open_party(peers)
        await ana.asked_for("propose")
        await crack(ana)
        assert (await asyncio.to_thread(party.expect, "countdown"))["seconds"] == 390
