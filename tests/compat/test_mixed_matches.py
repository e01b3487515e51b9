"""The last release and this one in the same match, and on the same data folder."""

import sys
from pathlib import Path

import pytest

from tests.support.parties import address_of
from tests.support.peers import TOROSNET

pytestmark = pytest.mark.slow

ANA, EVA = ("--secret", "4271"), ("--secret", "9305")


def play_one_attempt_each(ana, eva):
    eva.guess("1234")
    ana.guess("5678")
    for peer in (ana, eva):
        peer.expect("answer", guesser="host", attempt=1)


def finish(ana, eva, *others):
    """Eva cracks the secret at her next attempt, and Ana needs two more."""
    eva.guess("4271")
    ana.guess("1234", "9305")
    everyone = [ana, eva, *others]
    for peer in everyone:
        assert peer.finish() == 0, (peer.events[-3:], peer.stderr)
    results = {(peer.outcome["verdict"], peer.outcome["winner"], peer.record) for peer in everyone}
    assert results == {("verified", "guest", ana.record)}


def test_each_release_runs_its_own_code(old, new):
    assert old.source != new.source
    for release in (old, new):
        imported = release.run(
            "ana", sys.executable, "-c", "import torosnet as t; print(t.__file__)"
        )
        assert Path(imported.stdout.strip()).parent == release.source / "torosnet"
        loaded = release.run("ana", sys.executable, "-v", *TOROSNET[1:], "--version")
        assert str(release.source / "torosnet" / "__main__.py") in loaded.stderr


def test_a_match_with_a_code_and_each_verifies_the_others_record(releases):
    hosting, joining = releases
    ana = hosting.host("--code", *ANA)
    code = ana.expect("listening")["code"]
    eva = joining.start("eva", "join", ana.address, "--code", code, *EVA)
    play_one_attempt_each(ana, eva)
    for speaker, listener, text in ((ana, eva, "¡Suerte!"), (eva, ana, "Igualmente")):
        speaker.send("chat", text=text, to="all")
        listener.expect("chat", text=text)
    finish(ana, eva)
    for release, peer in ((hosting, eva), (joining, ana)):
        verdict = release.json("sol", "verify", peer.outcome["record"])
        assert (verdict["verdict"], verdict["winner"]) == ("verified", "guest")


def test_a_teammate_and_a_spectator_of_the_other_release(releases):
    hosting, visiting = releases
    ana = hosting.host("--team-size", 2, *ANA)
    team = ana.expect("team_open")
    address = f"127.0.0.1:{team['port']}"
    abe = visiting.start("abe", "team", team["code"], address)
    eva = visiting.start("eva", "join", address, *EVA)
    eva.guess("1234")
    abe.expect("your_turn")

    for speaker, listener, text in ((abe, ana, "¿5678?"), (ana, abe, "Vale")):
        speaker.send("chat", text=text, to="team")
        listener.expect("chat", text=text, to="team")
    abe.send("note", digit=7, place=1, mark="no")
    assert ana.expect("notes")["notes"] == abe.expect("notes")["notes"] != []
    for member in (ana, abe):
        member.send("propose", guess="5678")
    sol = visiting.start("sol", "watch", address)
    sol.expect("answer", guesser="host", guess="5678")

    finish(ana, eva, abe, sol)
    assert sol.named("match_started")[0]["players"]["host"]["team"] == ["abe"]
    assert eva.named("chat") == sol.named("chat") == []


def test_each_side_stops_in_turn_and_resumes(releases):
    hosting, joining = releases
    ana = hosting.host(*ANA)
    eva = joining.start("eva", "join", ana.address, *EVA)
    play_one_attempt_each(ana, eva)

    eva.send("quit")
    assert eva.finish() == 3
    ana.expect("paused", reason="stopped")
    eva = joining.start("eva", "resume")
    ana.expect("resumed")

    ana.kill()
    eva.expect("paused")
    finish(hosting.start("ana", "resume"), eva)


@pytest.mark.parametrize("ending", ["quit", "kill"])
def test_folders_that_the_last_release_left_in_mid_match_are_resumed(old, new, ending):
    ana = old.host(*ANA)
    eva = old.start("eva", "join", ana.address, *EVA)
    play_one_attempt_each(ana, eva)
    match = ana.named("match_started")[0]["match"]
    for peer in (ana, eva):
        if ending == "quit":
            peer.send("quit")
            assert peer.finish() == 3
        else:
            peer.kill()
            assert (peer.home / "torosnet.sqlite-wal").stat().st_size > 0

    assert [each["match"] for each in new.json("ana", "history")] == [match]
    ana = new.start("ana", "resume", "--port", 0)
    eva = new.start("eva", "resume", "--address", ana.address)
    assert eva.expect("your_turn")["history"] == [{"guess": "1234", "bulls": 1, "cows": 2}]
    finish(ana, eva)
    assert old.json("sol", "verify", ana.outcome["record"])["match"] == match


def test_a_computer_of_the_other_release_plays_at_a_party(releases):
    hosting, visiting = releases
    party = hosting.start("casa", "party", "--port", 0, "--players", 2, "--add-bot", "easy")
    opened = party.expect("party_open")
    eva = visiting.start("eva", "enter", address_of(opened), "--bot", "medium")
    table = party.expect("party_over")["standings"]
    assert (party.finish(), eva.finish(), eva.outcome["verdict"]) == (0, 0, "verified")
    assert [row["played"] for row in table] == [1, 1]


def test_a_match_with_house_rules_colours_and_hints(releases):
    hosting, joining = releases
    ana = hosting.host("--repeats", "--head-start", "guest:1", "--colours", "--hints", *ANA)
    eva = joining.start("eva", "join", ana.address, *EVA)
    ana.send("hint")
    play_one_attempt_each(ana, eva)
    assert ana.named("hint")
    finish(ana, eva)
    assert eva.named("hint_taken")
