"""The data folder, which holds an installation's key, database and records."""

import sqlite3
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from torosnet.core.crypto import SigningKey
from torosnet.errors import N_, StorageError
from torosnet.store import database, files, location, records
from torosnet.store.matches import Matches, Summary
from torosnet.store.players import Players


class DataDir:
    """The data folder. Each file is created on first use, or never with `read_only`."""

    def __init__(self, path: Path | None = None, *, read_only: bool = False) -> None:
        self.path = path or Path(location.location())
        self.records = self.path / "records"
        self.database_path = self.path / location.DATABASE
        self._key_path = self.path / "identity.key"
        self._read_only = read_only

    @cached_property
    def key(self) -> SigningKey:
        path = self._key_path
        with files.reporting(self.path):
            if not path.exists():
                with self.locked():
                    if not path.exists():
                        files.write(path, f"{SigningKey().private.hex()}\n".encode(), mode=0o600)
            try:
                with path.open("rb") as file:
                    return SigningKey(bytes.fromhex(files.as_text(file).read(1024)))
            except ValueError as error:
                raise StorageError(
                    "bad_identity",
                    N_(
                        "The key in {path} is damaged. Put back a copy from a backup, "
                        "or move it away to get a new key."
                    ),
                    path=path,
                ) from error

    def has_key(self, key: str) -> bool:
        return self._key_path.exists() and self.key.public == key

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
        opened.pop("matches", None)
        opened.pop("players", None)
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
