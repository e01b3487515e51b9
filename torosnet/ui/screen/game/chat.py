"""Table talk: the chat, with the match's news between its lines, and what the team proposes."""

from collections import deque

from textual import events as terminal
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content

from torosnet import actions, events
from torosnet.engine.messages import MAX_CHAT
from torosnet.engine.views import Update, View
from torosnet.ui.present import messages, situation
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.game import people
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    Clickable,
    Line,
    Words,
    entitle,
    key_hint,
    stacked,
    text,
)

LINES_KEPT = 60
_NEWS = (
    events.MatchStarted,
    events.GaveUp,
    events.RoundOver,
    events.Paused,
    events.Resumed,
    events.Team,
    events.Watchers,
)


class _ChatLine(Line):
    def on_key(self, event: terminal.Key) -> None:
        # The screen types for us, so no letter is lost or misread while the focus moves.
        event.prevent_default()


class ChatPanel(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.line = _ChatLine(most=MAX_CHAT)
        self.line.select_on_focus = False
        self.audience: actions.Audience | None = None
        self._said: deque[Content] = deque(maxlen=LINES_KEPT)
        self._words = Words()
        self._scroller = VerticalScroll(self._words, can_focus=False)
        self._has_news = False

    def compose(self) -> ComposeResult:
        yield self._scroller
        yield self.line

    def hear(self, update: Update) -> None:
        event, view = update.event, update.view
        lines = messages.news(event, view)
        if isinstance(event, events.Paused) and situation.is_stopped(view):
            lines = [_("{name} has stopped the match.", name=people.rival(view))]
        if isinstance(event, events.Chat):
            style = "$primary" if event.side == view.side else "bold"
        elif isinstance(event, events.Error):
            style = "bold $error"
        elif isinstance(event, _NEWS):
            style = FAINT
        else:
            return
        self._said.extend(text(line, style) for line in lines)
        self._has_news = True

    def show(self, view: View) -> None:
        titles = {
            None: _("Chat") if "chat" in view.actions else _("News"),
            "all": _("Chat: to everyone"),
            "team": _("Chat: to your team alone"),
        }
        entitle(self, titles[self.audience])
        if self._has_news:
            self._has_news = False
            self._words.write(stacked(self._said))
            # An anchor holds while lines wrap and the panel changes size; a scroll would not.
            self._scroller.anchor()

    def say_how_to_chat(self) -> None:
        hint = text(_("To chat, press c first."), "bold $warning")
        if not self._said or self._said[-1] != hint:
            self._said.append(hint)
        self._has_news = True

    def open(self, audience: actions.Audience) -> None:
        self.audience = audience
        self.add_class("-open")
        self.screen.set_focus(self.line)
        self._has_news = True

    def close(self) -> actions.Chat | None:
        """Close the line, and give what was written in it."""
        written = actions.Chat(self.line.value, self.audience or "all")
        self.audience, self.line.value = None, ""
        self.remove_class("-open")
        self.screen.set_focus(None)
        return written if written.text.strip() else None

    def turn_page(self, step: int) -> None:
        rows = step * self._scroller.size.height
        self._scroller.scroll_relative(y=rows, animate=False, immediate=True)


class Team(Clickable):
    """Who is here, and what each backs."""

    def show(self, view: View) -> None:
        self.display = view.team_size > 1
        entitle(self, _("Your team"))
        keys = {member.name: key for key, member in people.teammates(view).items()}
        rows = []
        for member in view.team:
            row = text(member.name).truncate(10, ellipsis=True, pad=True) + " "
            row += text(member.proposal, "bold") if member.proposal else text("…", FAINT)
            if member.name in keys and member.proposal not in (None, situation.our_proposal(view)):
                row = Content.assemble(row, "  ", key_hint(keys[member.name], _("back it")))
            rows.append(row)
        empty = [text(_("(free seat)"), FAINT)] * (view.team_size - len(view.team))
        self.write(stacked(rows + empty))
