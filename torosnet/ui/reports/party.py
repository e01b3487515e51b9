"""A party's table and its matches, as lines of text."""

from torosnet.core import runs
from torosnet.ui.present.cast import Answered
from torosnet.ui.present.party import Match, Overview, TableRow
from torosnet.ui.reports import text_layout

TRACK_WIDTH = 8


def table(shown: Overview, *, is_narrow: bool = False) -> list[str]:
    """The heading, and a line for each player."""

    def name(row: TableRow) -> str:
        return f"{row.who.short if is_narrow else row.who.name} {row.mark}".rstrip()

    cells = [(row.rank, name(row), row.points, row.results, _remarks(row)) for row in shown.table]
    return text_layout.columns([("#", *shown.headings, ""), *cells], "><>><")


def teams(shown: Overview, *, is_narrow: bool = False) -> list[str]:
    """In the lobby of a party that has them. With little width, each player has a line."""
    lines = []
    for group in (each for each in (shown.lobby.groups if shown.lobby else ()) if each.title):
        names = [f"{each.who.name} {each.remark}".rstrip() for each in group.guests]
        if is_narrow:
            lines += [group.title, *(f"  {name}" for name in names)]
        else:
            lines.append(f"{group.title}: {', '.join(names) or '–'}")
    return lines


def podium(shown: Overview) -> list[str]:
    """Why the champion won, and the awards."""
    if not shown.podium:
        return []
    prizes = (f"★ {each.who.name} · {each.title}. {each.reason}" for each in shown.podium.prizes)
    return [*filter(None, [shown.podium.why]), *prizes]


def formats(shown: Overview) -> list[str]:
    return [f"{'>' if is_chosen else ' '} {text}" for text, is_chosen in shown.formats]


def matches(shown: Overview) -> list[str]:
    """Each side's name and latest attempt; or, in a race, the street."""
    if street := shown.street:
        lanes = [
            (lane.who.short, _track(lane.distance), lane.remark or " ".join(_cells(lane.latest)))
            for lane in street.lanes
        ]
        return [*text_layout.columns(lanes, "<<<"), *filter(None, [street.pack_name])]
    rows = [row for match in shown.matches for row in _rows_of(match)]
    return text_layout.columns(rows, "<<><<<") if rows else []


def _track(distance: int) -> str:
    done = TRACK_WIDTH * distance // runs.FINISH
    return f"{'=' * done:.<{TRACK_WIDTH}}|"


def _remarks(row: TableRow) -> str:
    return ", ".join(filter(None, [row.tie, row.remark]))


def _rows_of(match: Match) -> list[tuple[str, ...]]:
    rows = []
    for side, remark in zip(match.sides, (match.remark, ""), strict=True):
        latest = _cells(side.latest[-1] if side.latest else None)
        rows.append(("▶" if side.is_on_turn else "", side.who.short, *latest, remark))
    return [*rows, ("",) * 6]


def _cells(attempt: Answered | None) -> tuple[str, str, str]:
    return (f"{attempt.number}.", attempt.guess.text, attempt.answer) if attempt else ("", "", "")
