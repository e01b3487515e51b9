"""The screen at a table: it turns keys into a seat's actions, and hands its updates on."""

import asyncio
from contextlib import suppress
from time import monotonic

from msgspec.structs import replace
from textual import events as terminal
from textual.app import ComposeResult
from textual.timer import Timer

from torosnet.errors import TorosnetError
from torosnet.net.lookout import Game
from torosnet.side import actions, events
from torosnet.side.views import Update, View
from torosnet.ui import sentences
from torosnet.ui.screen import menus, pages, standing
from torosnet.ui.screen.dialogs import Notice
from torosnet.ui.screen.draft import Draft, is_secret, is_wanted
from torosnet.ui.screen.invitation import Invitation
from torosnet.ui.screen.layout import Layout
from torosnet.ui.screen.lobby import Lobby
from torosnet.ui.screen.notes import STEPS, Notes
from torosnet.ui.screen.parts import Room, TooSmall, text
from torosnet.ui.screen.prompt import call_for
from torosnet.ui.screen.prose import Prose
from torosnet.ui.screen.sitting import Sitting
from torosnet.ui.words import _

# Seconds: that the secret stays in sight, and without a key after which a turn rings the bell.
GLIMPSE_TIME = 4.0
BELL_AFTER = 3.0
_PAGES = {"pageup": -1, "pagedown": 1}


class TableScreen(Room[None]):
    CSS_PATH = "table.tcss"
    AUTO_FOCUS = ""

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting
        self._seen = sitting.seat.view
        bind, our_key = self.game.choices.bind, self.game.home.key.public
        self._table = Layout(Lobby(bind, our_key, is_advertised=sitting.is_advertised))
        self._draft, self._prose = Draft(), Prose()
        self._invitations: list[events.WebOpen] = []
        self._glimpse_timer: Timer | None = None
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
            async for update in self._sitting.updates():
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
        view = self._sitting.seat.view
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
            case events.SecretShown(secret) if not self._prose.is_flowing:
                self._glimpse(secret)
            case events.RoundOver() | events.MatchOver():
                self._glimpse(None)
            case events.KeyChanged():
                warning = [text(line) for line in sentences.news(event, update.view)]
                self.app.push_screen(Notice(_("Is it really them?"), warning))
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
            self._draft.follow(view)
            self._table.show(view, self._draft)
            self.game.name_window(call_for(view))

    def on_resize(self) -> None:
        self._redraw()

    async def on_key(self, event: terminal.Key) -> None:
        # Bindings would be carried out later than digits, and so out of order for a fast typist.
        self._last_key_time = monotonic()
        view = self._view
        self._draft.follow(view)
        if self._table.talk.audience:
            is_taken = await self._chat_key(event, view)
        elif self._prose.takes(event, has_digits=bool(self._draft.digits)):
            self._prose.go_on()
            is_taken = True
        else:
            key = event.key.lower()
            is_taken = (
                await self._draft_key(key, event.character or "", view)
                or self._notes_key(key, view)
                or await self._ending_key(key, view)
                or await self._table_key(key, view)
                or self._stray_key(event.character or "", view)
            )
        if is_taken:
            event.stop().prevent_default()
            self._redraw()

    def on_paste(self, event: terminal.Paste) -> None:
        if is_wanted(view := self._view):
            self._draft.follow(view)
            self._draft.type(event.text, view)
            self._redraw()

    async def on_notes_pencilled(self, event: Notes.Pencilled) -> None:
        for note in event.notes:
            await self._act(note)

    def on_lobby_chosen(self, event: Lobby.Chosen) -> None:
        if not self._view.match:
            self._other_host = event.game
            self._get_up()

    async def _draft_key(self, key: str, character: str, view: View) -> bool:
        if not is_wanted(view):
            return False
        teammate = standing.teammates(view).get(key)
        if character.isdecimal():
            self._draft.type(character, view)
        elif key == "backspace":
            self._draft.rub_out()
        elif key in ("delete", "ctrl+u"):
            self._draft.clear()
        elif key == "enter":
            await self._enter(view)
        elif teammate and teammate.proposal:
            await self._act(actions.Propose(teammate.proposal))
        elif key == "p" and standing.is_conferring(view) and "guess" in view.actions:
            backed = None if self._draft.digits else standing.our_proposal(view)
            if guess := backed or self._draft.take(view):
                await self._act(actions.Guess(guess))
        else:
            return False
        return True

    async def _enter(self, view: View) -> None:
        if is_secret(view) and not self._draft.digits:
            await self._act(actions.Secret())
        elif not standing.is_guess_on_its_way(view) and (number := self._draft.take(view)):
            # A lone player is a team of one, whose proposal is played as soon as it may be.
            await self._act(actions.Secret(number) if is_secret(view) else actions.Propose(number))
        if is_secret(view):
            self._glimpse(None)

    def _notes_key(self, key: str, view: View) -> bool:
        notes = self._table.notes
        pencil = {"space": notes.change_mark, "x": notes.cross_out, "u": notes.undo}
        if "note" not in view.actions or key not in (*STEPS, *pencil):
            return False
        notes.show(view)
        notes.move(key) if key in STEPS else pencil[key]()
        return True

    async def _ending_key(self, key: str, view: View) -> bool:
        offered = menus.ending_keys(view, is_final=self._table.ending.is_final)
        if not view.verdict or key not in offered:
            return False
        if key == "r":
            await self._act(actions.Rematch())
        elif key == "v":
            self.app.push_screen(pages.Review(view.verdict))
        else:
            self._get_up()
        return True

    async def _table_key(self, key: str, view: View) -> bool:
        table = self._table
        if key == "enter" and "start" in view.actions:
            await self._act(actions.Start())
        elif key == "i" and self._draft.is_whole_guess(view):
            table.shows_what_if = not table.shows_what_if
        elif key == "s" and (table.glimpse is not None or is_secret(view)):
            self._glimpse("" if table.glimpse is None else None)
        elif key == "s":
            await self._act(actions.Peek())
        elif key == "c" and menus.can_chat(view):
            table.talk.open("team" if standing.is_conferring(view) or not view.match else "all")
        elif key in _PAGES:
            for board in table.boards:
                board.turn_page(_PAGES[key])
        elif key == "question_mark":
            self.app.push_screen(pages.keys_and_rules(has_team=view.team_size > 1))
        elif key in ("escape", "q"):
            self._open_menu(view) if view.match else self._get_up()
        else:
            return False
        return True

    def _stray_key(self, character: str, view: View) -> bool:
        if not (character.isalpha() and view.match and view.side and view.actions):
            return False
        self._prose.go_on()
        # The sentence may have begun with an s.
        self._glimpse(None)
        if menus.can_chat(view):
            self._table.talk.say_how_to_chat()
        return True

    async def _chat_key(self, event: terminal.Key, view: View) -> bool:
        talk = self._table.talk
        if event.key in ("enter", "escape"):
            if (written := talk.close()) and event.key == "enter":
                await self._act(written)
        elif event.key in ("tab", "shift+tab"):
            talk.open("team" if talk.audience == "all" and standing.is_conferring(view) else "all")
        elif event.key in _PAGES:
            talk.turn_page(_PAGES[event.key])
        elif event.is_printable and event.character:
            talk.line.insert_text_at_cursor(event.character)
        else:
            return False
        return True

    def _open_menu(self, view: View) -> None:
        has_directions = bool(self._table.lobby.directions()) and not view.verdict
        menu = menus.menu(view, has_directions=has_directions, has_phones=bool(self._invitations))
        self.app.push_screen(menu, self._carry_out)

    async def _carry_out(self, choice: menus.Choice | None) -> None:
        if isinstance(choice, actions.Action):
            await self._act(choice)
        elif choice == "get_up":
            self._get_up()
        elif choice == "resign":
            self.app.push_screen(menus.before_resigning(), self._carry_out)
        elif choice == "theme":
            self.game.switch_theme()
        elif choice == "directions":
            self.app.push_screen(Notice(_("How to get here"), self._table.lobby.directions()))
        elif choice == "phones":
            for event in self._invitations:
                self.app.push_screen(Invitation(event))

    async def _act(self, action: actions.Action) -> None:
        if action.name in self._view.actions:
            await self._sitting.seat.act(action)

    def _glimpse(self, secret: str | None) -> None:
        self._table.glimpse = secret
        if self._glimpse_timer:
            self._glimpse_timer.stop()
        if secret is not None:
            self._glimpse_timer = self.set_timer(GLIMPSE_TIME, lambda: self._glimpse(None))
        self._redraw()

    def _get_up(self) -> None:
        self._got_up.set()
        self._sitting.quit()
