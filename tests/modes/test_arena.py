import csv
import json
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress

import psutil
import pytest

import torosnet
from tests.support.peers import PATIENCE, TOROSNET
from tests.support.windows import posix_only
from torosnet.core.rules import Rules
from torosnet.modes.arena.ranking import margin
from torosnet.verifier.files import verify_files

FIRST_FIT = "def play(board):\n    return board.candidates[0]\n"
CLASS = {
    "ana.py": FIRST_FIT,
    "=José & co.py": FIRST_FIT,
    "junk.py": "def play(board):\n    print('\\x1b[2Jjunk')\n    return board.candidates[-1]\n",
    "crash.py": "def play(board):\n    return 1 / 0\n",
    "syntax.py": "def play(board)\n",
    "helper.py": "SIZE = 4\n",
    "notes.txt": "Due on Monday\n",
}
TROUBLED = """
import time

def play(board):
    if board.round == 1:
        time.sleep(60)
    return 1 / 0 if board.round == 2 else "1111" if board.round == 3 else board.candidates[0]
"""
NOTES_ITS_SECRETS = """
from pathlib import Path

def play(board):
    guess = board.candidates[0]
    with Path(__file__).with_suffix(".txt").open("a") as notes:
        print(board.round, guess, file=notes)
    return guess
"""
HANGS_WITH_A_CHILD = """
import subprocess, sys, time
from pathlib import Path

def play(board):
    if board.round == 3:
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        Path(__file__).with_suffix(".txt").touch()
        time.sleep(600)
    return board.candidates[0]
"""


def first_fit(board):
    return board.candidates[0]


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path


@pytest.mark.slow
def test_a_seed_gives_the_same_table_whatever_the_jobs(peers, tmp_path):
    code = "import random\ndef any_fit(board):\n    return random.choice(board.candidates)\n"
    bot = f"mine={written(tmp_path / 'bots.py', code)}:any_fit"
    call = ("arena", "easy", bot, "optimal", "--rounds", 25, "--seed", 1, "--json")
    alone, shared = (peers.run("ana", *call, "--jobs", jobs).stdout for jobs in (1, 2))
    assert alone == shared
    rows = [json.loads(line) for line in alone.splitlines()]
    assert {row["name"] for row in rows} == {"easy", "mine", "optimal"}
    assert (rows[-1]["bot"], rows[-1]["rank"]) == ("easy", 3)
    assert sum(row["wins"] for row in rows) == sum(row["losses"] for row in rows)
    for row in rows:
        assert row["interval"][0] < row["mean_attempts"] < row["interval"][1]
        assert (row["wins"] + row["draws"] + row["losses"], row["faults"]) == (50, 0)


def test_a_bot_meets_each_secret_once_however_many_it_plays(tmp_path):
    bot = written(tmp_path / "notes.py", NOTES_ITS_SECRETS)
    rivals = dict.fromkeys("abc", first_fit)
    rows = torosnet.arena(bot, rivals, rules=Rules(3), rounds=60, seed=1)
    guesses = [line.split() for line in bot.with_suffix(".txt").read_text().splitlines()]
    assert len(guesses) == rows[0].total_attempts
    assert len(set(dict(guesses).values())) == 60
    assert {(row.rank, row.draws) for row in rows} == {(1, 180)}


@pytest.mark.slow
def test_a_folder_is_a_class_and_a_bad_bot_costs_only_itself(peers, tmp_path):
    for name, text in CLASS.items():
        written(tmp_path / "class" / name, text)
    files = [tmp_path / f"table.{kind}" for kind in ("csv", "md", "html")]
    outputs = [part for file in files for part in ("--output", file)]
    done = peers.run("ana", "arena", tmp_path / "class", "--rounds", 9, "--seed", 2, *outputs)
    assert done.returncode == 0
    assert "notes.txt: it is neither" in done.stderr
    said = " ".join(done.stdout.split())
    assert "crash was retired after 5 faults" in said
    assert "syntax did not load" in said
    assert "helper did not load. helper.py has no function play" in said
    assert "SyntaxError" in said
    assert max(map(len, done.stdout.splitlines())) <= 78
    assert "\x1b" not in done.stdout + done.stderr
    assert b"junk" in (tmp_path / "ana" / "arena-logs" / "junk.log").read_bytes()

    table = {row[1]: row for row in csv.reader(files[0].read_text("utf-8-sig").splitlines())}
    assert table["ana"][0] == table["'=José & co"][0]
    assert (table["crash"][0], table["syntax"][0], table["syntax"][-1]) == ("4", "5", "")
    assert "| ana |" in files[1].read_text("utf-8")
    page = files[2].read_text("utf-8")
    assert "=José &amp; co" in page
    assert "helper.py has no function play" in page
    assert page.count("<table") >= 2


def test_long_names_are_told_apart_by_their_starts_and_their_ends(peers):
    surnames = "Fernández de la Vega y Martínez de Irujo"
    names = [f"Ana {surnames}", f"Eva {surnames}", f"Eva {surnames} 2"]
    said = peers.run("ana", "arena", *(f"{name}=easy" for name in names), "--rounds", 1).stdout
    for shown in ("Ana Fernánd… Irujo", "Eva Fernánd… Irujo", "Eva Fernánd…rujo 2"):
        assert shown in said


@pytest.mark.slow
@pytest.mark.system
def test_a_hang_a_crash_and_an_illegal_guess_each_cost_one_round(tmp_path):
    bot = written(tmp_path / "troubled.py", TROUBLED)
    sound, troubled = torosnet.arena(bot, "medium", rules=Rules(3), rounds=4, move_time=2)
    assert (sound.bot, sound.faults, troubled.faults, troubled.uncracked) == ("medium", 0, 3, 3)
    assert troubled.first_fault.code == "bot_timeout"
    assert troubled.mean_solved < 10 < 3 * 51 / 4 < troubled.mean_attempts
    assert not troubled.retired


@pytest.mark.slow
def test_every_secret_gives_an_exact_total(peers):
    done = peers.run("ana", "arena", "optimal", "medium", "--all", "--digits", 3, "--json")
    best = json.loads(done.stdout.splitlines()[0])
    assert (best["name"], best["total_attempts"], best["close_to"]) == ("optimal", 3575, [])


def test_a_small_gap_is_marked_and_a_large_one_is_not():
    bots = {level: torosnet.bot(level, 1) for level in ("easy", "medium", "optimal")}
    rows = {row.name: row for row in torosnet.arena(bots, rules=Rules(3), rounds=30, seed=1)}
    assert (rows["optimal"].close_to, rows["easy"].close_to) == (("medium",), ())


@pytest.mark.slow
def test_the_records_verify_and_agree_with_the_table(peers, tmp_path):
    rules = ("--digits", 3, "--no-leading-zero", "--max-attempts", 6)
    call = ("arena", "easy", "medium", "--rounds", 21, "--records", tmp_path, "--json", *rules)
    rows = [json.loads(line) for line in peers.run("ana", *call).stdout.splitlines()]
    verdicts = [verify_files([path]) for path in tmp_path.glob("*.jsonl")]
    assert {(verdict.verdict, verdict.rules) for verdict in verdicts} == {
        ("verified", Rules(3, rounds, max_attempts=6, leading_zero=False)) for rounds in (20, 1)
    }
    winners = Counter(round.winner for verdict in verdicts for round in verdict.rounds)
    wins = {row["name"]: row["wins"] for row in rows}
    assert (winners["host"], winners["guest"]) == (wins["easy"], wins["medium"])


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (["easy"], "two bots or more"),
        (["easy", "expert"], "expert is no bot"),
        (["easy", "hard", "--all", "--rounds", "3"], "not both"),
        (["easy", "hard", "-o", "table.pdf"], ".csv"),
    ],
)
def test_a_wrong_call_is_refused_before_any_round(peers, call, advice):
    done = peers.run("ana", "arena", *call)
    assert (done.returncode, done.stdout) == (2, "")
    assert advice in done.stderr


@pytest.mark.parametrize(("size", "t"), [(2, 12.706), (3, 4.303), (10, 2.262), (101, 1.984)])
def test_the_margin_follows_the_table_of_students_t(size, t):
    # This sample's standard error is 1.
    assert margin({size: 1, 0: size - 1}) == pytest.approx(t, rel=0.01)


def have_ended(processes):
    deadline = time.monotonic() + PATIENCE
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.05)
    return True


SIGNALS = [
    pytest.param(name, marks=posix_only("Windows has no POSIX signals"))
    for name in ("SIGINT", "SIGTERM", "SIGHUP")
]


@pytest.mark.parametrize("how", ["kill", *SIGNALS])
@pytest.mark.slow
@pytest.mark.system
def test_an_arena_that_is_stopped_leaves_no_process_behind(tmp_path, how):
    bot = written(tmp_path / "stuck.py", HANGS_WITH_A_CHILD)
    call = ("arena", bot, "easy", "--jobs", "1", "--move-time", "600", "--seed", "77")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with psutil.Popen([*TOROSNET, *map(str, call)], **pipes) as arena:
        family, deadline = [], time.monotonic() + PATIENCE
        try:
            while not bot.with_suffix(".txt").exists():
                assert time.monotonic() < deadline
                time.sleep(0.05)
            family = arena.children(recursive=True)
            if how == "kill":
                arena.kill()
            else:
                arena.send_signal(getattr(signal, how))
            assert have_ended([arena, *family])
        finally:
            for process in (arena, *family):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        said, errors = arena.communicate()
    assert "Traceback" not in errors
    assert how == "kill" or ("Stopped early" in said and "--seed 77" in said and "stuck" in said)
