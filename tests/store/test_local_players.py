"""The players of one computer, as two windows on one data folder see them."""

import shutil

import pytest

from torosnet.errors import InputError, StorageError
from torosnet.store import earlier_files
from torosnet.store.data_dir import DataDir
from torosnet.store.files import with_a_bit_flipped

pytestmark = pytest.mark.system


@pytest.fixture
def players(tmp_path):
    return DataDir(tmp_path).local_players


def test_the_store_is_not_read_again_for_each_player_who_arrives(players, monkeypatch):
    reads, read = [], earlier_files.read
    monkeypatch.setattr(earlier_files, "read", lambda folder: reads.append(folder) or read(folder))
    for number in range(20):
        assert players.find(f"p{number}") is None
        key = players.key_of(players.named(f"p{number}")).public
        assert players.key_for(key).public == key
    assert len(reads) == 1


def test_what_another_window_changes_is_seen_at_once(players, tmp_path):
    other = DataDir(tmp_path).local_players
    ana = players.named("Ana")
    assert players.find("Ana") == ana

    other.rename(ana, "Anita")
    eva = other.named("Eva")
    assert (players.find("Ana"), players.find("Anita").id) == (None, ana.id)
    assert players.find("Eva") == eva


@pytest.mark.parametrize("name", [None, "Ana"])
def test_a_flipped_bit_in_a_key_is_put_right_and_a_cut_key_is_refused(players, tmp_path, name):
    player = players.named(name)
    public = players.key_of(player).public
    (path,) = tmp_path.rglob("*.key") if name is None else (tmp_path / "players").glob("*.key")
    whole = path.read_bytes()
    for damaged in list(with_a_bit_flipped(whole))[::97]:
        path.write_bytes(damaged)
        assert players.key_of(player).public == public
        assert bytes.fromhex(path.read_text()) == bytes.fromhex(whole.decode())
    path.write_bytes(whole[:30])
    with pytest.raises(StorageError, match="is damaged"):
        players.key_of(player)


def test_the_first_players_key_can_be_replaced_on_purpose(players, tmp_path):
    old, other = players.key_of(players.first), DataDir(tmp_path / "other").key
    shutil.copy(tmp_path / "other" / "identity.key", tmp_path)
    assert players.key_of(players.first).public == other.public != old.public


def store_name(tmp_path, player, name):
    DataDir(tmp_path).items.put("player", player.id, {"name": name})


def test_only_the_same_name_finds_a_player(players):
    made = [players.named(name) for name in ("Lina", "Li Na", "Ana 🐄", "Ana 🐂", "राम", "रमा")]
    assert len({player.id for player in made}) == len(made)
    assert players.named("LÍ  NA") == made[1]
    with pytest.raises(InputError, match="cannot be seen"):
        players.named("\u200b")


def test_stored_players_whose_names_are_now_one_or_unseen_keep_their_keys(players, tmp_path):
    stored = [players.named(name) for name in "abc"]
    for player, name in zip(stored, ("❤", "❤️", "\u200b"), strict=True):
        store_name(tmp_path, player, name)
    found = [DataDir(tmp_path).local_players.find(name) for name in ("❤", "❤️", stored[2].id[:8])]
    assert [player.id for player in found] == [player.id for player in stored]
