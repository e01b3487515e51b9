"""The data folder, which holds an installation's key, database and records."""

import sqlite3
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from torosnet.core.crypto import SigningKey
from torosnet.store import database, files, location, records
from torosnet.store.local_players import FIRST, LocalPlayer, LocalPlayers
from torosnet.store.matches import Matches, Summary
from torosnet.store.players import Players
from torosnet.store.results import Results


class DataDir:
    """The data folder. Each file is created on first use, or never with `read_only`."""

    def __init__(self, path: Path | None = None, *, read_only: bool = False) -> None:
        self.path = path or Path(location.location())
        self.records = self.path / "records"
        self.database_path = self.path / location.DATABASE
        self.local_players = LocalPlayers(self.path, self.locked)
        self._read_only = read_only

    @cached_property
    def key(self) -> SigningKey:
        """The first player's."""
        return self.local_players.key_of(self.local_players.first)

    def has_key(self, key: str) -> bool:
        return key in self._local_keys

    def matches_of(self, player: LocalPlayer) -> Matches:
        """The first player also has any match whose key is no longer here."""
        owners = self.local_players.by_key()

        def is_theirs(summary: Summary) -> bool:
            # A match with both sides on this machine is listed once, for both of them.
            is_local = summary.stored_options.against is not None
            keys = [
                each.key
                for side, each in summary.players.items()
                if is_local or side == summary.side
            ]
            ids = [owners[key].id if key in owners else FIRST for key in keys]
            return player.id in ids

        return self.matches.only(is_theirs)

    @cached_property
    def results(self) -> Results:
        return Results(self._database, self.database_path)

    @cached_property
    def _local_keys(self) -> set[str]:
        return set(self.local_players.by_key())

    @cached_property
    def matches(self) -> Matches:
        return Matches(self._database, self.database_path)

    @cached_property
    def players(self) -> Players:
        return Players(self._database, self.database_path)

    def record_of(self, match: str) -> Path:
        """Where the match's record goes, unless the player chose another place."""
        return self.records / records.file_name(match)

    def copies_of(self, summary: Summary) -> list[Path]:
        """The record files that may hold entries of a stored match."""
        chosen = summary.stored_options.record
        return [self.record_of(summary.match), *([Path(chosen)] if chosen else [])]

    def locked(self) -> AbstractContextManager[object]:
        """Keep other processes from making the key or the database, or from writing a record."""
        from filelock import FileLock  # Slow to load, and the menu needs no lock.

        files.make_private_folder(self.path)
        return FileLock(self.path / "setup.lock", timeout=30)

    def close(self) -> None:
        """Close the database. It is opened again if it is needed."""
        opened = vars(self)
        for name in ("matches", "players", "results"):
            opened.pop(name, None)
        if connection := opened.pop("_database", None):
            if self._read_only:
                connection.close()
            else:
                database.close(connection, self.database_path)

    @cached_property
    def _database(self) -> sqlite3.Connection:
        if self._read_only:
            return database.connect_to_read(self.database_path)
        with files.reporting(self.database_path), self.locked():
            return database.connect(self.database_path)
