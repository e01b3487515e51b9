"""The commands about stored matches and records."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from torosnet.cli import options
from torosnet.errors import N_, InputError, StorageError
from torosnet.ui.present.i18n import _

if TYPE_CHECKING:
    from pathlib import Path


@click.command(
    help=_(
        "Judge records, or stored matches. Files of one match are merged. "
        "Exit status: 0 verified, 1 cheated, 3 unfinished, 4 invalid."
    ),
    short_help=_("Check the scoring of a match."),
)
@click.argument(
    "sources", nargs=-1, required=True, type=click.Path(readable=False), metavar=_("FILE|MATCH...")
)
@click.option("--explain", is_flag=True, help=_("Walk through every commitment and answer."))
@options.as_json
def verify(sources: tuple[str, ...], explain: bool, as_json: bool) -> int:
    from torosnet.core.verdict import EXIT_CODES
    from torosnet.ui import output
    from torosnet.ui.present import messages
    from torosnet.ui.reports import progress, verify
    from torosnet.verifier.verification import Verification

    verification = Verification(sources)
    remarks = sys.stderr if as_json else sys.stdout
    output.say(*_edits_in(verification.sources.receipts), file=remarks)
    troubles = list(verification.party_troubles())
    output.say(*(messages.error(trouble) for _outcome, trouble in troubles), file=remarks)
    outcomes: Counter[str] = Counter()
    with progress.bar(
        _("Checking"), verification.size, is_wanted=verification.size > 10e6
    ) as advance:
        for result in verification.results(advance):
            if as_json:
                output.print_json(verify.as_json(result))
            else:
                gap = [""] if outcomes else []
                output.say(*gap, *verify.lines(result, explain=explain))
            outcomes[result.verdict.verdict] += 1
    if len(verification) > 1 and not as_json:
        output.say("", verify.total(outcomes))
    outcomes.update(outcome for outcome, _trouble in troubles)
    return next(code for outcome, code in EXIT_CODES.items() if outcome in outcomes)


@click.command(
    help=_(
        "Stop waiting for a match: reveal your secret, and close it as it stands. "
        "If your opponent went while behind, this claims the win."
    ),
    short_help=_("Stop waiting for a match."),
)
@click.argument("match", required=False, metavar=_("[MATCH]"))
@options.watching
def leave(match: str | None, **flags: Any) -> int:
    from torosnet.cli.run_match import run_match
    from torosnet.runtime import factory

    flags["plain"] = True
    return run_match(flags, lambda data_dir, chosen: factory.leave(data_dir, chosen, match))


@click.command(help=_("List your matches, the newest first."))
@click.option("--all", "everything", is_flag=True, help=_("Show them all, not only the last 20."))
@options.player
@options.as_json
def history(everything: bool, player: str | None, as_json: bool) -> None:
    from torosnet.store.data_dir import DataDir
    from torosnet.ui import output
    from torosnet.ui.present import messages
    from torosnet.ui.reports import history

    damage: list[StorageError] = []
    data_dir, limit = DataDir(read_only=True), None if everything or as_json else 20
    players = data_dir.local_players
    # Reading creates nothing, so a new name only has no matches yet.
    who = players.first if player is None else players.find(player)
    summaries = data_dir.matches_of(who).recent(limit, on_damage=damage.append) if who else []
    output.say(*map(messages.error, damage), file=sys.stderr)
    if as_json:
        output.print_json([history.as_json(data_dir, summary) for summary in summaries])
    elif summaries or damage:
        output.say(*(history.line_for(data_dir, summary) for summary in summaries))
    else:
        output.say(_("No matches yet. Start one with: torosnet"))
    if not as_json and (others := [each.name for each in players.people() if each != who]):
        said = _("Others here: {names}. See their matches with --as NAME.", names=", ".join(others))
        output.say(said, file=sys.stderr)


@click.command(
    help=_(
        "Rank players by the records in these files and folders, or by this computer's matches. "
        "A win is 2 points and a draw 1. Every record is verified first."
    ),
    short_help=_("See who leads."),
)
@click.argument("sources", nargs=-1, type=click.Path(readable=False), metavar=_("[FILE|DIR]..."))
@click.option("--since", metavar=_("DATE"), help=_("Count only the matches from this day on."))
@options.as_json
@click.option(
    "-o",
    "--output",
    "file",
    type=click.Path(readable=False),
    metavar=_("FILE"),
    help=_("Also write the table as .csv, .md or .html."),
)
def standings(sources: tuple[str, ...], since: str | None, as_json: bool, file: str | None) -> None:
    from pathlib import Path

    from torosnet import dates
    from torosnet.store import files
    from torosnet.ui import output
    from torosnet.ui.reports import standings, table_files
    from torosnet.verifier.standings import report

    writer = table_files.writer_for(Path(file)) if file else None
    found = report(sources, None if since is None else dates.start_of(dates.read_date(since)))
    warnings = [*_edits_in(found.receipts), *standings.warnings(found)]
    left_out = list(standings.left_out(found))
    if as_json:
        for row in found.table:
            output.print_json(row)
        output.say(*warnings, *left_out, file=sys.stderr)
    else:
        table = [] if found.is_withheld else standings.lines(found.table)
        output.say(*warnings, *table, *([""] if left_out else []), *left_out)
    if file and writer:
        files.write(Path(file), writer(standings.table(found.table, [*warnings, *left_out])))


def _edits_in(receipts: "Sequence[Path]") -> Iterator[str]:
    for receipt in receipts:
        from torosnet.ui.receipt import edits

        yield from edits.told(receipt)


@click.command(
    help=_(
        "Write out the record of a match. With -o FILE.html, write a receipt: one page that "
        "anyone can open and check. A party's folder gives one receipt for the evening."
    ),
    short_help=_("Write out a match's record, or its receipt."),
)
@click.argument("match", metavar=_("MATCH|FILE|DIR"))
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False),
    metavar=_("FILE"),
    help=_("Write it here, and not to standard output."),
)
def export(match: str, output: str | None) -> None:
    from pathlib import Path

    from torosnet.core import record
    from torosnet.store import files, location, records
    from torosnet.ui.output import say
    from torosnet.verifier.files import merged
    from torosnet.verifier.sources import Sources

    if output and output.lower().endswith((".html", ".htm")):
        from torosnet.ui.receipt import page

        files.write(Path(location.with_home(output)), page.of(match))
        return
    found = [merged(copies) for copies in Sources([match]).copies.values()]
    if len(found) != 1 or found[0].damage or not found[0].referee.match:
        said = N_("{path} is not one whole match. Check it with: torosnet verify {path}")
        raise InputError("not_one_match", said, path=match)
    referee = found[0].referee
    if output in (None, "-"):
        # Bypass sys.stdout's buffer, so that a write error is raised here and not at exit.
        with files.reporting(Path("-")), open(1, "wb", closefd=False) as standard_output:
            standard_output.write(record.write(referee))
        return
    path = records.RecordPaths(output).place_for(referee.position.match)
    if kept := records.write(path, referee):
        say(_("The record that was there is now in {path}", path=kept), file=sys.stderr)
    if path.suffix.lower() not in ("", ".jsonl", ".json"):
        said = _("That file holds the record, as JSON. For a page to read, end its name in .html.")
        say(said, file=sys.stderr)


@click.command(
    help=_(
        "Rebuild a damaged database from what is left of it, and from your records. "
        "Your key and your records are not changed, and the old database is kept."
    ),
    short_help=_("Rebuild a damaged database."),
)
def repair() -> None:
    from torosnet.store.data_dir import DataDir
    from torosnet.store.repair import repair
    from torosnet.ui import output
    from torosnet.ui.reports import history

    output.say(*history.repaired(repair(DataDir())))
