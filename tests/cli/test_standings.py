"""`torosnet standings`, on records and on this computer's matches."""

import csv
import io
import json
import shutil
from html.parser import HTMLParser

import msgspec
import pytest
from markdown_it import MarkdownIt

import torosnet
from tests.support.peers import ROOT
from torosnet.bots.runner import load
from torosnet.core.crypto import SigningKey
from torosnet.runtime import factory
from torosnet.runtime.options import Options

VECTORS = ROOT / "tests" / "vectors"
FIELDS = "rank name key points played wins draws losses mean_attempts rating cheated"
NAMES = ["=1+1", 'Begoña; "B", 👩‍💻', "<img src=x> | *a* [b](c)", "007"]


def rows(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
async def folder(sessions, tmp_path):
    """Each of the `NAMES` has played the next, whose bot gives up at once."""
    keys = [SigningKey() for _ in NAMES]
    for at in range(len(NAMES) - 1):
        host = await sessions.host(
            name=NAMES[at], key=keys[at], bot="optimal", record=f"{tmp_path}/all/"
        )
        guest = sessions.join(host.address, name=NAMES[at + 1], key=keys[at + 1], secret="9305")
        await guest.expect(torosnet.events.YourTurn)
        await guest.seat.act(torosnet.actions.GiveUp())
        assert (await host.verdict()).winner == "host"
    return tmp_path / "all"


async def test_copies_count_once_and_bad_files_are_named_and_spoil_nothing(peers, folder):
    clean = rows(peers.run("me", "standings", folder, "--json"))
    assert [list(row)[: len(FIELDS.split())] for row in clean] == [FIELDS.split()] * 4
    assert [row["points"] for row in clean] == [2, 2, 2, 0]
    first, second, _ = sorted(folder.iterdir())
    shutil.copy(first, folder / "copy.jsonl")
    (folder / "start.jsonl").write_bytes(b"".join(first.read_bytes().splitlines(True)[:4]))
    (folder / "edited.jsonl").write_bytes(second.read_bytes().replace(b'"round":1', b'"round":2'))
    (folder / "junk.jsonl").write_bytes(b"\xff junk")
    (folder / "folder.jsonl").mkdir()
    for name in ("clean-play.one-key", "ending-early.walks-off-while-open"):
        shutil.copy(VECTORS / f"{name}.jsonl", folder)
    done = peers.run("me", "standings", folder, "--json")
    assert rows(done) == clean
    for said in (
        "edited.jsonl is damaged",
        "junk.jsonl is damaged",
        "folder.jsonl",
        "one key",
        "owes",
    ):
        assert said in done.stderr
    assert [row.key for row in torosnet.standings(folder)] == [row["key"] for row in clean]


def test_a_cheat_loses_and_is_counted_even_behind_junk(peers):
    winner, cheat = rows(
        peers.run("me", "standings", VECTORS / "cheating.lie-then-garbage.jsonl", "--json")
    )
    assert (winner["points"], winner["cheated"], cheat["losses"], cheat["cheated"]) == (2, 0, 1, 1)


def test_two_keys_with_one_name_are_told_apart(peers, tmp_path):
    for _ in range(2):
        torosnet.duel(torosnet.bot("easy"), torosnet.bot("easy"), record=f"{tmp_path}/twins/")
    lines = peers.run("me", "standings", tmp_path / "twins").stdout.splitlines()[1:]
    assert len({line.partition("(")[2].partition(")")[0] for line in lines} - {""}) == 4


async def test_since_uses_the_signed_date_and_says_what_has_none(peers, folder):
    shutil.copy(VECTORS / "clean-play.alternate.jsonl", folder)
    recent = peers.run("me", "standings", folder, "--since", "yesterday", "--json")
    assert len(rows(recent)) == 4 and "1 match has no date" in recent.stderr
    assert rows(peers.run("me", "standings", folder, "--since", "2999", "--json")) == []
    refused = peers.run("me", "standings", folder, "--since", "1/2/2026")
    assert refused.returncode == 2 and "2026-01-02 or 2026-02-01" in refused.stderr


class Cells(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.texts, self.tags = [], set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


async def test_a_name_stays_text_in_every_format(peers, folder, tmp_path):
    for suffix in ("csv", "md", "html"):
        assert (
            peers.run("me", "standings", folder, "--output", tmp_path / f"t.{suffix}").returncode
            == 0
        )
    sheet = (tmp_path / "t.csv").read_bytes()
    assert sheet.startswith(b"\xef\xbb\xbf")
    named = {row["Name"] for row in csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))}
    assert named == {"'=1+1", NAMES[1], NAMES[2], "'007"}
    rendered = MarkdownIt().enable("table").render((tmp_path / "t.md").read_text("utf-8"))
    for page in map(Cells, (rendered, (tmp_path / "t.html").read_text("utf-8"))):
        assert set(NAMES) < set(page.texts) and not page.tags & {"img", "a", "em"}
    refused = peers.run("me", "standings", folder, "--output", tmp_path / "t.xlsx")
    assert refused.returncode == 2 and ".csv, .md or .html" in refused.stderr


async def test_the_menus_table_is_the_verified_one(sessions, peers):
    house = sessions.data_dir("house")
    for player, level in [("Ana", "easy"), ("Bea", "easy"), ("Ana", "hard"), ("Bea", "easy")]:
        options = Options(player=player, bot=load.load("medium"))
        await factory.against(house, options, torosnet.Rules(), level).play()
    verified = rows(peers.run("house", "standings", "--json"))
    assert sorted(row["name"] for row in verified) == ["Ana", "Bea", "easy", "hard"]
    for table in (house.tallies.table(), house.tallies.table("2000")):
        assert msgspec.to_builtins(table) == verified
    assert house.tallies.table("2999") == []
