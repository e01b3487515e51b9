"""Builds a new database from what is left of the old one and from the records."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec import Struct

from torosnet.core.referee import Referee
from torosnet.core.rules import SIDES, SideName
from torosnet.errors import N_, InputError
from torosnet.side.effects import Conclude, Save, Standing
from torosnet.store import database, files
from torosnet.store.home import Home
from torosnet.store.matches import SUMMARY_COLUMNS, Summary, read_summary
from torosnet.store.players import ACQUAINTANCE_COLUMNS, Players, read_acquaintance
from torosnet.store.salvage import Salvage
from torosnet.store.stored_match import Arrangement, StoredMatch, read_pencil


class Repaired(Struct):
    """What the new database holds. `kept` is the folder with the old one."""

    kept: Path
    matches: int = 0
    # The ids of the matches that were listed, but whose first entries are gone.
    lost: list[str] = []
    # The ids of the open matches whose secret is gone. They can only be left.
    without_secret: list[str] = []


class _Row(Struct, frozen=True):
    """What could be read of one side's row."""

    started: str
    number: int = 0
    summary: Summary | None = None
    is_listed: bool = True
    pencil: Any = None


def repair(home: Home) -> Repaired:
    """Rebuild the database. The key and the records are only read, and the old files are kept."""
    path, key = home.database_path, home.key.public
    home.close()
    with database.reporting(path), home.locked():
        report = Repaired(files.unused_name(home.path, "damaged-{}"))
        report.kept.mkdir(0o700)
        for part in filter(Path.exists, (path, database.log_of(path))):
            shutil.copy(part, report.kept)
        if _is_in_use(path):
            shutil.rmtree(report.kept)
            raise InputError(
                "database_in_use",
                N_("torosnet is running in another window. Close it, and try again."),
            )
        salvage = Salvage(report.kept / path.name)
        with files.replacing(path, mode=0o600) as draft:
            with closing(sqlite3.connect(draft)) as connection:
                # One sync at the end is enough for a file that is not yet in use.
                database.migrate(connection).execute("PRAGMA synchronous = OFF")
                _Rebuilder(connection, home, key, salvage).fill(report)
                connection.executescript("PRAGMA synchronous = FULL; VACUUM;")
            files.write(database.log_of(path), b"", mode=0o600)
    return report


def _is_in_use(path: Path) -> bool:
    """Every connection to a database with a log holds a shared lock on it."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", 0, uri=True)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;")
    except (sqlite3.Error, UnicodeDecodeError) as error:
        return getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
    return False


class _Rebuilder:
    """Fills a new database from a `Salvage`."""

    def __init__(
        self, connection: sqlite3.Connection, home: Home, key: str, salvage: Salvage
    ) -> None:
        self._key = key
        self._connection, self._home, self._salvage = connection, home, salvage
        self._rows: dict[tuple[str, SideName], _Row] = {}
        query = f"SELECT number, listed, pencil, {SUMMARY_COLUMNS} FROM matches"
        for number, listed, pencil, *columns in salvage.rows(query):
            if summary := read_summary(tuple(columns)):
                row = _Row(summary.started, number, summary, bool(listed), pencil)
                self._rows.setdefault((summary.match, summary.side), row)

    def fill(self, report: Repaired) -> None:
        home, salvage = self._home, self._salvage
        players = Players(self._connection, home.database_path)
        rows = salvage.rows(f"SELECT {ACQUAINTANCE_COLUMNS} FROM players")
        for known in filter(None, map(read_acquaintance, rows)):
            players.restore(known)
        copies = set(home.records.glob("*.jsonl"))
        copies.update(*(home.copies_of(row.summary) for row in self._rows.values() if row.summary))
        matches = salvage.find_entries(filter(os.path.isfile, copies))
        stored = {m for m in sorted(matches, key=self._age) if self._store(m, report)}
        report.matches = len(stored)
        report.lost = sorted({match for match, _ in self._rows} - stored)

    def _age(self, match: str) -> tuple[str, int]:
        return min((row.started, row.number) for row in (self._row(match, side) for side in SIDES))

    def _row(self, match: str, side: SideName) -> _Row:
        if row := self._rows.get((match, side)):
            return row
        record = self._home.record_of(match)
        written = record.stat().st_mtime if record.exists() else time.time()
        return _Row(time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(written)))

    def _store(self, match: str, report: Repaired) -> bool:
        """Store the sides of a match that were played here, and say whether there are any."""
        referee = self._salvage.referee(match)
        # A match that never began was deleted on purpose, though its bytes may remain.
        has_begun = len(referee) > 2
        sides = [
            side
            for side, player in (referee.players.items() if referee.match else ())
            if (match, side) in self._rows or (has_begun and player.key == self._key)
        ]
        for side in sides:
            row, openings = self._row(match, side), self._salvage.opening(referee, side)
            standing = _standing(referee, side, row.summary)
            if standing == "open" and not (openings or referee.has_revealed(side)):
                report.without_secret.append(match)
            # A finished match between two sides of this machine is listed once.
            is_second = len(sides) > 1 and side == "host" and standing != "open"
            stored = StoredMatch(self._connection, self._home.database_path, match, side)
            stored.create(
                Save(
                    referee, tuple(referee.in_order()), openings, read_pencil(row.pencil, referee)
                ),
                # The match may have had a code, so without its row nobody is let in to watch.
                row.summary.arrangement if row.summary else Arrangement(spectators=False),
                listed=row.is_listed if row.summary else not is_second,
                started=row.started,
            )
            stored.conclude(Conclude(referee, referee.verdict(), standing))
        return bool(sides)


def _standing(referee: Referee, side: SideName, summary: Summary | None) -> Standing:
    if not referee.has_ended(side):
        return "open"
    was_delivered = summary is None or summary.standing == "done"
    return "done" if was_delivered and all(map(referee.has_ended, SIDES)) else "undelivered"
