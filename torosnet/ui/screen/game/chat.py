"""The chat, with the match's news between its lines, and what the team proposes."""

from collections import deque

from textual import events as terminal
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content

from torosnet import actions, events
from torosnet.engine.messages import MAX_CHAT
from torosnet.engine.views import Member, Update, View
from torosnet.ui.present import hint_words, messages, paper, pegs, situation
from torosnet.ui.present.i18n import _, as_name
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    Clickable,
    LineInput,
    TextBlock,
    key_hint,
    set_title,
    stacked,
    text,
    with_pegs_coloured,
)

LINES_KEPT = 60
_NEWS = (
    events.MatchStarted,
    events.GaveUp,
    events.PuzzleStarted,
    events.HintTaken,
    events.RoundOver,
    events.Paused,
    events.Resumed,
    events.Team,
    events.MaySleep | events.Watchers,
)


def can_chat(view: View) -> bool:
    return "chat" in view.actions and bool(view.match or situation.has_team(view))


def teammates(view: View) -> dict[str, Member]:
    """The others on our team, each under the key that backs their proposal."""
    return dict(zip("ab", (each for each in view.team if each.name != view.name), strict=False))


class _ChatLine(LineInput):
    """Leaves typing and pasting to the screen, which decides where each character goes."""

    def on_key(self, event: terminal.Key) -> None:
        event.prevent_default()

    def on_paste(self, event: terminal.Paste) -> None:
        event.prevent_default()


class ChatPanel(Vertical):
    """The lines so far, and one to type in. That line is open while it has an `audience`."""

    def __init__(self) -> None:
        super().__init__()
        self.line = _ChatLine(most=MAX_CHAT)
        self.line.select_on_focus = False
        self.audience: actions.Audience | None = None
        self._said: deque[Content] = deque(maxlen=LINES_KEPT)
        self._text = TextBlock()
        self._scroller = VerticalScroll(self._text, can_focus=False)
        self._has_news = False

    def compose(self) -> ComposeResult:
        yield self._scroller
        yield self.line

    def hear(self, update: Update) -> None:
        event, view = update.event, update.view
        if isinstance(event, events.Chat):
            style = "$primary" if event.side == view.side else "bold"
        elif isinstance(event, events.Error):
            style = "bold $error"
        elif isinstance(event, _NEWS) or (isinstance(event, events.Hint) and event.deduction):
            style = FAINT
        elif isinstance(event, events.Answer) and paper.is_paper(view):
            # This takes the place of any error about the answer before.
            style = FAINT
        else:
            return
        if isinstance(event, events.Hint):
            self._said.append(
                with_pegs_coloured(text(hint_words.summary(event, view.rules), style))
            )
        else:
            self._said.extend(text(line, style) for line in messages.news(event, view))
        if isinstance(event, events.MatchStarted | events.PuzzleStarted):
            self._said.extend(with_pegs_coloured(text(line)) for line in pegs.legend(event.rules))
        self._has_news = True

    def show(self, view: View) -> None:
        titles = {
            None: _("Chat") if "chat" in view.actions else _("News"),
            "all": _("Chat: to everyone"),
            "team": _("Chat: to your team alone"),
        }
        set_title(self, titles[self.audience])
        if self._has_news:
            self._has_news = False
            self._text.write(stacked(self._said))
            # An anchor holds while lines wrap and the panel changes size; a scroll would not.
            self._scroller.anchor()

    def key_hints(self, view: View) -> dict[str, str]:
        switch = {"tab": _("team or everyone")} if situation.has_team(view) else {}
        return {"enter": _("send"), **switch, "escape": _("back")} if self.audience else {}

    def say_how_to_chat(self) -> None:
        hint = text(_("To chat, press c first."), "bold $warning")
        if not self._said or self._said[-1] != hint:
            self._said.append(hint)
        self._has_news = True

    def open(self, view: View, *, to_all: bool = False) -> None:
        self.audience = "team" if situation.has_team(view) and not to_all else "all"
        self.add_class("-open")
        self.screen.set_focus(self.line)
        self._has_news = True

    def close(self) -> None:
        """Close the line. What is written in it is kept for the next time."""
        self.audience = None
        self.remove_class("-open")
        self.screen.set_focus(None)

    def finish(self) -> actions.Chat | None:
        """Close and clear the line, and return what was written in it."""
        written = actions.Chat(self.line.value, self.audience or "all")
        self.line.value = ""
        self.close()
        return written if written.text.strip() else None

    def turn_page(self, step: int) -> None:
        rows = step * self._scroller.size.height
        self._scroller.scroll_relative(y=rows, animate=False, immediate=True)


class TeamPanel(Clickable):
    """Who is in the team, and the guess that each one backs."""

    def show(self, view: View) -> None:
        self.display = view.team_size > 1
        set_title(self, _("Your team"))
        keys = {member.name: key for key, member in teammates(view).items()}
        rows = []
        for member in view.team:
            row = text(as_name(member.name)).truncate(10, ellipsis=True, pad=True) + " "
            backed = with_pegs_coloured(
                text(pegs.written(member.proposal or "", view.rules), "bold")
            )
            row += backed if member.proposal else text("…", FAINT)
            if member.name in keys and member.proposal not in (None, situation.our_proposal(view)):
                row = Content.assemble(row, "  ", key_hint(keys[member.name], _("back it")))
            rows.append(row)
        empty = [text(_("(free seat)"), FAINT)] * (view.team_size - len(view.team))
        self.write(stacked(rows + empty))
