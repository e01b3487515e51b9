"""The JavaScript verifier ranks a party as Python does."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.needs import needs_node
from tests.support.parties import open_party
from torosnet.ui.receipt import page


def without(field, table):
    return [{name: value for name, value in row.items() if name != field} for row in table]


@needs_node
@pytest.mark.slow
def test_both_verifiers_give_one_table_when_players_have_head_starts(peers):
    bots = ("--add-bot", "ana=easy", "--add-bot", "eva=medium", "--add-bot", "leo=hard")
    party, opened = open_party(peers, *bots, "--max-attempts", 100)
    # The gaps are so large that they decide every match. Eva has hers only against Ana.
    party.send("head_start", player="eva", attempts=40)
    party.send("head_start", player="leo", attempts=80)
    party.send("start")
    table = party.expect("party_over")["standings"]
    marks = [(row["name"], row["wins"], row.get("head_starts")) for row in table]
    assert marks == [("leo", 2, 2), ("eva", 1, 1), ("ana", 0, None)]
    done = subprocess.run(
        ["node", Path(__file__).with_name("table.mjs")],
        input=page.of(opened["folder"]),
        capture_output=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    assert without("awarded", json.loads(done.stdout)) == without("rating", table)
