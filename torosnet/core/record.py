"""A record as text: writing it, and reading it back even after an editor has reformatted it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from torosnet.core import entries
from torosnet.core.entries import MAX_ENTRY_BYTES, Damage, Entry
from torosnet.core.referee import Referee
from torosnet.core.rules import MAX_ATTEMPTS, MAX_ROUNDS
from torosnet.core.verdict import Finding

# The longest match, with room for its closes and for entries on other branches.
MAX_ENTRIES = MAX_ROUNDS * (4 + 4 * MAX_ATTEMPTS) + 1000
MAX_RECORD_BYTES = MAX_ENTRIES * MAX_ENTRY_BYTES
# One entry as it stands in a file, where it may be indented and escaped.
MAX_ENTRY_TEXT = 64 * 1024

# Like `map`, but free to use several cores.
Map = Callable[[Callable[[Entry], bool], Sequence[Entry]], Iterable[bool]]

_BATCH = 1024
_SPACE = re.compile(r"[ \t\r\n]*")


def write(referee: Referee) -> bytes:
    return b"".join(entry.line + b"\n" for entry in referee.in_order())


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise Damage("duplicate_key")
    return members


_decode = json.JSONDecoder(object_pairs_hook=_without_duplicates).raw_decode


class Reader:
    """Iterates over the entries in a text. It holds only a window, so huge junk costs little."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self.line = 1
        self._chunks = iter(chunks)
        self._text = ""
        self._at = 0
        self._counted = 0
        self._size = 0

    def __iter__(self) -> Iterator[Entry]:
        if self._take("["):
            yield from self._array()
        while self._peek():
            yield self._entry()

    def _array(self) -> Iterator[Entry]:
        has_more = self._peek() != "]"
        while has_more:
            self._peek()
            yield self._entry()
            has_more = self._take(",")
        if not self._take("]") or self._peek():
            raise Damage("not_json")

    def _entry(self) -> Entry:
        """The entry that `_peek` has brought into the window."""
        try:
            value, end = _decode(self._text, self._at)
        except (ValueError, RecursionError) as error:
            is_long = self._reached(error) - self._at >= MAX_ENTRY_TEXT
            raise Damage("too_large" if is_long else "not_json") from error
        if end - self._at > MAX_ENTRY_TEXT:
            raise Damage("too_large")
        self._at = end
        return entries.parse(value)

    def _reached(self, error: Exception) -> int:
        """The position in the text that the parser had reached when it failed.

        For an unterminated string the error gives the string's start, although the parser read to
        the end of the text.
        """
        if not isinstance(error, json.JSONDecodeError):
            return self._at
        return len(self._text) if error.msg.startswith("Unterminated") else error.pos

    def _take(self, mark: str) -> bool:
        found = self._peek() == mark
        self._at += found
        return found

    def _peek(self) -> str:
        """Skip white space, and return what comes next, with a whole entry's text in the window."""
        while True:
            space = _SPACE.match(self._text, self._at)
            assert space
            self._at = space.end()
            self.line += self._text.count("\n", self._counted, self._at)
            self._counted = self._at
            if len(self._text) - self._at > MAX_ENTRY_TEXT or not (chunk := next(self._chunks, "")):
                return self._text[self._at : self._at + 1]
            self._size += len(chunk)
            if self._size > MAX_RECORD_BYTES:
                raise Damage("too_large")
            self._text = self._text[self._at :] + chunk
            self._at = self._counted = 0


def match_of(chunks: Iterable[str]) -> str | None:
    """The id of the match that a record claims to hold, from its first two entries."""
    try:
        opening = [entry for _, entry in zip(range(2), Reader(chunks), strict=False)]
    except Damage:
        return None
    if len(opening) == 2 and isinstance(opening[1].body, entries.Accept):
        return opening[1].hash
    return None


def read_into(
    referee: Referee, chunks: Iterable[str], file: str | None = None, map_checks: Map = map
) -> list[Finding]:
    """Add a record's entries to the referee up to the first damage, and return that damage."""
    reader = Reader(chunks)
    seen: set[str | None] = {None}
    line = None
    try:
        for batch, lines in _batches(reader):
            signed = map_checks(referee.is_well_signed, batch)
            for entry, is_signed, line in zip(batch, signed, lines, strict=True):  # noqa: B007
                _check_order(entry, seen, referee)
                referee.add(entry, trusted=is_signed)
                seen.add(entry.hash)
            line = None
        if len(seen) == 1:
            raise Damage("empty")
    except Damage as damage:
        return [Finding("damaged", cause=damage.cause, file=file, line=line or reader.line)]
    return []


def _check_order(entry: Entry, seen: set[str | None], referee: Referee) -> None:
    if entry.hash in seen:
        raise Damage("repeated")
    if len(seen) > MAX_ENTRIES:
        raise Damage("too_large")
    # Another file of this match may have supplied the parent, but each file must be complete.
    if entry.parent not in seen and entry.parent in referee.nodes:
        raise Damage("out_of_place")


def _batches(reader: Reader) -> Iterator[tuple[list[Entry], list[int]]]:
    """Yield the entries in batches, with their line numbers.

    An offer or an accept ends its batch, because it gives a key that is needed to check the
    signatures of the entries after it.
    """
    batch: list[Entry] = []
    lines: list[int] = []
    try:
        for entry in reader:
            batch.append(entry)
            lines.append(reader.line)
            if len(batch) == _BATCH or isinstance(entry.body, entries.Introduction):
                yield batch, lines
                batch, lines = [], []
    except Damage:
        yield batch, lines
        raise
    yield batch, lines
