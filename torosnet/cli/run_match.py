"""Runs a match from a command's flags, in the interface that they ask for."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from msgspec.structs import replace

from torosnet import events
from torosnet.bots.runner import load
from torosnet.cli.options import is_at_a_terminal, rules_in
from torosnet.engine.views import Update
from torosnet.errors import N_, InputError, TorosnetError
from torosnet.runtime.client import SeveralGames
from torosnet.runtime.event_loop import run
from torosnet.runtime.factory import MakeSession
from torosnet.runtime.options import Options
from torosnet.runtime.session import Session
from torosnet.store import local_players, preferences
from torosnet.store.data_dir import DataDir
from torosnet.ui import output, running
from torosnet.ui.lines import json_lines, plain
from torosnet.ui.lines.stdin import Lines
from torosnet.ui.present import messages
from torosnet.ui.present.i18n import _
from torosnet.ui.reports import network

Flags = dict[str, Any]


def run_match(
    flags: Flags, make_session: Callable[..., Session], *, bot_may_print: bool = False
) -> int:
    """Run a match, and return the exit status.

    `make_session` is given the data folder and the options, and then an address if the player picks
    among several games. With `bot_may_print`, the full screen is not used.
    """
    with open_data_dir(flags) as data_dir:
        bot = load.load(flags["bot"], flags["seed"]) if flags.get("bot") else None
        options = replace(options_in(flags), bot=bot)
        remember_name(data_dir, options, is_a_program=bool(bot or flags["as_json"]))
        make = partial(make_session, data_dir, options)
        try:
            if bot_may_print or is_for_lines(flags):
                return run(_in_lines(make, options, as_json=flags["as_json"]))
            from torosnet.ui.screen import main

            return run(main.run(data_dir, options, make))
        finally:
            if bot:
                bot.close()


def run_bot_server(flags: Flags, **server_options: Any) -> int:
    from torosnet.modes.bot_server import BotServer
    from torosnet.ui.reports import standings

    def show(update: Update) -> None:
        if isinstance(update.event, events.Standings):
            output.say("", *standings.against_a_bot(update.event.standings))
        plain.show(update)

    async def serve(data_dir: DataDir) -> None:
        new_bot = partial(load.load, flags["bot"], flags["seed"])
        server = BotServer(data_dir, options_in(flags), rules_in(flags), new_bot, **server_options)
        with running.stopping_on_signals(server.stop):
            await server.run(json_lines.show if flags["as_json"] else show)

    with open_data_dir(flags) as data_dir:
        is_for_one_match = flags["secret"] or flags["wait"] or flags["web"]
        if not flags["bot"] or is_for_one_match or flags["team_size"] > 1:
            raise InputError(
                "bad_call",
                N_("--forever needs --bot, and takes no --secret, --team-size, --wait or --web."),
            )
        run(serve(data_dir))
    return 0


@contextmanager
def open_data_dir(flags: Flags) -> Iterator[DataDir]:
    """Open the data folder. With --json, an error raised meanwhile is also printed as JSON."""
    with closing(DataDir()) as data_dir:
        try:
            yield data_dir
        except TorosnetError as error:
            if flags["as_json"]:
                output.print_json(events.Error.of(error))
            raise


def options_in(flags: Flags) -> Options:
    given = {name: flags[name] for name in Options.__struct_fields__ if name in flags}
    is_a_person = not flags["as_json"] and (flags["web"] or is_at_a_terminal())
    return replace(Options(**given), bot=None, rematch=is_a_person)


def remember_name(data_dir: DataDir, options: Options, *, is_a_program: bool) -> None:
    """Remember the first name that a person gives, and say if the remembered one is damaged."""
    if options.player is not None:
        return
    if options.name and not preferences.recall("name") and not is_a_program:
        players, name = data_dir.local_players, options.player_name()
        # Another player's name stays a label for this match, or it would come to mean our key.
        if players.find(name) in (None, players.first):
            preferences.remember("name", name)
    if options.name is None and (damage := local_players.damage_to_the_name()):
        output.say(messages.error(damage), file=sys.stderr)


def is_for_lines(flags: Flags) -> bool:
    return bool(flags.get("bot") or flags["plain"] or flags["as_json"]) or not is_at_a_terminal()


def input_for(options: Options, lines: Lines, *, as_json: bool) -> Lines | None:
    """Input is not read in two cases.

    Reading the terminal would suspend a bot that was started in the background. And when a phone
    plays, the end of the input must not end the match.
    """
    is_ignored = options.bot if lines.is_terminal else options.web and not as_json
    return None if is_ignored else lines


async def follow_in_lines(
    session: Session, options: Options, lines: Lines, *, as_json: bool
) -> None:
    follow = json_lines.follow if as_json else plain.follow
    # A phone's name may need a yes, even when a bot plays for us.
    phone = session.opponent and session.opponent.phone_opponent
    read = lines if phone and lines.is_in_foreground else input_for(options, lines, as_json=as_json)
    if phone:
        phone.newcomers.can_be_answered = read is not None
    async with running.started(session, options) as seat:
        await follow(seat, read)


async def pick_game(several: SeveralGames, options: Options, lines: Lines, *, as_json: bool) -> str:
    """The address of the game that the player picks. With nobody to answer, `several` is raised."""
    if as_json or options.bot:
        raise several
    numbered = {str(number): game for number, game in enumerate(several.games, 1)}
    output.say(
        _("There are several games:"),
        *(f"{number:>4}   {network.line_for(game)}" for number, game in numbered.items()),
    )
    while True:
        output.say(_("Which one? Type its number."))
        if (line := await lines.next()) is None:
            raise several
        if game := numbered.get(line.strip()):
            return str(game.endpoint)


async def _in_lines(make: MakeSession, options: Options, *, as_json: bool) -> int:
    lines = Lines()

    async def play(session: Session) -> int:
        with running.stopping_on_signals(session.stop) as signals:
            await follow_in_lines(session, options, lines, as_json=as_json)
        return running.exit_status(session, was_interrupted=bool(signals))

    try:
        return await play(make())
    except SeveralGames as several:
        return await play(make(await pick_game(several, options, lines, as_json=as_json)))
