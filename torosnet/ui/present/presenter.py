"""The presenter: it turns a seat's updates into all that a person sees.

The full screen, the plain lines and the phone's page only draw what it gives them.
"""

from time import monotonic

from msgspec.structs import replace

from torosnet import events
from torosnet.engine.views import Update, View
from torosnet.ui.present import (
    boards,
    controls,
    conversation,
    ending,
    header,
    messages,
    paper,
    situation,
    status,
)
from torosnet.ui.present.draft import Draft
from torosnet.ui.present.ending import PastRounds
from torosnet.ui.present.i18n import _
from torosnet.ui.present.status import Advice, Status


class Presenter:
    """Follows one seat. It remembers the little that a single view does not say."""

    def __init__(self, view: View) -> None:
        self.view, self._seen_at = view, monotonic()
        self.draft = Draft()
        self.draft.follow(view)
        self.is_closed = False
        self._over: events.MatchOver | None = None
        self._could_rematch = False
        self._past_rounds = PastRounds()
        self._past_rounds.follow(view)
        self._chat = conversation.ChatHistory()
        self._chat.follow(view)

    def hear(self, update: Update) -> None:
        if isinstance(update.event, events.MatchOver):
            self._over, self._could_rematch = update.event, False
        self._could_rematch |= "rematch" in update.view.actions and not update.view.puzzle
        # Several events may come with one view.
        if update.view is not self.view:
            self.see(update.view)
        self._past_rounds.follow(self.view, update.event)

    def see(self, view: View) -> None:
        """Show this view. Just before a rematch it has no match, so the last match stays shown."""
        if self.is_closed or (self.view.match and not view.match):
            view = replace(view if view.match else self.view, actions=())
        if view != self.view:
            self.view, self._seen_at = view, monotonic()
        self.draft.follow(view)
        self._chat.follow(view)

    def close(self) -> None:
        """No more updates will come."""
        self.is_closed = True
        self.see(self.view)

    @property
    def header(self) -> header.Header:
        return header.header(self.view)

    @property
    def status(self) -> Status:
        if self.is_closed and self._could_rematch and not self.view.has_quit:
            name = situation.opponent(self.view)
            return Status(_("{name} has gone, so there is no rematch.", name=name))
        return status.status(self.view)

    @property
    def seconds_left(self) -> int | None:
        """For the move that is due, if it has a time limit."""
        if self.view.seconds_left is None:
            return None
        return max(0, self.view.seconds_left - int(monotonic() - self._seen_at))

    @property
    def clock(self) -> str:
        if (left := self.seconds_left) is None:
            return ""
        return _("{time} left", time=messages.minutes_and_seconds(left))

    @property
    def advice(self) -> Advice:
        return status.advice(self.view, self.draft)

    @property
    def boards(self) -> list[boards.BoardView]:
        return boards.boards(self.view, self.draft.what_if)

    @property
    def placard(self) -> paper.Placard | None:
        return paper.placard(self.view)

    @property
    def controls(self) -> list[controls.Control]:
        return controls.controls(self.view, self.draft)

    @property
    def chat(self) -> dict[int, conversation.ChatLine]:
        return self._chat.lines(self.view)

    @property
    def ending(self) -> ending.Ending | None:
        return ending.ending(self.view, self._over)

    @property
    def record(self) -> str | None:
        """Where the match's record is, once it has ended for good."""
        over, shown = self._over, self.ending
        return over.record if over and shown and shown.result != "kept" else None

    def earlier_rounds(self, most: int) -> list[str]:
        """How the rounds before the one on show ended: the latest few, oldest first."""
        return list(self._past_rounds.sentences(self.view, most))
