"""Both verifiers give each party of tests/vectors/parties the table that protocol.md gives it."""

import json

import msgspec
import pytest

from tests.support.needs import needs_node
from tests.support.parties import javascript_table
from tests.support.party_vectors import FOLDER, all_parties
from torosnet.verifier import receipts
from torosnet.verifier.sources import Sources

INDEX = json.loads((FOLDER / "index.json").read_text())


def as_in_the_index(rows, expected):
    blank = {"awarded": 0, "head_starts": 0, "heats": []}
    fields = expected[0] if expected else ()
    return [{name: row.get(name, blank.get(name)) for name in fields} for row in rows or ()] or None


@pytest.mark.parametrize("party", INDEX)
def test_python(party):
    sources = Sources([str(FOLDER / party)])
    table = json.loads(msgspec.json.encode(sources.party_of(*sources.logs).table))
    assert as_in_the_index(table, INDEX[party]) == INDEX[party]


@needs_node
@pytest.mark.parametrize("party", INDEX)
@pytest.mark.slow
def test_javascript(party):
    records = (path.read_text("utf-8") for path in (FOLDER / party).glob("*.jsonl"))
    log = receipts.element_for_log((FOLDER / party / "party.log").read_text("utf-8"))
    page = f"<html class={receipts.MARK}>{log}{''.join(map(receipts.element_for, records))}"
    assert as_in_the_index(javascript_table(page.encode()), INDEX[party]) == INDEX[party]


def test_the_vectors_are_frozen():
    made = {name: (files, table) for name, files, table in all_parties()}
    folders = (path for path in FOLDER.iterdir() if path.is_dir())
    kept = {f.name: ({p.name: p.read_bytes() for p in f.iterdir()}, INDEX[f.name]) for f in folders}
    assert made == kept
