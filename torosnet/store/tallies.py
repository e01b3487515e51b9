"""Each match's tally, kept beside it, so that the menu's standings need not verify it again."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from torosnet.core import standings
from torosnet.core.standings import Standing, Tally
from torosnet.core.verdict import Verdict
from torosnet.store import database
from torosnet.store.members import Members

_FIGURES = (
    *("wins", "draws", "losses", "cheated", "solved", "attempts"),
    *("head_starts", "other_rules", "abandoned", "claims", "forfeits"),
)
_IS_PROVED = "(wins OR draws OR losses OR cheated)"


class Career(Struct, frozen=True):
    """One player's runs of wins, fewest attempts in a round, and totals against each opponent."""

    streak: int
    longest_streak: int
    best_round: int | None
    opponents: list[Tally]


def add(connection: sqlite3.Connection, verdict: Verdict) -> None:
    """Keep a match's tallies, in the caller's transaction. A proved result is never taken back."""
    query = "SELECT side, started FROM matches WHERE id = ?"
    started = dict(connection.execute(query, (verdict.match,)))
    found = standings.tallies(verdict, own=started)
    keys = [player.key for player in verdict.players.values()]
    for key, opponent in zip(keys, reversed(keys), strict=True):
        connection.execute(
            f"DELETE FROM tallies WHERE (key, opponent, match) = (?, ?, ?) AND NOT {_IS_PROVED}",
            (key, opponent, verdict.match),
        )
    for side, tally in zip(verdict.players, found, strict=False):
        row = (
            *(tally.key, tally.opponent, verdict.match, tally.name),
            tally.date or min(map(str, started.values()), default=""),
            *(getattr(tally, figure) for figure in _FIGURES),
            min(standings.cracks(verdict, side), default=None) if tally.is_proved else None,
        )
        conflict = "REPLACE" if tally.is_proved else "IGNORE"
        slots = ", ".join("?" * len(row))
        connection.execute(f"INSERT OR {conflict} INTO tallies VALUES ({slots})", row)


class Tallies:
    """The kept tallies, as standings and as one player's career."""

    def __init__(self, connection: sqlite3.Connection, path: Path, members: Members) -> None:
        self._connection, self._path, self._members = connection, path, members

    def unscored(self, limit: int) -> list[str]:
        """The ids of some matches from before results were kept."""
        return [match for (match,) in self._rows(f"SELECT match FROM unscored LIMIT {limit}")]

    def score(self, verdicts: Mapping[str, Verdict | None]) -> None:
        """Keep the results of unscored matches. One that cannot be read has no verdict."""
        with database.reporting(self._path), self._connection:
            for match, verdict in verdicts.items():
                if verdict:
                    add(self._connection, verdict)
                self._connection.execute("DELETE FROM unscored WHERE match = ?", (match,))

    def table(self, since: str | None = None) -> list[Standing]:
        """The standings of all time, or from a moment in ISO 8601 and UTC."""
        tallies = self._added("date >= ?", since or "")
        if not _do_both_sides_agree(tallies):
            raise database.damaged(self._path)
        shares = (tally for _match, _side, tally in self._shares() if tally.date >= (since or ""))
        return standings.rank([*tallies, *shares])

    def between(self, key: str, opponent: str) -> tuple[int, int, int]:
        """The player's proved wins, draws and losses against this opponent."""
        sums = "total(wins), total(draws), total(losses)"
        query = f"SELECT {sums} FROM tallies WHERE (key, opponent) = (?, ?)"
        wins, draws, losses = map(int, self._rows(query, key, opponent)[0])
        return wins, draws, losses

    def career(self, key: str) -> Career:
        shares = [share for share in self._shares() if share[2].key == key]
        query = (
            f"SELECT wins, best FROM tallies WHERE {_IS_PROVED} "
            "AND (key = ? OR match || key IN (SELECT value FROM json_each(?))) "
            "ORDER BY date, (SELECT min(number) FROM matches WHERE id = match)"
        )
        rows = self._rows(query, key, _as_json(match + side for match, side, _tally in shares))
        present, longest = standings.streaks([wins == 1 for wins, _ in rows])
        best = min((best for _, best in rows if type(best) is int), default=None)
        against: dict[str, list[Tally]] = {}
        for tally in (*self._added("key = ?", key), *(share[2] for share in shares)):
            against.setdefault(tally.opponent, []).append(tally)
        totals = [replace(standings.added(each), opponent=who) for who, each in against.items()]
        return Career(present, longest, best, totals)

    def _shares(self) -> Iterator[tuple[str, str, Tally]]:
        """The tallies of teams' members, each after its match and the key of its side."""
        if not (teams := self._members.all()):
            return
        rows = self._rows(
            f"SELECT match, key, opponent, name, date, {', '.join(_FIGURES)} FROM tallies "
            "WHERE match IN (SELECT value FROM json_each(?))",
            _as_json(match for match, _side in teams),
        )
        for (match, *_), tally in zip(rows, self._read([row[1:] for row in rows]), strict=True):
            for share in standings.shared(tally, teams.get((match, tally.key), ())):
                yield match, tally.key, share

    def _added(self, condition: str, value: str) -> list[Tally]:
        """One tally for each player and opponent."""
        sums = ", ".join(f"sum({figure})" for figure in _FIGURES)
        # SQLite promises that the name beside max(date) is from the latest row.
        rows = self._rows(
            f"SELECT key, opponent, name, max(date), {sums} FROM tallies "
            f"WHERE {condition} GROUP BY key, opponent",
            value,
        )
        return self._read(rows)

    def _read(self, rows: list[Any]) -> list[Tally]:
        try:
            return msgspec.convert(rows, list[Tally])
        except msgspec.ValidationError as error:
            raise database.damaged(self._path) from error

    def _rows(self, query: str, *values: str) -> list[Any]:
        with database.reporting(self._path):
            return self._connection.execute(query, values).fetchall()


def _as_json(values: Iterable[str]) -> str:
    return msgspec.json.encode(list(values)).decode()


def _do_both_sides_agree(tallies: list[Tally]) -> bool:
    """Every result is kept once for each side, so damage to a key or a score shows."""
    kept = [each for each in tallies if each.all_wins or each.draws or each.all_losses]
    ours = {(each.key, each.opponent, each.all_wins, each.draws, each.all_losses) for each in kept}
    return ours == {(other, key, lost, drawn, won) for key, other, won, drawn, lost in ours}
