"""Each match's result, kept beside it, so that the menu's standings need not verify it again."""

import sqlite3
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from torosnet.core import standings
from torosnet.core.rules import SideName
from torosnet.core.standings import Standing, Tally
from torosnet.core.verdict import Verdict
from torosnet.store import database

# The name beside max(date) is from the latest row: SQLite promises that.
_TALLIES = """
    SELECT key, opponent, name, max(date), sum(wins), sum(draws), sum(losses), sum(cheated),
        sum(solved), sum(attempts)
    FROM {table} WHERE {condition} GROUP BY key, opponent
"""
_MARKS = """
    SELECT key, opponent, name, max(date), 0, 0, 0, 0, 0, 0,
        sum(head_starts), sum(other_rules), sum(abandoned), sum(claims), sum(forfeits)
    FROM marks WHERE {condition} GROUP BY key, opponent
"""


class Career(Struct, frozen=True):
    """One player's runs of wins, fewest attempts in a round, and totals against each opponent."""

    streak: int
    longest_streak: int
    best_round: int | None
    opponents: list[Tally]


def add(
    connection: sqlite3.Connection, verdict: Verdict, started: str, own: Collection[SideName] = ()
) -> None:
    """Keep a match's result, in the caller's transaction. `started` is for one with no date."""
    connection.execute("DELETE FROM marks WHERE match = ?", (verdict.match,))
    for side, tally in zip(verdict.players, standings.tallies(verdict, own), strict=False):
        who = (verdict.match, tally.key, tally.opponent, tally.name, tally.date or started)
        proved = (tally.wins, tally.draws, tally.losses, tally.cheated)
        marks = (
            tally.head_starts,
            tally.other_rules,
            tally.abandoned,
            tally.claims,
            tally.forfeits,
        )
        if any(proved):
            best = min(standings.cracks(verdict, side), default=None)
            connection.execute("DELETE FROM results WHERE match = ? AND key = ?", who[:2])
            _insert(connection, "results", *who, *proved, tally.solved, tally.attempts, best)
        if any(marks) or not any(proved):
            _insert(connection, "marks", *who, *marks)


def _insert(connection: sqlite3.Connection, table: str, *row: object) -> None:
    connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


class Results:
    """The kept results, as standings and as one player's career."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection, self._path = connection, path

    def unscored(self, limit: int) -> list[str]:
        """The ids of some matches from before results were kept."""
        return [match for (match,) in self._rows(f"SELECT match FROM unscored LIMIT {limit}")]

    def score(self, verdicts: Mapping[str, Verdict | None]) -> None:
        """Keep the results of unscored matches. One that cannot be read has no verdict."""
        with database.reporting(self._path), self._connection:
            for match, verdict in verdicts.items():
                if verdict:
                    add(self._connection, verdict, started="")
                self._connection.execute("DELETE FROM unscored WHERE match = ?", (match,))

    def table(self, since: str | None = None) -> list[Standing]:
        """The standings of all time, or from a moment in ISO 8601 and UTC."""
        if since is None:
            tallies = self._tallies("totals", "TRUE")
        else:
            tallies = self._tallies("results", "date >= ?1", since)
        if not _do_both_sides_agree(tallies):
            raise database.damaged(self._path)
        return standings.rank(tallies)

    def career(self, key: str) -> Career:
        query = "SELECT wins, best FROM results WHERE key = ? ORDER BY date, rowid"
        rows = self._rows(query, key)
        present, longest = standings.streaks([wins == 1 for wins, _ in rows])
        best = min((best for _, best in rows if type(best) is int), default=None)
        opponents = standings.by_opponent(self._tallies("totals", "key = ?1", key))
        return Career(present, longest, best, opponents)

    def _tallies(self, table: str, condition: str, *values: str) -> list[Tally]:
        rows = self._rows(_TALLIES.format(table=table, condition=condition), *values)
        rows += self._rows(_MARKS.format(condition=condition), *values)
        try:
            return msgspec.convert(rows, list[Tally])
        except msgspec.ValidationError as error:
            raise database.damaged(self._path) from error

    def _rows(self, query: str, *values: str) -> list[Any]:
        with database.reporting(self._path):
            return self._connection.execute(query, values).fetchall()


def _do_both_sides_agree(tallies: list[Tally]) -> bool:
    """Every result is kept once for each side, so damage to a key or a score shows."""
    kept = [each for each in tallies if each.all_wins or each.draws or each.all_losses]
    ours = {(each.key, each.opponent, each.all_wins, each.draws, each.all_losses) for each in kept}
    return ours == {(other, key, lost, drawn, won) for key, other, won, drawn, lost in ours}
