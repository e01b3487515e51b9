"""The matches that this installation has played, each from one side."""

import re
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from torosnet.core import entries
from torosnet.core.referee import Referee
from torosnet.core.rules import Rules, SideName
from torosnet.core.verdict import Outcome, Player
from torosnet.errors import N_, InputError, StorageError
from torosnet.side.effects import Conclude, Save, Saved, Standing
from torosnet.side.pencil import Pencil
from torosnet.store import files

if TYPE_CHECKING:
    from filelock import FileLock


class Arrangement(Struct, frozen=True, omit_defaults=True):
    """How a side sat down, so that `resume` can do the same."""

    team_size: int = 1
    team_code: str | None = None
    code: str | None = None
    port: int | None = None
    advertise: bool = True
    spectators: bool = True
    forever: bool = False
    record: str | None = None
    # In a match with both sides on this machine: the other side's bot, or "phone".
    against: str | None = None


class Summary(Struct, frozen=True):
    match: str
    side: SideName
    started: str
    players: dict[SideName, Player]
    rules: Rules
    arrangement: Arrangement
    standing: Standing
    verdict: Outcome
    winner: SideName | None


_SUMMARY = """
    SELECT json_object(
        'match', id, 'side', side, 'started', started, 'players', json(players),
        'rules', json(rules), 'arrangement', json(arrangement), 'standing', standing,
        'verdict', verdict, 'winner', winner
    ) FROM matches
"""
_NUMBER = "(SELECT number FROM matches WHERE id = :id AND side = :side)"
_LAST_PLACE = f"(SELECT coalesce(max(place), 0) FROM entries WHERE match = {_NUMBER})"


class Matches:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection = connection
        self._path = path

    def recent(self, limit: int | None = None, *, only_open: bool = False) -> list[Summary]:
        """The newest first."""
        condition = "listed AND standing = 'open'" if only_open else "listed"
        return self._summaries(f"{condition} ORDER BY number DESC LIMIT ?", limit or -1)

    def find(self, wanted: str) -> list[Summary]:
        """The sides held here of one match: `last`, or the one whose id starts with `wanted`."""
        prefix = wanted.strip().lower()
        if prefix == "last":
            prefix = next((summary.match for summary in self.recent(1)), "")
        found = []
        if re.fullmatch("[0-9a-f]+", prefix):
            found = self._summaries("listed AND id GLOB ? ORDER BY number DESC", f"{prefix}*")
        if not found:
            raise InputError(
                "unknown_match",
                N_("There is no match {match} here. See your matches with: torosnet history"),
                match=wanted,
            )
        if len({summary.match for summary in found}) > 1:
            raise InputError(
                "ambiguous_match",
                N_("Several matches start with {match}. Give more of the id."),
                match=wanted,
            )
        return found

    def open(self, match: str, side: SideName) -> "StoredMatch":
        return StoredMatch(self._connection, self._path, match, side)

    def _summaries(self, condition: str, *values: object) -> list[Summary]:
        with files.reporting(self._path):
            rows = self._connection.execute(f"{_SUMMARY} WHERE {condition}", values).fetchall()
        return [msgspec.json.decode(row, type=Summary) for (row,) in rows]


class StoredMatch:
    """One side's copy of one match. Only the process that `hold`s it may write to it."""

    def __init__(
        self, connection: sqlite3.Connection, path: Path, match: str, side: SideName
    ) -> None:
        self.match = match
        self._connection = connection
        self._path = path
        self._which = {"id": match, "side": side}
        self._lock_path = path.with_name("locks") / f"{match}-{side}"
        self._lock: FileLock | None = None

    @property
    def is_free(self) -> bool:
        try:
            self.hold()
        except InputError:
            return False
        self.release()
        return True

    def hold(self) -> None:
        from filelock import FileLock, Timeout  # Slow to load, and only playing needs it.

        with files.reporting(self._lock_path.parent):
            self._lock_path.parent.mkdir(exist_ok=True)
            lock = FileLock(self._lock_path)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                raise InputError(
                    "match_in_use",
                    N_("That match is running in another window. Play there, or close it first."),
                ) from None
        self._lock = lock

    def release(self, *, for_good: bool = False) -> None:
        if self._lock:
            self._lock.release()
            self._lock = None
            # Removing a lock file is a race, which is harmless only if nothing is left to sign.
            if for_good:
                with suppress(OSError):
                    self._lock_path.unlink()

    def create(self, first: Save, arrangement: Arrangement, *, listed: bool) -> None:
        with files.reporting(self._path), self._connection:
            self._run(
                "INSERT INTO matches (id, side, started, players, rules, arrangement, listed) "
                "VALUES (:id, :side, strftime('%Y-%m-%dT%H:%M:%SZ'), "
                ":players, :rules, :how, :listed)",
                players=_as_json(first.referee.players),
                rules=_as_json(first.referee.rules),
                how=_as_json(arrangement),
                listed=listed,
            )
            self._add(first)

    def save(self, save: Save) -> None:
        with files.reporting(self._path), self._connection:
            self._add(save)

    def conclude(self, conclusion: Conclude) -> None:
        with files.reporting(self._path), self._connection:
            self._run(
                "UPDATE matches SET standing = :standing, verdict = :verdict, winner = :winner "
                f"WHERE number = {_NUMBER}",
                standing=conclusion.standing,
                verdict=conclusion.verdict.verdict,
                winner=conclusion.verdict.winner,
            )

    def discard(self) -> None:
        with files.reporting(self._path), self._connection:
            self._run(f"DELETE FROM matches WHERE number = {_NUMBER}")

    def load(self) -> Saved:
        with files.reporting(self._path):
            lines = self._run(f"SELECT line FROM entries WHERE match = {_NUMBER} ORDER BY place")
            openings = self._run(
                f"SELECT commitment, secret, salt FROM openings WHERE match = {_NUMBER}"
            )
            rows = self._run(f"SELECT pencil, standing FROM matches WHERE number = {_NUMBER}")
        try:
            ((pencil, standing),) = rows
            referee = Referee()
            for (line,) in lines:
                referee.add(entries.parse(msgspec.json.decode(line)))
            return Saved(
                referee,
                {sealed: entries.Opening(secret, salt) for sealed, secret, salt in openings},
                msgspec.json.decode(pencil, type=Pencil),
                standing,
            )
        except (entries.Damage, msgspec.DecodeError, ValueError) as error:
            raise StorageError(
                "damaged_match",
                N_("This match is damaged in {path}. Put back a copy from a backup."),
                path=self._path,
            ) from error

    def _add(self, save: Save) -> None:
        for entry in save.entries:
            self._run(
                f"INSERT INTO entries VALUES ({_NUMBER}, 1 + {_LAST_PLACE}, :line)",
                line=entry.line,
            )
        for commitment, opening in save.openings.items():
            self._run(
                f"INSERT INTO openings VALUES ({_NUMBER}, :commitment, :secret, :salt)",
                commitment=commitment,
                secret=opening.secret,
                salt=opening.salt,
            )
        if save.pencil:
            self._run(
                f"UPDATE matches SET pencil = :pencil WHERE number = {_NUMBER}",
                pencil=_as_json(save.pencil),
            )

    def _run(self, statement: str, **values: object) -> list[Any]:
        return self._connection.execute(statement, self._which | values).fetchall()


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
