"""The commands of a party."""

from typing import Any

import click

from torosnet.cli import options
from torosnet.ui.present.i18n import _


@click.command(
    help=_(
        "Run an evening on this computer: one QR code for every phone, and a champion at the end. "
        "If the last party was left unfinished, go on with it."
    ),
    short_help=_("Run an evening for everyone's phones."),
)
@options.rules
@options.clock
@click.option(
    "--players", type=click.IntRange(2, 64), metavar="N", help=_("Start when this many are in.")
)
@click.option(
    "--matches",
    type=click.IntRange(1, 50),
    metavar="N",
    help=_("Play N Swiss rounds, and not everyone against everyone."),
)
@click.option(
    "--add-bot",
    multiple=True,
    metavar="BOT",
    help=_("Seat a bot, NAME=BOT, or a folder of bots. Repeat it for more."),
)
@click.option("--code", is_flag=True, help=_("Make up a code that computers must know."))
@click.option("--record", metavar="DIR/", help=_("The folder for the records and the log."))
@click.option("--new", is_flag=True, help=_("Begin another, though the last is unfinished."))
@click.option("--name", metavar=_("NAME"), help=_("Your name, as the organiser."))
@options.port
@options.plain
@options.as_json
@options.bind
def party(**flags: Any) -> int:
    from torosnet.cli.run_party import run_party

    return run_party(flags)


@click.command(
    help=_("Enter a party: the only one, or by its organiser's name or address."),
    short_help=_("Enter a party from this computer."),
)
@click.argument("party", required=False, metavar=_("[PARTY | ADDRESS[:PORT]]"))
@options.code
@options.wait
@options.playing
def enter(**flags: Any) -> int:
    from torosnet.cli.run_party import run_entrant

    return run_entrant(flags)
