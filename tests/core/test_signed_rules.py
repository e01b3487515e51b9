"""The public `Rules` can gain a field without changing what is signed, sent or stored."""

import asyncio
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.peers import ROOT, Peers
from tests.support.vectors import FOLDER
from torosnet.endpoint import Endpoint
from torosnet.net import dial

FIVE = {"digits": 4, "leading_zero": True, "max_attempts": 50, "rounds": 1, "turns": "alternate"}
LAST_FIELD = "    leading_zero: bool = True\n"


@pytest.fixture
def peers(tmp_path):
    """The JSON lines do gain the field, so they are not held to the schema."""
    with Peers(tmp_path, checked=False) as started:
        yield started


def test_a_new_field_of_rules_changes_no_record_hello_or_row(tmp_path, monkeypatch, peers):
    changed = shutil.copytree(ROOT / "torosnet", tmp_path / "changed" / "torosnet")
    source = (changed / "core" / "rules.py").read_text("utf-8")
    source = source.replace(LAST_FIELD, f"{LAST_FIELD}    colours: int = 6\n")
    (changed / "core" / "rules.py").write_text(source, "utf-8")
    # `python -m` and `python -c` look in the working directory first.
    monkeypatch.chdir(changed.parent)
    subprocess.run([sys.executable, "-c", "import torosnet; torosnet.Rules().colours"], check=True)

    assert peers.run("ana", "verify", FOLDER / "clean-play.alternate.jsonl").returncode == 0
    ana = peers.host("--bot", "medium")
    host, port = ana.address.split(":")
    assert asyncio.run(dial.probe(Endpoint(host, int(port)), host)).rules == FIVE
    monkeypatch.chdir(ROOT)
    eva = peers.start("eva", "join", ana.address, "--bot", "medium")
    assert (ana.finish(), eva.finish()) == (0, 0)
    assert json.loads(ana.record.splitlines()[0])["body"]["rules"] == FIVE
    with closing(sqlite3.connect(ana.home / "torosnet.sqlite")) as database:
        assert json.loads(*database.execute("SELECT rules FROM matches").fetchone()) == FIVE
