"""Files, with errors that say what to do."""

import errno
import io
import json
import os
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from torosnet.errors import N_, StorageError

if TYPE_CHECKING:
    from filelock import FileLock

# Seconds to wait before each new try at replacing a file that is in use.
_REPLACE_WAITS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 1, 2) if sys.platform == "win32" else ()
_to_sync_later: ContextVar[set[Path] | None] = ContextVar("to_sync_later", default=None)


@contextmanager
def syncing_later(paths: set[Path]) -> Iterator[None]:
    """Put new files, and those that are added to, in this set, and do not wait for the disk."""
    before = _to_sync_later.get()
    _to_sync_later.set(paths)
    try:
        yield
    finally:
        _to_sync_later.set(before)


@contextmanager
def reporting(path: Path) -> Iterator[None]:
    """Turn whatever the disk raises into an error that says what to do."""
    try:
        yield
    except OSError as error:
        raise StorageError(
            "storage",
            N_(
                "Cannot use {path}: {cause}. Check that the disk has room and that you may "
                "write there, then try again."
            ),
            path=path,
            cause=error.strerror or error,
        ) from error


def as_text(stream: io.BufferedReader, newline: str | None = None) -> io.TextIOWrapper:
    """JSON or digits, in whichever UTF they were saved. Bytes that are no text become U+FFFD."""
    return io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), "replace", newline)


def check_name(path: Path) -> None:
    """Refuse a path with bytes that are no text, since the database could not hold it."""
    with reporting(path):
        if any("\ud800" <= letter <= "\udfff" for letter in str(path)):
            raise OSError(errno.EILSEQ, os.strerror(errno.EILSEQ))


def make_private_folder(path: Path) -> None:
    with reporting(path):
        path.mkdir(0o700, parents=True, exist_ok=True)


def write(path: Path, data: bytes, mode: int = 0o666) -> None:
    with reporting(path):
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, must not be replaced.
            path.write_bytes(data)
            return
        with replacing(path, mode) as draft, draft.open("wb") as file:
            file.write(data)
            file.flush()
            # What a file held before must not be lost for something that is not yet on the disk.
            if path.exists() or not _is_left_for_later(path):
                os.fsync(file.fileno())


def append(path: Path, data: bytes, mode: int = 0o666) -> None:
    with reporting(path), open(path, "ab", opener=partial(os.open, mode=mode)) as file:
        file.write(data)
        file.flush()
        if not _is_left_for_later(path):
            os.fsync(file.fileno())


def _is_left_for_later(path: Path) -> bool:
    if (later := _to_sync_later.get()) is not None:
        later.add(path)
    return later is not None


def with_a_bit_flipped(data: bytes) -> Iterator[bytes]:
    """Everything that the data could have been, if a disk has changed one bit of it."""
    for place, byte in enumerate(data):
        for bit in range(8):
            yield data[:place] + bytes([byte ^ 1 << bit]) + data[place + 1 :]


@contextmanager
def replacing(path: Path, mode: int) -> Iterator[Path]:
    """Give an empty file that then takes the place of `path`. A crash leaves the old or the new."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".torosnet-{secrets.token_hex(8)}")
    try:
        draft.touch(mode, exist_ok=False)
        yield draft
        _replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while the target is open in another terminal, or in a virus scanner."""
    for seconds in _REPLACE_WAITS:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(seconds)
    draft.replace(target)


def try_lock(path: Path) -> "FileLock | None":
    """Lock this file, unless someone else holds it."""
    from filelock import FileLock, Timeout  # Slow to load, and only playing needs it.

    with reporting(path.parent):
        path.parent.mkdir(exist_ok=True)
        lock = FileLock(path)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
    return lock


def unused_name(folder: Path, pattern: str) -> Path:
    """The first path in the folder that does not exist, with 1, 2, 3... in place of `{}`."""
    start, _, end = pattern.rpartition("{}")
    paths = (folder / f"{start}{number}{end}" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))
