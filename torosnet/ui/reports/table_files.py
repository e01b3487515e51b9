"""Writes a table as CSV, Markdown or HTML. A name stays text in each of them."""

import csv
import html
import io
import locale
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from torosnet.errors import N_, InputError
from torosnet.ui.present import i18n
from torosnet.ui.present.i18n import as_text
from torosnet.ui.reports.text_layout import decimal

Cell = str | int | float | None


class Table(Struct, frozen=True):
    """A table to write to a file. `notes` go under it in Markdown and HTML."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()

    def is_text(self, column: int) -> bool:
        return any(isinstance(row[column], str) for row in self.rows)


def shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return decimal(cell, 2)
    return "" if cell is None else as_text(str(cell))


def writer_for(path: Path) -> Callable[[Table], bytes]:
    """The format that a file's extension asks for."""
    writers = {
        ".csv": _csv,
        ".md": _markdown,
        ".markdown": _markdown,
        ".html": _html,
        ".htm": _html,
    }
    if path.suffix.lower() not in writers:
        raise InputError(
            "unknown_format",
            N_("Cannot tell the format of {path}. End its name with .csv, .md or .html."),
            path=path,
        )
    return writers[path.suffix.lower()]


def _csv(table: Table) -> bytes:
    # A spreadsheet follows the system: where the decimal sign is a comma, it splits at semicolons.
    point, text = _decimal_point(), io.StringIO()

    def cell_of(cell: Cell) -> str:
        if isinstance(cell, float):
            return f"{cell:.2f}".replace(".", point)
        # An apostrophe keeps a spreadsheet from reading a formula, a number or a date.
        is_risky = isinstance(cell, str) and re.match(r"\s*[-=+@＝＋－＠\d]", shown(cell))
        return f"'{shown(cell)}" if is_risky else shown(cell)

    delimiter = ";" if point == "," else ","
    # Quotes keep a name whole, even for a spreadsheet that splits at both signs.
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows([table.headings, *(map(cell_of, row) for row in table.rows)])
    # Excel takes a file with no byte-order mark for one in the system's old encoding.
    return text.getvalue().encode("utf-8-sig")


def _decimal_point() -> str:
    usual = locale.setlocale(locale.LC_NUMERIC)
    with suppress(locale.Error):
        locale.setlocale(locale.LC_NUMERIC, "")
    point = locale.localeconv()["decimal_point"]
    locale.setlocale(locale.LC_NUMERIC, usual)
    return "," if point == "," else "."


def _markdown(table: Table) -> bytes:
    def escaped(cell: Cell) -> str:
        text = shown(cell)
        return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text) if isinstance(cell, str) else text

    rule = [":--" if table.is_text(column) else "--:" for column in range(len(table.headings))]
    rows = [map(escaped, table.headings), rule, *(map(escaped, row) for row in table.rows)]
    lines = [f"# {escaped(table.title)}", "", *(f"| {' | '.join(row)} |" for row in rows)]
    notes = [f"- {escaped(note)}" for note in table.notes]
    return "\n".join([*lines, *([""] if notes else []), *notes, ""]).encode()


_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 64rem; margin: auto; padding: 1rem }}
div {{ overflow-x: auto }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ padding: .4rem .7rem; text-align: right; border-bottom: 1px solid #8886 }}
.text {{ text-align: left }}
</style>
<h1>{title}</h1>
<div><table>
{rows}
</table></div>
<ul>{notes}</ul>
</html>
"""


def _html(table: Table) -> bytes:
    def row_of(tag: str, cells: Sequence[Cell]) -> str:
        kinds = (' class="text"' if table.is_text(column) else "" for column in range(len(cells)))
        inside = (
            f"<{tag}{kind}><bdi>{html.escape(shown(cell))}</bdi></{tag}>"
            for kind, cell in zip(kinds, cells, strict=True)
        )
        return f"<tr>{''.join(inside)}</tr>"

    return _PAGE.format(
        language=i18n.current(),
        title=html.escape(table.title),
        rows="\n".join([row_of("th", table.headings), *(row_of("td", row) for row in table.rows)]),
        notes="".join(f"<li>{html.escape(as_text(note))}</li>" for note in table.notes),
    ).encode()
