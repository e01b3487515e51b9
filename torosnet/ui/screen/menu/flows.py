"""Where each choice at the front door leads."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from torosnet.core.rules import Rules
from torosnet.endpoint import split_off_endpoint
from torosnet.errors import NoGameError
from torosnet.net.game_browser import Game
from torosnet.runtime import factory
from torosnet.runtime.factory import MakeSession
from torosnet.store.matches import Summary
from torosnet.ui.present import messages
from torosnet.ui.present.i18n import _
from torosnet.ui.reports import history
from torosnet.ui.screen.app import TorosApp
from torosnet.ui.screen.menu import form
from torosnet.ui.screen.menu.play import visit
from torosnet.ui.screen.widgets import pages
from torosnet.ui.screen.widgets.basic import text
from torosnet.ui.screen.widgets.dialogs import Ask, Choose, Notice
from torosnet.verifier.sources import stored_referee

MATCHES_LISTED = 200


class Flows:
    def __init__(self, app: TorosApp) -> None:
        self._app, self._data_dir, self._options = app, app.data_dir, app.options
        # Only a game on the network takes a team.
        self._alone = replace(app.options, team_size=1)
        self._ask = app.push_screen_wait

    async def take(self, way: str | Game | Summary) -> None:
        ways: dict[str, Callable[[], Awaitable[None]]] = {
            "create": partial(self._create, Rules()),
            "rules": self._create_with_rules,
            "machine": self._play_the_machine,
            "phone": self._play_a_phone,
            "team": self._play_in_a_team,
            "address": self._join_by_typing,
            "resume": self._resume,
            "past": self._look_back,
        }
        if isinstance(way, Game):
            await self._enter(way)
        elif isinstance(way, Summary):
            await self._continue(way)
        else:
            await ways[way]()

    async def _enter(self, game: Game) -> None:
        await self._knock(
            factory.watch if game.state == "playing" else factory.join, str(game.endpoint)
        )

    async def _create(self, rules: Rules, **how: Any) -> None:
        await self._sit(partial(factory.host, self._data_dir, self._options, rules, **how))

    async def _create_with_rules(self) -> None:
        if chosen := await self._ask(form.for_the_network()):
            await self._create(**chosen)

    async def _play_the_machine(self) -> None:
        if chosen := await self._ask(form.for_the_machine()):
            await self._play_here(**chosen)

    async def _play_a_phone(self) -> None:
        if chosen := await self._ask(form.for_a_phone()):
            await self._play_here(chosen["rules"], factory.PHONE)

    async def _play_here(self, rules: Rules, opponent: str) -> None:
        lay = partial(factory.against, self._data_dir, self._alone, rules, opponent)
        await self._sit(partial(lay, called=messages.local_opponent(opponent)))

    async def _play_in_a_team(self) -> None:
        sizes = [
            (_("Sit with my captain, who has a code…"), 0),
            (_("Be the captain of a team of two"), 2),
            (_("Be the captain of a team of three"), 3),
            (_("Play alone"), 1),
        ]
        size = await self._ask(Choose(_("Play in a team"), sizes))
        if size:
            self._app.options = replace(self._options, team_size=size)
        elif size == 0:
            question = _("Type your team's code. If it is not found, add the captain's address.")
            if typed := await self._ask(Ask(_("Play in a team"), question, str.strip)):
                await self._sit(partial(factory.team, self._data_dir, self._alone, typed))

    async def _join_by_typing(self) -> None:
        question = _("Type the address or the code that the host shows, or both.")
        if typed := await self._ask(Ask(_("Join a game"), question, _game_and_code)):
            await self._knock(factory.join, *typed)

    async def _resume(self) -> None:
        waiting = self._data_dir.matches.recent(MATCHES_LISTED, only_open=True)
        if held := await self._pick(_("Continue a match"), waiting, _("No match is waiting.")):
            await self._continue(held)

    async def _continue(self, held: Summary) -> None:
        await self._sit(partial(factory.resume, self._data_dir, self._alone, held.match))

    async def _look_back(self) -> None:
        past = [s for s in self._data_dir.matches.recent(MATCHES_LISTED) if s.standing != "open"]
        while held := await self._pick(_("Past matches"), past, _("No match has ended yet.")):
            await self._ask(pages.Review(stored_referee(self._data_dir, held.match).verdict()))

    async def _pick(self, heading: str, matches: list[Summary], if_none: str) -> Summary | None:
        if not matches:
            await self._ask(Notice(heading, [text(if_none)]))
            return None
        return await self._ask(Choose(heading, [(_line_for(s), s) for s in matches]))

    async def _knock(self, lay: MakeSession, game: str | None, code: str | None = None) -> None:
        """Join or watch, and ask for the game's code if it turns out to need one."""
        try:
            await self._sit(lambda at=game: lay(self._data_dir, self._options, at, code=code))
        except NoGameError as error:
            questions = {
                "code_needed": _("That game needs a code. Type the one that its host shows."),
                "wrong_code": _("That code is wrong. Check it word by word, and try again."),
            }
            if error.code not in questions:
                raise
            asking = Ask(_("Join a game"), questions[error.code], str.strip, code or "")
            if code := await self._ask(asking):
                await self._knock(lay, game, code)

    async def _sit(self, lay: MakeSession) -> None:
        await visit(self._app, lay, lay())


def _line_for(match: Summary) -> str:
    started = match.started.astimezone()
    return f"{history.outcome(match):<50}  {started:%Y-%m-%d %H:%M}"


def _game_and_code(typed: str) -> tuple[str | None, str | None]:
    """What is no address is a code if it starts with a number, and otherwise a host's name."""
    address, rest = split_off_endpoint(typed)
    if address or rest[:1].isdecimal():
        return address, rest or None
    return typed.strip(), None
