"""Reads what is left of a damaged database, and of the records beside it.

Entries are signed, and a secret hashes to its commitment, so both can be trusted wherever they are
found. They are searched for in the files' raw bytes, which works even when SQLite cannot open
them. The rest comes from the rows that SQLite can still read, or else from the same search.
"""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from torosnet.core import entries, record
from torosnet.core.board import Board
from torosnet.core.entries import Damage, Entry, Hex32, Opening
from torosnet.core.position import Foul
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SideName
from torosnet.engine.effects import Completion
from torosnet.errors import InputError
from torosnet.store import database, records
from torosnet.store.entries_and_secrets import StoredOptions
from torosnet.store.matches import Timestamp

_ENTRY = re.compile(rb'\{"body":\{[^\x00-\x1f]{1,4096}?\},"sig":"[0-9a-f]{128}"\}')

# SQLite stores a row's texts side by side: id, side, date, players, rules, arrangement, standing.
_ROW = re.compile(
    rb"([0-9a-f]{64})(host|guest)(2\d{3}-[0-9T:-]{14}Z)[^\x00-\x1f]{1,2500}?\}"
    rb'(\{(?:\}|"(?!digits|host|guest)[^\x00-\x1f]{1,2500}?\}))(open|undelivered|done)'
)


class MatchRow(Struct, frozen=True, array_like=True):
    """The parts of a match's row that its entries do not give."""

    match: Hex32
    side: SideName
    started: Timestamp
    stored_options: StoredOptions
    standing: Completion
    number: int = 0
    notes: Any = None


class Salvage:
    """Whatever can still be read from one damaged database file and its log."""

    def __init__(self, path: Path) -> None:
        self._path = path
        parts = (path, database.log_of(path))
        self._bytes = b"".join(part.read_bytes() for part in parts if part.exists())
        # Entries are kept as lines, which take a third of the memory.
        self._children: dict[str | None, dict[bytes, None]] = defaultdict(dict)
        self._offer_lines: dict[str, list[bytes]] = defaultdict(list)
        self._offers: dict[str, str] = {}

    def rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        """The readable rows: with the log, then without it, in case it is another database's."""
        openers = (database.open_to_read, _open_without_the_log) if self._bytes else ()
        for opened in openers:
            with (
                suppress(sqlite3.Error, UnicodeDecodeError),
                closing(opened(self._path)) as connection,
            ):
                yield from connection.execute(query)

    def match_rows(self) -> Iterator[MatchRow]:
        """The rows of the matches table: those that SQLite reads, then those found by search."""
        columns = "id, side, started, arrangement, standing, number, pencil"
        searched = (
            [part.decode(errors="replace") for part in row] for row in _ROW.findall(self._bytes)
        )
        for match, side, started, options, *rest in chain(
            self.rows(f"SELECT {columns} FROM matches"), searched
        ):
            with suppress(msgspec.DecodeError, TypeError):
                yield msgspec.convert(
                    [match, side, started, msgspec.json.decode(options), *rest], MatchRow
                )

    def find_entries(self, record_files: Iterable[Path]) -> list[str]:
        """Gather every entry that survives, and return the ids of the matches that they start."""
        for entry in self._entries(record_files):
            self._children[entry.parent][entry.line] = None
            if isinstance(entry.body, entries.Accept):
                self._offers[entry.hash] = entry.body.offer
        for line in self._children.pop(None, ()):
            self._offer_lines[_parse(line).hash].append(line)
        return list(self._offers)

    def referee(self, match: str) -> Referee:
        """The match, as far as its entries follow from one another and bear their signatures."""
        referee, waiting = Referee(), list(self._offer_lines[self._offers[match]])
        for entry in map(_parse, waiting):
            is_another_accept = isinstance(entry.body, entries.Accept) and entry.hash != match
            with suppress(Damage):
                if not is_another_accept and referee.add(entry):
                    waiting += self._children[entry.hash]
        return referee

    def opening(self, referee: Referee, side: SideName) -> dict[str, Opening]:
        """The side's secret and salt for the current round, keyed by their commitment.

        Only the salt must survive: the secret is found by trying each one that fits the answers.
        """
        position = referee.position
        commitment = position.round.hand(side).commitment
        if commitment is None or referee.has_revealed(side):
            return {}
        # SQLite stores a row's commitment, secret and salt side by side.
        row = rb"%b.{%d}([0-9a-f]{64})" % (commitment.encode(), position.rules.digits)
        fitting = Board(position.rules, position.round.hand(OTHER[side]).attempts).candidates
        for salt in set(re.findall(row, self._bytes, re.DOTALL)):
            for opening in (Opening(secret, salt.decode()) for secret in fitting):
                with suppress(Foul):
                    position.check_opening(side, opening)
                    return {commitment: opening}
        return {}

    def _entries(self, record_files: Iterable[Path]) -> Iterator[Entry]:
        # SQLite splits a long entry over several pages, where no search can find it.
        long = self.rows("SELECT line FROM entries WHERE length(line) > 900")
        for line in chain(
            (found[0] for found in _ENTRY.finditer(self._bytes)), (line for (line,) in long)
        ):
            with suppress(Damage, msgspec.DecodeError, UnicodeError, TypeError):
                yield _parse(line)
        for path in record_files:
            with suppress(Damage, InputError):
                yield from record.Reader(records.text_of(path))


def _parse(line: bytes) -> Entry:
    return entries.parse(msgspec.json.decode(line))


def _open_without_the_log(path: Path) -> sqlite3.Connection:
    return database.open_with(path, "immutable=1")
