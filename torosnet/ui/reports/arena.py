"""The arena in a terminal and in a file: its progress, its table, and what went wrong."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

from msgspec.structs import asdict

from torosnet.core.names import shortened
from torosnet.modes.arena.ranking import ArenaRow
from torosnet.modes.arena.solo import FAULTS_TO_RETIRE
from torosnet.modes.arena.tournament import ArenaProgress, Tournament
from torosnet.ui import output
from torosnet.ui.present import messages, rule_words
from torosnet.ui.present.i18n import _, as_text, ngettext
from torosnet.ui.reports import progress
from torosnet.ui.reports.table_files import Cell, CrossTable, Histograms, Table, shown
from torosnet.ui.reports.text_layout import bar, columns, paragraph

_NAME_WIDTH = 18
_CHART_WIDTH = 40
_CHART_ROWS = 14
# With more bots than this, their histograms would push the table off the screen.
_MOST_CHARTS = 4
# Seconds between two lines of progress, where there is no bar. They double from first to last.
_FIRST_PAUSE, _LAST_PAUSE = 3, 60


@contextmanager
def showing_progress() -> Iterator[Callable[[ArenaProgress], None]]:
    """A bar on a terminal, and otherwise a line now and then. Both go to standard error."""
    pause, due = _FIRST_PAUSE, monotonic() + _FIRST_PAUSE

    def report(now: ArenaProgress) -> None:
        nonlocal pause, due
        names = ", ".join(map(_shortened, now.playing))
        if set_bar:
            set_bar(_("Waiting for {names}", names=names), now.done, now.total)
        elif names and monotonic() > due:
            pause = min(2 * pause, _LAST_PAUSE)
            due = monotonic() + pause
            figures = {"done": now.done, "total": now.total, "names": names}
            said = _("{done} of {total} rounds played. Waiting for {names}.", **figures)
            output.say(said, file=sys.stderr)

    with progress.changing_bar() as set_bar:
        yield report


def as_json(row: ArenaRow) -> dict[str, object]:
    fault = row.first_fault
    return asdict(row) | {"first_fault": fault and {"code": fault.code, "message": str(fault)}}


def lines(tournament: Tournament, rows: Sequence[ArenaRow]) -> Iterator[str]:
    for sentence in summary(tournament):
        yield from paragraph(sentence)
    yield from ("", *_table(tournament, rows))
    if any(_is_close_to_the_one_above(rows, place) for place in range(len(rows))):
        yield from ("", *paragraph(_("≈ marks a bot whose gap from the one above could be luck.")))
    for sentence in (*legend(tournament, rows), *troubles(rows)):
        yield from ("", *paragraph(sentence))
    for row in rows if len(rows) <= _MOST_CHARTS else ():
        if row.histogram:
            yield from ("", *paragraph(_("Rounds by attempts, for {bot}:", bot=row.name)))
            yield from _chart(histograms([row])[row.name])


def summary(tournament: Tournament) -> Iterator[str]:
    count, digits = len(tournament.settings.secrets), tournament.settings.rules.digits
    if unusual := " · ".join(rule_words.unusual(tournament.settings.rules)):
        yield _("House rules: {rules}.", rules=unusual)
    if not tournament.is_finished:
        yield _("Stopped early, so the bots may not have met the same secrets.")
    elif tournament.settings.has_every_secret:
        yield _(
            "Each bot met all {count} secrets of {digits} digits, so the totals are exact, except "
            "for a bot that chooses at random.",
            count=count,
            digits=digits,
        )
    else:
        yield ngettext(
            "Each pair played {count} round with {digits} digits.",
            "Each pair played {count} rounds with {digits} digits.",
            count,
            digits=digits,
        )
    yield _("To play the same secrets again: --seed {seed}", seed=tournament.seed)


def legend(tournament: Tournament, rows: Sequence[ArenaRow]) -> Iterator[str]:
    if any(row.uncracked for row in rows):
        yield _(
            "In the mean, a secret that is not cracked counts as {penalty} attempts. "
            '"Solved" is the mean without those.',
            penalty=tournament.settings.rules.max_attempts + 1,
        )


def troubles(rows: Sequence[ArenaRow]) -> Iterator[str]:
    """A sentence for each bot that had a fault."""
    for row in rows:
        if not row.first_fault:
            continue
        details = {"name": row.name, "cause": messages.error(row.first_fault)}
        if not row.loaded:
            yield _("{name} did not load. {cause}", **details)
        elif row.retired:
            yield _(
                "{name} was retired after {count} faults in a row. The first: {cause}",
                count=FAULTS_TO_RETIRE,
                **details,
            )
        else:
            yield ngettext(
                "{name} had {count} fault: {cause}",
                "{name} had {count} faults. The first: {cause}",
                row.faults,
                **details,
            )


def histograms(rows: Sequence[ArenaRow]) -> dict[str, dict[str, int]]:
    """For each bot that cracked a secret, its rounds by attempts. Wide ranges are grouped."""
    charts = {}
    for row in rows:
        if not row.histogram:
            continue
        least, most = min(row.histogram), max(row.histogram)
        step = (most - least) // _CHART_ROWS + 1
        groups: Counter[int] = Counter()
        for attempts, rounds in row.histogram.items():
            groups[attempts - (attempts - least) % step] += rounds
        charts[row.name] = {
            str(first) if step == 1 else f"{first}-{first + step - 1}": groups[first]
            for first in range(least, most + 1, step)
        }
    return charts


def margin_of(row: ArenaRow) -> float | None:
    if not (row.interval and row.mean_attempts):
        return None
    return max(abs(end - row.mean_attempts) for end in row.interval)


def _table(tournament: Tournament, rows: Sequence[ArenaRow]) -> list[str]:
    if not tournament.is_finished:
        heading, figures = _("rounds"), [shown(row.rounds) for row in rows]
    elif tournament.settings.has_every_secret:
        heading, figures = _("total"), [shown(row.total_attempts) for row in rows]
    else:
        heading, figures = "±95%", [shown(margin_of(row)) for row in rows]
    cells = [
        (
            f"{'≈' if _is_close_to_the_one_above(rows, place) else ' '} {row.rank:2}",
            *(_shortened(row.name), shown(row.mean_attempts), figure),
            f"{row.wins}-{row.draws}-{row.losses}",
            *(shown(row.faults), shown(row.mean_solved)),
        )
        for place, (row, figure) in enumerate(zip(rows, figures, strict=True))
    ]
    headings = ("", "", _("mean"), heading, _("W-D-L"), _("faults"), _("solved"))
    return columns([headings, *cells], "><>>>>>")


def _is_close_to_the_one_above(rows: Sequence[ArenaRow], place: int) -> bool:
    above, row = rows[place - 1], rows[place]
    return place > 0 and above.rank != row.rank and above.name in row.close_to


def _shortened(name: str) -> str:
    return shortened(as_text(name), _NAME_WIDTH)


def _chart(bars: dict[str, int]) -> list[str]:
    rows = [
        (f"{attempts:>3}", str(rounds), bar(rounds / max(bars.values()), _CHART_WIDTH))
        for attempts, rounds in bars.items()
    ]
    return columns(rows, ">><")


def table(tournament: Tournament, rows: Sequence[ArenaRow], skipped: Sequence[str]) -> Table:
    """`skipped` has a sentence for each file that did not take part."""
    headings = (
        *(_("Rank"), _("Name"), _("Mean attempts"), "±95%", _("Total")),
        *(_("Wins"), _("Draws"), _("Losses"), _("Faults"), _("Solved"), _("Too close to")),
    )
    notes = [
        *summary(tournament),
        _("Wins, draws and losses count rounds: on each secret, fewer attempts win."),
        *legend(tournament, rows),
    ]
    cells = [_cells(row, rows) for row in rows]
    if any(row[-1] for row in cells):
        notes.append(_('"Too close to" names the bots whose gap from this one could be luck.'))
    cross_table = CrossTable(
        _("Rounds that each row won against each column"),
        [row.name for row in rows],
        [[row.against.get(other.name, (0,))[0] for other in rows] for row in rows],
    )
    charts = Histograms(_("Rounds by attempts"), histograms(rows))
    notes += [*troubles(rows), *skipped]
    return Table(_("Arena"), headings, cells, notes, (cross_table, charts))


def _cells(row: ArenaRow, rows: Sequence[ArenaRow]) -> list[Cell]:
    close = [other.name for other in rows if other.name in row.close_to and other.rank != row.rank]
    return [
        *(row.rank, row.name, row.mean_attempts, margin_of(row), row.total_attempts),
        *(row.wins, row.draws, row.losses, row.faults, row.mean_solved, ", ".join(close)),
    ]
