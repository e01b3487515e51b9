import json

import msgspec
import pytest

import torosnet
from tests.support.vectors import FOLDER, all_vectors
from torosnet.core import runs

INDEX = json.loads((FOLDER / "index.json").read_text())


@pytest.mark.parametrize("file", INDEX)
def test_the_referee_says_what_the_rules_say(file):
    expected, verdict = INDEX[file], torosnet.verify(FOLDER / file)
    findings = msgspec.to_builtins(verdict.findings)

    for field in ("verdict", "winner", "cheater", "owes"):
        assert getattr(verdict, field) == expected[field], field
    assert [f["side"] for f in findings if f["kind"] == "conflict"] == expected["conflicts"]
    if "proof" in expected:
        assert findings[0].items() >= expected["proof"].items()
        assert findings[0]["key"] == verdict.players[expected["cheater"]].key
    if "left" in expected:
        assert {f["side"]: f.get("why") for f in findings if f["kind"] == "left"} == expected[
            "left"
        ]
        assert verdict.claimant == expected.get("claimant")
    if "cracked_in" in expected:
        assert runs.cracked_in(verdict) == expected["cracked_in"]
    if "cause" in expected:
        assert (findings[0]["line"], findings[0]["cause"]) == (expected["line"], expected["cause"])


def test_the_vectors_are_frozen():
    made = {file: (data, expected) for file, data, expected in all_vectors()}
    kept = {path.name: (path.read_bytes(), INDEX[path.name]) for path in FOLDER.glob("*.jsonl")}
    assert made == kept
