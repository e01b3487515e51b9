"""The data folder, which holds an installation's key, database and records."""

import sqlite3
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from torosnet.core.crypto import SigningKey
from torosnet.core.rules import SideName
from torosnet.errors import N_, InputError
from torosnet.store import database, files, location, records
from torosnet.store.items import Items
from torosnet.store.known_players import KnownPlayers
from torosnet.store.local_players import FIRST, LocalPlayer, LocalPlayers
from torosnet.store.matches import Matches, MatchSummary
from torosnet.store.members import Members
from torosnet.store.tallies import Tallies

if TYPE_CHECKING:
    from filelock import FileLock


class DataDir:
    """The data folder. Each file is created on first use, or never with `read_only`."""

    def __init__(self, path: Path | None = None, *, read_only: bool = False) -> None:
        self.path = path or Path(location.location())
        self.records = self.path / "records"
        self.database_path = self.path / location.DATABASE
        self.items = Items(self.path, lambda: self.connection, self.locked, read_only=read_only)
        self.local_players = LocalPlayers(self.path, self.items, self.locked, read_only=read_only)
        self.members = Members(self.items)
        self._read_only = read_only

    @cached_property
    def key(self) -> SigningKey:
        """The first player's."""
        return self.local_players.key_of(self.local_players.first)

    def has_key(self, key: str) -> bool:
        return key in self._local_keys

    def matches_of(self, player: LocalPlayer) -> Matches:
        """Those of their teams too. The first player also has any whose keys are no longer here."""
        owners, teams = self.local_players.by_key(), self.members.all()

        def is_theirs(summary: MatchSummary) -> bool:
            # A match with both sides on this machine is listed once, for both of them.
            is_local = summary.stored_options.against is not None
            keys = [
                each.key
                for side, each in summary.players.items()
                if is_local or side == summary.side
            ]
            return any(player.id in ids_behind(summary.match, key) for key in keys)

        def ids_behind(match: str, side_key: str) -> list[str]:
            keys = [side_key, *(each.key for each in teams.get((match, side_key), ()))]
            return [owners[key].id for key in keys if key in owners] or [FIRST]

        return self.matches.only(is_theirs)

    @cached_property
    def tallies(self) -> Tallies:
        return Tallies(self.connection, self.database_path, self.members)

    @cached_property
    def _local_keys(self) -> set[str]:
        return set(self.local_players.by_key())

    @cached_property
    def matches(self) -> Matches:
        return Matches(self.connection, self.database_path)

    @cached_property
    def known_players(self) -> KnownPlayers:
        return KnownPlayers(self.connection, self.database_path)

    def key_to_play(self, summary: MatchSummary, side: SideName) -> SigningKey:
        """The key with which this side of a stored match is signed."""
        key = summary.players[side].key
        if self.members.of(summary.match, key) and key not in self.local_players.by_key():
            said = N_("You were a teammate in that match. Only its captain can go on with it.")
            raise InputError("not_the_captain", said)
        return self.local_players.key_for(key)

    def record_of(self, match: str) -> Path:
        """Where the match's record goes, unless the player chose another place."""
        return self.records / records.file_name(match)

    def copies_of(self, summary: MatchSummary) -> list[Path]:
        """The record files that may hold entries of a stored match."""
        chosen = summary.stored_options.record
        return [self.record_of(summary.match), *([self.path / chosen] if chosen else [])]

    def to_store(self, path: Path) -> str:
        """A path as it is stored. One within this folder is relative, so the folder can be moved.

        Joining it to `self.path` gives it back.
        """
        whole, home = path.resolve(), self.path.resolve()
        return whole.relative_to(home).as_posix() if whole.is_relative_to(home) else str(path)

    def locked(self) -> "FileLock":
        """Keep other processes from making a key or the database, or from writing a shared file."""
        files.make_private_folder(self.path)
        return self._lock

    def close(self) -> None:
        """Close the database. It is opened again if it is needed."""
        opened = vars(self)
        for name in ("matches", "known_players", "tallies"):
            opened.pop(name, None)
        if connection := opened.pop("connection", None):
            if self._read_only:
                connection.close()
            else:
                database.close(connection, self.database_path)

    @cached_property
    def _lock(self) -> "FileLock":
        from filelock import FileLock  # Slow to load, and reading needs no lock.

        return FileLock(self.path / "setup.lock", timeout=30)

    @cached_property
    def connection(self) -> sqlite3.Connection:
        if self._read_only:
            return database.connect_to_read(self.database_path)
        with files.reporting(self.database_path), self.locked():
            return database.connect(self.database_path)
