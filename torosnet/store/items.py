"""Small things that the data folder keeps: names, browsers, practice, teams, the latest party.

Records can bring a lost match back, but nothing could bring these back. So each item is kept twice,
in the database and in the file `items.backup`, as a line with a checksum and a serial number. The
sound line with the highest number counts, and it replaces a copy that is damaged or out of date.
"""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from torosnet.errors import StorageError
from torosnet.store import database, earlier_files, files, location

Kind = Literal["player", "browser", "practice", "party", "party folder", "members"]
Value = TypeVar("Value")

# The file is written afresh when it has this many lines that later ones have replaced.
_MOST_REPLACED = 500


class _Item(Struct, frozen=True, array_like=True):
    serial: int
    kind: str
    key: str
    value: msgspec.Raw

    @property
    def line(self) -> bytes:
        text = msgspec.json.encode(self)
        return b"%08x %b" % (zlib.crc32(text), text)


class Items:
    """Values by kind and key. What another window stores is seen at once."""

    def __init__(
        self,
        folder: Path,
        connect: Callable[[], sqlite3.Connection],
        locked: Callable[[], AbstractContextManager[object]],
        *,
        read_only: bool,
    ) -> None:
        self._folder, self._file = folder, folder / "items.backup"
        self._database_path = folder / location.DATABASE
        self._connect, self._locked, self._read_only = connect, locked, read_only
        self._items: dict[tuple[str, str], _Item] = {}
        # What `all` has given for each kind, while it still holds.
        self._values: dict[str, dict[str, Any]] = {}
        # The file's size and time when it was last read. Every write changes them.
        self._read_at: tuple[int, int] | None = None

    def get(self, kind: Kind, key: str, type: type[Value]) -> Value | None:
        item = self._current().get((kind, key))
        return _value_of(item, type) if item else None

    def all(self, kind: Kind, type: type[Value]) -> Mapping[str, Value]:
        """By key, in the order in which they were stored."""
        current = self._current()
        if kind not in self._values:
            values = (
                (each.key, _value_of(each, type)) for each in current.values() if each.kind == kind
            )
            self._values[kind] = {key: value for key, value in values if value is not None}
        return self._values[kind]

    def put(self, kind: Kind, key: str, value: object) -> None:
        """A database that cannot take it now gets it when it next can."""
        with files.reporting(self._file), self._locked():
            items = self._current()
            serial = next(reversed(items.values())).serial + 1 if items else 1
            item = _Item(serial, kind, key, msgspec.Raw(msgspec.json.encode(value)))
            # The line end comes first, in case a crash has left half a line.
            files.append(self._file, b"\n" + item.line, mode=0o600)
            items.pop((kind, key), None)
            self._values.pop(kind, None)
            items[kind, key], self._read_at = item, self._size_and_time()
            with suppress(StorageError):
                self._write_rows([item])

    def _current(self) -> dict[tuple[str, str], _Item]:
        if self._read_at != self._size_and_time():
            is_untidy = self._read()
            if is_untidy and not self._read_only:
                with suppress(StorageError, OSError), self._locked():
                    self._read()
                    self._write_both_copies()
        return self._items

    def _read(self) -> bool:
        """Read every copy, and say whether any of them needs to be written again."""
        self._read_at = self._size_and_time()
        lines, rows, loose = self._lines(), self._rows(), earlier_files.read(self._folder)
        found = [_Item(0, each.kind, each.key, each.value) for each in loose]
        found += _sound(dict.fromkeys([*lines, *rows]))
        self._items, self._values = {}, {}
        for item in sorted(found, key=lambda item: item.serial):
            self._items.pop((item.kind, item.key), None)
            self._items[item.kind, item.key] = item
        wanted = {item.line for item in self._items.values()}
        is_whole = wanted <= set(lines) and wanted <= set(rows)
        return bool(loose) or not is_whole or len(lines) > len(wanted) + _MOST_REPLACED

    def _write_both_copies(self) -> None:
        """The files of earlier releases are deleted last, so that a crash loses nothing."""
        loose = earlier_files.read(self._folder)
        files.write(self._file, b"".join(b"\n" + each.line for each in self._items.values()), 0o600)
        self._read_at = self._size_and_time()
        self._write_rows(self._items.values())
        for path in {each.path for each in loose}:
            path.unlink()

    def _lines(self) -> list[bytes]:
        with suppress(OSError):
            return [line for line in self._file.read_bytes().splitlines() if line]
        return []

    def _rows(self) -> list[bytes]:
        with suppress(StorageError), database.reporting(self._database_path):
            if self._database_path.exists():
                rows = self._connect().execute("SELECT line FROM items")
                return [line for (line,) in rows if isinstance(line, bytes)]
        return []

    def _write_rows(self, items: Iterable[_Item]) -> None:
        with database.reporting(self._database_path), self._connect() as connection:
            rows = ((item.kind, item.key, item.line) for item in items)
            connection.executemany("REPLACE INTO items VALUES (?, ?, ?)", rows)

    def _size_and_time(self) -> tuple[int, int]:
        with suppress(OSError):
            found = self._file.stat()
            return found.st_size, found.st_mtime_ns
        return 0, 0


def _sound(lines: Iterable[bytes]) -> Iterator[_Item]:
    for line in lines:
        checksum, _space, text = line.partition(b" ")
        if checksum == b"%08x" % zlib.crc32(text):
            with suppress(msgspec.DecodeError):
                yield msgspec.json.decode(text, type=_Item)


def _value_of(item: _Item, type: type[Value]) -> Value | None:
    """A value that came from an earlier release's file may be of the wrong form."""
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(item.value, type=type)
    return None
