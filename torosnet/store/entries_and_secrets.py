"""One side's copy of one match in the database: its signed entries, its secrets and its notes.

A phone's side is kept here like any other, since the phone itself holds no key and no secret. Only
the process that holds a side may write to it.
"""

import sqlite3
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from torosnet.actions import Note
from torosnet.core import entries
from torosnet.core.entries import MAX_TEAM
from torosnet.core.referee import Referee
from torosnet.core.rules import SideName
from torosnet.engine.effects import Completion, Conclude, Save, SavedMatch
from torosnet.engine.notes import SideNotes
from torosnet.errors import N_, InputError, StorageError
from torosnet.events import Chat
from torosnet.store import database, files, tallies

if TYPE_CHECKING:
    from filelock import FileLock


_Text = Annotated[str, Meta(pattern=r"^[^\x00]*$")]
Port = Annotated[int, Meta(ge=0, le=65535)]


class WebState(Struct, frozen=True, omit_defaults=True):
    """What lets the same phones back in after a restart: each seat's token, and its name."""

    port: Port | None = None
    tokens: dict[str, str] = {}
    names: dict[str, str] = {}


class StoredOptions(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a side was set up, so that `resume` can do the same."""

    team_size: Annotated[int, Meta(ge=1, le=MAX_TEAM)] = 1
    team_code: str | None = None
    code: str | None = None
    port: Port | None = None
    bind: _Text | None = None
    advertise: bool = True
    spectators: bool = True
    forever: bool = False
    # The path that the player chose for the record. One within the data folder is relative to it.
    record: _Text | None = None
    # In a match with both sides on this machine: the other side's bot, "phone" or "player".
    against: _Text | None = None
    # The folder in which that bot's command runs.
    bot_folder: _Text | None = None
    web: WebState = WebState()
    # At a party: its id, a slash, and the pairing's number.
    pairing: _Text | None = None


def damaged_match(match: str) -> StorageError:
    return StorageError(
        "damaged_match",
        N_(
            "This match is damaged: {match}. That blames nobody. "
            "To recover what can be recovered, run: torosnet repair"
        ),
        match=match[:8],
    )


class StoredMatch:
    """The rows of one match for one side, and the lock that keeps it to one process."""

    def __init__(
        self, connection: sqlite3.Connection, path: Path, match: str, side: SideName
    ) -> None:
        self._connection = connection
        self._path = path
        self._which = (match, side)
        self._lock_path = path.with_name("locks") / f"{match}-{side}"
        self._lock: FileLock | None = None

    @property
    def exists(self) -> bool:
        query = "SELECT 1 FROM matches WHERE id = ? AND side = ?"
        with database.reporting(self._path):
            return bool(self._connection.execute(query, self._which).fetchall())

    @property
    def is_free(self) -> bool:
        try:
            self.hold()
        except InputError:
            return False
        self.release()
        return True

    def hold(self) -> None:
        if not (lock := files.try_lock(self._lock_path)):
            raise InputError(
                "match_in_use",
                N_("That match is running in another window. Play there, or close it first."),
            )
        self._lock = lock

    def release(self, *, for_good: bool = False) -> None:
        if self._lock:
            self._lock.release()
            self._lock = None
            # Removing a lock file is a race, which is harmless only if nothing is left to sign.
            if for_good:
                with suppress(OSError):
                    self._lock_path.unlink()

    def create(
        self,
        first: Save,
        stored_options: StoredOptions,
        *,
        listed: bool,
        started: datetime | None = None,
        standing: Completion = "open",
    ) -> None:
        rules = first.referee.position.rules
        about = map(_as_json, (first.referee.players, rules, stored_options))
        with database.reporting(self._path), self._connection:
            self._connection.execute(
                "INSERT INTO matches "
                "(id, side, started, players, rules, arrangement, listed, pairing, standing) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    *self._which,
                    f"{started or datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
                    *about,
                    listed,
                    stored_options.pairing,
                    standing,
                ),
            )
            self._add(first)

    def save(self, save: Save) -> None:
        with database.reporting(self._path), self._connection:
            self._add(save)

    def save_options(self, options: StoredOptions) -> None:
        with database.reporting(self._path), self._connection:
            self._run("UPDATE matches SET arrangement = ? WHERE number = ?", _as_json(options))

    def conclude(self, conclusion: Conclude) -> None:
        verdict = conclusion.verdict
        with database.reporting(self._path), self._connection:
            self._run(
                "UPDATE matches SET standing = ?, verdict = ?, winner = ? WHERE number = ?",
                conclusion.standing,
                verdict.verdict,
                verdict.winner,
            )
            tallies.add(self._connection, verdict)

    def discard(self) -> None:
        with database.reporting(self._path), self._connection:
            self._run("DELETE FROM matches WHERE number = ?")
        # SQLite may give it to another match.
        del self._number

    def load(self) -> SavedMatch:
        with database.reporting(self._path):
            lines = self._run("SELECT line FROM entries WHERE match = ? ORDER BY place")
            openings = self._run("SELECT commitment, secret, salt FROM openings WHERE match = ?")
            rows = self._run("SELECT pencil, standing, verdict FROM matches WHERE number = ?")
        referee = Referee()
        try:
            ((notes, standing, verdict),) = rows
            for (line,) in lines:
                referee.add(entries.parse(msgspec.json.decode(line)))
        except (entries.Damage, msgspec.DecodeError, ValueError, TypeError) as error:
            raise damaged_match(self._which[0]) from error
        has_lost_entries = verdict == "verified" and not all(
            map(referee.has_ended, referee.players)
        )
        if (
            referee.match != self._which[0]
            or has_lost_entries
            or standing not in get_args(Completion)
        ):
            raise damaged_match(self._which[0])
        # The signer checks a secret against its commitment before it uses it.
        secrets = {
            sealed: entries.Opening(str(secret), str(salt)) for sealed, secret, salt in openings
        }
        return SavedMatch(referee, secrets, read_notes(notes, referee), standing)

    @cached_property
    def _number(self) -> int | None:
        query = "SELECT number FROM matches WHERE id = ? AND side = ?"
        return next((number for (number,) in self._connection.execute(query, self._which)), None)

    def _add(self, save: Save) -> None:
        for entry in save.entries:
            self._run(
                "INSERT INTO entries (line, match, place) "
                "VALUES (?, ?, (SELECT 1 + coalesce(max(place), 0) FROM entries WHERE match = ?))",
                entry.line,
                self._number,
            )
        for commitment, opening in save.openings.items():
            self._run(
                "INSERT INTO openings (commitment, secret, salt, match) VALUES (?, ?, ?, ?)",
                commitment,
                opening.secret,
                opening.salt,
            )
        if save.notes:
            self._run("UPDATE matches SET pencil = ? WHERE number = ?", _as_json(save.notes))

    def _run(self, statement: str, *values: object) -> list[Any]:
        """The statement's last parameter is this match's number."""
        return self._connection.execute(statement, (*values, self._number)).fetchall()


def read_notes(stored: Any, referee: Referee) -> SideNotes:
    """The notes and chat that can still be read. Neither is worth losing a match for."""
    notes = SideNotes(referee.position.round.round)
    ignoring_damage = suppress(msgspec.DecodeError, ValueError, TypeError, LookupError)
    with ignoring_damage:
        value = msgspec.json.decode(stored)
        with ignoring_damage:
            notes = replace(notes, chat=msgspec.convert(value["chat"], tuple[Chat, ...]))
        with ignoring_damage:
            notes = replace(notes, hints=msgspec.convert(value["hints"], entries.Count))
        with ignoring_damage:
            notes = replace(notes, gone_since=msgspec.convert(value["gone_since"], float))
        for note in value["notes"] if value["round"] == notes.round else ():
            with ignoring_damage:
                notes = notes.with_notes(
                    [msgspec.convert(note, Note)], referee.position.rules, notes.round
                )
    return notes


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
