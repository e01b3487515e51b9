"""The SQLite file: its schema, opening it, and telling a damaged file from a disk error."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from torosnet.errors import N_, StorageError
from torosnet.store import files

# Step N takes the schema from version N to N + 1. A released step is never edited.
MIGRATIONS = (
    """
    CREATE TABLE matches (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        side TEXT NOT NULL,
        started TEXT NOT NULL,
        players TEXT NOT NULL,
        rules TEXT NOT NULL,
        arrangement TEXT NOT NULL,
        listed INTEGER NOT NULL,
        standing TEXT NOT NULL DEFAULT 'open',
        verdict TEXT NOT NULL DEFAULT 'unfinished',
        winner TEXT,
        pencil TEXT NOT NULL DEFAULT '{}',
        UNIQUE (id, side)
    );
    CREATE INDEX open_matches ON matches (number) WHERE standing = 'open';
    CREATE TABLE entries (
        match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
        place INTEGER NOT NULL,
        line BLOB NOT NULL,
        PRIMARY KEY (match, place)
    ) WITHOUT ROWID;
    CREATE TABLE openings (
        match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
        commitment TEXT NOT NULL,
        secret TEXT NOT NULL,
        salt TEXT NOT NULL,
        PRIMARY KEY (match, commitment)
    ) WITHOUT ROWID;
    CREATE TABLE players (
        label TEXT NOT NULL,
        key TEXT NOT NULL,
        name TEXT NOT NULL,
        trusted INTEGER NOT NULL,
        played TEXT NOT NULL,
        address TEXT,
        PRIMARY KEY (label, key)
    ) WITHOUT ROWID;
    """,
    # `results` has a row for each side of a match that counts, and `totals` adds them up by pair.
    # `unscored` lists the earlier matches, whose results are worked out when first needed.
    """
    CREATE TABLE results (
        match TEXT NOT NULL,
        key TEXT NOT NULL,
        opponent TEXT NOT NULL,
        name TEXT NOT NULL,
        date TEXT NOT NULL,
        wins INTEGER NOT NULL,
        draws INTEGER NOT NULL,
        losses INTEGER NOT NULL,
        cheated INTEGER NOT NULL,
        solved INTEGER NOT NULL,
        attempts INTEGER NOT NULL,
        best INTEGER,
        UNIQUE (match, key)
    );
    CREATE INDEX results_by_date ON results (date);
    CREATE TABLE totals (
        key TEXT NOT NULL,
        opponent TEXT NOT NULL,
        name TEXT NOT NULL,
        date TEXT NOT NULL,
        wins INTEGER NOT NULL,
        draws INTEGER NOT NULL,
        losses INTEGER NOT NULL,
        cheated INTEGER NOT NULL,
        solved INTEGER NOT NULL,
        attempts INTEGER NOT NULL,
        PRIMARY KEY (key, opponent)
    ) WITHOUT ROWID;
    CREATE TRIGGER result_added AFTER INSERT ON results BEGIN
        INSERT INTO totals VALUES (
            new.key, new.opponent, new.name, new.date,
            new.wins, new.draws, new.losses, new.cheated, new.solved, new.attempts
        ) ON CONFLICT (key, opponent) DO UPDATE SET
            name = CASE WHEN new.date >= date THEN new.name ELSE name END,
            date = max(date, new.date),
            wins = wins + new.wins, draws = draws + new.draws, losses = losses + new.losses,
            cheated = cheated + new.cheated,
            solved = solved + new.solved, attempts = attempts + new.attempts;
    END;
    CREATE TRIGGER result_removed AFTER DELETE ON results BEGIN
        UPDATE totals SET
            wins = wins - old.wins, draws = draws - old.draws, losses = losses - old.losses,
            cheated = cheated - old.cheated,
            solved = solved - old.solved, attempts = attempts - old.attempts
        WHERE key = old.key AND opponent = old.opponent;
    END;
    CREATE TABLE unscored (match TEXT PRIMARY KEY) WITHOUT ROWID;
    INSERT INTO unscored SELECT DISTINCT id FROM matches
    WHERE verdict != 'unfinished' OR winner IS NOT NULL;
    """,
    """
    CREATE TABLE head_starts (
        key TEXT NOT NULL,
        opponent TEXT NOT NULL,
        match TEXT NOT NULL,
        date TEXT NOT NULL,
        PRIMARY KEY (key, opponent, match)
    ) WITHOUT ROWID;
    """,
    # `marks` holds what only a few matches add to the standings. Matches with unusual rules are
    # scored again, to get theirs.
    """
    DROP TABLE head_starts;
    CREATE TABLE marks (
        match TEXT NOT NULL,
        key TEXT NOT NULL,
        opponent TEXT NOT NULL,
        name TEXT NOT NULL,
        date TEXT NOT NULL,
        head_starts INTEGER NOT NULL,
        other_rules INTEGER NOT NULL,
        abandoned INTEGER NOT NULL,
        claims INTEGER NOT NULL,
        forfeits INTEGER NOT NULL,
        PRIMARY KEY (match, key)
    ) WITHOUT ROWID;
    INSERT OR IGNORE INTO unscored SELECT id FROM matches
    WHERE id IN (SELECT match FROM results) AND (
        NOT instr(rules, '"digits":4') OR instr(rules, '"symbols"') OR instr(rules, '"repeats"')
        OR instr(rules, '"head_start"')
    );
    """,
)

# These come from the disk or from other processes. Any other error is damage to the file.
_NOT_DAMAGE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


def damaged(path: Path) -> StorageError:
    return StorageError(
        "damaged_database",
        N_(
            "The database {path} is damaged. Your key and your records are not in it. "
            "To rebuild it and play again, run: torosnet repair"
        ),
        path=path,
    )


@contextmanager
def reporting(path: Path) -> Iterator[None]:
    """Turn whatever SQLite raises into an error that says what to do."""
    with files.reporting(path):
        try:
            yield
        # SQLite's message may quote damaged bytes, which Python then fails to decode.
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
                raise OSError(error) from error
            raise damaged(path) from error


def log_of(path: Path) -> Path:
    """SQLite's write-ahead log, which holds the latest commits until they reach the main file."""
    return path.with_name(f"{path.name}-wal")


def connect(path: Path) -> sqlite3.Connection:
    """Open the database for writing, and create it if need be. Hold the folder's lock for this."""
    with reporting(path):
        if not path.exists():
            # It is built under another name, so that a crash cannot leave half a database.
            with files.replacing(path, mode=0o600) as draft, closing(_open(draft)) as new:
                migrate(new)
        # A writer would merge another database's log into the file, so check read-only first.
        connect_to_read(path).close()
        connection = _open(path)
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
            # macOS needs this for a sync to reach the disk.
            "PRAGMA fullfsync = ON;"
        )
        return migrate(connection)


def connect_to_read(path: Path) -> sqlite3.Connection:
    """Open the database without creating anything. One that does not exist reads as empty."""
    with reporting(path):
        if not path.exists():
            return migrate(_open(Path(":memory:")))
        # SQLite takes an empty file for a new database, and deletes its log.
        if not path.stat().st_size:
            raise damaged(path)
        has_log = log_of(path).exists() and log_of(path).stat().st_size > 0
        # While a writer has it open, the log's index exists, and the file may change under us.
        is_open = log_of(path).exists() and path.with_name(f"{path.name}-shm").exists()
        connection = open_to_read(path, with_log=has_log or is_open)
        try:
            _check_version(connection, path)
            # SQLite replays any log that it finds, even on a backup that was copied over the file.
            if has_log and not _is_intact(connection):
                raise damaged(path)
        except BaseException:
            connection.close()
            raise
        return connection


def open_to_read(path: Path, *, with_log: bool) -> sqlite3.Connection:
    if not with_log:
        return _open(path, "immutable=1")
    connection = _open(path, "mode=ro")
    try:
        connection.execute("PRAGMA user_version")
    except sqlite3.DatabaseError:
        # The log's index is a file, which a full or read-only folder cannot take. Without locks,
        # SQLite keeps it in memory.
        connection.close()
        connection = _open(path, f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


def close(connection: sqlite3.Connection, path: Path) -> None:
    """Close a writer's connection, and leave an empty log where SQLite would leave none.

    A backup of the folder then includes that log, so restoring it overwrites any log from a crash.
    """
    connection.close()
    with suppress(OSError):
        log_of(path).touch(0o600)


def migrate(connection: sqlite3.Connection) -> sqlite3.Connection:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    for reached, step in enumerate(MIGRATIONS[version:], version + 1):
        connection.executescript(f"BEGIN; {step} PRAGMA user_version = {reached}; COMMIT;")
    return connection


def uri_of(path: Path, options: str) -> str:
    """SQLite takes no host in a URI, so that of a Windows share goes in the path."""
    uri = re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())
    return f"{uri}?{options}"


def _open(path: Path, options: str | None = None) -> sqlite3.Connection:
    name = uri_of(path, options) if options else path
    connection = sqlite3.connect(name, timeout=30, uri=bool(options))
    # Damaged text must spoil only its own row, not the whole query.
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


def _is_intact(connection: sqlite3.Connection) -> bool:
    empty = "SELECT 1 FROM matches WHERE NOT EXISTS (SELECT 1 FROM entries WHERE match = number)"
    passes = connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
    return passes and not connection.execute(empty).fetchone()


def _check_version(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version < 1:
        raise damaged(path)
    if version > len(MIGRATIONS):
        raise StorageError(
            "newer_database",
            N_(
                "{path} was written by a newer torosnet. Update torosnet to open it. "
                "If there is no newer one, the file is damaged: run torosnet repair"
            ),
            path=path,
        )
