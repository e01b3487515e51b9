"""Parties as the release 6d5a1a4 stored them. Their keys were made for this test.

`casa` is the data folder of a league in mid-evening, with a code and a daily streak. Two matches
are over. The bot Toro is playing the phone José, and the phone Ana is playing the computer `sol`.
`league` and `swiss` are finished parties with walkovers, byes, a head start and a change of name.
Each has its receipt beside it, and `tables.json` has the tables as that release printed them.
"""

import json
import shutil

import msgspec
import pytest

import torosnet
from tests.support.needs import needs_node
from tests.support.parties import ScriptedPhone, address_of, javascript_table, open_party
from tests.support.peers import ROOT
from torosnet.runtime.writers import PracticeWriter
from torosnet.store.data_dir import DataDir
from torosnet.ui.receipt import page

FROZEN = ROOT / "tests" / "fixtures" / "3"
TABLES = json.loads((FROZEN / "tables.json").read_bytes())


def assert_same(table, name, but=()):
    """The rows may have gained fields."""
    rows = msgspec.to_builtins(table)
    kept = [{field: row[field] for field in row if field not in but} for row in TABLES[name]]
    assert [
        {field: row[field] for field in old} for row, old in zip(rows, kept, strict=True)
    ] == kept


@pytest.mark.system
@pytest.mark.parametrize("name", ["league", "swiss"])
def test_a_finished_party_keeps_its_table_in_its_folder_and_in_its_receipts(name, tmp_path):
    (again := tmp_path / "again.html").write_bytes(page.of(str(FROZEN / name)))
    for source in (FROZEN / name, FROZEN / f"{name}.html", again):
        assert_same(torosnet.standings(source), name)


@needs_node
@pytest.mark.parametrize("name", ["league", "swiss"])
@pytest.mark.slow
def test_the_javascript_verifier_gives_a_finished_party_the_same_table(name):
    assert_same(javascript_table((FROZEN / f"{name}.html").read_bytes()), name, but=["rating"])


@pytest.mark.system
@pytest.mark.parametrize("who", ["casa", "sol"])
def test_a_data_folder_keeps_its_standings(who, tmp_path, monkeypatch):
    monkeypatch.setenv("TOROSNET_HOME", str(shutil.copytree(FROZEN / who, tmp_path / who)))
    assert_same(torosnet.standings(), who)
    folder = DataDir()
    assert_same(folder.tallies.table(), who)
    folder.close()


def test_the_daily_streak_is_kept(tmp_path):
    folder = DataDir(shutil.copytree(FROZEN / "casa", tmp_path / "casa"))
    ((first, last),) = PracticeWriter(folder, folder.key.public).load().streaks
    assert last - first + 1 == 2
    folder.close()


@pytest.mark.system
async def test_the_evening_goes_on_with_the_same_code_phones_bot_and_boards(peers):
    for who in ("casa", "sol"):
        shutil.copytree(FROZEN / who, peers.folder / who)
    party, opened = open_party(peers, "--port", 0)
    assert (opened["resumed"], opened["code"]) == (True, "14-maleta-gota-pimienta")
    assert opened["url"].endswith("#52vr9ug88xyb2xqav3c2")
    assert opened["folder"] == str(peers.folder / "casa" / "parties" / "2026-12-30")
    assert_same(torosnet.standings(opened["folder"]), "evening")

    sol = peers.start("sol", "enter", address_of(opened), "--code", opened["code"])
    async with (
        ScriptedPhone(opened["url"], browser="a" * 28) as ana,
        ScriptedPhone(opened["url"], browser="b" * 28) as jose,
    ):
        boards = (await jose.asked_for("propose"))["boards"]
        assert [row["guess"] for row in boards[0]["rows"]] == ["3456"]
        await jose.act("resign")
        assert party.expect("result", pairing=3)["winner"] == "host"
        # Ana's phone chose the secret 5190, and sol chose 6412.
        sol.guess("5190")
        await ana.asked_for("propose")
        await ana.act("propose", guess="6412")
        result = party.expect("result", pairing=4)
    verdict = torosnet.verify(result["record"])
    assert (verdict.verdict, verdict.winner) == ("verified", None)
    assert [each.guess for each in verdict.rounds[0].guest.attempts] == ["0123", "5190"]
    assert party.named("entered") == party.named("name_asked") == []
