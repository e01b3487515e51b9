"""A party's table and its matches, as lines of text."""

from torosnet.core import runs
from torosnet.ui.present.i18n import _
from torosnet.ui.present.party import Match, Overview, TableRow
from torosnet.ui.reports import text_layout

NAME_WIDTH = 20
TRACK_WIDTH = 8


def table(shown: Overview, name_width: int = 60) -> list[str]:
    """The heading, and a line for each player."""
    cells = [
        (row.rank, text_layout.cut(row.name, name_width), row.points, row.results, _remarks(row))
        for row in shown.table
    ]
    return text_layout.columns([("#", _("Name"), *shown.headings, ""), *cells], "><>><")


def formats(shown: Overview) -> list[str]:
    return [f"{'>' if is_chosen else ' '} {text}" for text, is_chosen in shown.formats]


def matches(shown: Overview) -> list[str]:
    """Each side's name and latest attempt; or, in a race, the street."""
    if street := shown.street:
        lanes = [
            (text_layout.cut(lane.name, 10), _track(lane.distance), lane.remark)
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
        number, guess, answer = side.latest[-1] if side.latest else ("", "", "")
        turn = "▶" if side.is_on_turn else ""
        rows.append((turn, text_layout.cut(side.name, 14), str(number), guess, answer, remark))
    return [*rows, ("",) * 6]
