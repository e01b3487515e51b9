"""The widgets of a match: which of them show, and what each is given."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from torosnet.engine.views import View
from torosnet.ui.present import paper, situation
from torosnet.ui.present.presenter import Presenter
from torosnet.ui.screen.game import choices
from torosnet.ui.screen.game.bars import Header, HintPanel, Prompt
from torosnet.ui.screen.game.board import Board
from torosnet.ui.screen.game.chat import ChatPanel, TeamPanel
from torosnet.ui.screen.game.dialogs import EndingPanel, SecretPeek
from torosnet.ui.screen.game.lobby import Lobby
from torosnet.ui.screen.game.notes import Notes
from torosnet.ui.screen.game.placard import LargeType
from torosnet.ui.screen.widgets.basic import Clickable, KeyBar, button


class Layout(Vertical):
    """Holds the widgets, and hands each its part of what the presenter gives."""

    def __init__(self, view: View, lobby: Lobby, peek: SecretPeek) -> None:
        super().__init__()
        self.lobby, self.peek, self.notes, self.chat = lobby, peek, Notes(view), ChatPanel()
        self.boards = (Board(), Board())
        self._header, self._prompt, self._ending = Header(), Prompt(), EndingPanel()
        self._buttons, self._team, self._keys = Clickable(id="buttons"), TeamPanel(), KeyBar()
        self._hint, self._placard = HintPanel(), LargeType()

    def compose(self) -> ComposeResult:
        yield from (self._header, self.lobby)
        yield Horizontal(*self.boards, self.notes, self._placard, id="boards")
        yield from (self._hint, self._prompt, self._ending, self._buttons)
        yield Horizontal(self.chat, self._team, id="bottom")
        yield self._keys

    def show(self, presenter: Presenter) -> None:
        view, ending = presenter.view, presenter.ending
        offered = choices.buttons(presenter)
        buttons = Content("   ").join(button(key, each.label) for key, each in offered.items())
        self.set_class(bool(view.match and not ending), "-playing")
        self.set_class(bool(ending), "-over")
        self.set_class(bool(offered and not ending), "-buttons")
        self.set_class(situation.has_team(view), "-team")
        self.set_class(view.is_solo, "-puzzle")
        self.set_class(paper.is_paper(view) and not (ending and paper.is_thinking(view)), "-paper")
        self._hint.show(presenter.advice)
        self.set_class(self._hint.display and not self.chat.audience, "-hint")
        self._placard.show(presenter.placard, presenter.draft.rules)
        self.boards[1].display = not view.is_solo
        self._header.show(presenter)
        self.chat.show(view)
        self._team.show(view)
        self._keys.show(self.chat.key_hints(view) or dict(choices.key_hints(presenter)))
        if view.match:
            self._show_boards(presenter)
        else:
            self.lobby.show(view, presenter.status)
        if ending:
            self._ending.show(ending, presenter.status, buttons, has_review="v" in offered)
        else:
            self._prompt.show(presenter, shows_secret=self.peek.is_on)
            self._buttons.write(buttons)

    def _show_boards(self, presenter: Presenter) -> None:
        view, digits = presenter.view, presenter.draft.rules.digits
        if self.lobby.display:
            self.lobby.close()
        self.notes.show(view)
        self.boards[0].set_class(self.notes.display, "-beside-notes")
        unknown = "?" * digits
        ours = (self.peek.secret or "•" * digits) if view.side else unknown
        for widget, board, masked in zip(
            self.boards, presenter.boards, (unknown, ours), strict=False
        ):
            widget.show(board, presenter.draft, self.notes.grid, masked)
