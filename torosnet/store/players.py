"""The players that we have played, by name and key."""

import sqlite3
import unicodedata
from pathlib import Path
from typing import Literal

from msgspec import Struct

from torosnet.core.verdict import Player
from torosnet.errors import N_, InputError
from torosnet.store import files

Familiarity = Literal["new", "known", "changed"]


class Acquaintance(Struct, frozen=True):
    name: str
    key: str
    trusted: bool
    played: str
    address: str | None


def label(name: str) -> str:
    """What two spellings of a name share, if a person would take them for the same."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold()))) or name


class Players:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection = connection
        self._path = path

    def all(self) -> list[Acquaintance]:
        """The most recently played first."""
        return self._where("TRUE")

    def familiarity(self, player: Player) -> Familiarity:
        keys = {known.key for known in self._where("label = ? AND trusted", label(player.name))}
        return "known" if player.key in keys else "changed" if keys else "new"

    def played(self, player: Player, address: str | None, *, trust: bool = False) -> None:
        """Remember an opponent. A name's first key is trusted; a later one waits for `trust`."""
        is_trusted = trust or self.familiarity(player) != "changed"
        with files.reporting(self._path), self._connection:
            self._connection.execute(
                """
                INSERT INTO players VALUES (?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%fZ'), ?)
                ON CONFLICT (label, key) DO UPDATE
                SET played = excluded.played, address = coalesce(excluded.address, address),
                    trusted = trusted OR excluded.trusted
                """,
                (label(player.name), player.key, player.name, is_trusted, address),
            )

    def trust(self, name: str) -> Acquaintance:
        """Accept the key under which this name last played, beside those already trusted."""
        known = self._where("label = ?", label(name))
        if not known:
            raise InputError(
                "unknown_player",
                N_("You have not played {name}. See whom you know with: torosnet players"),
                name=name,
            )
        with files.reporting(self._path), self._connection:
            self._connection.execute(
                "UPDATE players SET trusted = TRUE WHERE label = ? AND key = ?",
                (label(name), known[0].key),
            )
        return known[0]

    def _where(self, condition: str, *values: str) -> list[Acquaintance]:
        with files.reporting(self._path):
            rows = self._connection.execute(
                "SELECT name, key, trusted, played, address FROM players "
                f"WHERE {condition} ORDER BY played DESC",
                [value.encode(errors="replace").decode() for value in values],
            ).fetchall()
        return [Acquaintance(name, key, bool(trusted), *rest) for name, key, trusted, *rest in rows]
