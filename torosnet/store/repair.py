"""Builds a new database from what is left of the old one and from the records."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.engine.effects import Completion, Conclude, Save
from torosnet.errors import N_, InputError, TorosnetError
from torosnet.store import database, files
from torosnet.store.data_dir import DataDir
from torosnet.store.entries_and_secrets import StoredMatch, StoredOptions, read_notes
from torosnet.store.known_players import KNOWN_PLAYER_COLUMNS, KnownPlayers, read_known_player
from torosnet.store.members import Teams
from torosnet.store.parties import Parties
from torosnet.store.salvage import MatchRow, Salvage


class Repaired(Struct):
    """What the new database holds. `kept` is the folder with the old one."""

    kept: Path
    matches: int = 0
    # The ids of the matches that were listed, but whose first entries are gone.
    lost: list[str] = []
    # The ids of the open matches whose secret is gone. They can only be left.
    without_secret: list[str] = []
    # What was found wrong with the parties' folders.
    parties: list[TorosnetError] = []


def repair(data_dir: DataDir) -> Repaired:
    """Rebuild the database, and restore the parties' folders. The old database is kept."""
    data_dir.close()
    with closing(DataDir(data_dir.path, read_only=True)) as reader:
        path, keys = reader.database_path, set(reader.local_players.by_key())
        teams = reader.members.all()
    with database.reporting(path), data_dir.locked():
        report = Repaired(files.unused_name(data_dir.path, "damaged-{}"))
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
                _Rebuilder(connection, data_dir, keys, teams, salvage).fill(report)
                connection.executescript("PRAGMA synchronous = FULL; VACUUM;")
            files.write(database.log_of(path), b"", mode=0o600)
    with closing(DataDir(data_dir.path)) as rebuilt:
        report.parties = list(_restore_parties(rebuilt))
    return report


def _restore_parties(data_dir: DataDir) -> Iterator[TorosnetError]:
    """Those in the data folder. One that has been deleted is not brought back."""
    parties = Parties(data_dir)
    for party, folder in parties.folders().items():
        if folder.path.is_relative_to(data_dir.path) and folder.path.is_dir():
            try:
                yield from parties.restore(parties.read(party, folder), folder).notices
            except TorosnetError as error:
                yield error


def _is_in_use(path: Path) -> bool:
    """Every connection to a database with a log holds a shared lock on it."""
    try:
        with closing(sqlite3.connect(database.uri_of(path, "mode=rw"), 0, uri=True)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;")
    except (sqlite3.Error, UnicodeDecodeError) as error:
        return getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
    return False


class _Rebuilder:
    """Fills a new database from a `Salvage`."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        data_dir: DataDir,
        keys: set[str],
        teams: Teams,
        salvage: Salvage,
    ) -> None:
        self._keys, self._teams = keys, teams
        self._connection, self._data_dir, self._salvage = connection, data_dir, salvage
        self._rows = {(row.match, row.side): row for row in reversed([*salvage.match_rows()])}

    def fill(self, report: Repaired) -> None:
        data_dir, salvage = self._data_dir, self._salvage
        players = KnownPlayers(self._connection, data_dir.database_path)
        rows = salvage.rows(f"SELECT {KNOWN_PLAYER_COLUMNS} FROM players")
        for known in filter(None, map(read_known_player, rows)):
            players.restore(known)
        self._keep_the_second_copies()
        copies = set(data_dir.records.glob("*.jsonl"))
        copies.update(
            data_dir.path / (row.stored_options.record or "") for row in self._rows.values()
        )
        matches = salvage.find_entries(filter(os.path.isfile, copies))
        stored = {m for m in sorted(matches, key=self._age) if self._store(m, report)}
        report.matches = len(stored)
        report.lost = sorted({match for match, _ in self._rows} - stored)

    def _keep_the_second_copies(self) -> None:
        """Each row is checked when it is used, so a damaged one does no harm."""
        with self._connection as connection:
            for table, columns in (
                ("items", ("kind", "key", "line")),
                ("party_lines", ("rowid", "party", "lines")),
                ("party_records", ("match", "record")),
            ):
                names, slots = ", ".join(columns), ", ".join("?" * len(columns))
                rows = self._salvage.rows(f"SELECT {names} FROM {table}")
                connection.executemany(
                    f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({slots})", rows
                )

    def _age(self, match: str) -> tuple[datetime, int]:
        rows = [self._rows[match, side] for side in SIDES if (match, side) in self._rows]
        return min((row.started, row.number) for row in rows or [self._row(match, "host")])

    def _row(self, match: str, side: SideName) -> MatchRow:
        if row := self._rows.get((match, side)):
            return row
        # Both sides of a match against a bot or a phone have the same options.
        if (row := self._rows.get((match, OTHER[side]))) and row.stored_options.against:
            return row
        record = self._data_dir.record_of(match)
        started = (
            datetime.fromtimestamp(record.stat().st_mtime, UTC)
            if record.exists()
            else datetime.now(UTC)
        )
        # The match may have had a code, so without its row nobody is let in to watch.
        return MatchRow(match, side, started, StoredOptions(spectators=False), "done")

    def _store(self, match: str, report: Repaired) -> bool:
        """Store the sides of a match that were played here, and say whether there are any."""
        referee = self._salvage.referee(match)
        # A match that never began was deleted on purpose, though its bytes may remain.
        has_begun = len(referee) > 2
        sides = [
            side
            for side, player in (referee.players.items() if referee.match else ())
            if (match, side) in self._rows
            or (has_begun and (player.key in self._keys or (match, player.key) in self._teams))
        ]
        for side in sides:
            row, openings = self._row(match, side), self._salvage.opening(referee, side)
            standing, key = _standing(referee, side, row), referee.players[side].key
            if standing == "undelivered" and key not in self._keys and (match, key) in self._teams:
                # A teammate's copy. Only the captain has anything to deliver.
                standing = "done"
            if standing == "open" and not (openings or referee.has_revealed(side)):
                report.without_secret.append(match)
            # The other side of a match against a bot or a phone is not listed.
            is_hidden = side == "host" and row.stored_options.against is not None
            stored = StoredMatch(self._connection, self._data_dir.database_path, match, side)
            stored.create(
                Save(referee, tuple(referee.in_order()), openings, read_notes(row.notes, referee)),
                row.stored_options,
                listed=not is_hidden,
                started=row.started,
            )
            stored.conclude(Conclude(referee, referee.verdict(), standing))
        return bool(sides)


def _standing(referee: Referee, side: SideName, row: MatchRow) -> Completion:
    if not referee.has_ended(side):
        return "open"
    is_done = row.standing == "done" and all(map(referee.has_ended, SIDES))
    return "done" if is_done else "undelivered"
