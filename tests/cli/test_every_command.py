"""Each command does its work once, in a new Python, on any system and for any user.

Other tests fork a process that has imported the whole package, which would hide a missing import.
"""

import secrets
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from tests.support.parties import address_of, open_party
from tests.support.peers import LOOPBACK, PATIENCE, Peer, Peers
from torosnet.cli.group import torosnet as command_line

pytestmark = pytest.mark.system

# With an option of its own, Python is started anew, and not forked.
NEW_PYTHON = (sys.executable, "-P", "-m", "torosnet")
BOT = ("--bot", "medium")
VERIFIED = "the scoring is verified"
PARTY = ("--port", 0, "--players", 2, "--add-bot", "easy", "--add-bot", "Lucas=easy")

# The arguments, the exit status, and words of the output.
ALONE = {
    "play": ((*BOT, *LOOPBACK), 0, VERIFIED),
    "party": ((*PARTY, *LOOPBACK), 0, "Lucas"),
    "practice": (("--daily", *LOOPBACK), 3, "Find the secret"),
    "paper": (LOOPBACK, 3, "How many toros"),
    "resume": ((*BOT, *LOOPBACK), 0, VERIFIED),
    "leave": (LOOPBACK, 3, "ana stopped, and later left the match."),
    "history": ((), 0, "ana beat eva"),
    "standings": ((), 0, "eva"),
    "review": (("match.jsonl",), 0, "5,040"),
    "export": (("match.jsonl",), 0, '"type":"offer"'),
    "verify": (("match.jsonl",), 0, VERIFIED),
    "rules": ((), 0, "1T2V"),
    "demo": ((), 0, "eva cheated, so ana wins."),
    "hint": (("1234=1T2V",), 0, "216"),
    "arena": (("easy", "medium", "--rounds", 2, "--jobs", 1), 0, "medium"),
    "whoami": (("--name", "Anita"), 0, "Anita"),
    "players": ((), 0, "not accepted"),
    "trust": (("eva",), 0, "eva"),
    "repair": ((), 0, "with 3 matches"),
}
WITH_OTHERS = ("host", "join", "enter", "team", "watch", "list", "doctor")


@pytest.fixture(autouse=True)
def never_slow(request):
    assert not request.node.get_closest_marker("slow"), "./test must cover every command"


@pytest.fixture(scope="module")
def used_folder(tmp_path_factory):
    """Ana has beaten two players called eva, and has stopped a match against a bot."""
    with Peers(tmp_path_factory.mktemp("used")) as peers:
        for who in ("eva", "other"):
            ana = peers.host("--secret", "4271")
            eva = peers.start(who, "join", ana.address, "--name", "eva", "--secret", "9305")
            eva.guess("1234")
            ana.guess("9305")
            eva.send("give_up")
            assert (ana.finish(), eva.finish()) == (0, 0)
        (ana.home / "match.jsonl").write_bytes(ana.record)
        stopped = peers.run("ana", "play", "--name", "ana", "--secret", "4271", *LOOPBACK)
        assert stopped.returncode == 3
    return ana.home


@pytest.fixture
def start(tmp_path):
    """Starts a command that speaks JSON lines, for a new player."""
    with ExitStack() as stack:

        def started(command, *arguments):
            line = [*NEW_PYTHON, command, *arguments, "--json", *LOOPBACK]
            return stack.enter_context(closing(Peer(line, tmp_path / command)))

        yield started


def run(*arguments, **options):
    command = [*NEW_PYTHON, *map(str, arguments)]
    pipes = {"input": "", "capture_output": True, "encoding": "utf-8"}
    return subprocess.run(command, timeout=PATIENCE, **pipes, **options)


def test_no_command_is_missing():
    assert sorted([*ALONE, *WITH_OTHERS]) == sorted(command_line.commands)


@pytest.mark.parametrize("command", ALONE)
def test_a_command_that_needs_nobody_else(used_folder, tmp_path, command):
    arguments, status, words = ALONE[command]
    done = run(command, *arguments, cwd=shutil.copytree(used_folder, tmp_path / "home"))
    assert (done.returncode, words in done.stdout) == (status, True), done


def test_host_list_doctor_watch_team_and_join(start):
    """The host is found by mDNS, under a name that no other test advertises."""
    name = secrets.token_hex(4)
    host = start("host", "--name", name, "--port", 0, "--team-size", 2, *BOT)
    address, code = host.address, (host.named("team_open") or [host.expect("team_open")])[0]["code"]
    watcher, mate = start("watch", name), start("team", code, address, *BOT)
    watching = host.expect("watchers")
    assert len(watching["names"]) == 1
    with ThreadPoolExecutor() as threads:
        listed = threads.submit(run, "list", *LOOPBACK)
        assert f"A game answers at {address}" in run("doctor", address, *LOOPBACK).stdout
        assert name in listed.result().stdout
    everyone = [host, watcher, mate, start("join", name, *BOT)]
    assert [peer.finish() for peer in everyone] == [0] * 4
    assert {(peer.outcome["verdict"], peer.record) for peer in everyone} == {
        ("verified", host.record)
    }


def test_enter(peers, start):
    _, opened = open_party(peers, "--players", 2, "--add-bot", "easy")
    entrant = start("enter", address_of(opened), *BOT)
    assert (entrant.finish(), entrant.outcome["verdict"]) == (0, "verified")
