"""The opponents that this installation has played, by name and key."""

import sqlite3
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from torosnet.core import names
from torosnet.core.entries import Hex32
from torosnet.core.verdict import Player
from torosnet.errors import N_, InputError
from torosnet.store import database

Familiarity = Literal["new", "known", "changed"]


class KnownPlayer(Struct, frozen=True, array_like=True):
    """A past opponent's name and key. `address` is where to look for a game that they host."""

    name: str
    key: Hex32
    trusted: bool
    played: str
    address: str | None


KNOWN_PLAYER_COLUMNS = "name, key, trusted, played, address"


def read_known_player(row: tuple[Any, ...]) -> KnownPlayer | None:
    """The player in a row of `KNOWN_PLAYER_COLUMNS`, or None if the row is damaged."""
    try:
        return msgspec.convert(row, KnownPlayer, strict=False)
    except msgspec.ValidationError:
        return None


class KnownPlayers:
    """The known players. A name's first key is trusted, so that a change of key is noticed.

    Rows are matched by their names. The `label` column only keeps one key's names apart.
    """

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection = connection
        self._path = path

    def all(self) -> list[KnownPlayer]:
        """The most recently played first."""
        return self._where("TRUE")

    def familiarity(self, player: Player) -> Familiarity:
        """A key is "changed" if its name is, or looks like, one that we trust with another."""
        own = self._row_of(player.name, player.key)
        if own and own.trusted:
            return "known"
        others = self._where("trusted AND key != ?", player.key)
        return "changed" if any(names.alike(each.name, player.name) for each in others) else "new"

    def played(self, player: Player, address: str | None, *, trust: bool = False) -> None:
        """Remember an opponent. A name's first key is trusted; a later one waits for `trust`."""
        is_trusted = trust or self.familiarity(player) != "changed"
        own = self._row_of(player.name, player.key)
        name, address = (own.name, address or own.address) if own else (player.name, address)
        with database.reporting(self._path), self._connection:
            self._connection.execute(
                "DELETE FROM players WHERE name = ? AND key = ?", (name, player.key)
            )
            self._connection.execute(
                "REPLACE INTO players VALUES (?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%fZ'), ?)",
                (names.identity(name), player.key, name, is_trusted, address),
            )

    def restore(self, known: KnownPlayer) -> None:
        """Put back a player from a damaged database, unless it is here already."""
        if self._row_of(known.name, known.key):
            return
        with database.reporting(self._path), self._connection:
            self._connection.execute(
                f"INSERT OR IGNORE INTO players (label, {KNOWN_PLAYER_COLUMNS}) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                (names.identity(known.name), *msgspec.structs.astuple(known)),
            )

    def trust(self, name: str) -> KnownPlayer:
        """Accept the key under which this name last played, beside those already trusted."""
        known = next((each for each in self.all() if names.same(each.name, name)), None)
        if not known:
            raise InputError(
                "unknown_player",
                N_("You have not played {name}. See whom you know with: torosnet players"),
                name=name,
            )
        with database.reporting(self._path), self._connection:
            self._connection.execute(
                "UPDATE players SET trusted = TRUE WHERE name = ? AND key = ?",
                (known.name, known.key),
            )
        return known

    def _row_of(self, name: str, key: str) -> KnownPlayer | None:
        rows = (each for each in self._where("key = ?", key) if names.same(each.name, name))
        return max(rows, key=lambda each: each.trusted, default=None)

    def _where(self, condition: str, *values: str) -> list[KnownPlayer]:
        with database.reporting(self._path):
            rows = self._connection.execute(
                f"SELECT {KNOWN_PLAYER_COLUMNS} FROM players "
                f"WHERE {condition} ORDER BY played DESC",
                [value.encode(errors="replace").decode() for value in values],
            ).fetchall()
        return list(filter(None, map(read_known_player, rows)))
