"""The main menu: the network's games, and the other choices that start a match.

What a choice needs is imported when it is chosen, so that the menu opens at once.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static
from textual.widgets.option_list import Option

from torosnet.core.rules import OTHER
from torosnet.errors import TorosnetError
from torosnet.store import preferences
from torosnet.store.data_dir import DataDir
from torosnet.store.local_players import FIRST
from torosnet.store.matches import MatchSummary
from torosnet.ui.present import i18n, messages
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.menu import game_list
from torosnet.ui.screen.menu.players import PlayerDialogs
from torosnet.ui.screen.menu.state import AppState
from torosnet.ui.screen.widgets import pages
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    TORO,
    VACA,
    KeyBar,
    Menu,
    SetWindowTitle,
    SwitchTheme,
    TooSmall,
    clipped,
    stacked,
    text,
)
from torosnet.ui.screen.widgets.dialogs import Choose, Notice
from torosnet.ui.screen.widgets.pages import Example


async def offer(app: App[None], data_dir: DataDir) -> bool:
    """Ask, repair and report. Return whether it was done."""
    # The menu must open quickly, and these are seldom needed.
    from torosnet.store.repair import repair
    from torosnet.ui.reports import history

    question = _(
        "The database of your matches is damaged. A repair recovers all that it can, and keeps "
        "a copy of the old one. Your key and your records are not changed."
    )
    answers = [(_("Repair it now"), True), (_("Not now"), False)]
    if not await app.push_screen_wait(Choose(_("Repair"), answers, [text(question)])):
        return False
    # Only the thread that opened a connection may close it.
    data_dir.close()
    report = await asyncio.to_thread(repair, data_dir)
    await app.push_screen_wait(Notice(_("Repair"), [*map(text, history.repaired(report))]))
    return True


if TYPE_CHECKING:
    from torosnet.net.discovery import Game

# Seconds. Loading the network at once would hold up the first paint.
BROWSE_AFTER = 0.1
_LOGO = (
    ("▀█▀ █▀█ █▀█ █▀█ █▀▀", "█ █", "█ █ ▄▀▄ █▀▀ ▄▀▄ █▀▀"),
    (" █  █ █ █▀▄ █ █ ▀▀█", "▀█▀", "█ █ █▀█ █   █▀█ ▀▀█"),
    (" ▀  ▀▀▀ ▀ ▀ ▀▀▀ ▀▀▀", "▀▀ ", " ▀  ▀ ▀ ▀▀▀ ▀ ▀ ▀▀▀"),
)


class MainMenu(Screen[None]):
    """The first screen. It runs one choice at a time, and browses the network in between."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("l", "language"),
        ("n", "name"),
        ("t", "theme"),
        ("question_mark", "rules"),
        ("q", "app.quit"),
    ]

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._menu = Menu()
        self._games: dict[str, Game] = {}
        self._problems: list[str] = []
        # The open matches, the newest first.
        self._open: list[MatchSummary] = []
        self._leader: str | None = None
        self._has_moved = False
        self._is_busy = False

    def compose(self) -> ComposeResult:
        logo = (
            Content.assemble((toros, TORO), "  ", (y, FAINT), "  ", (vacas, VACA))
            for toros, y, vacas in _LOGO
        )
        with Vertical(id="content"):
            yield Static(stacked(logo), id="logo")
            yield Static(id="greeting")
            with Horizontal():
                yield self._menu
                yield Example()
        yield KeyBar()
        yield TooSmall()

    def on_mount(self) -> None:
        self._draw()
        offered = [each.id for each in self._player_dialogs.offered]
        if self._state.options.name or (offered == [FIRST] and preferences.recall("name")):
            self.set_timer(BROWSE_AFTER, self._browse)
        else:
            self.action_name()

    def on_key(self, event: events.Key) -> None:
        self._has_moved |= event.key in ("up", "down", "home", "end", "pageup", "pagedown")

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        if name := event.option_id:
            game = self._games.get(name)
            kept = self._kept if name == "continue" else game and self._match_at(game)
            self._start(partial(self._run_choice, kept or game or name))

    def action_language(self) -> None:
        self._start(self._switch_language)

    def action_name(self) -> None:
        self._start(self._ask_who_plays)

    def action_theme(self) -> None:
        self.post_message(SwitchTheme())

    def action_rules(self) -> None:
        self.app.push_screen(pages.rules())

    @property
    def _kept(self) -> MatchSummary | None:
        return next(iter(self._open), None)

    @property
    def _has_just_stopped(self) -> bool:
        """Whether the player stopped the kept match a moment ago, and so did not come for it."""
        kept, session = self._kept, self._state.session
        return bool(kept and session and session.seat and session.seat.view.match == kept.match)

    def _match_at(self, game: "Game") -> MatchSummary | None:
        return game_list.match_at(game.key, game.state, self._open)

    @property
    def _player_name(self) -> str | None:
        options = self._state.options
        return options.name or options.player or preferences.recall("name")

    @property
    def _player_dialogs(self) -> PlayerDialogs:
        return PlayerDialogs(self.app, self._state.data_dir.local_players)

    async def _run_choice(self, choice: "str | Game | MatchSummary") -> None:
        from torosnet.ui.screen.menu import flows

        try:
            await flows.Flows(self.app, self._state).run(choice)
        except TorosnetError as error:
            if error.code not in ("damaged_database", "damaged_match"):
                raise
            if await offer(self.app, self._state.data_dir):
                await flows.Flows(self.app, self._state).run(choice)

    async def _ask_who_plays(self) -> None:
        dialogs, before = self._player_dialogs, self._state.player
        if self._player_name or any(each.id != FIRST for each in dialogs.offered):
            await self._show_the_leader()
            above = [text(self._leader, "bold $accent")] if self._leader else []
            chosen = await dialogs.choose(_("Who is playing?"), above)
        else:
            chosen = await dialogs.first_name()
        self._state.play_as(chosen or before)

    async def _switch_language(self) -> None:
        i18n.use(_other_language())
        preferences.remember("language", i18n.current())

    def _start(self, step: Callable[[], Awaitable[None]]) -> None:
        if not self._is_busy:
            self._is_busy = True
            self.workers.cancel_group(self, "browser")
            self.run_worker(self._run_step(step))

    async def _run_step(self, step: Callable[[], Awaitable[None]]) -> None:
        try:
            await step()
        except TorosnetError as error:
            notice = Notice(_("That did not work"), [text(messages.error(error))])
            await self.app.push_screen_wait(notice)
        self._is_busy, self._has_moved, self._games = False, False, {}
        self._problems = []
        self.post_message(SetWindowTitle())
        self._browse()

    def _browse(self) -> None:
        if not self._is_busy:
            self._open = self._state.open_matches()
            self._draw()
            # Given a function, a worker that is cancelled early leaves no coroutine unawaited.
            self.run_worker(self._show_the_leader, group="browser")  # type: ignore[arg-type]
            following = partial(game_list.follow, self._state.options.bind, self._show_games)
            self.run_worker(following, group="browser")

    async def _show_the_leader(self) -> None:
        """A damaged database is reported by the first choice that needs it."""
        with suppress(TorosnetError, OSError):
            if self._state.data_dir.database_path.exists():
                from torosnet.ui.screen.menu import standings

                self._leader = standings.leader(await standings.results_of(self._state.data_dir))
                self._draw()

    def _show_games(self, found: "list[Game]", problems: list[str]) -> None:
        self._problems = problems
        self._games = {game_list.option_id(game): game for game in found}
        self._draw_menu()

    def _draw(self) -> None:
        self.query_one("#greeting", Static).update(self._greeting())
        self.query_one(Example).show()
        self._menu.border_title = text(_("Games on this network"))
        self._draw_menu()
        self.query_one(KeyBar).show(
            {
                "enter": _("choose"),
                "question_mark": _("rules"),
                "l": {"es": "español", "en": "English"}[_other_language()],
                "n": _("player"),
                "t": _("theme"),
                "q": _("quit"),
            }
        )

    def _greeting(self) -> Content:
        kept, size = self._kept, self._state.options.team_size
        if size > 1:
            return text(
                _("You captain a team of {size}. Now create a game, or join one.", size=size)
            )
        if kept and self._has_just_stopped:
            said = _(
                "The match is kept. To go on, choose “Continue with {name}”.", name=_opponent(kept)
            )
            return text(said, "bold $accent")
        if kept:
            said = _("Your match with {name} is waiting to go on.", name=_opponent(kept))
            return text(said, "bold $accent")
        if not self._player_name:
            return text(_("Crack their secret before they crack yours."))
        name = clipped(self._player_name, 20)
        if self._leader:
            return text(" ".join([_("Hello, {name}.", name=name), self._leader]))
        return text(_("Hello, {name}. Crack their secret before they crack yours.", name=name))

    def _draw_menu(self) -> None:
        kept = self._kept
        first = {"continue": _("Continue with {name}", name=_opponent(kept))} if kept else {}
        first |= {
            "create": _("Create a game"),
            "rules": _("Create a game with other rules…"),
            "address": _("Type an address or a code…"),
            "party": _("Throw a party, for everyone's phones…"),
        }
        others = {
            "practice": _("Learn, or practise alone…"),
            "machine": _("Play the machine…"),
            "paper": _("Play on paper…"),
            "phone": _("Play a phone…"),
            "keyboard": _("Play someone at this keyboard…"),
            "team": _("Play in a team…"),
            "resume": _("Continue a match…"),
            "past": _("Past matches…"),
            "standings": _("Standings…"),
        }
        labels = first | others
        choices: list[Option | None] = []
        for group in (first, others):
            choices += [None, *(Option(text(label), name) for name, label in group.items())]
        ours = {
            name: match for name, game in self._games.items() if (match := self._match_at(game))
        }
        found = [
            game_list.option_for(game, _opponent(ours[name]) if name in ours else None)
            for name, game in self._games.items()
        ]
        found += map(game_list.option_for_problem, self._problems)
        none_yet = Option(text(_("None yet. Looking…"), FAINT), disabled=True)
        # Until the player moves it, the cursor rests on what they most likely came for.
        likely = [name for name, game in self._games.items() if game.state in ("waiting", "party")]
        if kept and not self._has_just_stopped:
            likely = [*ours] or ["continue"]
        stays = self._menu.chosen in ([*labels, *self._games] if self._has_moved else likely)
        self._menu.offer(
            [*(found or [none_yet]), *choices],
            self._menu.chosen if stays else next(iter(likely), "create"),
        )


def _opponent(match: MatchSummary) -> str:
    return clipped(match.players[OTHER[match.side]].name, 20)


def _other_language() -> str:
    return next(language for language in i18n.LANGUAGES if language != i18n.current())
