"""A party in plain lines or in JSON: for its organiser, and for a player between matches."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, get_args

from msgspec.structs import replace

from torosnet.actions import as_one_of
from torosnet.errors import InputError, TorosnetError
from torosnet.events import Event
from torosnet.party import actions, events
from torosnet.party.views import PartyView
from torosnet.runtime.party.entrant import Entrant, Play
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.session import Session
from torosnet.ui.lines import commands, json_lines, plain
from torosnet.ui.lines.stdin import Lines
from torosnet.ui.output import print_json, say
from torosnet.ui.present import messages, name_questions, party
from torosnet.ui.present.i18n import _
from torosnet.ui.reports import party as party_lines
from torosnet.ui.web import invitation

# At most this many piped lines wait for the next match.
_MOST_HELD = 1000


async def organise(host: PartyHost, lines: Lines, *, as_json: bool, stays: bool) -> None:
    """Until the evening is closed. The end of the input stops nothing."""
    console = _Console(host, lines, as_json=as_json)
    reading = asyncio.create_task(console.read())
    try:
        async for event in host.news(for_a_program=as_json):
            print_json(event) if as_json else console.tell(event, stays=stays)
    finally:
        reading.cancel()


class _Console:
    """The organiser's lines. While they are at a match of their own, the lines are for that."""

    def __init__(self, host: PartyHost, lines: Lines, *, as_json: bool) -> None:
        self._host, self._lines, self._as_json = host, lines, as_json
        self._opening: events.PartyOpen | None = None
        if not as_json:
            host.go_on_playing_here()

    async def read(self) -> None:
        host = self._host
        while True:
            taking = asyncio.create_task(self._lines.each(self._take, host.report))
            try:
                await host.changes.until(lambda: host.is_own_match_due)
            finally:
                taking.cancel()
                await asyncio.wait([taking])
            if host.own_match:
                say(_("Your match begins. To run the party meanwhile, /quit it, and later /play."))
                await plain.follow(host.take_own_seat(), self._lines)
                say(_("What you type is for the party again."))

    def tell(self, event: events.PartyEvent, *, stays: bool) -> None:
        host, before = self._host, self._opening
        if isinstance(event, events.PartyOpen):
            self._opening = event
            if (
                before
                and before.remote_url[len(before.url) :] != event.remote_url[len(event.url) :]
            ):
                say(_("The remote has a new code. To see it, type /remote."))
                return
        say(*_lines_for(event, host.view, stays=stays))
        if isinstance(event, events.NameAsked) and len(host.newcomers.questions.returning) == 2:
            say(_("To agree to all who are coming back, type /allowall."))

    async def _take(self, line: str) -> None:
        host, known = self._host, commands.FOR_THE_ORGANISER
        if not line.strip():
            return
        if self._as_json:
            host.act(actions.parse(json_lines.decoded(line)))
        elif not isinstance(meaning := commands.read(line, known), str):
            host.act(meaning)
            if isinstance(meaning, actions.SetTeam | actions.Deal):
                say(*party_lines.teams(party.overview(host.view)))
        elif meaning == "play":
            host.play_here()
        elif meaning == "leave":
            host.stop_playing_here()
        elif meaning == "remote" and self._opening:
            say(*invitation.lines(invitation.for_the_remote(self._opening)))
        else:
            say(*commands.help_lines(known) if meaning == "help" else _so_far(host.view))


async def attend(
    entrant: Entrant, lines: Lines | None, play: Play, *, as_json: bool
) -> Literal["over", "quit"]:
    lobby = _Lobby(entrant, lines, as_json=as_json)

    async def play_one(session: Session) -> None:
        await lobby.close()
        await play(session)
        lobby.open()

    entrant.driver.listeners.append(lobby.tell)
    lobby.open()
    try:
        outcome = await entrant.run(play_one)
    finally:
        await lobby.close()
    if (
        outcome == "over"
        and not as_json
        and (view := entrant.machine.view)
        and view.phase == "over"
    ):
        say("", *_final(view))
    return outcome


class _Lobby:
    """A player's lines between matches. A piped line that is meant for a match is kept for it."""

    def __init__(self, entrant: Entrant, lines: Lines | None, *, as_json: bool) -> None:
        self._entrant, self._lines, self._as_json = entrant, lines, as_json
        self._tasks: list[asyncio.Task[None]] = []
        self._held: list[str] = []

    def open(self) -> None:
        if self._lines:
            self._tasks.append(asyncio.create_task(self._lines.each(self._take, self._refuse)))
        if not self._as_json:
            self._tasks.append(asyncio.create_task(self._show()))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._lines:
            self._lines.put_back(self._held)
        self._tasks, self._held = [], []

    def tell(self, event: Event | events.EntrantEvent) -> None:
        if self._as_json:
            print_json(event)
        elif not isinstance(event, events.EntrantEvent):
            say(party.trouble(event))

    async def _show(self) -> None:
        machine, said = self._entrant.machine, None
        while True:
            status = party.own(machine.place).status if machine.place else None
            if machine.place and not machine.is_connected and not machine.is_finished:
                status = party.unreachable()
            if status and status != said:
                said = status
                say(status)
            await self._entrant.driver.changes.next()

    async def _take(self, line: str) -> None:
        assert self._lines
        # After moves for a match, a piped command to stop is meant for that match too.
        meaning = None if self._held else self._meaning_of(line)
        if meaning and not isinstance(meaning, str):
            self._entrant.act(meaning)
        elif not self._lines.is_terminal:
            self._held.append(line)
            await self._entrant.driver.changes.until(lambda: len(self._held) < _MOST_HELD)
        elif meaning == "table" and (view := self._entrant.machine.view):
            say(*_so_far(view))
        else:
            say(_("Between matches you can type:"), *commands.help_lines(commands.BETWEEN_MATCHES))

    def _meaning_of(self, line: str) -> actions.EntrantAction | commands.Show | None:
        with suppress(InputError):
            if not self._as_json:
                return commands.read(line, commands.BETWEEN_MATCHES)
            kinds = get_args(actions.EntrantAction)
            action: actions.EntrantAction = as_one_of(kinds, json_lines.decoded(line))
            return action
        return None

    def _refuse(self, error: TorosnetError) -> None:
        print_json(events.Error.of(error)) if self._as_json else say(messages.error(error))


def _lines_for(event: events.PartyEvent, view: PartyView, *, stays: bool) -> Iterator[str]:
    if isinstance(event, events.PartyOpen):
        shown = party.overview(view)
        yield from filter(None, (shown.title, shown.rules, shown.last_champion))
        if event.resumed:
            yield _("This is the party that was left unfinished. To begin another, add --new.")
        yield from invitation.lines(event)
        yield from party.directions(event)
        if shown.phase == "gathering" and not view.wanted:
            yield _("When everyone is in, type /start. For the other commands, type /help.")
            yield _("To run the party from a phone, type /remote. To play here too, /play.")
            yield _("To see how long each format would take with those who are in, type /table.")
    elif isinstance(event, events.PartyOver):
        yield from ("", *_final(view), party.how_to_check(event.folder))
        yield _("For a proof to send: torosnet export {match} -o receipt.html", match=event.folder)
        if stays:
            yield _("Type /again to play again, or /quit.")
    elif isinstance(event, events.HeatOver) and view.phase != "over":
        yield from (*party.news(event), *party_lines.table(party.overview(view)))
    elif isinstance(event, events.NameAsked | events.NameSettled):
        yield from name_questions.in_lines(event)
    else:
        yield from party.news(event)


def _so_far(view: PartyView) -> list[str]:
    """The status, the matches under way, and the table."""
    status, *table = _final(view)
    shown = party.overview(view)
    return [
        status,
        *filter(None, [shown.clock, shown.to_go, shown.remark, shown.call]),
        *party_lines.formats(shown),
        *party_lines.matches(shown),
        *table,
    ]


def _final(view: PartyView) -> list[str]:
    """The status, which at the end says who won, and the table."""
    shown = party.overview(replace(view, moment=None))
    table = party_lines.teams(shown) or party_lines.table(shown)
    return [shown.status, *party_lines.podium(shown), *table, *filter(None, [shown.footnote])]
