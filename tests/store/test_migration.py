"""The first release's database becomes the present one, whole or not at all."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.peers import PATIENCE, ROOT
from tests.support.windows import IS_WINE
from torosnet.store import database
from torosnet.store.data_dir import DataDir
from torosnet.verifier.standings import report, score_some_earlier_matches

# It ends without any cleaning up, as kill -9 would, just before its Nth SQL statement.
DYING = """
import os, sqlite3, sys
from itertools import count
from pathlib import Path
from torosnet.store.data_dir import DataDir
from torosnet.verifier.standings import score_some_earlier_matches

statements, connect = count(), sqlite3.connect

def dying(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda _: next(statements) == int(sys.argv[2]) and os._exit(9))
    return connection

sqlite3.connect = dying
score_some_earlier_matches(DataDir(Path(sys.argv[1])))
"""


def first_release(to):
    return shutil.copytree(ROOT / "tests" / "fixtures" / "1" / "ana", to)


def released_rows(folder):
    with closing(sqlite3.connect(folder / "torosnet.sqlite")) as connection:
        tables = ("matches", "entries", "openings", "players")
        # Later versions add columns after the first twelve.
        return [[row[:12] for row in connection.execute(f"SELECT * FROM {t}")] for t in tables]


def table_of(folder):
    with closing(DataDir(folder)) as data_dir:
        while score_some_earlier_matches(data_dir):
            pass
        return data_dir.tallies.table()


def test_the_earlier_matches_reach_the_menus_table(tmp_path):
    folder = first_release(tmp_path / "home")
    verified = report([]).table
    assert [row.played for row in verified] == [2, 2]
    assert table_of(folder) == verified


def test_reading_migrates_nothing(tmp_path):
    folder = first_release(tmp_path / "home")
    before = (folder / "torosnet.sqlite").read_bytes()
    with closing(DataDir(folder, read_only=True)) as data_dir:
        assert len(data_dir.matches_of(data_dir.local_players.first).recent()) == 3
    assert (folder / "torosnet.sqlite").read_bytes() == before


@pytest.mark.parametrize("share", range(2))
@pytest.mark.slow
def test_a_kill_at_any_statement_loses_nothing(tmp_path, share):
    clean = first_release(tmp_path / "clean")
    rows, table = released_rows(clean), table_of(clean)
    # Wine is too slow to start a process for each.
    for statement in range(share, 200, 10 if IS_WINE else 2):
        folder = first_release(tmp_path / str(statement))
        killed = subprocess.run(
            [sys.executable, "-c", DYING, folder, str(statement)], timeout=PATIENCE
        )
        assert (table_of(folder), released_rows(folder)) == (table, rows)
        if killed.returncode != 9:
            break
    assert killed.returncode == 0 and statement > database.MIGRATIONS[1].count("CREATE")


# The same, but it also dies before its Nth change to a file, and it reads the players.
DYING_AMONG_FILES = DYING.replace(
    "score_some_earlier_matches(DataDir(Path(sys.argv[1])))",
    """
def hook(event, _):
    if event in ("os.rename", "os.remove") and next(statements) == int(sys.argv[2]):
        os._exit(9)

sys.addaudithook(hook)
DataDir(Path(sys.argv[1])).local_players.all()
""",
)


def small_things(folder):
    with closing(DataDir(folder, read_only=True)) as data_dir:
        kinds = ("player", "browser", "practice", "party")
        return {kind: data_dir.items.all(kind, object) for kind in kinds}


@pytest.mark.slow
def test_a_kill_while_the_last_releases_files_are_moved_in_loses_nothing(tmp_path):
    frozen = ROOT / "tests" / "fixtures" / "3" / "casa"
    clean = shutil.copytree(frozen, tmp_path / "clean")
    things, rows = small_things(clean), released_rows(clean)
    assert all(things.values())
    for step in range(200):
        folder = shutil.copytree(frozen, tmp_path / str(step))
        killed = subprocess.run(
            [sys.executable, "-c", DYING_AMONG_FILES, folder, str(step)], timeout=PATIENCE
        )
        assert (small_things(folder), released_rows(folder)) == (things, rows)
        if killed.returncode != 9:
            break
    assert (killed.returncode, step > 20, list(folder.rglob("*.json"))) == (0, True, [])
