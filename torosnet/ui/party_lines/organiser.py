"""A party's organiser on standard input and output, in plain lines or in JSON."""

import asyncio
from collections.abc import Iterator

from torosnet import actions as seat_actions
from torosnet.errors import N_, InputError, TorosnetError
from torosnet.party import actions, events
from torosnet.runtime.party.host import PartyHost
from torosnet.ui.lines import commands, json_lines
from torosnet.ui.lines.stdin import MAX_LINE, Lines
from torosnet.ui.output import print_json, say
from torosnet.ui.party_lines import table
from torosnet.ui.present import name_questions, party
from torosnet.ui.present.i18n import _
from torosnet.ui.web import invitation

# The English command for each Spanish one.
_SPANISH = {
    "empezar": "start",
    "pausa": "pause",
    "terminar": "end",
    "otra": "again",
    "renombrar": "rename",
    "quitar": "remove",
    "adjudicar": "walkover",
    "permitir": "allow",
    "denegar": "deny",
    "salir": "quit",
    "ventaja": "headstart",
}


async def follow(host: PartyHost, lines: Lines, *, as_json: bool) -> None:
    """Only a person at a terminal stays once the party is over. The end of input stops nothing."""
    stays = lines.is_terminal and not as_json
    reading = asyncio.create_task(_read(host, lines, as_json=as_json))
    try:
        async for event in host.news():
            if as_json:
                print_json(event)
            else:
                say(*_lines_for(event, host, stays=stays))
            if isinstance(event, events.PartyOver) and not stays:
                host.stop()
    finally:
        reading.cancel()


async def _read(host: PartyHost, lines: Lines, *, as_json: bool) -> None:
    while (line := await lines.next()) is not None:
        try:
            if len(line) > MAX_LINE:
                raise seat_actions.too_long()
            if as_json and line.strip():
                host.act(actions.parse(json_lines.decoded(line)))
            elif line.strip() and (typed := _typed(line, host)):
                host.act(actions.parse(typed))
        except TorosnetError as error:
            host.report(error)
        await asyncio.sleep(0)


def _typed(line: str, host: PartyHost) -> dict[str, object] | None:
    """A typed command as its JSON action, or None if it only prints something."""
    word, _space, rest = line.strip().partition(" ")
    word = word.casefold()
    if word in commands.HELP:
        say(*_help())
        return None
    if word in table.COMMANDS:
        say(*table.so_far(host.view))
        return None
    word = word.removeprefix("/")
    if (do := _SPANISH.get(word, word)) not in _SPANISH.values():
        raise InputError("unknown_command", N_("That is no command. Type /help to see them."))
    if do == "headstart":
        player, _space, attempts = rest.strip().rpartition(" ")
        if not (attempts.isdecimal() and len(attempts) <= 3):
            raise InputError("bad_command", N_("Type a name and a number: /headstart NAME 2"))
        return {"do": "head_start", "player": player.strip(" ="), "attempts": int(attempts)}
    player, _equals, name = rest.partition("=") if do == "rename" else (rest, "", "")
    return {"do": do, "player": player.strip(), "name": name}


def _lines_for(event: events.PartyEvent, host: PartyHost, *, stays: bool) -> Iterator[str]:
    if isinstance(event, events.PartyOpen):
        shown = party.overview(host.view)
        yield from filter(None, (shown.title, shown.rules, shown.last_champion))
        if event.resumed:
            yield _("This is the party that was left unfinished. To begin another, add --new.")
        yield from invitation.lines(event)
        yield from party.directions(event)
        if shown.phase == "gathering" and not host.memory.wanted:
            yield _("When everyone is in, type /start. For the other commands, type /help.")
    elif isinstance(event, events.PartyOver):
        yield from ("", *table.final(host.view), party.how_to_check(event.folder))
        yield _("For a proof to send: torosnet export {match} -o receipt.html", match=event.folder)
        if stays:
            yield _("Type /again to play again, or /quit.")
    elif isinstance(event, events.NameAsked | events.NameSettled):
        yield from name_questions.in_lines(event)
    else:
        yield from party.news(event)


def _help() -> list[str]:
    return [
        _("/start              start, or go on after a pause"),
        _("/pause              stop every clock, and begin no more matches"),
        _("/table              show the matches and the table"),
        _("/rename OLD = NEW   change a player's name at this party"),
        _("/headstart NAME 2   take 2 attempts off this player's count; 0 for none"),
        _("/walkover NAME      end this player's match, and give it to them"),
        _("/remove NAME        take a player out for good"),
        _("/allow NAME         say yes to whoever asks for this name, even after a no"),
        _("/deny NAME          say no to whoever asks for this name"),
        _("/end                end the party as it stands"),
        _("/quit               stop for now; `torosnet party` goes on with it"),
    ]
