"""Writing receipts, and reading them again."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import torosnet
from tests.support import vectors
from tests.support.forge import Forge
from tests.support.parties import checked_table, open_party
from tests.support.peers import ROOT
from torosnet.errors import InputError
from torosnet.ui.receipt import page

INDEX = json.loads((vectors.FOLDER / "index.json").read_text())
LIE = vectors.FOLDER / "cheating.false-answer.jsonl"


def without_scripts(path):
    shown = re.sub(r"<(script|style)\b.*?</\1>", "", path.read_text("utf-8"), flags=re.DOTALL)
    return " ".join(re.sub(r"<[^>]*>", " ", shown).split())


def test_it_tells_the_match_with_no_script(peers, tmp_path):
    receipt = tmp_path / "acta.HTML"
    assert peers.run("ana", "export", LIE, "-o", receipt, "--lang", "es").returncode == 0
    shown = without_scripts(receipt)
    assert "Sin comprobar." in shown
    assert "1 1234 0T2V 1T2V mentira" in shown
    assert "Si de verdad son las suyas: ana ha hecho trampas" in shown
    assert "torosnet whoami" in shown
    assert "Tiene que decir: granja yate joya flecha gafas palma" in shown


def test_an_ordinary_match_is_under_100_kb(tmp_path):
    forge = Forge().whole_round("g1234 h1234 " * 11 + "g4271 h9305")
    (record := tmp_path / "match.jsonl").write_bytes(forge.data)
    assert len(page.of(str(record))) < 100_000


@pytest.mark.slow
def test_a_receipt_has_the_verdict_of_its_record(tmp_path):
    receipts = {}
    for file, expected in INDEX.items():
        try:
            (receipt := tmp_path / f"{file}.html").write_bytes(page.of(str(vectors.FOLDER / file)))
        except InputError as error:
            assert (error.code, expected["verdict"]) == ("no_records", "invalid"), file
            continue
        found = torosnet.verify(receipt)
        assert (found.verdict, found.winner) == (expected["verdict"], expected["winner"]), file
        receipts[receipt.name] = found.verdict
    node = shutil.which("node") or pytest.skip("needs Node")
    command = [node, ROOT / "examples" / "verify.mjs", *receipts]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.splitlines()
    assert {each["file"]: each["verdict"] for each in map(json.loads, lines)} == receipts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_record_comes_back_out_of_a_resaved_receipt(peers, tmp_path, encoding):
    data = vectors.fair(names={"host": "<Íñigo>", "guest": "a&b"}).data
    (record := tmp_path / "match.jsonl").write_bytes(data)
    receipt = tmp_path / "receipt.html"
    receipt.write_text(page.of(str(record)).decode(), encoding, newline="\r\n")
    assert peers.run("ana", "verify", receipt, record).returncode == 0
    assert peers.run("ana", "export", receipt, "-o", tmp_path / "again.jsonl").returncode == 0
    assert (tmp_path / "again.jsonl").read_bytes() == data


def test_what_is_no_record_gives_no_receipt(peers, tmp_path):
    (junk := tmp_path / "notes.txt").write_text("milk, eggs")
    done = peers.run("ana", "export", junk, "-o", tmp_path / "receipt.html")
    assert (done.returncode, "holds no record" in done.stderr) == (2, True)
    assert not (tmp_path / "receipt.html").exists()


def test_only_an_unknown_key_is_doubted(peers):
    ana, eva = peers.pair(("--bot", "hard"), ("--bot", "hard"))
    assert (ana.finish(), eva.finish()) == (0, 0)
    record = ana.outcome["record"]
    assert "unknown here" not in peers.run("ana", "verify", record).stdout
    doubted = peers.run("stranger", "verify", record).stdout
    assert "The keys that sign as ana and eva are unknown here." in doubted
    words = re.search(r"ask eva to show you “My key”. It should say: (.*)", doubted)[1]
    assert words in peers.run("eva", "whoami").stdout


@pytest.mark.slow
def test_an_evenings_receipt_gives_its_table(peers, tmp_path):
    bots = ("--add-bot", "hard", "--add-bot", "easy", "--add-bot", "medium")
    running, opened = open_party(peers, "--players", 3, *bots)
    table = running.expect("party_over")["standings"]
    receipt = tmp_path / "evening.html"
    assert peers.run("checker", "export", opened["folder"], "-o", receipt).returncode == 0
    assert checked_table(peers, receipt) == table
    first = rf"1 {table[0]['name']} \(\w+ \w+\) {table[0]['points']} "
    assert re.search(first, without_scripts(receipt))
    assert peers.run("checker", "verify", receipt, "--json").stdout.count('"verified"') == 3


@pytest.mark.slow
def test_verify_finds_what_was_taken_out_of_an_evening(peers, tmp_path):
    running, opened = open_party(peers, "--players", 3, *("--add-bot", "easy") * 3)
    assert running.finish() == 0
    whole = page.of(opened["folder"]).decode()
    record = re.search(r'<script type="text/x-torosnet-record">\n[^<]*</script>', whole)[0]
    log = (Path(opened["folder"]) / "party.log").read_text("utf-8")
    for text, status, said in [
        (whole, 0, "Verified: 3."),
        (whole.replace(record, ""), 4, "is missing or damaged"),
        (whole.replace(log, log.replace("easy 2", "easy 9")), 4, "is damaged at line 3"),
        (whole.replace(log.splitlines()[-1], ""), 3, "The party had not ended."),
    ]:
        (receipt := tmp_path / "evening.html").write_text(text, "utf-8")
        done = peers.run("checker", "verify", receipt)
        assert (done.returncode, said in done.stdout) == (status, True)
    next(Path(opened["folder"]).glob("*.jsonl")).unlink()
    done = peers.run("checker", "verify", opened["folder"], "--json")
    assert (done.returncode, "is missing or damaged" in done.stderr) == (4, True)
    assert [json.loads(line)["verdict"] for line in done.stdout.splitlines()] == ["verified"] * 2


def test_a_file_of_another_kind_is_explained(peers, tmp_path):
    (picture := tmp_path / "receipt.png").write_bytes(b"\x89PNG\r\n")
    assert "A picture, a PDF or a web archive" in peers.run("ana", "verify", picture).stdout
    assert (
        "end its name in .html" in peers.run("ana", "export", LIE, "-o", tmp_path / "a.pdf").stderr
    )
    assert peers.run("ana", "export", LIE, "-o", tmp_path / "a.jsonl").stderr == ""
