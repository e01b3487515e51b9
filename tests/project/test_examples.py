import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import torosnet
from tests.support.needs import needs_node, needs_shell
from tests.support.peers import LOOPBACK, PATIENCE, ROOT
from tests.support.vectors import FOLDER

EXAMPLES = ROOT / "examples"


def run(*command, cwd=None):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        command,
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        env=os.environ | {"PATH": path},
    )


@pytest.fixture
def ana(peers):
    return peers.host("--bot", "medium", "--secret", "4271")


@pytest.mark.parametrize(
    "bot",
    [
        f"{EXAMPLES}/strategy.py:freshest",
        pytest.param(
            f"exec:node '{EXAMPLES}/bot.mjs'",
            marks=needs_node,
        ),
    ],
    ids=["python", "javascript"],
)
@pytest.mark.slow
def test_the_bots_crack_the_secret(peers, ana, bot):
    eva = peers.start("eva", "join", ana.address, "--bot", bot)
    assert eva.finish() == 0
    assert eva.named("round_over")[0]["attempts"]["guest"]


def test_the_async_peer(ana):
    done = run(sys.executable, EXAMPLES / "async_peer.py", ana.address, *LOOPBACK)
    assert (done.returncode, "guest 4271 4T0V" in done.stdout) == (0, True)
    assert ana.expect("chat")["text"] == "¡Suerte!"


@needs_shell
def test_the_piped_game(ana):
    assert run("sh", EXAMPLES / "piped.sh", ana.address, *LOOPBACK).returncode == 0
    assert ana.expect("round_over")["attempts"]["guest"] == 5


@pytest.mark.parametrize("rules", [[], ["--digits", 3, "--rounds", 2, "--max-attempts", 1]])
@pytest.mark.slow
def test_the_cheater_is_caught_and_named_and_the_proof_is_kept(peers, rules):
    ana = peers.host("--bot", "medium", *rules)
    done = run(sys.executable, EXAMPLES / "cheater.py", ana.address, *LOOPBACK)
    assert (done.returncode, done.stderr) == (1, "")
    assert (ana.finish(), ana.outcome["cheater"], ana.outcome["winner"]) == (1, "guest", "host")
    assert (
        "cheater cheated, so ana wins." in peers.run("sol", "verify", ana.outcome["record"]).stdout
    )


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_an_example_imports_no_private_module(example):
    imported = re.findall(r"^\s*(?:from|import) torosnet\.(\w+)", example.read_text("utf-8"), re.M)
    assert set(imported) <= set(torosnet.__all__)


def test_the_check_of_a_folder(tmp_path):
    shutil.copy(FOLDER / "clean-play.alternate.jsonl", tmp_path)
    assert run(sys.executable, EXAMPLES / "check_folder.py", tmp_path).returncode == 0
    shutil.copy(FOLDER / "cheating.false-answer.jsonl", tmp_path)
    done = run(sys.executable, EXAMPLES / "check_folder.py", tmp_path)
    assert (done.returncode, "'ana' cheated" in done.stdout) == (1, True)


@pytest.mark.slow
def test_the_bots_tests_pass_by_themselves_and_leave_no_trace(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    done = run(sys.executable, "-m", "pytest", "examples", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert not (tmp_path / "home").exists()


@pytest.mark.slow
def test_the_race_goes_on_without_a_bot_that_vanishes(peers, tmp_path):
    assert len((EXAMPLES / "race.py").read_text("utf-8").splitlines()) < 40
    command = [sys.executable, EXAMPLES / "race.py", "3", "easy", "hard", *LOOPBACK]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as race:
        try:
            ghost = peers.start("ghost", "enter", race.stdout.readline().split()[2])
            ghost.expect("your_turn")
            ghost.kill()
            assert race.wait(PATIENCE) == 0
        finally:
            race.kill()
    rows = list(csv.reader((tmp_path / "race.csv").read_text("utf-8").splitlines()))
    assert {row[1]: row[2] for row in rows[1:]}.keys() == {"easy", "hard", "ghost"}
    assert [row[2] for row in rows if row[1] == "ghost"] == ["39"]
