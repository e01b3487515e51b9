"""The program holds all that it needs, and calls nothing from the PATH.

TOROSNET_PROGRAM names an installed or bundled torosnet to test, in place of this checkout.
"""

import json
import os
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.support.peers import LOOPBACK, PATIENCE, TOROSNET, Peer
from tests.support.terminal import Terminal

pytestmark = pytest.mark.slow

PROGRAM = [os.environ["TOROSNET_PROGRAM"]] if "TOROSNET_PROGRAM" in os.environ else TOROSNET
BOT = """
import statistics, numpy, torosnet

def pick(board: torosnet.Board):
    return statistics.median_low(board.candidates)
"""


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "mine.py").write_text(BOT, encoding="utf-8")


def run(*arguments):
    done = subprocess.run([*PROGRAM, *arguments], input=b"", capture_output=True, timeout=150)
    assert done.returncode == 0, done
    return done.stdout.decode()


def test_it_plays_the_demo_in_spanish():
    assert "número secreto" in run("demo", "--lang", "es")


def test_it_runs_a_users_bot_in_the_arenas_workers():
    table = run("arena", "mine.py:pick", "optimal", "--rounds", "40", "--jobs", "2", "--json")
    assert [json.loads(line)["faults"] for line in table.splitlines()] == [0, 0]


def test_it_serves_the_page_and_plays_a_users_bot():
    hosting = ("host", "--json", "--web", "--port", 0, "--no-advertise", "--bot", "optimal")
    with closing(Peer([*PROGRAM, *hosting, *LOOPBACK], "host")) as host:
        address = urlsplit(host.expect("web_open")["url"]).netloc
        with closing(HTTPConnection(address, timeout=PATIENCE)) as page:
            page.request("GET", "/")
            assert b"<script" in page.getresponse().read()
        run("join", host.address, "--json", "--bot", "mine.py:pick", *LOOPBACK)
        assert host.expect("answer", guesser="guest")["guess"] == "4987"
        assert host.expect("match_over")["verdict"] == "verified"


def test_it_plays_on_the_full_screen():
    call = ("play", "--against", "optimal", "--max-attempts", "1", "--secret", "4271")
    with Terminal(*call, program=PROGRAM) as terminal:
        terminal.expect("last attempt", then="0123\r")
        terminal.expect("Rematch", then="q")
        terminal.expect("The record is in")
        assert terminal.process.wait(PATIENCE) == 0
