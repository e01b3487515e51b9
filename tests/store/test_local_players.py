"""The players of one computer, as two windows on one data folder see them."""

import pytest

from torosnet.errors import InputError
from torosnet.store import json_files
from torosnet.store.data_dir import DataDir

pytestmark = pytest.mark.system


@pytest.fixture
def players(tmp_path):
    return DataDir(tmp_path).local_players


def test_the_files_read_grow_no_faster_than_the_players_who_arrive(players, monkeypatch):
    paths, read = [], json_files.read
    monkeypatch.setattr(
        json_files, "read", lambda path, kind: paths.append(path) or read(path, kind)
    )
    for number in range(20):
        assert players.find(f"p{number}") is None
        key = players.key_of(players.named(f"p{number}")).public
        assert players.key_for(key).public == key
    # Once when it is written, and once when it is first listed.
    assert max(paths.count(path) for path in paths if path.stem != "first") == 2


def test_what_another_window_changes_is_seen_at_once(players, tmp_path):
    other = DataDir(tmp_path).local_players
    ana = players.named("Ana")
    assert players.find("Ana") == ana

    other.rename(ana, "Anita")
    eva = other.named("Eva")
    assert (players.find("Ana"), players.find("Anita").id) == (None, ana.id)
    assert players.find("Eva") == eva

    (tmp_path / "players" / f"{ana.id}.json").write_bytes(b"\0")
    assert players.find(ana.id[:8]).id == ana.id


def test_a_file_that_could_not_be_read_is_tried_again(players, tmp_path, monkeypatch):
    ana = DataDir(tmp_path).local_players.named("Ana")

    def in_use(path, kind):
        raise PermissionError

    with monkeypatch.context() as patch:
        patch.setattr(json_files, "read", in_use)
        assert players.find("Ana") is None
    assert players.find("Ana") == ana


def store_name(tmp_path, player, name):
    json_files.write(tmp_path / "players" / f"{player.id}.json", {"name": name})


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
