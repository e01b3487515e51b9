"""A table as it is seen: which widgets show, and what each is given."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from torosnet.engine.views import Update, View
from torosnet.ui.present import situation
from torosnet.ui.screen.game import menus
from torosnet.ui.screen.game.board import Board
from torosnet.ui.screen.game.chat import ChatPanel, Team
from torosnet.ui.screen.game.draft import Draft
from torosnet.ui.screen.game.ending import Ending
from torosnet.ui.screen.game.header import Header
from torosnet.ui.screen.game.lobby import Lobby
from torosnet.ui.screen.game.notes import Notes
from torosnet.ui.screen.game.peek import SecretPeek
from torosnet.ui.screen.game.prompt import Prompt
from torosnet.ui.screen.widgets.basic import Keys


class Layout(Vertical):
    def __init__(self, lobby: Lobby, glimpse: SecretPeek) -> None:
        super().__init__()
        self.lobby, self.notes, self.talk, self.ending = lobby, Notes(), ChatPanel(), Ending()
        self.boards = (Board("left"), Board("right"))
        self.shows_what_if = True
        self.draft, self.glimpse = Draft(), glimpse
        self._banner, self._prompt, self._team, self._keys = Header(), Prompt(), Team(), Keys()

    def compose(self) -> ComposeResult:
        yield self._banner
        yield self.lobby
        yield Horizontal(*self.boards, self.notes, id="boards")
        yield self._prompt
        yield self.ending
        yield Horizontal(self.talk, self._team, id="talking")
        yield self._keys

    def hear(self, update: Update) -> None:
        self.lobby.hear(update.event, update.view)
        self.talk.hear(update)
        self.ending.hear(update)

    def show(self, view: View) -> None:
        draft = self.draft
        draft.follow(view)
        self.set_class(view.match is not None and not view.verdict, "-playing")
        self.set_class(view.verdict is not None, "-over")
        self.set_class(view.team_size > 1, "-team")
        self._banner.show(view)
        self.talk.show(view)
        self._team.show(view)
        if view.match:
            self._show_match(view, draft)
        else:
            self.lobby.show(view)
        if self.talk.audience:
            self._keys.show(menus.chat_keys(view))
        else:
            is_whole = draft.is_whole_guess(view)
            self._keys.show(menus.keys(view, can_suppose=is_whole, is_supposing=self.shows_what_if))

    def _show_match(self, view: View, draft: Draft) -> None:
        if self.lobby.display:
            self.lobby.close()
        is_current = view.round == situation.round_on_show(view)
        is_tried = self.shows_what_if and is_current and draft.is_whole_guess(view)
        what_if = draft.digits if is_tried else None
        (left, right), (left_side, right_side) = self.boards, situation.sides(view)
        left.show(view, left_side, what_if=what_if)
        right.show(view, right_side, secret=self.glimpse.secret)
        self.notes.display = view.side is not None and not view.verdict
        left.set_class(self.notes.display, "-beside-notes")
        if view.verdict:
            self.ending.show(view, menus.ending_keys(view, is_final=self.ending.is_final))
        else:
            self.notes.show(view)
            self._prompt.show(view, draft, is_masked=self.glimpse.secret is None, what_if=what_if)
