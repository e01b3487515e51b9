"""The list of stored matches. There is a row for each side that was played here."""

import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from torosnet.core.entries import Hex32
from torosnet.core.rules import Rules, SideName
from torosnet.core.verdict import Outcome, Player
from torosnet.engine.effects import Completion
from torosnet.errors import N_, InputError, StorageError
from torosnet.store import database
from torosnet.store.entries_and_secrets import StoredMatch, StoredOptions, damaged_match

# What a person may type for the latest match, in either language.
LAST = ("last", "último", "última", "ultimo", "ultima")

Timestamp = Annotated[datetime, Meta(tz=True)]


class MatchSummary(Struct, frozen=True):
    """A match's row in the database. The signed entries, not this row, decide how play goes on."""

    match: Hex32
    side: SideName
    started: Timestamp
    players: Annotated[dict[SideName, Player], Meta(min_length=2)]
    rules: Rules
    stored_options: StoredOptions
    standing: Completion
    verdict: Outcome
    winner: SideName | None


_COLUMNS = "id, side, started, players, rules, arrangement, standing, verdict, winner"
# A party's matches go on only when the party does.
_RESUMABLE = "listed AND standing = 'open' AND pairing IS NULL"


def _read_summary(row: tuple[Any, ...]) -> MatchSummary | None:
    """The summary in a row of `_COLUMNS`, or None if the row is damaged."""
    fields = dict(zip(MatchSummary.__struct_fields__, row, strict=True))
    try:
        for name in ("players", "rules", "stored_options"):
            fields[name] = msgspec.json.decode(fields[name])
        return msgspec.convert(fields, MatchSummary)
    except (msgspec.DecodeError, TypeError, UnicodeError):
        return None


class Matches:
    """Queries on the stored matches. A damaged row affects only its own match."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        path: Path,
        is_wanted: Callable[[MatchSummary], bool] = lambda summary: True,
    ) -> None:
        self._connection, self._path, self._is_wanted = connection, path, is_wanted

    def only(self, is_wanted: Callable[[MatchSummary], bool]) -> "Matches":
        """The same queries, on some of the matches."""
        return Matches(self._connection, self._path, is_wanted)

    def recent(
        self,
        limit: int | None = None,
        *,
        only_open: bool = False,
        on_damage: Callable[[StorageError], None] = lambda error: None,
    ) -> list[MatchSummary]:
        """The newest first. A damaged match is left out, and reported to `on_damage`."""
        condition = _RESUMABLE if only_open else "listed"
        rows = self._rows(condition, limit=limit)
        for damage in (row for row in rows if isinstance(row, StorageError)):
            on_damage(damage)
        return [row for row in rows if isinstance(row, MatchSummary)]

    def find(self, wanted: str) -> list[MatchSummary]:
        """The stored sides of one match, given a word in `LAST` or the start of its id."""
        prefix = wanted.strip().lower()
        found = []
        if prefix in LAST:
            found = self._sides_of_latest("listed")
        elif re.fullmatch("[0-9a-f]+", prefix):
            found = self._summaries("listed AND id GLOB ?", f"{prefix}*")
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

    def latest_open(self) -> list[MatchSummary]:
        """The stored sides of the newest open match, if there is one."""
        return self._sides_of_latest(_RESUMABLE)

    def of_pairing(self, pairing: str) -> list[MatchSummary]:
        """The stored sides of a party's pairing, given as in `StoredOptions`."""
        return self._summaries("pairing = ?", pairing)

    def open(self, match: str, side: SideName) -> StoredMatch:
        return StoredMatch(self._connection, self._path, match, side)

    def _sides_of_latest(self, condition: str) -> list[MatchSummary]:
        latest = self._summaries(condition, limit=1)
        return latest and self._summaries(f"{condition} AND id = ?", latest[0].match)

    def _summaries(
        self, condition: str, *values: str, limit: int | None = None
    ) -> list[MatchSummary]:
        found = []
        for row in self._rows(condition, *values, limit=limit):
            if isinstance(row, StorageError):
                raise row
            found.append(row)
        return found

    def _rows(
        self, condition: str, *values: str, limit: int | None
    ) -> list[MatchSummary | StorageError]:
        """The newest first. A damaged row is given as its error, since it may be a wanted one."""
        query = f"SELECT {_COLUMNS} FROM matches WHERE {condition} ORDER BY number DESC"
        with (
            database.reporting(self._path),
            closing(self._connection.execute(query, values)) as rows,
        ):
            read = (_read_summary(row) or damaged_match(str(row[0])) for row in rows)
            wanted = (
                each for each in read if not isinstance(each, MatchSummary) or self._is_wanted(each)
            )
            return list(islice(wanted, limit))
