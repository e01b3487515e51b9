"""Where each choice at the front door leads.

The network and the match are imported on the way, so that the door opens without waiting for them.
"""

from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from torosnet.core.rules import Rules
from torosnet.errors import NoGameError
from torosnet.side.setup import read_name
from torosnet.store.matches import Summary
from torosnet.ui import history, words
from torosnet.ui.screen import form, pages
from torosnet.ui.screen.dialogs import Ask, Choose, Notice
from torosnet.ui.screen.parts import text
from torosnet.ui.words import _

if TYPE_CHECKING:
    from torosnet.match.table import Table
    from torosnet.net.lookout import Game
    from torosnet.side.machine import Machine
    from torosnet.ui.screen.app import TorosApp

MATCHES_LISTED = 200


class Ways:
    def __init__(self, app: "TorosApp") -> None:
        self._app, self._home = app, app.home
        self._ask = app.push_screen_wait

    @property
    def our_name(self) -> str:
        return self._app.choices.name or self._home.name

    async def name(self) -> None:
        question = _("What is your name? The other players will see it.")
        if name := await self._ask(Ask(_("Toros y Vacas"), question, read_name, self.our_name)):
            self._app.choices = replace(self._app.choices, name=name)
            self._home.remember("name", name)
            self._home.remember("language", words.current())

    async def create(self) -> None:
        await self._sit("host", rules=Rules())

    async def create_with_rules(self) -> None:
        if chosen := await self._ask(form.for_the_network()):
            await self._sit("host", **chosen)

    async def play_the_machine(self) -> None:
        if chosen := await self._ask(form.for_the_machine()):
            await self._sit("against", **chosen)

    async def play_a_phone(self) -> None:
        if chosen := await self._ask(form.for_a_phone()):
            await self._sit("against", **chosen, opponent="phone")

    async def enter(self, game: "Game") -> None:
        await self._knock("watch" if game.state == "playing" else "join", str(game.endpoint))

    async def join_by_typing(self) -> None:
        question = _("Type the address or the code that the host shows, or both.")
        if typed := await self._ask(Ask(_("Join a game"), question, _address_and_code)):
            await self._knock("join", *typed)

    async def team(self) -> None:
        sizes = [
            (_("Sit with my captain, who has a code…"), 0),
            (_("Be the captain of a team of two"), 2),
            (_("Be the captain of a team of three"), 3),
            (_("Play alone"), 1),
        ]
        size = await self._ask(Choose(_("Play in a team"), sizes))
        if size:
            self._app.choices = replace(self._app.choices, team_size=size)
        elif size == 0:
            question = _("Type your team's code. If it is not found, add the captain's address.")
            if typed := await self._ask(Ask(_("Play in a team"), question, str.strip)):
                await self._sit("team", typed=typed)

    async def resume(self) -> None:
        waiting = self._home.matches.recent(MATCHES_LISTED, only_open=True)
        if held := await self._pick(_("Continue a match"), waiting, _("No match is waiting.")):
            await self._sit("resume", wanted=held.match)

    async def look_back(self) -> None:
        from torosnet.match.judging import stored_referee

        past = [s for s in self._home.matches.recent(MATCHES_LISTED) if s.standing != "open"]
        while held := await self._pick(_("Past matches"), past, _("No match has ended yet.")):
            await self._ask(pages.Review(stored_referee(self._home, held.match).verdict()))

    async def _pick(self, heading: str, matches: list[Summary], if_none: str) -> Summary | None:
        if not matches:
            await self._ask(Notice(heading, [text(if_none)]))
            return None
        return await self._ask(Choose(heading, [(history.line_for(s), s) for s in matches]))

    async def _knock(self, way: str, game: str | None, code: str | None = None) -> None:
        """Join or watch, and ask for the game's code if it turns out to need one."""
        try:
            await self._sit(way, game=game, code=code)
        except NoGameError as error:
            questions = {
                "code_needed": _("That game needs a code. Type the one that its host shows."),
                "wrong_code": _("That code is wrong. Check it word by word, and try again."),
            }
            if error.code not in questions:
                raise
            asking = Ask(_("Join a game"), questions[error.code], str.strip, code or "")
            if code := await self._ask(asking):
                await self._knock(way, game, code)

    async def _sit(self, way: str, **how: Any) -> None:
        from torosnet.ui.screen.visit import visit

        lay = partial(self._lay, way, how)
        await visit(self._app, lay, lay())

    def _lay(self, way: str, how: dict[str, Any], picked: str | None = None) -> "Table[Machine]":
        from torosnet.match import tables

        choices = self._app.choices
        if way not in ("host", "join"):
            choices = replace(choices, team_size=1)
        how = how | {"game": picked} if picked else how
        table: Table[Machine] = getattr(tables, way)(self._home, choices, **how)
        if table.opposite and not table.opposite.has_bot:
            from torosnet.ui import web

            web.open_seats(table, choices.bind, ours=False)
        return table


def _address_and_code(typed: str) -> tuple[str | None, str | None]:
    """What is no address is a code if it starts with a number, and otherwise a host's name."""
    from torosnet.net.addresses import read_endpoint

    parts = typed.split()
    address = next(filter(read_endpoint, parts), None)
    rest = " ".join(part for part in parts if part != address)
    if address or rest[0].isdecimal():
        return address, rest or None
    return rest, None
