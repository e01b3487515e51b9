"""The matches that this installation has played, each from one side."""

import re
import sqlite3
from pathlib import Path

import msgspec
from msgspec import Struct

from torosnet.core.rules import Rules, SideName
from torosnet.core.verdict import Outcome, Player
from torosnet.errors import N_, InputError
from torosnet.side.effects import Standing
from torosnet.store import files
from torosnet.store.stored_match import Arrangement, StoredMatch


class Summary(Struct, frozen=True):
    match: str
    side: SideName
    started: str
    players: dict[SideName, Player]
    rules: Rules
    arrangement: Arrangement
    standing: Standing
    verdict: Outcome
    winner: SideName | None


_SUMMARY = """
    SELECT json_object(
        'match', id, 'side', side, 'started', started, 'players', json(players),
        'rules', json(rules), 'arrangement', json(arrangement), 'standing', standing,
        'verdict', verdict, 'winner', winner
    ) FROM matches
"""


class Matches:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection = connection
        self._path = path

    def recent(self, limit: int | None = None, *, only_open: bool = False) -> list[Summary]:
        """The newest first."""
        condition = "listed AND standing = 'open'" if only_open else "listed"
        return self._summaries(f"{condition} ORDER BY number DESC LIMIT ?", limit or -1)

    def find(self, wanted: str) -> list[Summary]:
        """The sides held here of one match: `last`, or the one whose id starts with `wanted`."""
        prefix = wanted.strip().lower()
        if prefix == "last":
            prefix = next((summary.match for summary in self.recent(1)), "")
        found = []
        if re.fullmatch("[0-9a-f]+", prefix):
            found = self._summaries("listed AND id GLOB ? ORDER BY number DESC", f"{prefix}*")
        if not found:
            raise InputError(
                "unknown_match",
                N_("There is no match {match} here. See your matches with: torosnet history"),
                match=wanted,
            )
        if len({summary.match for summary in found}) > 1:
            raise InputError(
                "ambiguous_match",
                N_("Several matches start with {match}. Give more of the id."),
                match=wanted,
            )
        return found

    def open(self, match: str, side: SideName) -> StoredMatch:
        return StoredMatch(self._connection, self._path, match, side)

    def _summaries(self, condition: str, *values: object) -> list[Summary]:
        with files.reporting(self._path):
            rows = self._connection.execute(f"{_SUMMARY} WHERE {condition}", values).fetchall()
        return [msgspec.json.decode(row, type=Summary) for (row,) in rows]
