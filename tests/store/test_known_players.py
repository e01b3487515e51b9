"""Which keys are known under which names."""

import sqlite3
from contextlib import closing

import pytest

from torosnet.core.verdict import Player
from torosnet.store.data_dir import DataDir

FIRST, SECOND = "1" * 64, "2" * 64


@pytest.fixture
def known(tmp_path):
    with closing(DataDir(tmp_path)) as data_dir:
        yield data_dir.known_players


@pytest.mark.parametrize(
    ("name", "familiarity"),
    [("PÁBLO", "changed"), ("PabIo", "changed"), ("Pаblo", "changed"), ("Pab lo", "new")],
    ids=ascii,
)
def test_a_new_key_is_noticed_under_a_name_that_looks_like_a_known_one(known, name, familiarity):
    known.played(Player("Pablo", FIRST), None)
    assert known.familiarity(Player(name, SECOND)) == familiarity


def test_trusting_a_look_alike_does_not_give_it_the_other_name(known):
    known.played(Player("Pablo", FIRST), None)
    known.played(Player("PabIo", SECOND), None)
    assert known.trust("PabIo").key == SECOND
    assert known.familiarity(Player("PabIo", SECOND)) == "known"
    assert known.familiarity(Player("Pablo", SECOND)) == "changed"
    assert known.familiarity(Player("Pablo", FIRST)) == "known"


def test_a_row_is_found_by_its_name_whatever_its_label(known, tmp_path):
    known.played(Player("Li Na", FIRST), "10.0.0.2:4271")
    with closing(sqlite3.connect(tmp_path / "torosnet.sqlite")) as database, database:
        database.execute("UPDATE players SET label = 'lina'")
    assert known.familiarity(Player("Lina", SECOND)) == "new"
    assert known.familiarity(Player("li na", FIRST)) == "known"
    known.played(Player("li na", FIRST), None)
    assert [(each.name, each.address) for each in known.all()] == [("Li Na", "10.0.0.2:4271")]
