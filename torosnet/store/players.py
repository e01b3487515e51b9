"""The opponents that this installation has played, by name and key."""

import sqlite3
import unicodedata
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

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


def label(name: str) -> str:
    """A name without case, accents or punctuation, so that look-alike names compare equal."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold()))) or name


class Players:
    """The known players. A name's first key is trusted, so that a change of key is noticed."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection = connection
        self._path = path

    def all(self) -> list[KnownPlayer]:
        """The most recently played first."""
        return self._where("TRUE")

    def familiarity(self, player: Player) -> Familiarity:
        keys = {known.key for known in self._where("label = ? AND trusted", label(player.name))}
        return "known" if player.key in keys else "changed" if keys else "new"

    def played(self, player: Player, address: str | None, *, trust: bool = False) -> None:
        """Remember an opponent. A name's first key is trusted; a later one waits for `trust`."""
        is_trusted = trust or self.familiarity(player) != "changed"
        with database.reporting(self._path), self._connection:
            self._connection.execute(
                """
                INSERT INTO players VALUES (?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%fZ'), ?)
                ON CONFLICT (label, key) DO UPDATE
                SET played = excluded.played, address = coalesce(excluded.address, address),
                    trusted = trusted OR excluded.trusted
                """,
                (label(player.name), player.key, player.name, is_trusted, address),
            )

    def restore(self, known: KnownPlayer) -> None:
        """Put back a player from a damaged database, unless it is here already."""
        with database.reporting(self._path), self._connection:
            self._connection.execute(
                f"INSERT OR IGNORE INTO players (label, {KNOWN_PLAYER_COLUMNS}) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                (label(known.name), *msgspec.structs.astuple(known)),
            )

    def trust(self, name: str) -> KnownPlayer:
        """Accept the key under which this name last played, beside those already trusted."""
        known = self._where("label = ?", label(name))
        if not known:
            raise InputError(
                "unknown_player",
                N_("You have not played {name}. See whom you know with: torosnet players"),
                name=name,
            )
        with database.reporting(self._path), self._connection:
            self._connection.execute(
                "UPDATE players SET trusted = TRUE WHERE label = ? AND key = ?",
                (label(name), known[0].key),
            )
        return known[0]

    def _where(self, condition: str, *values: str) -> list[KnownPlayer]:
        with database.reporting(self._path):
            rows = self._connection.execute(
                f"SELECT {KNOWN_PLAYER_COLUMNS} FROM players "
                f"WHERE {condition} ORDER BY played DESC",
                [value.encode(errors="replace").decode() for value in values],
            ).fetchall()
        return list(filter(None, map(read_known_player, rows)))
