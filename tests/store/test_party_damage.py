"""A party in mid-evening meets each kind of damage. The benchmark does the same at random."""

import asyncio
import re
import shutil
from contextlib import closing
from itertools import takewhile

import pytest

import torosnet
from tests.support import party_damage
from tests.support.party_damage import RULES, Evening, Phones, results_of, running
from tests.support.peers import ROOT
from torosnet.errors import TorosnetError
from torosnet.party.actions import Again, End
from torosnet.runtime.options import Options
from torosnet.runtime.party.entrant import RemoteEntrant
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.party.opening import Settings, open_party, unfinished
from torosnet.runtime.session import Session
from torosnet.store.data_dir import DataDir
from torosnet.store.party_folder import PartyFolder
from torosnet.store.repair import repair

FROZEN = ROOT / "tests" / "fixtures" / "3" / "casa"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return asyncio.run(Evening(tmp_path_factory.mktemp("evening")).play())


@pytest.fixture
def evening(played):
    played.before = played.lay_out()
    return played


@pytest.fixture
def released(tmp_path):
    """As the last release left it, with no second copy of anything."""
    return shutil.copytree(FROZEN, tmp_path / "casa")


def flip(path, line=1, column=30):
    data = bytearray(path.read_bytes())
    data[sum(map(len, data.splitlines(keepends=True)[: line - 1])) + column] ^= 4
    path.write_bytes(data)


def one(home, pattern):
    return sorted(home.glob(pattern))[0]


def lose(home, *patterns):
    for path in [path for pattern in patterns for path in home.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def opened(home, **settings):
    """The party as it is taken up, and the codes of what is said before play goes on."""
    with closing(DataDir(home)) as data_dir:
        party = open_party(data_dir, Settings(name="Casa", **settings))
    return party, [each.code for each in party.notices]


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


DAMAGE = {
    "a record": lambda home: flip(one(home, "parties/*/*.jsonl"), line=5),
    "line 1": lambda home: flip(one(home, "parties/*/party.log")),
    "line 9": lambda home: flip(one(home, "parties/*/party.log"), line=9),
    "a cut log": lambda home: one(home, "parties/*/party.log").write_text(""),
    "no folder": lambda home: lose(home, "parties"),
}


@pytest.mark.system
@pytest.mark.parametrize("damage", DAMAGE)
def test_the_partys_folder_is_put_back(evening, damage):
    DAMAGE[damage](evening.live)
    party, said = opened(evening.live)
    assert (results_of(party.party), said) == (evening.before, ["party_restored"])
    assert (
        contents(evening.copies[-1] / "parties").items()
        <= contents(evening.live / "parties").items()
    )
    assert opened(evening.live)[1] == []


@pytest.mark.parametrize("damage", ["a record", "line 1", "line 9"])
def test_a_flipped_bit_in_a_party_of_the_last_release_is_put_right(released, damage):
    DAMAGE[damage](released)
    party, said = opened(released)
    assert said == ["party_restored"]
    assert party.party.standings() == torosnet.standings(one(FROZEN, "parties/*"))


@pytest.mark.parametrize("name", ["identity.key", "items.backup"])
def test_a_flipped_bit_in_the_key_or_the_settings_changes_nothing(evening, name):
    flip(evening.live / name, line=1 + (name == "items.backup"))
    party, said = opened(evening.live)
    assert (results_of(party.party), said) == (evening.before, [])
    assert party.writer.memory.code == evening.code


def test_a_party_that_was_run_with_another_key_is_not_replaced_in_silence(evening):
    lose(evening.live, "identity.key")
    with pytest.raises(TorosnetError, match=r"another key.*--new"):
        opened(evening.live)
    assert not opened(evening.live, is_new=True)[0].is_resumed


@pytest.mark.parametrize(
    "damage",
    [
        lose,
        lambda home, name: flip(home / name, column=(home / name).read_text().index('"code"') + 1),
    ],
    ids=["lost", "flipped"],
)
def test_a_party_whose_settings_are_lost_is_locked_with_a_new_code_and_keeps_its_bot(
    released, damage
):
    damage(released, "party.json")
    party, said = opened(released)
    memory = party.writer.memory
    assert (party.is_resumed, said) == (True, ["damaged_party"])
    assert memory.code not in (None, "14-maleta-gota-pimienta")
    assert [party.party.members[key].name for key in memory.bots] == ["Toro"]


def test_a_record_that_no_copy_holds_costs_only_its_pairing(evening):
    log = one(evening.live, "parties/*/party.log")
    match = re.search(r'"match":"(\w{16})\w+","pairing":1,', log.read_text())[1]
    lose(evening.live, f"**/{match}.jsonl", "torosnet.sqlite*")
    party, said = opened(evening.live)
    assert (results_of(party.party), said) == (
        evening.before | {1: (None, False)},
        ["damaged_party"],
    )
    assert torosnet.standings(log.parent) == party.party.standings()


@pytest.mark.system
async def test_matches_that_are_lost_with_the_database_are_played_again(evening):
    lose(evening.live, "torosnet.sqlite*")
    faults, _cures, said = await evening.finish(evening.before)
    assert (faults, set(said)) == (set(), {"damaged_party"})
    table = torosnet.standings(one(evening.live, "parties/*"))
    assert [(row.played, row.awarded) for row in table] == [(3, 0)] * 4


async def test_a_cut_key_costs_only_its_player_who_can_come_back_with_it(evening):
    key = evening.live / "players" / f"{evening.keys['Cid'][:16]}.key"
    whole = key.read_bytes()
    key.write_bytes(whole[:20])
    async with running(evening.live, Phones(0)) as (host, _told):
        assert not host.party.open_for(evening.keys["Cid"])
        assert all(row.awarded == 0 for row in host.party.standings())
        with pytest.raises(TorosnetError, match="key of Cid is damaged"):
            host.admit_phone(party_damage.Phone("Cid" * 9, None))
        assert host.admit_phone(party_damage.Phone("Ana" * 9, None)) == evening.keys["Ana"]
        key.write_bytes(whole)
        assert host.admit_phone(party_damage.Phone("Cid" * 9, None)) == evening.keys["Cid"]


@pytest.mark.system
@pytest.mark.parametrize("record", [None, "inside", "../outside"])
def test_a_party_run_from_a_copy_writes_nothing_into_the_original(tmp_path, record):
    home, copy = tmp_path / "first" / "home", tmp_path / "copy"
    first, _ = opened(home, rules=RULES, record=record and str(home / record))
    shutil.copytree(home, copy)
    before = contents(home.parent)
    second, said = opened(copy)
    assert (second.party.id, said) == (first.party.id, ["party_moved"] * (record == "../outside"))
    assert second.writer.folder.path.is_relative_to(copy)
    assert second.writer.folder.log_text() == first.writer.folder.log_text()
    assert contents(home.parent) == before


@pytest.mark.system
async def test_a_party_whose_port_is_busy_leaves_nothing_unfinished(tmp_path):
    async with running(tmp_path / "other", Phones()) as (_host, told):
        with closing(DataDir(tmp_path / "home")) as data_dir:
            with pytest.raises(TorosnetError, match="port"):
                PartyHost(data_dir, Settings(name="Casa", rules=RULES), "127.0.0.1", told[0].port)
            assert not unfinished(data_dir)


def test_repair_restores_a_partys_folder_too(evening):
    DAMAGE["a record"](evening.live)
    assert [each.code for each in repair(DataDir(evening.live)).parties] == ["party_restored"]
    assert torosnet.standings(one(evening.live, "parties/*"))


def test_a_log_that_lost_its_end_in_every_copy_is_said_and_has_one_table(released):
    log = one(released, "parties/*/party.log")
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:6]))
    party, said = opened(released)
    assert (said, len(list(log.parent.glob("*.jsonl.old1")))) == (["damaged_party"], 2)
    assert torosnet.standings(log.parent) == party.party.standings()


def test_a_flipped_bit_in_the_folders_name_in_the_last_releases_settings_costs_nothing(released):
    settings = released / "party.json"
    settings.write_text(settings.read_text().replace("2026-12-30", "2026-12-31"))
    party, said = opened(released)
    assert (len(party.party.ended), said) == (2, [])


def test_repair_leaves_a_folder_to_the_party_that_used_it_last(tmp_path):
    first, _ = opened(tmp_path)
    shutil.rmtree(first.writer.folder.path)
    second, _ = opened(tmp_path, is_new=True)
    before = contents(first.writer.folder.path)
    assert repair(DataDir(tmp_path)).parties == []
    assert contents(second.writer.folder.path) == before


async def test_a_folder_that_goes_in_mid_party_is_whole_at_the_end(evening):
    async with running(evening.live, Phones()) as (host, told):
        lose(evening.live, "parties")
        for name in evening.keys:
            host.admit_phone(party_damage.Phone(name * 9, None))
        await party_damage.until(lambda: host.party.phase == "over")
    assert "party_restored" in [getattr(each, "code", None) for each in told]
    assert torosnet.standings(host.writer.folder.path) == host.party.standings()


async def test_a_match_whose_record_is_whole_is_not_played_again(evening):
    log = one(evening.live, "parties/*/party.log")
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join(takewhile(lambda line: '"decide"' not in line, lines)))
    first = int(re.search(r'"pairing":(\d+),"type":"decide"', "".join(lines))[1])
    lose(evening.live, "torosnet.sqlite*")
    async with running(evening.live, Phones(0)) as (host, _told):
        assert results_of(host.party)[first] == evening.before[first]


async def test_after_playing_again_a_phones_player_can_come_from_a_computer(tmp_path):
    async with running(tmp_path, Phones(), stays=True) as (host, told):
        key, first = host.admit_phone(party_damage.Phone("a" * 20, "Ana")), host.party
        host.set_status(key, "left")
        host.set_presence(key, False)
        host.act(End())
        host.act(Again())
        await party_damage.until(lambda: host.party is not first)
        entrant = RemoteEntrant(
            host.data_dir, Options(player="Ana", bind="127.0.0.1"), f"127.0.0.1:{told[0].port}"
        )
        entering = asyncio.create_task(entrant.run(Session.play))
        await party_damage.until(lambda: entrant.machine.place or host.is_closed)
        host.act(End())
        assert (await entering, host.party.members[key].kind) == ("over", "computer")


def test_little_of_a_junk_log_is_read(tmp_path):
    (tmp_path / "party.log").write_bytes(b"junk " * 2_000_000)
    assert len(PartyFolder(tmp_path).log_text()) < 1_000_000


@pytest.mark.slow
def test_a_slice_of_the_benchmark(tmp_path):
    counts, failures = party_damage.run_cases(tmp_path, range(10))
    assert (counts["cases"], failures) == (10, [])
