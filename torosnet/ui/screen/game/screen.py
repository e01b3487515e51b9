"""The screen of a match."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from textual import events as terminal
from textual.app import ComposeResult
from textual.screen import Screen

from torosnet import actions, events
from torosnet.engine.views import Update
from torosnet.errors import TorosnetError
from torosnet.runtime.seat import InterfaceSeat
from torosnet.ui.present import messages, paper
from torosnet.ui.present.presenter import Presenter
from torosnet.ui.screen.game import choices
from torosnet.ui.screen.game.dialogs import HandOver, Invitation, NameQuestion, SecretPeek
from torosnet.ui.screen.game.keyboard import Keyboard
from torosnet.ui.screen.game.layout import Layout
from torosnet.ui.screen.game.lobby import FollowHosts, Lobby
from torosnet.ui.screen.game.notes import Notes
from torosnet.ui.screen.widgets.basic import Menu, SetWindowTitle, SwitchTheme, TooSmall
from torosnet.ui.screen.widgets.dialogs import Dialog

# Seconds without a key, after which a turn rings the bell.
BELL_AFTER = 3.0


class GameScreen(Screen[None]):
    """Follows one seat: it passes the updates to a presenter, and carries out the choices."""

    CSS_PATH = "screen.tcss"
    AUTO_FOCUS = ""

    def __init__(
        self,
        seat: InterfaceSeat,
        follow_hosts: FollowHosts | None,
        proof_of: Callable[[str], Dialog[None]],
    ) -> None:
        """`proof_of` makes the dialog that shows a record's receipt."""
        super().__init__()
        self._proof_of = proof_of
        self._seat, self._presenter = seat, Presenter(seat.view)
        self._widgets = Layout(seat.view, Lobby(follow_hosts), SecretPeek(self._redraw))
        self._keyboard = Keyboard(self._presenter, self._widgets)
        self._invitations: list[events.WebOpen] = []
        # The name that a phone was refused, for as long as that no can be undone.
        self._denied: str | None = None
        self._last_key_time = monotonic()
        # What has happened since the keyboard last changed hands.
        self._news: list[str] = []
        self._is_stale = False
        self._has_quit = asyncio.Event()
        self._other_host: str | None = None

    def compose(self) -> ComposeResult:
        yield self._widgets
        yield TooSmall()

    async def follow(self) -> str | None:
        """Run until the seat fails or the player quits. Return the id of any host they chose."""
        with suppress(TorosnetError):
            async for update in self._seat.updates():
                self._hear(update)
            self._presenter.close()
            if self._presenter.ending:
                self._redraw()
                await self._has_quit.wait()
        return self._other_host

    def asks_before_quitting(self) -> bool:
        if is_open := not {"leave", "resign"}.isdisjoint(self._presenter.view.actions):
            self.app.push_screen(choices.before_quitting(self._presenter), self._carry_out)
        return is_open

    def on_mount(self) -> None:
        self.set_interval(1, self._tick)

    def on_resize(self) -> None:
        self._redraw()

    async def on_key(self, event: terminal.Key) -> None:
        self._last_key_time = monotonic()
        self._presenter.see(self._seat.view)
        if choice := self._keyboard.press(event):
            event.stop().prevent_default()
            # Before a match there is no menu, unless it has a no to undo.
            is_undoing = self._denied and isinstance(choice, actions.Quit) and event.key == "escape"
            await self._carry_out("menu" if is_undoing else choice)

    def on_paste(self, event: terminal.Paste) -> None:
        self._presenter.see(self._seat.view)
        self._keyboard.type(" ".join(event.text.split()))
        self._redraw()

    async def on_notes_changed(self, event: Notes.Changed) -> None:
        for note in event.notes:
            await self._carry_out(note)

    async def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        """The player would rather join a host in the lobby's list than go on waiting."""
        if not self._seat.view.match:
            self._other_host = event.option_id
            await self._carry_out(actions.Quit())

    def _hear(self, update: Update) -> None:
        event, widgets = update.event, self._widgets
        # Keys act on the latest view. Going back to an older one would clear the draft.
        self._presenter.hear(Update(event, self._seat.view))
        widgets.lobby.hear(update)
        widgets.chat.hear(update)
        if isinstance(event, events.Answer | events.GaveUp | events.RoundOver):
            self._news += messages.news(event, update.view)
        match event:
            case events.HandOver():
                widgets.peek.hide()
                self._presenter.draft.clear()
                self.app.push_screen(HandOver(event, self._news[-6:]))
                self._news.clear()
            case events.MatchStarted():
                self._news.clear()
            case events.YourTurn() | events.NeedSecret() if not paper.is_paper(update.view):
                if monotonic() - self._last_key_time > BELL_AFTER:
                    self.app.bell()
            case events.SecretShown(secret):
                widgets.peek.reveal(secret)
            case events.RoundOver() | events.MatchOver():
                widgets.peek.hide()
            case events.KeyChanged():
                self.app.push_screen(choices.key_warning(update.view), self._carry_out)
            case events.WebOpen():
                self._invitations.append(event)
                self.app.push_screen(Invitation(event))
            case events.WebJoined():
                for screen in self.app.screen_stack:
                    if isinstance(screen, Invitation):
                        screen.close_if_used(event)
            case events.NameAsked() | events.NameSettled():
                self._hear_of_a_name(event)
        self._redraw()

    def _hear_of_a_name(self, event: events.NameAsked | events.NameSettled) -> None:
        for screen in self.app.screen_stack:
            if isinstance(screen, NameQuestion) and screen.player == event.player:
                screen.withdraw()
        is_no = isinstance(event, events.NameSettled) and event.outcome == "denied"
        self._denied = event.player if is_no else None
        if isinstance(event, events.NameAsked):
            self.app.bell()
            self.app.push_screen(NameQuestion(event), self._carry_out)

    async def _carry_out(self, choice: choices.Choice | None) -> None:
        if choice == "menu":
            directions = self._widgets.lobby.directions()
            choice = choices.menu(
                self._presenter, directions, has_phones=bool(self._invitations), denied=self._denied
            )
        if isinstance(choice, actions.Peek):
            self._widgets.peek.show()
        match choice:
            case Dialog():
                self.app.push_screen(choice, self._carry_out)
            case "theme":
                self.post_message(SwitchTheme())
            case "proof" if self._presenter.record:
                self.app.push_screen(self._proof_of(self._presenter.record))
            case "phones":
                for event in self._invitations:
                    self.app.push_screen(Invitation(event))
            case actions.Quit():
                self._has_quit.set()
                await self._seat.act(choice)
            case actions.Allow() | actions.Deny():
                await self._seat.act(choice)
            case _ if isinstance(choice, actions.Action) and choice.name in self._seat.view.actions:
                await self._seat.act(choice)
        self._redraw()

    def _tick(self) -> None:
        if self._presenter.clock:
            self._redraw()

    def _redraw(self) -> None:
        """Draw once, after whatever else is already waiting."""
        if not self._is_stale:
            self._is_stale = True
            self.call_later(self._draw)

    def _draw(self) -> None:
        self._is_stale = False
        if not self._has_quit.is_set():
            self._widgets.show(self._presenter)
            status = self._presenter.status
            self.post_message(SetWindowTitle(status.text if status.tone == "asking" else ""))
