"""No file takes away a result that another file proves, and every file is accounted for."""

import json
import shutil

import pytest

import torosnet
from tests.support import vectors
from tests.support.forge import Forge
from tests.support.party_vectors import FOLDER, HOST_WINS, Log, public, two
from tests.support.peers import LOOPBACK
from torosnet.ui.receipt import page

LEAGUE = FOLDER / "head-to-head"


def points(*sources):
    return {row.name: row.points for row in torosnet.standings(*sources)}


def folder_of(path, files):
    path.mkdir()
    for name, data in files.items():
        (path / name).write_bytes(data)
    return path


@pytest.fixture
def inbox(tmp_path):
    """One sound record, in which Pía beats Noé."""
    names = {"host": "pia", "guest": "noe"}
    match = Forge(keys=names, names=names).whole_round(HOST_WINS)
    return folder_of(tmp_path / "inbox", {"ours.jsonl": match.data}), match


@pytest.mark.parametrize("log", [LEAGUE, FOLDER / "unplayed", FOLDER / "no-table.entered-twice"])
def test_a_stray_log_drops_no_sound_record(inbox, log):
    shutil.copy(log / "party.log", inbox[0])
    assert points(inbox[0]) == {"pia": 2, "noe": 0}


def test_a_losers_own_log_gives_her_nothing(inbox):
    folder, match = inbox
    log = Log("pia noe").pair("pia", "noe").fact("begin", pairing=1, match=match.match)
    log.walkover("guest").unplayed("noe", "pia").over()
    (folder / "party.log").write_bytes(log.files["party.log"])
    assert points(folder) == {"pia": 2, "noe": 0}


def test_a_match_that_is_slipped_into_a_party_is_listed_and_crowns_nobody(peers, tmp_path):
    folder = shutil.copytree(LEAGUE, tmp_path / "party")
    names = {"host": "ana", "guest": "nobody"}
    (folder / "extra.jsonl").write_bytes(Forge(keys=names, names=names).whole_round(HOST_WINS).data)
    (folder / "photo.jpg").write_bytes(b"")
    assert points(folder) == points(LEAGUE)
    said = peers.run("me", "standings", folder).stdout
    assert "extra.jsonl is not among the party's results" in said and "photo.jpg" in said


def test_a_receipt_gives_one_table_alone_and_in_its_folder(tmp_path):
    folder = folder_of(tmp_path / "inbox", {"receipt.html": page.of(str(LEAGUE))})
    table = torosnet.standings(LEAGUE)
    assert torosnet.standings(folder) == torosnet.standings(folder / "receipt.html") == table


def test_the_figure_that_broke_a_tie_is_shown_and_explained(peers):
    lines = peers.run("me", "standings", LEAGUE).stdout.splitlines()
    assert "eva" in lines[1] and lines[1].endswith("head to head: 2")
    assert any(line.startswith("Head to head is the points won against") for line in lines)


def test_a_new_key_under_a_known_name_is_warned_of_and_told_apart(peers, tmp_path):
    ana, eva = peers.pair(["--secret", "4271"], ["--secret", "9305"])
    eva.send("resign")
    assert (ana.finish(), eva.finish()) == (0, 0)
    folder = folder_of(tmp_path / "all", {"a.jsonl": ana.record, "b.jsonl": vectors.fair().data})
    done = peers.run("ana", "standings", folder, "--output", tmp_path / "table.csv")
    assert "Warning: you know eva (" in done.stdout
    assert (tmp_path / "table.csv").read_text("utf-8-sig").count("eva (") >= 2


def test_what_an_edited_receipt_claims_is_quoted_first(peers, tmp_path):
    text = page.of(str(vectors.FOLDER / "cheating.false-answer.jsonl")).decode()
    (receipt := tmp_path / "receipt.html").write_text(text, "utf-8")
    assert "Warning" not in peers.run("me", "verify", receipt).stdout
    receipt.write_text(text.replace("<h2>ana cheated, so eva", "<h2>eva cheated, so ana"), "utf-8")
    first = peers.run("me", "verify", receipt).stdout.partition("\n")[0]
    assert first.startswith("Warning:") and "“eva cheated, so ana wins.”" in first


def test_an_evening_with_one_digit_changed_has_no_champion(peers, tmp_path):
    edited = page.of(str(LEAGUE)).replace(b'"guess":"9305"', b'"guess":"9306"', 1)
    (receipt := tmp_path / "receipt.html").write_bytes(edited)
    done = peers.run("me", "standings", receipt, "--json")
    assert (done.stdout, "no table and no champion" in done.stderr) == ("", True)


def test_verify_and_the_receipt_say_when_one_computer_held_both_keys(peers, tmp_path):
    assert (
        peers.run("ana", "play", "--bot", "medium", "--against", "easy", *LOOPBACK).returncode == 0
    )
    assert peers.run("ana", "export", "last", "-o", receipt := tmp_path / "r.html").returncode == 0
    assert "<p>One computer held both keys" in receipt.read_text("utf-8")
    assert "One computer held both keys" in peers.run("stranger", "verify", receipt).stdout
    assert json.loads(peers.run("stranger", "verify", receipt, "--json").stdout)["one_computer"]


def test_a_name_for_one_party_stays_out_of_other_standings(tmp_path):
    log = two().fact("rename", key=public("ana"), name="La Jefa").begin(HOST_WINS).decide().over()
    party = folder_of(tmp_path / "party", log.files)
    assert "La Jefa" in points(party)
    assert sorted(points(party, vectors.FOLDER / "clean-play.alternate.jsonl")) == ["ana", "eva"]
