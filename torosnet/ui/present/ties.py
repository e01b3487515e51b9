"""The figures that part players who are level on points, and what they mean."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from torosnet.errors import N_
from torosnet.ui.present.i18n import _

# A receipt's script is given these tables too.
FIGURES = {
    "per_match": N_("a match: {count}"),
    "head_to_head": N_("head to head: {count}"),
    "opponents": N_("opponents: {count}"),
}
MEANINGS = {
    "per_match": N_(
        "Time ran out, so players are ranked by their mean points for a match. Everyone's mean "
        "counts two draws more."
    ),
    "race": N_(
        "The fewest attempts win. * Equal totals are parted by time, which is the organiser's word."
    ),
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
    @property
    def per_match(self) -> float | None: ...
    @property
    def heats(self) -> tuple[int, ...]: ...


def time(seconds: float) -> str:
    """A runner's, marked as the organiser's word. The receipt's script writes it the same."""
    tenths = round(1000 * seconds) // 100
    return f"{tenths // 600}:{tenths % 600 / 10:04.1f}*"


def mean(hundredths: int) -> str:
    return f"{hundredths / 100:.2f}"


def figures(row: TiedRow) -> str:
    counts = {name: getattr(row, name) for name in FIGURES}
    # A view has it in hundredths.
    if isinstance(hundredths := counts["per_match"], float):
        hundredths = int(100 * hundredths + 0.5)
    counts["per_match"] = hundredths and mean(hundredths)
    return ", ".join(_(FIGURES[name], count=n) for name, n in counts.items() if n is not None)


def explained(rows: Sequence[TiedRow], *, is_a_race: bool = False) -> Iterator[str]:
    """Until a heat has ended, the rows do not show that they are a race's."""
    if is_a_race or any(row.heats for row in rows):
        return iter([_(MEANINGS["race"])])
    used = [name for name in FIGURES if any(getattr(row, name) is not None for row in rows)]
    places = {(row.points, row.rank) for row in rows if row.rank}
    # Only the table of a party with a log of version 1 parts a tie with neither figure.
    if not used and len(places) > len({points for points, _rank in places}):
        used = ["attempts"]
    return (_(MEANINGS[name]) for name in used)
