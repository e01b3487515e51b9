"""What a party's computer remembers of earlier evenings, to show at the next."""

from collections.abc import Iterable

from msgspec import Struct

from torosnet.core.entries import Count
from torosnet.core.standings import Standing
from torosnet.party.state import Party

EVENINGS_KEPT = 5
# A player is known by the start of their key.
_KEY_LENGTH = 12


class PastRow(Struct, frozen=True, array_like=True):
    """`score` is in points, or in a race in attempts. A team has several `players`."""

    rank: Count
    name: str
    score: int
    players: tuple[str, ...]


class Evening(Struct, frozen=True):
    """`time` is when it opened, in ISO 8601 and UTC."""

    time: str
    is_a_race: bool
    # How many were ranked. Those who were removed have no rows.
    size: Count
    rows: tuple[PastRow, ...]


class Past(Struct, frozen=True):
    """`players` are in the order in which they first came, and `evenings` end with the latest."""

    players: tuple[str, ...] = ()
    evenings: tuple[Evening, ...] = ()

    def looks(self, keys: Iterable[str]) -> dict[str, int]:
        """For each key, the number of its animal and colour. It never changes."""
        numbers = {player: number for number, player in enumerate(self.players)}
        return {key: numbers.setdefault(key[:_KEY_LENGTH], len(numbers)) for key in keys}

    def places_of(self, key: str) -> list[tuple[int, int]]:
        """This player's rank at each evening that they came to, and how many were ranked."""
        return [
            (row.rank, evening.size)
            for evening in self.evenings
            for row in evening.rows
            if key[:_KEY_LENGTH] in row.players
        ]

    def after(self, party: Party, table: list[Standing]) -> "Past":
        """With this party too. One with no `table` adds only its players."""

        def players(key: str) -> tuple[str, ...]:
            return tuple(each.key[:_KEY_LENGTH] for each in party.people_of(key))

        rows = tuple(
            PastRow(row.rank, party.members[row.key].called, row.attempts or row.points, keys)
            for row in table
            if party.members[row.key].status != "removed" and (keys := players(row.key))
        )
        latest = [Evening(party.opened.time, bool(party.keeper), len(table), rows)] if rows else []
        known = dict.fromkeys([*self.players, *(key[:_KEY_LENGTH] for key in party.people)])
        return Past((*known,), (*self.evenings, *latest)[-EVENINGS_KEPT:])
