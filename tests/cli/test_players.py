"""Several players in one data folder: `--as`, and two people at one keyboard."""

import json

import torosnet
from tests.support.peers import LOOPBACK


def whoami(peers, *flags):
    return json.loads(peers.run("house", "whoami", "--json", *flags).stdout)


def history(peers, *flags):
    return json.loads(peers.run("house", "history", "--json", *flags).stdout)


def play(peers, *flags, **more):
    return peers.run("house", "play", *LOOPBACK, *flags, **more)


def test_a_name_makes_one_player_whatever_its_case_and_accents(peers):
    first, made = whoami(peers, "--name", "Ana"), whoami(peers, "--as", "José")
    assert made["name"] == "José" and made["key"] != first["key"]
    assert whoami(peers, "--as", " JOSE ") == made and whoami(peers, "--as", "ána") == first
    assert whoami(peers, "--as", "jose", "--name", "Pepe") == made | {"name": "Pepe"}
    assert whoami(peers) == first
    taken = peers.run("house", "whoami", "--name", "pepe")
    assert taken.returncode == 2 and "another player" in taken.stderr


def test_a_name_is_never_a_file_name(peers):
    assert whoami(peers, "--as", "../../x")["name"] == "../../x"
    assert [path.name for path in peers.folder.iterdir()] == ["house"]


def test_each_has_a_history_that_names_who_played_and_a_label_changes_no_owner(peers):
    play(peers, "--as", "Bea", "--name", "Superbea", "--bot", "optimal", "--against", "easy")
    play(peers, "--bot", "easy", "--against", "easy")
    (hers,), (first,) = history(peers, "--as", "bea"), history(peers)
    assert hers["players"]["guest"] == {
        "name": "Superbea",
        "key": whoami(peers, "--as", "Bea")["key"],
        "team": [],
    }
    assert hers["opponent"]["key"] == first["opponent"]["key"] != whoami(peers)["key"]
    assert whoami(peers)["name"] != "Superbea"
    assert "Superbea" in peers.run("house", "history", "--as", "Bea").stdout
    assert history(peers, "--as", "nobody") == []


def test_a_match_resumes_with_its_own_players_key(peers):
    for who in ("Bea", "Luis"):
        assert play(peers, "--as", who, "--secret", "4271").returncode == 3
    for flags, who in ((["--as", "Bea"], "Bea"), ([], "Luis")):
        assert peers.run("house", "resume", *flags, "--bot", "medium", *LOOPBACK).returncode == 0
        assert [held["verdict"] for held in history(peers, "--as", who)] == ["verified"]


def test_a_damaged_key_is_named_and_costs_nobody_else(peers):
    key = whoami(peers, "--as", "Bea")["key"]
    (peers.folder / "house" / "players" / f"{key[:16]}.key").write_text("0" * 64)
    assert f"{key[:16]}.key is damaged" in play(peers, "--as", "Bea").stderr
    assert play(peers, "--as", "Luis", "--bot", "easy").returncode == 0


def test_two_at_one_keyboard_take_turns_with_private_notes_and_secrets(peers):
    table = peers.start("house", "play", "--as", "Ana", "--against", "player:Eva", "--rounds", 2)
    for secret in ("9305", "4271"):
        table.expect("need_secret")
        table.send("secret", secret=secret)
    table.expect("hand_over", side="guest")
    table.send("note", digit=7, place=1, mark="no")
    table.guess("1234")
    table.expect("answer", guesser="guest", bulls=1, cows=2)
    table.expect("hand_over", side="host", player="Eva")
    table.send("note", digit=0, place=2, mark="yes")
    assert [note["digit"] for note in table.expect("notes")["notes"]] == [0]
    table.send("peek")
    assert table.expect("secret")["secret"] == "4271"
    table.send("quit")
    assert table.finish() == 3

    table = peers.start("house", "resume", "--as", "Eva")
    table.guess("9305", "4271")
    table.expect("round_over", winner="host")
    for secret in ("1234", "5678"):
        table.expect("need_secret")
        table.send("secret", secret=secret)
    table.send("resign")
    assert table.finish() == 0
    assert [len(table.named(name)) for name in ("answer", "round_over", "match_over")] == [2, 1, 1]
    assert history(peers, "--as", "Ana") == history(peers, "--as", "Eva") != []
    assert not any(f.kind == "same_key" for f in torosnet.verify(table.outcome["record"]).findings)


def test_two_at_one_keyboard_in_plain_lines(peers):
    done = play(
        peers, "--as", "Ana", "--against", "jugador:Eva", input="9305\n4271\n1234\n9305\n4271\n"
    )
    assert done.returncode == 0 and "Eva wins, and the scoring is verified." in done.stdout
    assert done.stdout.count("Pass the keyboard to") == 4
    refused = play(peers, "--as", "Ana", "--against", "player:ANA")
    assert refused.returncode == 2 and "cannot play both sides" in refused.stderr


def test_the_api_plays_as_a_player_and_dates_the_record(peers, monkeypatch):
    host = peers.host("--bot", "easy")
    monkeypatch.setenv("TOROSNET_HOME", str(peers.folder / "house"))
    verdict = torosnet.play(
        torosnet.bot("medium"), join=host.address, player="Bea", bind="127.0.0.1"
    )
    assert verdict.players["guest"] == torosnet.Player("Bea", whoami(peers, "--as", "Bea")["key"])
    host.finish()
    times = [json.loads(line)["body"]["ext"]["time"] for line in host.record.splitlines()[:2]]
    assert verdict.date == max(times)
    assert sorted(row.name for row in torosnet.standings(since="yesterday")) == ["Bea", "ana"]
