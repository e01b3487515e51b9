"""The data folder's small JSON files, as an editor may save them and as a disk may damage them."""

import pytest

from torosnet.store import party_memory
from torosnet.store.browsers import Browsers
from torosnet.store.data_dir import DataDir
from torosnet.store.party_memory import PartyMemory

pytestmark = pytest.mark.system


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_they_can_be_saved_again_by_an_editor(tmp_path, encoding):
    players, memory = DataDir(tmp_path).local_players, PartyMemory(last_champions=("Inés",))
    player = players.named("Inés")
    party_memory.remember(tmp_path, memory)
    Browsers(tmp_path).give("key", "browser")
    for path in tmp_path.rglob("*.json"):
        path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert players.find("Inés") == player
    assert party_memory.recall(tmp_path) == memory
    assert Browsers(tmp_path).keys_of("browser") == ["key"]


@pytest.mark.parametrize("junk", [b"", b'{"folder":"\xff"}', b'{"x":' + b"[" * 100_000], ids=len)
def test_a_party_is_found_though_what_was_remembered_is_damaged(tmp_path, junk):
    (folder := tmp_path / "parties" / "one").mkdir(parents=True)
    (folder / "party.log").touch()
    (tmp_path / "party.json").write_bytes(junk)
    assert party_memory.recall(tmp_path) == PartyMemory(folder=str(folder))
