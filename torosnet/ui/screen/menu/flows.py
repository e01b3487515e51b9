"""The steps from each choice in the main menu to a match or a page."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from textual.app import App

from torosnet.core import wordlist
from torosnet.core.rules import Rules
from torosnet.endpoint import split_off_endpoint
from torosnet.engine.messages import refusal
from torosnet.errors import N_, NoGameError
from torosnet.net.discovery import Game
from torosnet.runtime import factory
from torosnet.runtime.factory import MakeSession
from torosnet.runtime.practice import paper, practice
from torosnet.store.data_dir import DataDir
from torosnet.store.matches import MatchSummary
from torosnet.ui.present import messages
from torosnet.ui.present.i18n import _
from torosnet.ui.reports import history
from torosnet.ui.screen.menu import codes, form, game_list, standings
from torosnet.ui.screen.menu.players import PlayerDialogs
from torosnet.ui.screen.menu.runners import MatchRunner
from torosnet.ui.screen.menu.state import AppState
from torosnet.ui.screen.widgets import pages
from torosnet.ui.screen.widgets.basic import text
from torosnet.ui.screen.widgets.dialogs import Ask, Choose, Notice
from torosnet.verifier.sources import stored_referee

MATCHES_LISTED = 200

# Given a name or an address, and a code.
WayIn = Callable[[str | None, str | None], Awaitable[None]]


class Flows:
    """Asks whatever a choice still needs, and then runs its match."""

    def __init__(self, app: App[None], state: AppState) -> None:
        self._app = app
        self._state, self._data_dir, self._options = state, state.data_dir, state.options
        # Only a game on the network takes a team.
        self._alone = replace(state.options, team_size=1)
        self._ask, self._play = (
            app.push_screen_wait,
            MatchRunner(app, state, invites_team=True).play,
        )
        self._players = PlayerDialogs(app, state.data_dir.local_players)

    async def run(self, choice: str | Game | MatchSummary) -> None:
        flows: dict[str, Callable[[], Awaitable[None]]] = {
            "create": partial(self._create, Rules()),
            "rules": self._create_with_rules,
            "party": self._throw_a_party,
            "machine": self._play_the_machine,
            "practice": self._practise,
            "paper": self._play_on_paper,
            "phone": self._play_a_phone,
            "keyboard": self._play_at_this_keyboard,
            "standings": self._show_standings,
            "team": self._play_in_a_team,
            "address": self._join_by_typing,
            "resume": self._resume,
            "past": self._review_past_matches,
        }
        if isinstance(choice, Game):
            ways: dict[str, WayIn] = {
                "playing": partial(self._join, factory.watch),
                "party": self._enter,
            }
            way = ways.get(choice.state, partial(self._join, factory.join))
            await self._connect(way, str(choice.endpoint))
        elif isinstance(choice, MatchSummary):
            await self._continue(choice)
        else:
            await flows[choice]()

    async def _create(self, rules: Rules, clock: int | None = None, **how: Any) -> None:
        options = replace(self._options, clock=clock)
        await self._play(partial(factory.host, self._data_dir, options, rules, **how))

    async def _create_with_rules(self) -> None:
        if chosen := await self._ask(form.for_the_network()):
            await self._create(**chosen)

    async def _throw_a_party(self) -> None:
        from torosnet.party import games, log
        from torosnet.runtime.party import opening
        from torosnet.runtime.party.host import PartyHost
        from torosnet.ui.screen.menu import runners

        name = self._options.identity(self._data_dir)[1].player_name()
        settings = opening.Settings(name=name)
        choices = [(_("Go on with the last party"), False), (_("Begin another…"), True)]
        is_new: bool | None = True
        if opening.unfinished(self._data_dir):
            is_new = await self._ask(Choose(_("The last party is unfinished"), choices))
        if is_new is None:
            return
        if is_new:
            if not (chosen := await self._ask(form.for_a_party())):
                return
            bot = chosen.pop("bot")
            bots = (opening.WantedBot(bot, messages.local_opponent(bot)),) if bot else ()
            format = chosen.pop("format")
            league = log.Game(chosen["rules"], None, None, None)
            chosen["rules"] = games.rules_for(league, format.race)
            chosen |= {"heats": format.race, "swiss_rounds": format.matches}
            settings = replace(settings, bots=bots, is_new=True, **chosen)
        host = PartyHost(self._data_dir, settings, self._options.bind, stays=True)
        await runners.organise(self._app, self._state, host)

    async def _enter(self, party: str | None, code: str | None) -> None:
        from torosnet.runtime.party.entrant import RemoteEntrant
        from torosnet.ui.screen.menu import runners

        make = partial(RemoteEntrant, self._data_dir, self._alone, code=code, stays=True)
        await runners.attend(self._app, self._state, make, party)

    async def _play_the_machine(self) -> None:
        if chosen := await self._ask(form.for_the_machine()):
            await self._play_here(**chosen)

    async def _practise(self) -> None:
        ways = [
            (_("Crack a secret, with hints"), "free"),
            (_("Today's puzzle"), "daily"),
            (_("Show me how to play"), "lesson"),
            (_("With other rules…"), "rules"),
        ]
        way = await self._ask(Choose(_("Practice"), ways))
        chosen = await self._ask(form.for_practice()) if way == "rules" else {"rules": Rules()}
        if way and chosen:
            make = partial(practice, self._data_dir, self._alone, chosen["rules"])
            await self._play(partial(make, daily=way == "daily", lesson=way == "lesson"))

    async def _play_on_paper(self) -> None:
        ways = [
            (_("I think of a number, and the computer guesses"), "think"),
            (_("Someone guesses on paper, and the computer scores"), "score"),
        ]
        way = await self._ask(Choose(_("On paper"), ways))
        if way and (chosen := await self._ask(form.for_paper())):
            await self._play(partial(paper, self._alone, chosen["rules"], scores=way == "score"))

    async def _play_a_phone(self) -> None:
        if chosen := await self._ask(form.for_a_phone()):
            await self._play_here(factory.PHONE, **chosen)

    async def _play_at_this_keyboard(self) -> None:
        us = self._state.player
        rival = await self._players.choose(_("Who plays against {name}?", name=us.name), without=us)
        self._state.play_as(us)
        self._alone = replace(self._state.options, team_size=1)
        if rival and (chosen := await self._ask(form.for_two_here())):
            await self._play_here(f"player:{rival.name}", **chosen)

    async def _show_standings(self) -> None:
        await self._ask(standings.StandingsPage(await standings.results_of(self._data_dir)))

    async def _play_here(self, opponent: str, rules: Rules, clock: int | None) -> None:
        options = replace(self._alone, clock=clock)
        make = partial(factory.against, self._data_dir, options, rules, opponent)
        await self._play(partial(make, called=messages.local_opponent(opponent)))

    async def _play_in_a_team(self) -> None:
        sizes = [
            (_("Join my captain, who has a code…"), 0),
            (_("Be the captain of a team of two"), 2),
            (_("Be the captain of a team of three"), 3),
            (_("Play alone"), 1),
        ]
        size = await self._ask(Choose(_("Play in a team"), sizes))
        if size:
            self._state.options = replace(self._options, team_size=size)
        elif size == 0:
            question = _("Type your team's code. If it is not found, add the captain's address.")
            if typed := await self._ask(Ask(_("Play in a team"), question, str.strip)):
                await self._play(partial(factory.team, self._data_dir, self._alone, typed))

    async def _join_by_typing(self) -> None:
        question = _("Type the address or the code that the host or your captain shows, or both.")
        if typed := await self._ask(Ask(_("Join a game"), question, _game_and_code)):
            await self._connect(self._go_to, *typed)

    async def _go_to(self, game: str | None, code: str | None) -> None:
        """Go on with our own match, or join a game or a team, whichever was typed."""
        bind = self._options.bind
        greeting = await codes.greeting_at(game, bind)
        kept = self._state.open_matches()
        match = greeting and game_list.match_at(greeting.key, greeting.state, kept)
        if match and (not code or wordlist.read_code(code) == match.stored_options.code):
            return await self._continue(match, game)
        if not code:
            if greeting and greeting.state == "team":
                raise refusal("code_needed")
            return await self._join(factory.join, game, code)
        kinds = codes.kinds_at(greeting) if game else await codes.kinds_advertised(code, bind)
        refusals = []
        for kind in kinds:
            try:
                if kind == "game":
                    return await self._join(factory.join, game, code)
                typed = f"{code} {game or ''}"
                return await self._play(partial(factory.team, self._data_dir, self._alone, typed))
            except NoGameError as error:
                if error.code not in ("no_team", "wrong_code", "taken"):
                    raise
                refusals.append(error)
        # "No team" says the least, and a wrong code is worth typing again.
        raise min(refusals, key=lambda error: (error.code != "wrong_code", error.code == "no_team"))

    async def _resume(self) -> None:
        waiting = self._state.matches.recent(MATCHES_LISTED, only_open=True)
        if match := await self._pick(_("Continue a match"), waiting, _("No match is waiting.")):
            await self._continue(match)

    async def _continue(self, match: MatchSummary, address: str | None = None) -> None:
        make = partial(factory.resume, self._data_dir, self._alone, match.match, address=address)
        await self._play(make)

    async def _review_past_matches(self) -> None:
        past = [s for s in self._state.matches.recent(MATCHES_LISTED) if s.standing != "open"]
        heading = _("{name}'s past matches", name=self._options.name or self._state.player.name)
        while match := await self._pick(heading, past, _("No match has ended yet.")):
            await self._ask(pages.Review(stored_referee(self._data_dir, match.match).verdict()))

    async def _pick(
        self, heading: str, matches: list[MatchSummary], if_none: str
    ) -> MatchSummary | None:
        if not matches:
            await self._ask(Notice(heading, [text(if_none)]))
            return None
        return await self._ask(
            Choose(heading, [(_line_for(self._data_dir, s), s) for s in matches])
        )

    async def _join(self, make: MakeSession, game: str | None, code: str | None) -> None:
        await self._play(lambda at=game: make(self._data_dir, self._options, at, code=code))

    async def _connect(self, way: WayIn, game: str | None, code: str | None = None) -> None:
        """Join, watch or enter, and ask for the code if it turns out to need one."""
        try:
            await way(game, code)
        except NoGameError as error:
            if error.code == "party":
                return await self._connect(self._enter, game, code)
            questions = {
                "code_needed": _("That game needs a code. Type the one that its host shows."),
                "wrong_code": _("That code is wrong. Check it word by word, and try again."),
            }
            if error.code in ("code_not_asked", "no_team"):
                said = N_(
                    "Nothing was found with that code. A game was found that asks for none, and it "
                    "may not be the one you want. Check the code, or type only the game's address."
                )
                raise NoGameError(error.code, said) from error
            if error.code not in questions:
                raise
            asking = Ask(_("Join a game"), questions[error.code], str.strip, code or "")
            if code := await self._ask(asking):
                await self._connect(way, game, code)


def _line_for(data_dir: DataDir, match: MatchSummary) -> str:
    started = match.started.astimezone()
    return f"{history.outcome(data_dir, match):<50}  {started:%Y-%m-%d %H:%M}"


def _game_and_code(typed: str) -> tuple[str | None, str | None]:
    """What is no address is a code if it starts with a number, and otherwise a host's name."""
    address, rest = split_off_endpoint(typed)
    if address or rest[:1].isdecimal():
        return address, rest or None
    return typed.strip(), None
