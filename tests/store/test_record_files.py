"""Writing a record over a file that is already there."""

import pytest

import torosnet
from torosnet.core import record
from torosnet.core.referee import Referee
from torosnet.store import records

pytestmark = pytest.mark.system


def played(path):
    torosnet.duel(torosnet.bot("hard"), torosnet.bot("hard"), torosnet.Rules(3), record=path)
    referee = Referee()
    assert not record.read_into(referee, records.text_of(path))
    return referee


def test_a_damaged_record_is_kept_as_damaged_wherever_the_damage_is(tmp_path):
    """Damage to the accept changes the match's id, but does not make it another match."""
    referee = played(path := tmp_path / "mine.jsonl")
    whole = path.read_bytes()
    for at in range(0, len(b"".join(whole.splitlines()[:3])), 13):
        path.write_bytes(damaged := whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        kept = records.write(path, referee)
        assert (kept.name, kept.read_bytes()) == ("mine.jsonl.damaged1", damaged), at
        assert path.read_bytes() == whole
        kept.unlink()


def test_a_sound_record_of_another_match_keeps_its_extension(tmp_path):
    played(path := tmp_path / "mine.jsonl")
    other = path.read_bytes()
    kept = records.write(path, played(tmp_path / "new.jsonl"))
    assert (kept.name, kept.read_bytes()) == ("mine.old1.jsonl", other)
