"""One installation: its key and its database."""

import sqlite3
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from torosnet.core.crypto import SigningKey
from torosnet.errors import N_, StorageError
from torosnet.store import database, files, folder
from torosnet.store.matches import Matches
from torosnet.store.players import Players


class Home:
    """Each part is made on first use, so a command that only reads creates nothing."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or Path(folder.location())
        self.records = self.path / "records"
        self._key_path = self.path / "identity.key"
        self._database_path = self.path / folder.DATABASE

    @cached_property
    def key(self) -> SigningKey:
        path = self._key_path
        with files.reporting(self.path):
            if not path.exists():
                with self._setting_up():
                    if not path.exists():
                        files.write(path, f"{SigningKey().private.hex()}\n".encode(), mode=0o600)
            try:
                return SigningKey(bytes.fromhex(path.read_text("ascii")))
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
        return Matches(self._database, self._database_path)

    @cached_property
    def players(self) -> Players:
        return Players(self._database, self._database_path)

    def close(self) -> None:
        if "_database" in vars(self):
            self._database.close()

    @cached_property
    def _database(self) -> sqlite3.Connection:
        with files.reporting(self._database_path), self._setting_up():
            return database.connect(self._database_path)

    def _setting_up(self) -> AbstractContextManager[object]:
        """Two terminals that start together must end up with one key and one database."""
        from filelock import FileLock  # Slow to load, and the front door needs no lock.

        files.make_private_folder(self.path)
        return FileLock(self.path / "setup.lock", timeout=30)
