"""The commands that play or watch a match, and those of a party."""

from typing import Any

import click

from torosnet.cli import options
from torosnet.ui.present.i18n import _


@click.command(help=_("Offer a game on this network."))
@options.rules
@options.clock
@click.option("--code", is_flag=True, help=_("Make up a code, and admit only those who know it."))
@options.port
@click.option("--no-advertise", is_flag=True, help=_("Be found only by address."))
@click.option("--no-spectators", is_flag=True, help=_("Let nobody watch."))
@click.option("--forever", is_flag=True, help=_("Keep a bot playing all comers."))
@click.option(
    "--wait",
    type=options.seconds,
    metavar=_("SECONDS"),
    help=_("Stop if nobody has joined after this long."),
)
@options.timeout
@options.team_size
@options.playing
def host(
    code: bool,
    port: int | None,
    no_advertise: bool,
    no_spectators: bool,
    forever: bool,
    **flags: Any,
) -> int:
    from torosnet.cli.run_match import run_bot_server, run_match
    from torosnet.runtime import factory

    if forever:
        return run_bot_server(flags, code=code, port=port, advertise=not no_advertise)
    return run_match(
        flags,
        lambda data_dir, chosen: factory.host(
            data_dir,
            chosen,
            options.rules_in(flags),
            code=code,
            port=port,
            advertise=not no_advertise,
            spectators=not no_spectators,
            wait=flags["wait"],
        ),
    )


@click.command(
    help=_("Join a game: the only one, or by its host's name or address."),
    short_help=_("Join a game."),
)
@click.argument("game", required=False, metavar=_("[GAME | ADDRESS[:PORT]]"))
@options.code
@options.wait
@options.timeout
@options.team_size
@options.playing
def join(game: str | None, code: str | None, wait: float | None, **flags: Any) -> int:
    from torosnet.cli.run_match import run_match
    from torosnet.runtime import factory

    return run_match(
        flags,
        lambda data_dir, chosen, game=game: factory.join(
            data_dir, chosen, game, code=code, wait=wait
        ),
    )


@click.command(help=_("Play a bot, a phone, or someone at this keyboard."))
@click.option(
    "--against",
    default="medium",
    metavar=_("BOT|phone|player:NAME"),
    help=_("Your opponent; medium by default."),
)
@options.rules
@options.clock
@options.playing
def play(against: str, **flags: Any) -> int:
    from torosnet.bots import levels
    from torosnet.cli.run_match import run_match
    from torosnet.runtime import factory
    from torosnet.ui.present import messages

    kind, colon, name = against.partition(":")
    is_person = bool(colon) and kind.casefold() in ("player", "jugador", "jugadora")
    is_phone = against.casefold() in (factory.PHONE, "móvil", "movil")
    against = f"player:{name}" if is_person else against
    against = factory.PHONE if is_phone else levels.level_named(against) or against
    called = None if flags["as_json"] else messages.local_opponent(against)
    return run_match(
        flags,
        lambda data_dir, chosen: factory.against(
            data_dir, chosen, options.rules_in(flags), against, called=called
        ),
        bot_may_print=not is_person and against not in (factory.PHONE, *levels.LEVELS),
    )


@click.command(
    help=_("Crack a secret with no opponent, with hints. The first time, it shows you how."),
    short_help=_("Learn the game, or practise alone."),
)
@click.option("--daily", is_flag=True, help=_("Today's puzzle, which is the same for everyone."))
@click.option("--lesson", is_flag=True, help=_("Be walked through a short puzzle."))
@options.digits
@options.alphabet
@options.colours
@options.max_attempts
@options.player
@options.name
@options.interface
def practice(daily: bool, lesson: bool, **flags: Any) -> int:
    from torosnet.cli.run_match import run_match
    from torosnet.runtime.practice import practice

    return run_match(
        flags,
        lambda data_dir, chosen: practice(
            data_dir, chosen, options.rules_in(flags), daily=daily, lesson=lesson
        ),
    )


@click.command(
    help=_("Join the team that has this code. Add the captain's address if it is not found."),
    short_help=_("Join a team."),
)
@click.argument("words", nargs=-1, required=True, metavar=_("CODE [ADDRESS[:PORT]]"))
@options.wait
@options.timeout
@options.playing
def team(words: tuple[str, ...], wait: float | None, **flags: Any) -> int:
    from torosnet.cli.run_match import run_match
    from torosnet.runtime import factory

    return run_match(
        flags, lambda data_dir, chosen: factory.team(data_dir, chosen, " ".join(words), wait)
    )


@click.command(help=_("Look on at a game."))
@click.argument("game", required=False, metavar=_("[GAME | ADDRESS[:PORT]]"))
@options.code
@options.wait
@options.timeout
@options.watching
def watch(game: str | None, code: str | None, wait: float | None, **flags: Any) -> int:
    from torosnet.cli.run_match import run_match
    from torosnet.runtime import factory

    return run_match(
        flags,
        lambda data_dir, chosen, game=game: factory.watch(
            data_dir, chosen, game, code=code, wait=wait
        ),
    )


@click.command(
    help=_("Carry on with a match: the latest open one, or the one whose id starts with MATCH."),
    short_help=_("Carry on with a match."),
)
@click.argument("match", required=False, metavar=_("[MATCH]"))
@click.option(
    "--address", metavar=_("ADDRESS[:PORT]"), help=_("Where the host is now, if it is not found.")
)
@options.port
@options.timeout
@options.playing
def resume(match: str | None, address: str | None, port: int | None, **flags: Any) -> int:
    from torosnet.cli.run_match import run_match
    from torosnet.runtime import factory

    return run_match(
        flags,
        lambda data_dir, chosen: factory.resume(
            data_dir, chosen, match, address=address, port=port
        ),
    )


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
    "--players", type=click.IntRange(1, 200), metavar="N", help=_("Start when this many are in.")
)
@click.option(
    "--race",
    type=click.IntRange(1, 50),
    metavar="N",
    help=_("Play a race of N heats, in which everyone guesses at once, with 12 attempts."),
)
@click.option(
    "--minutes", type=click.IntRange(1, 1440), metavar="M", help=_("End the party after M minutes.")
)
@click.option(
    "--matches",
    type=click.IntRange(1, 50),
    metavar="N",
    help=_("Play N Swiss rounds, and not everyone against everyone."),
)
@click.option(
    "--team-size",
    type=click.IntRange(1, 3),
    default=1,
    metavar="2|3",
    help=_("Have the phones play in teams of this size."),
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

    source = click.get_current_context().get_parameter_source("max_attempts")
    return run_party(flags, is_limit_chosen=source is not click.core.ParameterSource.DEFAULT)


@click.command(
    help=_("Enter a party: the only one, or by its organiser's name or address."),
    short_help=_("Enter a party from this computer."),
)
@click.argument("party", required=False, metavar=_("[PARTY | ADDRESS[:PORT]]"))
@options.code
@options.wait
@options.timeout
@options.playing
def enter(**flags: Any) -> int:
    from torosnet.cli.run_party import run_entrant

    return run_entrant(flags)
