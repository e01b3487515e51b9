"""House rules and hints, between real processes."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

import torosnet
from tests.support.parties import address_of, checked_table, open_party
from torosnet.endpoint import read_endpoint
from torosnet.net import dial
from torosnet.store.data_dir import DataDir

MASTERMIND = ("--repeats", "--symbols", 6, "--colours")


def test_a_default_game_sends_signs_and_stores_only_the_first_releases_rules(peers):
    five = {
        "digits": 4,
        "leading_zero": True,
        "max_attempts": 50,
        "rounds": 1,
        "turns": "alternate",
    }
    ana = peers.host("--bot", "medium")
    endpoint = read_endpoint(ana.address)
    assert asyncio.run(dial.probe(endpoint, endpoint.host)).rules == five
    eva = peers.start("eva", "join", ana.address, "--bot", "medium")
    assert (ana.finish(), eva.finish()) == (0, 0)
    assert json.loads(ana.record.splitlines()[0])["body"]["rules"] == five
    with closing(sqlite3.connect(ana.home / "torosnet.sqlite")) as database:
        assert json.loads(*database.execute("SELECT rules FROM matches").fetchone()) == five


def test_mastermind_with_a_head_start_survives_a_kill_and_is_marked(peers):
    host = (*MASTERMIND, "--head-start", "guest:2", "--secret", "1123")
    ana, eva = peers.pair(host, ("--secret", "0500"))
    rules = eva.expect("match_started")["rules"]
    assert rules.items() >= {"repeats": True, "symbols": 6, "head_start": ["guest", 2]}.items()
    eva.guess("0126")
    assert "0 to 5" in eva.expect("error")["message"]
    eva.guess("1111")
    eva.expect("answer", bulls=2, cows=0)
    eva.kill()
    eva = peers.start("eva", "resume", "--address", ana.address)
    ana.guess("0500")
    eva.guess("1123")
    assert (ana.finish(), eva.finish(), eva.outcome["winner"]) == (0, 0, "guest")
    offer = json.loads(ana.record.splitlines()[0])["body"]
    assert offer["requires"] == ["head_start", "repeats", "symbols"]

    table = peers.run("ana", "standings", "--json").stdout.splitlines()
    assert [json.loads(row).get("head_starts") for row in table] == [1, None]
    assert "head starts: 1" in peers.run("ana", "standings").stdout
    folder = DataDir(ana.home)
    for since, expected in ((None, [1, 0]), ("2000", [1, 0]), ("2999", [])):
        assert [row.head_starts for row in folder.tallies.table(since)] == expected
    folder.close()
    assert "▲▲▲▲  2T0V  1,296 rows of pegs were still" in peers.run("eva", "review", "last").stdout


def test_between_people_there_are_no_hints_unless_the_host_allows_them(peers):
    _ana, eva = peers.pair(("--secret", "4271"), ("--secret", "9305"))
    eva.send("hint")
    eva.guess("1234")
    assert eva.expect("error")["code"] == "no_hints"
    eva.expect("answer")


def test_the_other_side_is_told_of_each_hint_even_of_those_it_missed(peers):
    ana, eva = peers.pair(("--hints", "--secret", "4213"), ("--secret", "9305"))
    address = ana.address
    eva.guess("5678")
    ana.guess("1234")
    eva.send("hint")
    assert eva.expect("hint")["attempts"] == [1]
    ana.expect("hint_taken", side="guest", count=1)
    ana.kill()
    eva.expect("paused")
    eva.send("hint")
    assert eva.expect("hint")["fact"] == {"kind": "absent", "digit": "5"}
    eva.send("hint")
    assert not set(eva.expect("hint")["guess"]) & set("5678")
    ana = peers.start("ana", "resume", "--port", address.partition(":")[2])
    ana.expect("hint_taken", count=3)


def test_hints_are_on_against_a_bot_here_and_on_the_network(peers):
    _bot, far = peers.pair(("--bot", "easy"), ("--secret", "9305"))
    for person in (far, peers.start("sol", "play", "--secret", "9305")):
        person.send("hint")
        assert torosnet.Rules().allows(person.expect("hint", step=3)["guess"])


def test_at_a_party_the_organiser_gives_a_player_a_head_start(peers):
    party, opened = open_party(peers, *MASTERMIND)
    ana = peers.start("ana", "enter", address_of(opened), "--secret", "1123")
    party.expect("entered")
    eva = peers.start("eva", "enter", address_of(opened), "--secret", "0500")
    party.expect("entered")
    party.send("head_start", player="eva", attempts=50)
    party.expect("error", code="bad_rules")
    party.send("head_start", player="eva", attempts=3)
    party.send("head_start", player="ana", attempts=1)
    party.send("start")
    assert eva.expect("match_started")["rules"]["head_start"] == ["guest", 2]
    ana.expect("match_started")
    ana.guess("0500")
    eva.guess("1111", "1123")
    table = party.expect("party_over")["standings"]
    assert [(row["name"], row.get("head_starts")) for row in table] == [("eva", 1), ("ana", None)]
    assert checked_table(peers, opened["folder"]) == table


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("play --digits 6 --symbols 5", "5 symbols cannot fill 6 places"),
        ("play --head-start eva:2", "guest:2"),
        ("party --bind 127.0.0.1 --head-start guest:2", "/headstart"),
        ("practice --daily --repeats", "the same for everyone"),
        ("hint 1123=1T0V", "add --repeats"),
        ("hint --symbols 4 0123=1T0V", "no secret gives that answer"),
    ],
)
def test_what_cannot_be_is_refused_with_the_reason(peers, command, reason):
    done = peers.run("ana", *command.split())
    assert (done.returncode, reason in done.stderr) == (2, True), done.stderr


@pytest.mark.slow
def test_the_arena_plays_mastermind(peers):
    done = peers.run("ana", "arena", "optimal", "medium", "--all", "--json", *MASTERMIND[:3])
    best = json.loads(done.stdout.splitlines()[0])
    assert (best["name"], best["total_attempts"]) == ("optimal", 5625)
