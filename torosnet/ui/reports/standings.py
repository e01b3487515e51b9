"""The standings as a table, with what was left out of it, and one player's career."""

from collections.abc import Iterator, Sequence

from torosnet.core import standings, wordlist
from torosnet.core.entries import MAX_NAME
from torosnet.core.names import told_apart
from torosnet.core.standings import Standing
from torosnet.errors import N_
from torosnet.store.tallies import Career
from torosnet.ui.present import messages, party, ties, verdicts
from torosnet.ui.present.i18n import _, as_text, ngettext
from torosnet.ui.reports import text_layout
from torosnet.ui.reports.table_files import Cell, Table, shown
from torosnet.verifier import files
from torosnet.verifier.standings import Report

_MOST_AGAINST_A_BOT = 40


def names(rows: Sequence[Standing], width: int = MAX_NAME) -> dict[str, str]:
    """By key, cut to this width, and told apart where two then look alike."""
    return told_apart({row.key: text_layout.cut(row.name, width) for row in rows})


def table(rows: Sequence[Standing], notes: Sequence[str] = ()) -> Table:
    """The table for a file, which has more columns than the one for a terminal."""
    if _is_a_race(rows):
        return _of_a_race(rows, notes)
    headings = (
        *(_("Rank"), _("Name"), _("Points"), _("Played"), _("Wins"), _("Draws"), _("Losses")),
        *(_("Mean attempts"), _("Rating"), _("Cheated"), _("Key")),
    )
    called = names(rows)
    extras = {
        "head_starts": _("Head starts"),
        "other_rules": _("Other rules"),
        "abandoned": _("Abandoned"),
        "claims": _("Claimed wins"),
        "awarded": _("Points by the organiser's word"),
        "per_match": _("Points for a match"),
        "head_to_head": _("Head to head"),
        "opponents": _("Opponents"),
    }
    used = [field for field in extras if any(getattr(row, field) for row in rows)]
    cells = [
        [
            *(row.rank, called[row.key], *_figures(row), wordlist.key_words(row.key)),
            *(getattr(row, field) for field in used),
        ]
        for row in rows
    ]
    return Table(_("Standings"), (*headings, *(extras[field] for field in used)), cells, notes)


def lines(rows: Sequence[Standing], name_width: int = MAX_NAME) -> list[str]:
    """The heading, and a line for each row."""
    if not rows:
        return [_("No match counts yet.")]
    if _is_a_race(rows):
        called = names(rows, name_width)
        runners = [
            (
                *(str(row.rank), as_text(called[row.key]), str(row.attempts)),
                *(" + ".join(map(str, row.heats)), ties.time(row.seconds or 0), _remarks(row)),
            )
            for row in rows
        ]
        of_a_race = ("#", _("Name"), _("Attempts"), _("Heats"), _("Time"), "")
        return text_layout.columns([of_a_race, *runners], "><><><")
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
            *(f"{row.points}{'*' * bool(row.awarded or row.claims)}", str(row.played)),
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


def warnings(report: Report) -> Iterator[str]:
    """What must be read before the table."""
    if report.is_withheld:
        yield _(
            "Part of this party is missing, damaged or edited, so it has no table and no champion."
        )
    yield from map(messages.error, report.party_damage)


def footnotes(rows: Sequence[Standing]) -> Iterator[str]:
    """What the marks and the figures in the table mean."""
    called = names(rows)
    if awarded := [f"{called[row.key]} {row.awarded}" for row in rows if row.awarded]:
        yield party.awarded_footnote()
        yield _("Points by the organiser's word: {points}", points=", ".join(awarded))
    if any(row.claims for row in rows):
        yield _(
            "* Includes wins that were claimed. Those are the player's word, and are not proved."
        )
    if any(row.other_rules for row in rows):
        yield _("With other rules, a secret takes more or fewer attempts than the usual 4 digits.")
    yield from ties.explained(rows, is_a_race=_is_a_race(rows))


def _about_the_parties(report: Report) -> Iterator[str]:
    for each in report.parties:
        yield _(
            "The party of {name}, on {date}. Its log is signed by the key: {words}",
            name=each.opened.name,
            date=each.opened.time[:10],
            words=wordlist.key_words(each.opened.key),
        )
        if each.phase != "over":
            yield _("The party had not ended.")
        if each.keeper and not report.is_of_one_party:
            yield _("It is a race, whose runs are no wins or losses. Name it alone for its table.")
        for verdict in filter(None, (pairing.verdict for pairing in each.ended)):
            if verdict.is_a_run and "host" in verdict.cheats:
                yield " ".join(verdicts.details(verdict))
        if each in report.doubted:
            yield _("Its walkovers and byes are left out where no record here bears the log out.")


def left_out(report: Report) -> Iterator[str]:
    yield from _about_the_parties(report)
    yield from footnotes(report.table)
    called = names(report.table)
    for row in report.table:
        if row.key in report.changed:
            yield _(verdicts.FINDINGS["changed_key"], name=called[row.key])
        elif row.cheated and row.key in report.unknown:
            yield _(
                "The key that cheated as {name} is unknown here, and anyone can use a name.",
                name=called[row.key],
            )
        else:
            continue
        yield _(verdicts.KEYS["ask_for_key"], name=row.name, words=wordlist.key_words(row.key))
    for source, verdict in report.outside_the_party:
        yield _(
            "{source} is not among the party's results. To count it, name it too. {result}",
            source=source,
            result=verdicts.headline(verdict),
        )
    for source, verdict in report.uncounted:
        unknown = [side for side, each in verdict.players.items() if each.key in report.unknown]
        why = [verdicts.headline(verdict, unknown), *verdicts.details(verdict)]
        if verdict.is_a_run:
            why = [_("It is a run, which counts only in the table of its race.")]
        elif verdict.match and not standings.has_two_keys(verdict):
            why = [_("Both sides used one key, so it counts for nobody.")]
        yield _("{source} does not count. {why}", source=source, why=" ".join(why))
    for damage in report.damaged:
        yield _(
            "{file} is damaged, or is no record. {why}",
            file=damage.file,
            why=verdicts.finding(damage, {}),
        )
    yield from map(messages.error, report.unreadable)
    if report.passed_over:
        yield _(
            "These were not read, since a folder gives only its .jsonl files and receipts: {files}",
            files=", ".join(map(files.name_of, report.passed_over)),
        )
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
        (as_text(called[each.opponent]), str(each.all_wins), str(each.draws), str(each.all_losses))
        for each in shown_career.opponents
        if each.opponent in called
    ]
    headings = (_("Against"), _("Wins"), _("Draws"), _("Losses"))
    yield from ("", *text_layout.columns([headings, *sorted(cells)], "<>>>"))


def _is_a_race(rows: Sequence[Standing]) -> bool:
    return any(row.attempts is not None for row in rows)


def _of_a_race(rows: Sequence[Standing], notes: Sequence[str]) -> Table:
    heats = (_("Heat {heat}", heat=number) for number, _cost in enumerate(rows[0].heats, 1))
    headings = (_("Rank"), _("Name"), _("Attempts"), *heats, _("Seconds, by the organiser's word"))
    called = names(rows)
    cells: list[list[Cell]] = [
        [
            *(row.rank, called[row.key], row.attempts, *row.heats, row.seconds),
            *(row.head_starts, row.cheated, wordlist.key_words(row.key)),
        ]
        for row in rows
    ]
    return Table(
        _("Standings"), (*headings, _("Head starts"), _("Cheated"), _("Key")), cells, notes
    )


def _remarks(row: Standing) -> str:
    counts = (
        (N_("cheated: {count}"), row.cheated),
        (N_("abandoned: {count}"), row.abandoned),
        (N_("claimed: {count}"), row.claims),
        (N_("head starts: {count}"), row.head_starts),
        (N_("other rules: {count}"), row.other_rules),
    )
    said = (_(sentence, count=count) for sentence, count in counts if count)
    return ", ".join(filter(None, [ties.figures(row), *said]))


def _figures(row: Standing) -> tuple[Cell, ...]:
    results = (row.points, row.played, row.wins, row.draws, row.losses)
    return (*results, row.mean_attempts, row.rating, row.cheated)
