"""What the commands and the receipt say of a run, and of a race."""

import csv
import json
import subprocess
from pathlib import Path

import pytest

import torosnet
from tests.support import party_vectors, vectors
from tests.support.needs import needs_node
from tests.support.parties import checked_table, open_party
from tests.support.party_vectors import public
from torosnet.core.verdict import Player
from torosnet.store.data_dir import DataDir
from torosnet.ui.present import verdicts
from torosnet.ui.receipt import page
from torosnet.ui.reports import review, standings, verify
from torosnet.verifier.standings import report
from torosnet.verifier.verification import Verification

PARTIES = party_vectors.FOLDER
SPOILT = "casa cheated, so the run of eva counts as cracked at attempt 2."


def run(name):
    return vectors.FOLDER / f"one-way.{name}.jsonl"


def notes(*parties):
    return " ".join(standings.left_out(report([str(PARTIES / each) for each in parties])))


@needs_node
def test_javascript_counts_each_run_as_the_rules_do():
    index = json.loads((vectors.FOLDER / "index.json").read_text())
    expected = {file: each["cracked_in"] for file, each in index.items() if "cracked_in" in each}
    command = ["node", Path(__file__).with_name("cracked_in.mjs"), *expected]
    done = subprocess.run(command, cwd=vectors.FOLDER, capture_output=True, timeout=60, check=True)
    assert dict(zip(expected, json.loads(done.stdout), strict=True)) == expected


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("cracked", "eva cracked the secret, and the scoring is verified."),
        (
            "runner-resigns",
            "eva did not crack the secret, and the scoring is verified. eva resigned.",
        ),
        (
            "cracked-and-opened-in-a-close",
            "eva cracked the secret, but the record is unfinished. ana left the match.",
        ),
        (
            "runner-commits",
            "eva cheated, and the record proves it. "
            "Round 1: eva signed a move that the rules do not allow.",
        ),
    ],
)
def test_a_run_is_told_as_it_went(name, said):
    verdict = torosnet.verify(run(name))
    assert " ".join([verdicts.headline(verdict), *verdicts.details(verdict)]) == said


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("cracked", "Round 1: eva cracked 4271 in 3 attempts."),
        ("runner-leaves", "Round 1: eva made 1 attempt, and did not crack the secret."),
        ("runner-walks-off", "No round was played to its end, so there is nothing to review."),
    ],
)
def test_only_the_runner_is_reviewed_and_only_once_it_gives_no_hint(name, title):
    assert [each.title for each in review.sections(torosnet.verify(run(name)))] == [title]


def test_nobody_is_sent_to_look_for_the_keepers_key():
    (result,) = Verification([str(run("cracked"))]).results()
    shown = " ".join(verify.lines(result, explain=False))
    assert "ask eva to show" in shown and "ask ana to show" not in shown
    assert "ana keeps a race's secrets with a key that “My key” does not show." in shown


@pytest.mark.parametrize(
    ("trusted", "known", "changed"), [("casa", ("host",), []), ("another", (), ["host"])]
)
def test_a_keeper_is_as_well_known_as_the_organiser_whose_log_names_it(trusted, known, changed):
    def keeper_in(source):
        (result,) = Verification([str(source)]).results()
        return result.known, [f.side for f in result.verdict.findings if f.kind == "changed_key"]

    data_dir = DataDir()
    data_dir.known_players.played(Player("casa", public(trusted)), None)
    data_dir.close()
    race = PARTIES / "race.a-cost-below-zero"
    assert keeper_in(race) == (known, changed)
    assert keeper_in(*race.glob("*.jsonl")) == ((), [])
    assert not (data_dir.path / "identity.key").exists()


@pytest.mark.slow
def test_an_organiser_knows_its_own_keeper(peers):
    party, opened = open_party(peers, "--race", 1, "--players", 1, "--add-bot", "b=hard")
    party.expect("party_over")
    (record,) = Path(opened["folder"]).glob("*.jsonl")
    players = json.loads(peers.run("casa", "verify", record, "--json").stdout)["players"]
    assert players["host"]["known"]


def test_the_table_and_the_receipt_say_whose_run_a_keeper_spoilt():
    assert SPOILT in notes("race.a-lying-keeper")
    above_the_runs = page.of(str(PARTIES / "race.a-lying-keeper")).decode().partition("<details")[0]
    assert SPOILT in above_the_runs


def test_a_race_is_to_be_named_alone_only_if_it_was_not():
    assert "Name it alone" not in notes("no-table.race.a-record-is-missing")
    assert "Name it alone" in notes("race.two-heats", "version-1")


def test_the_mark_on_a_time_is_explained_before_any_heat_has_ended():
    assert "* Equal totals are parted by time" in notes("race.before-the-first-heat-ends")


def test_the_command_gives_a_races_table_as_json_and_in_a_file(peers, tmp_path):
    race, file = PARTIES / "race.two-heats", tmp_path / "table.csv"
    rows = [(row["rank"], row["name"], row["attempts"]) for row in checked_table(peers, race)]
    assert rows == [(1, "eva", 7), (2, "ana", 7), (3, "leo", 8), (4, "teo", 9)]
    assert peers.run("sol", "standings", race, "-o", file).returncode == 0
    headings, first, *_ = csv.reader(file.read_text("utf-8-sig").splitlines())
    assert headings[:5] == ["Rank", "Name", "Attempts", "Heat 1", "Heat 2"]
    assert first[:6] == ["1", "eva", "7", "4", "3", "65.75"]
