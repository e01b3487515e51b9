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
    # `tallies` has a row for each side of a match that adds to the standings. It takes the place of
    # the three tables above, and the matches for which they did not hold enough are scored again.
    # `party_lines` and `party_records` are a second copy of each party's folder.
    """
    CREATE TABLE tallies (
        key TEXT NOT NULL,
        opponent TEXT NOT NULL,
        match TEXT NOT NULL,
        name TEXT NOT NULL,
        date TEXT NOT NULL,
        wins INTEGER NOT NULL,
        draws INTEGER NOT NULL,
        losses INTEGER NOT NULL,
        cheated INTEGER NOT NULL,
        solved INTEGER NOT NULL,
        attempts INTEGER NOT NULL,
        head_starts INTEGER NOT NULL,
        other_rules INTEGER NOT NULL,
        abandoned INTEGER NOT NULL,
        claims INTEGER NOT NULL,
        forfeits INTEGER NOT NULL,
        best INTEGER,
        PRIMARY KEY (key, opponent, match)
    ) WITHOUT ROWID;
    INSERT OR IGNORE INTO tallies
    SELECT key, opponent, match, name, date, wins, draws, losses, cheated, solved, attempts,
        0, 0, 0, 0, 0, best
    FROM results;
    INSERT OR IGNORE INTO unscored SELECT id FROM matches
    WHERE (standing != 'open' AND verdict = 'unfinished')
        OR NOT instr(rules, '"digits":4') OR instr(rules, '"symbols"') OR instr(rules, '"repeats"')
        OR instr(rules, '"head_start"');
    DROP TABLE results;
    DROP TABLE totals;
    DROP TABLE head_starts;

    ALTER TABLE matches ADD COLUMN pairing TEXT;
    UPDATE matches SET pairing = json_extract(arrangement, '$.pairing')
    WHERE typeof(arrangement) = 'text' AND json_valid(arrangement);
    CREATE INDEX party_matches ON matches (pairing) WHERE pairing IS NOT NULL;

    CREATE TABLE items (
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        line BLOB NOT NULL,
        PRIMARY KEY (kind, key)
    ) WITHOUT ROWID;
    CREATE TABLE party_lines (party TEXT NOT NULL, lines TEXT NOT NULL);
    CREATE INDEX lines_by_party ON party_lines (party);
    CREATE TABLE party_records (match TEXT PRIMARY KEY, record TEXT NOT NULL);
    """,
    # The verdict of each of a party's records, so that a restart need not verify them all again.
    # The checksum is of the record and the verdict together. Nothing is lost with this table.
    """
    CREATE TABLE party_verdicts (
        match TEXT PRIMARY KEY, verdict TEXT NOT NULL, checksum TEXT NOT NULL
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
            with files.replacing(path, mode=0o600) as draft, closing(open_with(draft)) as new:
                migrate(new)
        # A writer would merge another database's log into the file, so check read-only first.
        _checked(path).close()
        connection = open_with(path)
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
            # macOS needs this for a sync to reach the disk.
            "PRAGMA fullfsync = ON;"
        )
        return migrate(connection)


def connect_to_read(path: Path) -> sqlite3.Connection:
    """Open the database without changing it. One that does not exist reads as empty.

    One from an earlier release is copied into memory, and migrated there.
    """
    with reporting(path):
        if not path.exists():
            return migrate(open_with(Path(":memory:")))
        connection = _checked(path)
        if _version_of(connection) == len(MIGRATIONS):
            return connection
        with closing(connection):
            connection.backup(copy := open_with(Path(":memory:")))
        return migrate(copy)


def open_to_read(path: Path) -> sqlite3.Connection:
    connection = open_with(path, "mode=ro")
    try:
        _version_of(connection)
    except sqlite3.DatabaseError:
        # A reader needs an index of the log, which is a file that a full or read-only folder
        # cannot take. When SQLite is told to use no locks, it keeps that index in memory.
        connection.close()
        connection = open_with(path, f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none")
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
    version = _version_of(connection)
    for reached, step in enumerate(MIGRATIONS[version:], version + 1):
        connection.executescript(f"BEGIN; {step} PRAGMA user_version = {reached}; COMMIT;")
    return connection


def uri_of(path: Path, options: str) -> str:
    """SQLite takes no host in a URI, so that of a Windows share goes in the path."""
    uri = re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())
    return f"{uri}?{options}"


def open_with(path: Path, options: str | None = None) -> sqlite3.Connection:
    """`options` are those of an SQLite URI."""
    name = uri_of(path, options) if options else path
    connection = sqlite3.connect(name, timeout=30, uri=bool(options))
    # Damaged text must spoil only its own row, not the whole query.
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


def _checked(path: Path) -> sqlite3.Connection:
    """A connection for reading, if the file is a database that this release can use."""
    # SQLite takes an empty file for a new database, and deletes its log.
    if not path.stat().st_size:
        raise damaged(path)
    has_log = log_of(path).exists() and log_of(path).stat().st_size > 0
    connection = open_to_read(path)
    try:
        _check_version(_version_of(connection), path)
        # SQLite replays any log that it finds, even on a backup that was copied over the file.
        if has_log and not _is_intact(connection):
            raise damaged(path)
    except BaseException:
        connection.close()
        raise
    return connection


def _version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _is_intact(connection: sqlite3.Connection) -> bool:
    empty = "SELECT 1 FROM matches WHERE NOT EXISTS (SELECT 1 FROM entries WHERE match = number)"
    passes = connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
    return passes and not connection.execute(empty).fetchone()


def _check_version(version: int, path: Path) -> None:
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
