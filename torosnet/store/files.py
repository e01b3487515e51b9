"""Files, with errors that say what to do."""

import io
import json
import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from torosnet.errors import N_, StorageError


@contextmanager
def reporting(path: Path) -> Iterator[None]:
    """Turn whatever the disk raises into an error that says what to do."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise StorageError(
            "storage",
            N_(
                "Cannot use {path}: {cause}. Check that the disk has room and that you may "
                "write there, then try again."
            ),
            path=path,
            cause=getattr(error, "strerror", None) or error,
        ) from error


def as_text(stream: io.BufferedReader, newline: str | None = None) -> io.TextIOWrapper:
    """JSON or digits, in whichever UTF they were saved. Bytes that are no text become U+FFFD."""
    return io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), "replace", newline)


def make_private_folder(path: Path) -> None:
    with reporting(path):
        path.mkdir(0o700, parents=True, exist_ok=True)


def write(path: Path, data: bytes, mode: int = 0o666) -> None:
    """A crash leaves either the old file or the new one."""
    with reporting(path):
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, must not be replaced.
            path.write_bytes(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".torosnet-{secrets.token_hex(8)}")
        try:
            draft.touch(mode, exist_ok=False)
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
