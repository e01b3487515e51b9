"""The front door: the network's games, and every other way to begin."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static
from textual.widgets.option_list import Option

from torosnet.errors import TorosnetError
from torosnet.store import folder
from torosnet.ui import sentences, words
from torosnet.ui.screen import games, pages
from torosnet.ui.screen.dialogs import Notice
from torosnet.ui.screen.parts import (
    FAINT,
    TORO,
    VACA,
    Keys,
    Menu,
    Room,
    TooSmall,
    clipped,
    stacked,
    text,
    with_answers_coloured,
)
from torosnet.ui.screen.ways import Ways
from torosnet.ui.words import _, ngettext

if TYPE_CHECKING:
    from torosnet.net.lookout import Game

_LOGO = (
    ("▀█▀ █▀█ █▀█ █▀█ █▀▀", "█ █", "█ █ ▄▀▄ █▀▀ ▄▀▄ █▀▀"),
    (" █  █ █ █▀▄ █ █ ▀▀█", "▀█▀", "█ █ █▀█ █   █▀█ ▀▀█"),
    (" ▀  ▀▀▀ ▀ ▀ ▀▀▀ ▀▀▀", "▀▀ ", " ▀  ▀ ▀ ▀▀▀ ▀ ▀ ▀▀▀"),
)
Way = Callable[[], Awaitable[object]]


class FrontDoor(Room[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("l", "language"),
        ("n", "name"),
        ("t", "theme"),
        ("question_mark", "rules"),
        ("q", "app.quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._ways = Ways(self.game)
        self._menu = Menu()
        self._games: list[Game] = []
        self._offered: dict[str, Way] = {}
        self._has_moved = False
        self._is_away = False

    def compose(self) -> ComposeResult:
        logo = (
            Content.assemble((toros, TORO), "  ", (y, FAINT), "  ", (vacas, VACA))
            for toros, y, vacas in _LOGO
        )
        with Vertical(id="hall"):
            yield Static(stacked(logo), id="logo")
            yield Static(id="greeting")
            with Horizontal():
                yield self._menu
                yield Static(id="example")
        yield Keys()
        yield TooSmall()

    def on_mount(self) -> None:
        self._draw()
        if self.game.choices.name or folder.preference("name"):
            self.call_after_refresh(self._look)
        else:
            self.action_name()

    def on_key(self, event: events.Key) -> None:
        self._has_moved |= event.key in ("up", "down", "home", "end", "pageup", "pagedown")

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        if way := self._offered.get(event.option_id or ""):
            self._go(way)

    def action_language(self) -> None:
        self._go(self._switch_language)

    def action_name(self) -> None:
        self._go(self._ways.name)

    def action_theme(self) -> None:
        self.game.switch_theme()

    def action_rules(self) -> None:
        self.app.push_screen(pages.rules())

    async def _switch_language(self) -> None:
        words.use(_other_language())
        self.game.home.remember("language", words.current())

    def _go(self, way: Way) -> None:
        if not self._is_away:
            self._is_away = True
            self.workers.cancel_group(self, "lookout")
            self.run_worker(self._go_and_return(way))

    async def _go_and_return(self, way: Way) -> None:
        try:
            await way()
        except TorosnetError as error:
            notice = Notice(_("That did not work"), [text(sentences.error(error))])
            await self.app.push_screen_wait(notice)
        self._is_away, self._games = False, []
        self.game.name_window()
        self._draw()
        self._look()

    def _look(self) -> None:
        if not self._is_away:
            following = games.follow(self.game.choices.bind, self._show_games)
            self.run_worker(following, group="lookout", exclusive=True)

    def _show_games(self, found: "list[Game]") -> None:
        self._games = found
        self._draw_menu()

    def _draw(self) -> None:
        name, size = clipped(self._ways.our_name, 20), self.game.choices.team_size
        greeting = _("Hello, {name}. Crack their secret before they crack yours.", name=name)
        if size > 1:
            greeting = ngettext(
                "Hello, {name}. You will captain {count} teammate: now create or join a game.",
                "Hello, {name}. You will captain {count} teammates: now create or join a game.",
                size - 1,
                name=name,
            )
        self.query_one("#greeting", Static).update(text(greeting))
        example = self.query_one("#example", Static)
        example.border_title = text(_("How to play"))
        example.update(_example())
        self._menu.border_title = text(_("Games on this network"))
        self._draw_menu()
        self.query_one(Keys).show(
            {
                "enter": _("choose"),
                "question_mark": _("rules"),
                "l": {"es": "español", "en": "English"}[_other_language()],
                "n": _("name"),
                "t": _("colours"),
                "q": _("quit"),
            }
        )

    def _draw_menu(self) -> None:
        ways = self._ways
        fixed: list[tuple[str, Way]] = [
            (_("Create a game"), ways.create),
            (_("Create a game with other rules…"), ways.create_with_rules),
            (_("Play the machine…"), ways.play_the_machine),
            (_("Play a phone…"), ways.play_a_phone),
            (_("Play in a team…"), ways.team),
            (_("Type an address or a code…"), ways.join_by_typing),
            (_("Continue a match…"), ways.resume),
            (_("Past matches…"), ways.look_back),
        ]
        self._offered = {games.option_id(game): partial(ways.enter, game) for game in self._games}
        self._offered |= {way.__name__: way for _label, way in fixed}
        found = [games.option_for(game) for game in self._games]
        none_yet = Option(text(_("None yet. Looking…"), FAINT), disabled=True)
        # Until the player moves it, the cursor rests on what they most likely came for.
        waiting = [games.option_id(game) for game in self._games if game.state == "waiting"]
        likely = [*waiting, ways.create.__name__]
        stays = self._menu.chosen in (self._offered if self._has_moved else waiting)
        self._menu.offer(
            [*(found or [none_yet]), None, *(Option(text(says), w.__name__) for says, w in fixed)],
            self._menu.chosen if stays else likely[0],
        )


def _other_language() -> str:
    return next(language for language in words.LANGUAGES if language != words.current())


def _example() -> Content:
    secret, guess = "4271", "1234"
    styles = (VACA, TORO, "", VACA)
    marked = Content(" ").join(map(text, guess, styles))
    return stacked(
        [
            Content.assemble((f"{_('secret'):<9}", FAINT), " ".join(secret)),
            Content.assemble((f"{_('guess'):<9}", FAINT), marked),
            Content.assemble(" " * 9, Content(" ").join(map(text, "VT V", styles))),
            Content.assemble((f"{_('answer'):<9}", FAINT), with_answers_coloured(text("1T2V"))),
            Content(),
            text(_("T, a toro: a right digit in the right place.")).stylize(TORO, 0, 1),
            Content(),
            text(_("V, a vaca: a right digit in a wrong place.")).stylize(VACA, 0, 1),
        ]
    )
