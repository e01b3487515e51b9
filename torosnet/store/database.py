"""The SQLite file, and its schema."""

import sqlite3
from pathlib import Path

from torosnet.errors import N_, StorageError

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
)


def connect(path: Path) -> sqlite3.Connection:
    if not path.exists():
        # It holds the secrets of open matches.
        path.touch(0o600)
    connection = sqlite3.connect(path, timeout=30)
    try:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise StorageError(
                "newer_database",
                N_("{path} was written by a newer torosnet. Update torosnet to open it."),
                path=path,
            )
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
            # macOS needs this for a sync to reach the disk.
            "PRAGMA fullfsync = ON;"
        )
        for reached, step in enumerate(MIGRATIONS[version:], version + 1):
            connection.executescript(f"BEGIN; {step} PRAGMA user_version = {reached}; COMMIT;")
    except BaseException:
        connection.close()
        raise
    return connection
