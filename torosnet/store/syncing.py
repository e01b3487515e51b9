"""Lets many writes share one wait for the disk, and keeps that wait off the event loop.

While a `Syncer` is in use, the database's commits, additions to a file and new files return before
they are on the disk. So nothing that rests on them may leave the program until `synced` returns.
"""

import asyncio
import os
import sqlite3
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from torosnet.store import database, files

# A disk takes several files in about the time of one.
_THREADS = 16
# SQLite empties its log into the database whenever the log has so many pages, and the event loop
# waits for that. Its own figure is the smaller: a crowd that arrives would reach it every second.
_PAGES_IN_THE_LOG = {"NORMAL": 16_000, "FULL": 1000}


class Syncer:
    """For one connection to the database at `path`, and for the files written beside it."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection, self._path, self._log = connection, path, database.log_of(path)
        self._unsynced: set[Path] = set()
        self._changes = connection.total_changes
        self._pool = ThreadPoolExecutor(_THREADS)
        # The sync that is under way, and the one that will take whatever is written meanwhile.
        self._running: asyncio.Task[None] | None = None
        self._next: asyncio.Task[None] | None = None

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """For this task, and for those that it starts within the block."""
        self._set_sync("NORMAL")
        try:
            with files.syncing_later(self._unsynced):
                yield
        finally:
            self._set_sync("FULL")
        list(self._pool.map(_sync, self._take_unsynced()))

    async def synced(self) -> None:
        """Wait until all that has been written is on the disk. After a failure it always raises."""
        if not self._next and (self._unsynced or self._changes != self._connection.total_changes):
            self._next = asyncio.create_task(self._sync_after(self._running))
        if last := self._next or self._running:
            await (last if last.done() else asyncio.shield(last))

    async def _sync_after(self, earlier: asyncio.Task[None] | None) -> None:
        if earlier:
            await earlier
        self._running, self._next = self._next, None
        in_pool = asyncio.get_running_loop().run_in_executor
        await asyncio.gather(*(in_pool(self._pool, _sync, path) for path in self._take_unsynced()))

    def _take_unsynced(self) -> list[Path]:
        if self._changes != self._connection.total_changes:
            self._changes = self._connection.total_changes
            self._unsynced.add(self._log)
        paths = list(self._unsynced)
        self._unsynced.clear()
        return paths

    def _set_sync(self, level: str) -> None:
        with database.reporting(self._path):
            self._connection.execute(f"PRAGMA synchronous = {level}")
            self._connection.execute(f"PRAGMA wal_autocheckpoint = {_PAGES_IN_THE_LOG[level]}")


def _sync(path: Path) -> None:
    with files.reporting(path), suppress(FileNotFoundError), path.open("rb+", buffering=0) as file:
        if sys.platform == "darwin":
            import fcntl

            # Nothing less reaches the disk there.
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
        else:
            os.fsync(file.fileno())
