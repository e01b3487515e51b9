"""What people say to each other, and the passing remarks on what has just happened."""

from collections.abc import Iterator

from msgspec import Struct

from torosnet import events
from torosnet.engine.views import Update, View
from torosnet.ui.present import messages, situation
from torosnet.ui.present.i18n import _, as_name, as_text

LINES_SHOWN = 100


class ChatLine(Struct, frozen=True):
    """`sender` also says if the line was for the team alone."""

    sender: str
    text: str
    is_mine: bool
    is_for_team: bool


class Proposal(Struct, frozen=True):
    name: str
    guess: str


class ChatHistory:
    """A view holds only the latest few lines. This keeps more, each under its number."""

    def __init__(self) -> None:
        self._lines: list[events.Chat] = []
        self._forgotten = 0

    def follow(self, view: View) -> None:
        if not view.chat:
            return
        latest, lines = list(view.chat), self._lines
        counts = range(min(len(latest), len(lines)), 0, -1)
        known = next((count for count in counts if lines[-count:] == latest[:count]), 0)
        lines += latest[known:]
        self._forgotten += len(lines[:-LINES_SHOWN])
        del lines[:-LINES_SHOWN]

    def lines(self, view: View) -> dict[int, ChatLine]:
        numbered = enumerate(self._lines, self._forgotten)
        return {number: _chat_line(line, view) for number, line in numbered}


def _chat_line(line: events.Chat, view: View) -> ChatLine:
    is_for_team = line.to == "team"
    sender = _("{name}, to the team", name=line.sender) if is_for_team else as_name(line.sender)
    return ChatLine(sender, as_text(line.text), is_own_chat(line, view), is_for_team)


def proposals(view: View) -> list[Proposal]:
    """A lone player has none: their guess is on the board, as its pending row."""
    team = view.team if situation.is_conferring(view) else ()
    return [Proposal(as_name(each.name), each.proposal) for each in team if each.proposal]


_SHOWN = events.Error | events.Chat | events.Watchers | events.HintTaken
# The boards and the status show these, so they are only for a screen reader.
_SPOKEN = (
    events.Hint
    | events.Answer
    | events.GaveUp
    | events.Proposal
    | events.Resumed
    | events.OpponentAway
    | events.RoundOver
)
_TOLD = _SHOWN | _SPOKEN


class Notice(Struct, frozen=True):
    """`event` names what it tells of. One that is not shown is still read aloud."""

    event: str
    text: str
    is_shown: bool = True


def notices(update: Update, before: View) -> Iterator[Notice]:
    """`before` is the view that the seat had until this update."""
    event, view = update.event, update.view
    is_own_proposal = isinstance(event, events.Proposal) and event.sender == view.name
    if isinstance(event, _TOLD) and not (is_own_proposal or is_own_chat(event, view)):
        yield Notice(event.name, " ".join(messages.news(event, view)), isinstance(event, _SHOWN))
    if before.team == view.team:
        return
    were, are = ([each.name for each in one.team] for one in (before, view))
    if were and are:
        for name in (name for name in were if name not in are):
            yield Notice("team", _("{name} is no longer connected.", name=name))
        for name in (name for name in are if name not in were):
            yield Notice("team", _("{name} has joined your team.", name=name))


def is_own_chat(event: events.Event, view: View) -> bool:
    return isinstance(event, events.Chat) and (event.side, event.sender) == (view.side, view.name)
