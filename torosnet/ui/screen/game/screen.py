"""The screen at a table: it hands a seat's updates to the widgets, and carries out choices."""

import asyncio
from contextlib import suppress
from time import monotonic

from msgspec.structs import replace
from textual import events as terminal
from textual.app import ComposeResult

from torosnet import actions, events
from torosnet.engine.views import Update, View
from torosnet.errors import TorosnetError
from torosnet.net.game_browser import Game
from torosnet.runtime.seat import InterfaceSeat
from torosnet.ui.present import situation
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.game import menus
from torosnet.ui.screen.game.draft import is_wanted
from torosnet.ui.screen.game.invitation import Invitation
from torosnet.ui.screen.game.keyboard import Keyboard
from torosnet.ui.screen.game.layout import Layout
from torosnet.ui.screen.game.lobby import Lobby
from torosnet.ui.screen.game.notes import Notes
from torosnet.ui.screen.game.peek import SecretPeek
from torosnet.ui.screen.game.prompt import call_for
from torosnet.ui.screen.widgets import pages
from torosnet.ui.screen.widgets.basic import Room, TooSmall, text
from torosnet.ui.screen.widgets.dialogs import Notice

# Seconds without a key, after which a turn rings the bell.
BELL_AFTER = 3.0


class GameScreen(Room[None]):
    CSS_PATH = "screen.tcss"
    AUTO_FOCUS = ""

    def __init__(self, seat: InterfaceSeat, *, is_advertised: bool) -> None:
        super().__init__()
        self._seat = seat
        self._seen = seat.view
        bind, our_key = self.game.options.bind, self.game.data_dir.key.public
        lobby = Lobby(bind, our_key, is_advertised=is_advertised)
        self._table = Layout(lobby, SecretPeek(self._redraw))
        self._keyboard = Keyboard(self._table)
        self._invitations: list[events.WebOpen] = []
        self._last_key_time = monotonic()
        self._is_stale = False
        self._has_ended = False
        self._got_up = asyncio.Event()
        self._other_host: Game | None = None

    def compose(self) -> ComposeResult:
        yield self._table
        yield TooSmall()

    async def attend(self) -> Game | None:
        """Follow the table until it fails or the player gets up, perhaps for another's game."""
        with suppress(TorosnetError):
            async for update in self._seat.updates():
                self._hear(update)
            self._has_ended = self._table.ending.is_table_closed = True
            if self._view.verdict:
                self._redraw()
                await self._got_up.wait()
        return self._other_host

    def asks_before_quitting(self) -> bool:
        if is_open := "leave" in self._view.actions:
            self.app.push_screen(menus.before_quitting(self._view), self._carry_out)
        return is_open

    @property
    def _view(self) -> View:
        """The seat's view. In the moment before a rematch it has no match, and the last stays."""
        view = self._seat.view
        is_between = self._seen.match and not view.match
        self._seen = replace(self._seen, actions=()) if is_between else view
        return replace(self._seen, actions=()) if self._has_ended else self._seen

    def _hear(self, update: Update) -> None:
        event = update.event
        self._table.hear(update)
        match event:
            case events.YourTurn() | events.NeedSecret():
                if monotonic() - self._last_key_time > BELL_AFTER:
                    self.app.bell()
            case events.SecretShown(secret) if not self._keyboard.prose.is_flowing:
                self._table.glimpse.show(secret)
            case events.RoundOver() | events.MatchOver():
                self._table.glimpse.hide()
            case events.KeyChanged():
                self.app.push_screen(menus.about_a_new_key(update.view), self._carry_out)
            case events.WebOpen():
                self._invitations.append(event)
                self.app.push_screen(Invitation(event))
        self._redraw()

    def _redraw(self) -> None:
        """Draw once, after whatever else is already waiting."""
        if not self._is_stale:
            self._is_stale = True
            self.call_later(self._draw)

    def _draw(self) -> None:
        self._is_stale = False
        if not self._got_up.is_set():
            view = self._view
            self._table.show(view)
            self.game.name_window(call_for(view))

    def on_resize(self) -> None:
        self._redraw()

    async def on_key(self, event: terminal.Key) -> None:
        self._last_key_time = monotonic()
        if choice := self._keyboard.press(event, self._view):
            event.stop().prevent_default()
            await self._carry_out(choice)
            self._redraw()

    def on_paste(self, event: terminal.Paste) -> None:
        if is_wanted(view := self._view):
            self._table.draft.follow(view)
            self._table.draft.type(event.text, view)
            self._redraw()

    async def on_notes_pencilled(self, event: Notes.Pencilled) -> None:
        for note in event.notes:
            await self._carry_out(note)

    def on_lobby_chosen(self, event: Lobby.Chosen) -> None:
        if not self._view.match:
            self._other_host = event.game
            self._get_up()

    async def _carry_out(self, choice: menus.Choice | None) -> None:
        view, directions = self._view, self._table.lobby.directions
        match choice:
            case "get_up":
                self._get_up()
            case "menu":
                has_directions = bool(directions()) and not view.verdict
                has_phones = bool(self._invitations)
                menu = menus.menu(view, has_directions=has_directions, has_phones=has_phones)
                self.app.push_screen(menu, self._carry_out)
            case "help":
                self.app.push_screen(pages.keys_and_rules(has_team=view.team_size > 1))
            case "review" if view.verdict:
                self.app.push_screen(pages.Review(view.verdict))
            case "resign":
                self.app.push_screen(menus.before_resigning(), self._carry_out)
            case "new_key":
                self.app.push_screen(menus.about_a_new_key(view), self._carry_out)
            case "own_key":
                self.app.push_screen(Notice(_("My key"), [text(situation.own_key(view))]))
            case "theme":
                self.game.switch_theme()
            case "directions":
                self.app.push_screen(Notice(_("How to get here"), directions()))
            case "phones":
                for event in self._invitations:
                    self.app.push_screen(Invitation(event))
            case _ if isinstance(choice, actions.Action) and choice.name in view.actions:
                await self._seat.act(choice)

    def _get_up(self) -> None:
        self._got_up.set()
        self.run_worker(self._seat.act(actions.Quit()))
