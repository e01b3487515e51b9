import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.forge import Forge
from tests.support.peers import TOROSNET
from tests.support.vectors import FOLDER, fair, under_way
from tests.support.windows import linux_only
from torosnet.core.verdict import Player
from torosnet.store.data_dir import DataDir
from torosnet.ui.present import i18n
from torosnet.ui.reports import verify
from torosnet.verifier.verification import Verification


def vector(name):
    (path,) = FOLDER.glob(f"*.{name}.jsonl")
    return path


def test_several_matches_print_a_line_each_and_exit_with_the_gravest(peers, tmp_path):
    forges = [
        fair(nonce="a"),
        under_way(nonce="b"),
        fair(nonce="c"),
        under_way("g1234=3T1V", nonce="d"),
    ]
    forges[2].lines.append(b"?")
    for number, (forge, status) in enumerate(zip(forges, (0, 3, 4, 1), strict=True)):
        (tmp_path / f"{number}.jsonl").write_bytes(forge.data)
        shutil.copy(tmp_path / "0.jsonl", tmp_path / "copy.jsonl")
        done = peers.run("sol", "verify", "--json", *sorted(tmp_path.glob("*.jsonl")))
        assert done.returncode == status
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["verdict"] for line in lines] == ["verified", "unfinished", "invalid", "cheated"]
    assert lines[0].keys() >= {
        "verdict",
        "winner",
        "cheater",
        "owes",
        "match",
        "players",
        "rounds",
        "findings",
    }


def test_a_large_folder_is_shared_among_processes_and_keeps_its_order(peers, tmp_path):
    forges = [Forge(nonce=str(number)) for number in range(120)]
    for number, forge in enumerate(forges):
        (tmp_path / f"{number:03}.jsonl").write_bytes(forge.data)
    printed = peers.run("sol", "verify", "--json", tmp_path).stdout.splitlines()
    assert [json.loads(line)["match"] for line in printed] == [forge.match for forge in forges]


def test_explain_marks_the_first_lie_and_says_what_is_not_proved(peers):
    shown = peers.run("sol", "verify", "--explain", vector("both-lie")).stdout
    rows = [line.split() for line in shown.splitlines() if "<-" in line]
    assert rows == [
        ["2", "5678", "0T1V", "1T0V", "<-", "a", "lie"],
        ["1", "1234", "0T0V", "0T1V", "<-", "the", "first", "lie"],
    ]
    assert "Both sides cheated" in shown and "What it cannot prove" in shown


def test_verify_and_whoami_show_the_same_words(peers, tmp_path):
    (tmp_path / "ana").mkdir()
    (tmp_path / "ana" / "identity.key").write_text(fair().seeds["host"].hex())
    me = json.loads(peers.run("ana", "whoami", "--json", "--name", " Ana María ").stdout)
    assert me["name"] == "Ana María"
    assert me["words"] in peers.run("sol", "verify", vector("alternate")).stdout


def test_a_match_made_up_under_a_known_name_is_warned_of_and_nothing_is_remembered():
    home = DataDir()
    home.known_players.played(Player("ana", "a" * 64), None)
    before = home.known_players.all()
    (result,) = Verification([str(vector("alternate"))]).results()
    shown = "\n".join(verify.lines(result, explain=False))
    assert "ana signs with a key unknown here" in shown and "you know ana by another key" in shown
    assert (result.verdict.verdict, home.known_players.all()) == ("verified", before)


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_every_vector_is_explained_in_whole_harmless_sentences(language):
    i18n.use(language)
    for path in FOLDER.glob("*.jsonl"):
        (result,) = Verification([str(path)]).results()
        for line in verify.lines(result, explain=True):
            assert line.isprintable() and "{" not in line and "None" not in line, (path, line)


def test_a_data_folder_that_cannot_be_read_does_not_stop_a_verdict(peers, tmp_path):
    (tmp_path / "sol").mkdir()
    (tmp_path / "sol" / "torosnet.sqlite").write_text("junk" * 100)
    assert peers.run("sol", "verify", vector("alternate")).returncode == 0


def test_output_that_nobody_reads_does_not_change_the_status():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*TOROSNET, "verify", vector("alternate")], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_missing_file_is_a_wrong_call_and_a_binary_one_is_invalid(peers):
    missing = peers.run("sol", "verify", "nowhere.jsonl")
    assert (missing.returncode, "Check the name" in missing.stderr) == (2, True)
    assert peers.run("sol", "verify", sys.executable).returncode == 4


@linux_only("needs Linux's limit on memory, and /dev/stdin")
def test_a_huge_file_is_refused_in_little_memory_and_a_pipe_is_read(peers, tmp_path):
    with (huge := tmp_path / "huge").open("wb") as file:
        file.truncate(5_000_000_000)
    capped = ["sh", "-c", 'ulimit -v 400000; exec "$@"', "-", *TOROSNET, "verify", huge]
    assert subprocess.run(capped, capture_output=True, timeout=60).returncode == 4
    assert peers.run("sol", "verify", "/dev/stdin", input=fair().data.decode()).returncode == 0
