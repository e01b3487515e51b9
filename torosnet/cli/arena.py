"""The arena's command."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from torosnet.cli import options
from torosnet.errors import INTERRUPTED, TorosnetError
from torosnet.ui.present.i18n import _


@click.command(
    help=_(
        "Rank bots: all crack the same secrets. A BOT is easy, medium, hard, optimal, a file, "
        "FILE.py:FUNCTION or exec:COMMAND. NAME=BOT names it, and a folder enters every bot in it."
    ),
    short_help=_("Run a tournament between bots."),
)
@click.argument("bots", nargs=-1, metavar=_("BOT|NAME=BOT|DIR..."))
@click.option(
    "--rounds",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help=_("Secrets for each bot to crack; 200 by default."),
)
@click.option("--all", "every_secret", is_flag=True, help=_("Play every secret, for exact totals."))
@click.option("--seed", type=int, metavar="N", help=_("Make the tournament repeatable."))
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help=_("Bots that play at once; one for each core by default."),
)
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar=_("FILE"),
    help=_("Also write the table to this .csv, .md or .html file. Can be repeated."),
)
@click.option("--records", metavar="DIR", help=_("Keep a record of every match in this folder."))
@click.option(
    "--logs",
    metavar="DIR",
    help=_("Where to keep what each bot prints; the data folder by default."),
)
@options.digits
@options.alphabet
@options.max_attempts
@click.option(
    "--move-time",
    type=options.seconds,
    default=5,
    metavar=_("SECONDS"),
    help=_("The longest that your bots may take over a move; 5 by default."),
)
@options.as_json
def arena(bots: tuple[str, ...], outputs: tuple[str, ...], as_json: bool, **flags: Any) -> int:
    from pathlib import Path

    from torosnet.modes.arena import entrants, ranking, saving
    from torosnet.modes.arena.tournament import ROUNDS, Tournament
    from torosnet.store import files, location
    from torosnet.store.records import RecordPaths
    from torosnet.ui import output
    from torosnet.ui.present import messages
    from torosnet.ui.reports import arena, progress, table_files
    from torosnet.ui.reports import arena as shown

    if flags["every_secret"] and flags["rounds"]:
        raise click.UsageError(_("Give --all or --rounds, not both."))
    found = [each for argument in bots for each in entrants.read(argument)]
    skipped = [messages.error(each) for each in found if isinstance(each, TorosnetError)]
    output.say(*skipped, file=sys.stderr)
    tournament = Tournament(
        (each for each in found if isinstance(each, entrants.ArenaBot)),
        options.rules_in(flags | {"rounds": 1}),
        None if flags["every_secret"] else flags["rounds"] or ROUNDS,
        flags["seed"],
        flags["move_time"],
    )
    writers = {Path(file).expanduser(): table_files.writer_for(Path(file)) for file in outputs}
    folders = [f"{folder}/" for folder in (flags["records"], flags["logs"]) if folder]
    for place in (*outputs, *folders):
        RecordPaths(place).check()
    tournament.check()
    records = flags["records"] and Path(flags["records"]).expanduser()
    if records and (warning := saving.check_room(tournament, records)):
        output.say(messages.error(warning), file=sys.stderr)

    with suppress(KeyboardInterrupt), _signals_as_ctrl_c(), shown.showing_progress() as report:
        tournament.play(flags["jobs"], report)

    rows = ranking.rank(tournament)
    if as_json:
        for row in rows:
            output.print_json(shown.as_json(row))
    else:
        output.say(*shown.lines(tournament, rows))
    if tournament.is_finished:
        for path, writer in writers.items():
            files.write(path, writer(arena.table(tournament, rows, skipped)))
    elif writers or flags["records"]:
        output.say(_("An unfinished tournament writes no table and no records."), file=sys.stderr)
    if tournament.is_finished and flags["records"]:
        paths = RecordPaths(f"{flags['records']}/")
        with progress.changing_bar() as set_bar:
            for done, total in saving.write_records(tournament, paths, flags["jobs"]):
                if set_bar:
                    set_bar(_("Signing the records"), done, total)
    logs = Path(flags["logs"] or Path(location.location(), "arena-logs")).expanduser()
    if not flags["logs"] and any(solo.log.contents() for solo in tournament.solos):
        files.make_private_folder(logs.parent)
    if saving.write_logs(tournament, logs):
        said = _("What each bot printed, and its faults, are in {folder}", folder=logs)
        output.say("", said, file=sys.stderr)
    return 0 if tournament.is_finished else INTERRUPTED


@contextmanager
def _signals_as_ctrl_c() -> Iterator[None]:
    """SIGTERM and SIGHUP also give the table so far. One that is ignored, as by nohup, stays so."""
    numbers = [
        each
        for each in signal.Signals
        if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")
        and signal.getsignal(each) == signal.SIG_DFL
    ]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
