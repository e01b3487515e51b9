"""The standings as a table, with what was left out of it, and one player's career."""

from collections.abc import Iterator, Sequence

from torosnet.core import standings, wordlist
from torosnet.core.entries import MAX_NAME
from torosnet.core.names import told_apart
from torosnet.core.standings import Standing
from torosnet.store.results import Career
from torosnet.ui.present import messages, party, verdicts
from torosnet.ui.present.i18n import _, as_text, ngettext
from torosnet.ui.reports import text_layout
from torosnet.ui.reports.table_files import Cell, Table, shown
from torosnet.verifier.standings import Report

_MOST_AGAINST_A_BOT = 40


def names(rows: Sequence[Standing], width: int = MAX_NAME) -> dict[str, str]:
    """By key, cut to this width, and told apart where two then look alike."""
    return told_apart({row.key: text_layout.cut(row.name, width) for row in rows})


def table(rows: Sequence[Standing], notes: Sequence[str] = ()) -> Table:
    """The table for a file, which has more columns than the one for a terminal."""
    headings = (
        *(_("Rank"), _("Name"), _("Points"), _("Played"), _("Wins"), _("Draws"), _("Losses")),
        *(_("Mean attempts"), _("Rating"), _("Cheated"), _("Key")),
    )
    cells = [[row.rank, row.name, *_figures(row), wordlist.key_words(row.key)] for row in rows]
    if any(row.head_starts for row in rows):
        marked = [[*each, row.head_starts] for each, row in zip(cells, rows, strict=True)]
        return Table(_("Standings"), (*headings, _("Head starts")), marked, notes)
    return Table(_("Standings"), headings, cells, notes)


def lines(rows: Sequence[Standing], name_width: int = MAX_NAME) -> list[str]:
    """The heading, and a line for each row."""
    if not rows:
        return [_("No match counts yet.")]
    headings = (
        "#",
        _("Name"),
        _("Points"),
        _("Played"),
        _("W-D-L"),
        _("Attempts"),
        _("Rating"),
        "",
    )
    called = names(rows, name_width)
    cells = [
        (
            *(str(row.rank), as_text(called[row.key])),
            *(f"{row.points}{'*' * bool(row.awarded)}", str(row.played)),
            f"{row.wins}-{row.draws}-{row.losses}",
            *map(shown, (row.mean_attempts, row.rating)),
            _remarks(row),
        )
        for row in rows
    ]
    return text_layout.columns([headings, *cells], "><>>>>><")


def against_a_bot(rows: Sequence[Standing]) -> list[str]:
    """For a bot server, which prints them again and again, and so only the best."""
    return [_("Standings against this bot:"), *lines(rows[:_MOST_AGAINST_A_BOT])]


def left_out(report: Report) -> Iterator[str]:
    for each in report.parties:
        yield _(
            "The party of {name}, on {date}. Its log is signed by the key: {words}",
            name=each.opened.name,
            date=each.opened.time[:10],
            words=wordlist.key_words(each.opened.key),
        )
    if awarded := [f"{row.name} {row.awarded}" for row in report.table if row.awarded]:
        yield party.awarded_footnote()
        yield _("Points by the organiser's word: {points}", points=", ".join(awarded))
    called = names(report.table)
    for row in report.table:
        if row.cheated and row.key in report.unknown:
            yield _(
                "The key that cheated as {name} is unknown here, and anyone can use a name.",
                name=called[row.key],
            )
            yield _(verdicts.KEYS["ask_for_key"], name=row.name, words=wordlist.key_words(row.key))
    for source, verdict in report.uncounted:
        unknown = [side for side, each in verdict.players.items() if each.key in report.unknown]
        why = [verdicts.headline(verdict, unknown), *verdicts.details(verdict)]
        if verdict.match and not standings.has_two_keys(verdict):
            why = [_("Both sides used one key, so it counts for nobody.")]
        yield _("{source} does not count. {why}", source=source, why=" ".join(why))
    for damage in report.damaged:
        yield _(
            "{file} is damaged, or is no record. {why}",
            file=damage.file,
            why=verdicts.finding(damage, {}),
        )
    yield from map(messages.error, report.unreadable)
    if report.undated:
        yield ngettext(
            "{count} match has no date, so it is left out.",
            "{count} matches have no date, so they are left out.",
            report.undated,
        )


def career(shown_career: Career, rows: Sequence[Standing]) -> Iterator[str]:
    """`rows` are the standings of all time, which name the opponents."""
    yield _(
        "Wins in a row: {now} now, {most} at most.",
        now=shown_career.streak,
        most=shown_career.longest_streak,
    )
    if best := shown_career.best_round:
        yield ngettext("Best round: {count} attempt.", "Best round: {count} attempts.", best)
    called = names(rows)
    cells = [
        (as_text(called[each.opponent]), str(each.wins), str(each.draws), str(each.losses))
        for each in shown_career.opponents
        if each.opponent in called
    ]
    headings = (_("Against"), _("Wins"), _("Draws"), _("Losses"))
    yield from ("", *text_layout.columns([headings, *sorted(cells)], "<>>>"))


def _remarks(row: Standing) -> str:
    cheated = _("cheated: {count}", count=row.cheated) if row.cheated else ""
    head_starts = _("head starts: {count}", count=row.head_starts) if row.head_starts else ""
    return ", ".join(filter(None, [cheated, head_starts]))


def _figures(row: Standing) -> tuple[Cell, ...]:
    results = (row.points, row.played, row.wins, row.draws, row.losses)
    return (*results, row.mean_attempts, row.rating, row.cheated)
