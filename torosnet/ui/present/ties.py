"""The figures that part players who are level on points, and what they mean."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from torosnet.errors import N_
from torosnet.ui.present.i18n import _

# A receipt's script is given these tables too.
FIGURES = {
    "head_to_head": N_("head to head: {count}"),
    "opponents": N_("opponents: {count}"),
}
MEANINGS = {
    "head_to_head": N_(
        "Head to head is the points won against the others who are level on points."
    ),
    "opponents": N_(
        "Opponents is the sum of their points, counted twice for each win and once for each draw."
    ),
    "attempts": N_("With equal points, fewer attempts on average come first."),
}


class TiedRow(Protocol):
    @property
    def rank(self) -> int | None: ...
    @property
    def points(self) -> int: ...
    @property
    def head_to_head(self) -> int | None: ...
    @property
    def opponents(self) -> int | None: ...


def figures(row: TiedRow) -> str:
    counts = {name: getattr(row, name) for name in FIGURES}
    return ", ".join(_(FIGURES[name], count=n) for name, n in counts.items() if n is not None)


def explained(rows: Sequence[TiedRow]) -> Iterator[str]:
    used = [name for name in FIGURES if any(getattr(row, name) is not None for row in rows)]
    places = {(row.points, row.rank) for row in rows if row.rank}
    # Only the table of a party with a log of version 1 parts a tie with neither figure.
    if not used and len(places) > len({points for points, _rank in places}):
        used = ["attempts"]
    return (_(MEANINGS[name]) for name in used)
