"""Options that several commands share."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from math import ceil
from typing import TYPE_CHECKING, Any, TypeVar

import click

from torosnet.ui import terminal
from torosnet.ui.present import i18n
from torosnet.ui.present.i18n import _

if TYPE_CHECKING:
    from torosnet.core.rules import Rules

Target = TypeVar("Target", bound=Callable[..., Any])


def seconds(typed: object) -> float:
    """Parse an option's number of seconds. A decimal comma is accepted."""
    with suppress(ValueError):
        if 0 < (value := float(str(typed).replace(",", "."))) <= 1e6:
            return value
    raise click.BadParameter(_("give a number of seconds above 0, such as 10 or 2.5."))


def whole_seconds(typed: object) -> int:
    if (value := ceil(seconds(typed))) > 3600:
        raise click.BadParameter(_("give at most 3600 seconds."))
    return value


def side_and_attempts(typed: object) -> tuple[str, int]:
    side, _colon, attempts = str(typed).casefold().replace("=", ":").partition(":")
    sides = {"host": "host", "anfitrión": "host", "guest": "guest", "invitado": "guest"}
    if side.strip() in sides and attempts.strip().isdecimal() and len(attempts) < 5:
        return sides[side.strip()], int(attempts)
    raise click.BadParameter(_("give a side and its attempts, such as guest:2 or host:1."))


def rules_in(flags: Mapping[str, Any]) -> "Rules":
    """From whichever of the rules' options the command has."""
    from torosnet.core.rules import Rules

    given = {name: flags[name] for name in Rules.__struct_fields__ if name in flags}
    if (head_start := given.get("head_start")) and not head_start[1]:
        given["head_start"] = None
    return Rules(**given, leading_zero=not flags["no_leading_zero"])


def is_at_a_terminal() -> bool:
    return terminal.is_terminal(sys.stdin) and terminal.is_terminal(sys.stdout)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Target], Target]:
    """Combine several option decorators into one."""

    def decorate(target: Target) -> Target:
        for decorator in reversed(decorators):
            target = decorator(target)
        return target

    return decorate


# main() reads --lang before click does, because the help texts need the language.
language = click.option(
    "--lang",
    type=click.Choice(i18n.LANGUAGES),
    expose_value=False,
    help=_("The language to speak."),
)
bind = click.option(
    "--bind", metavar=_("ADDRESS"), help=_("Use only this address of this machine.")
)
plain = click.option(
    "--plain",
    is_flag=True,
    callback=lambda _context, _option, given: given or (is_at_a_terminal() and terminal.is_dumb()),
    help=_("Plain lines instead of the full screen."),
)
as_json = click.option("--json", "as_json", is_flag=True, help=_("Speak JSON, for programs."))
wait = click.option(
    "--wait", type=seconds, metavar=_("SECONDS"), help=_("Stop looking after this long.")
)
timeout = click.option(
    "--timeout",
    type=seconds,
    metavar=_("SECONDS"),
    help=_("Stop when the other computer has been gone this long. A bot waits 300 by default."),
)
code = click.option("--code", metavar=_("CODE"), help=_("The code that the host shows."))
port = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=_("The port to listen on; 4271 if it is free."),
)
team_size = click.option(
    "--team-size",
    type=click.IntRange(1, 3),
    default=1,
    metavar="2|3",
    help=_("Be the captain of a team of this size."),
)
digits = click.option(
    "--digits", default=4, metavar="N", help=_("Digits in a secret: 3 to 6; 4 by default.")
)
max_attempts = click.option(
    "--max-attempts",
    default=50,
    metavar="N",
    help=_("Attempts in a round, at most; 50 by default."),
)
alphabet = together(
    click.option(
        "--symbols", default=10, metavar="N", help=_("Use only N digits, from 0 up: 4 to 10.")
    ),
    click.option("--repeats", is_flag=True, help=_("A digit may be repeated.")),
    click.option("--no-leading-zero", is_flag=True, help=_("No secret or guess may start with 0.")),
)
colours = click.option(
    "--colours", "--colors", is_flag=True, help=_("Draw the digits as coloured pegs.")
)
rules = together(
    digits,
    click.option("--rounds", default=1, metavar="N", help=_("Rounds in the match; 1 by default.")),
    click.option(
        "--turns",
        type=click.Choice(["alternate", "classic"]),
        default="alternate",
        help=_("Take turns at each attempt, or let one side finish first."),
    ),
    max_attempts,
    alphabet,
    colours,
    click.option(
        "--head-start",
        type=side_and_attempts,
        metavar="host:N|guest:N",
        help=_("N of that side's attempts do not count. In `play` you are the guest."),
    ),
    click.option("--hints", is_flag=True, help=_("Allow hints between people.")),
)
clock = click.option(
    "--clock",
    type=whole_seconds,
    metavar=_("SECONDS"),
    help=_("The time for each move. When it runs out, an attempt is spent."),
)
player = click.option(
    "--as",
    "player",
    metavar=_("NAME"),
    help=_("Which player of this computer you are. A new name makes a new player."),
)

name = click.option("--name", metavar=_("NAME"), help=_("Your name in this match."))
interface = together(
    plain,
    as_json,
    click.option(
        "--web", is_flag=True, help=_("Show a QR code with which a phone takes your seat.")
    ),
    bind,
)
watching = together(
    player,
    name,
    click.option("--record", metavar=_("FILE|DIR/"), help=_("Where to write the record.")),
    interface,
)
playing = together(
    click.option("--secret", metavar=_("DIGITS"), help=_("Your secret for the first round.")),
    click.option(
        "--bot",
        metavar="BOT",
        help=_(
            "Let a bot play: easy, medium, hard, optimal, a file, FILE.py:FUNCTION or exec:COMMAND."
        ),
    ),
    click.option("--seed", type=int, metavar="N", help=_("Make the bot's guesses repeatable.")),
    click.option(
        "--move-time",
        type=seconds,
        metavar=_("SECONDS"),
        help=_("The longest that a move may take, on either side."),
    ),
    watching,
)
