"""Runs `party` and `enter` from their flags, in the interface that they ask for."""

import sys
from collections.abc import Callable
from contextlib import closing, nullcontext
from functools import partial

from msgspec.structs import replace

from torosnet.bots import levels
from torosnet.bots.runner import load
from torosnet.cli import run_match
from torosnet.cli.options import rules_in
from torosnet.cli.run_match import Flags
from torosnet.core.verdict import EXIT_CODES
from torosnet.errors import TorosnetError
from torosnet.modes import party_bots
from torosnet.party import games
from torosnet.runtime.client import SeveralGames
from torosnet.runtime.event_loop import run
from torosnet.runtime.options import Options
from torosnet.runtime.party import opening
from torosnet.runtime.party.entrant import RemoteEntrant
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.party.opening import Settings
from torosnet.ui import output, running
from torosnet.ui.lines import party as party_lines
from torosnet.ui.lines.stdin import Lines
from torosnet.ui.present import messages
from torosnet.ui.present.i18n import _
from torosnet.ui.web.party_pages import PartyPages


def run_party(flags: Flags, *, is_limit_chosen: bool) -> int:
    as_json = flags["as_json"]
    if not is_limit_chosen:
        flags["max_attempts"] = games.usual_attempts(flags["race"])
    with run_match.open_data_dir(flags) as data_dir:
        options = Options(name=flags["name"], bind=flags["bind"])
        run_match.remember_name(data_dir, options, is_a_program=as_json)
        name_of_level = str if as_json else messages.local_opponent
        bots = tuple(party_bots.wanted(flags["add_bot"], _say_left_out, name_of_level))
        settings = Settings(
            name=options.player_name(),
            rules=rules_in(flags),
            is_limit_chosen=is_limit_chosen,
            clock=flags["clock"],
            swiss_rounds=flags["matches"],
            heats=flags["race"],
            minutes=flags["minutes"],
            team_size=flags["team_size"] if flags["team_size"] > 1 else None,
            wanted=flags["players"],
            bots=bots,
            code=flags["code"],
            record=flags["record"],
            is_new=flags["new"],
        )
        make = partial(PartyHost, data_dir, settings, flags["bind"], flags["port"])
        seated = {bot.spelling for bot in bots}
        if not flags["new"] and (last := opening.unfinished(data_dir)):
            seated |= {bot.spelling for bot in last.bots.values()}
        # A user's bot may print, which would spoil the full screen.
        if run_match.is_for_lines(flags) or not seated.issubset(levels.LEVELS):
            lines = Lines()
            # Only a person at a terminal stays once the party is over.
            stays = lines.is_terminal and not as_json
            host = make(stays=stays)
            run(_organise_in_lines(host, lines, as_json=as_json, stays=stays))
        else:
            from torosnet.ui.screen import main

            run(main.run_party(data_dir, options, host := make(stays=True)))
    if host.party.phase == "over":
        return 0
    if not as_json:
        output.say(_("The party is kept. To go on with it, run: torosnet party"))
    return EXIT_CODES["unfinished"]


async def _organise_in_lines(host: PartyHost, lines: Lines, *, as_json: bool, stays: bool) -> None:
    with running.stopping_on_signals(host.stop):
        async with host.running(PartyPages(host)):
            await party_lines.organise(host, lines, as_json=as_json, stays=stays)


def _say_left_out(error: TorosnetError, name: str | None) -> None:
    cause = messages.error(error)
    said = _("{name} did not load. {cause}", name=name, cause=cause) if name else cause
    output.say(said, file=sys.stderr)


def run_entrant(flags: Flags) -> int:
    with run_match.open_data_dir(flags) as data_dir:
        options = run_match.options_in(flags)
        new_bot = partial(load.load, flags["bot"], flags["seed"]) if flags["bot"] else None
        run_match.remember_name(data_dir, options, is_a_program=bool(new_bot or flags["as_json"]))
        # Each match has a bot of its own. This one only shows that it can be loaded.
        with closing(new_bot()) if new_bot else nullcontext() as bot:
            options = replace(options, bot=bot)
        make = partial(
            RemoteEntrant,
            data_dir,
            options,
            code=flags["code"],
            wait=flags["wait"],
            new_bot=new_bot,
        )
        if run_match.is_for_lines(flags):
            outcome = run(_attend_in_lines(make, flags["party"], Lines(), as_json=flags["as_json"]))
        else:
            from torosnet.ui.screen import main

            outcome = run(
                main.run_entrant(data_dir, options, partial(make, stays=True), flags["party"])
            )
            if outcome != "over":
                output.say(_("To come back to the party, run: torosnet enter"))
    return 0 if outcome == "over" else EXIT_CODES["unfinished"]


async def _attend_in_lines(
    make: Callable[[str | None], RemoteEntrant], party: str | None, lines: Lines, *, as_json: bool
) -> str:
    entrant = make(party)
    read = run_match.input_for(entrant.options, lines, as_json=as_json)
    play = partial(run_match.follow_in_lines, options=entrant.options, lines=lines, as_json=as_json)
    try:
        with running.stopping_on_signals(entrant.stop):
            return await party_lines.attend(entrant, read, play, as_json=as_json)
    except SeveralGames as several:
        address = await run_match.pick_game(several, entrant.options, lines, as_json=as_json)
        return await _attend_in_lines(make, address, lines, as_json=as_json)
