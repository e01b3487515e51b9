"""The wait before a match: how others can join, and who else is waiting."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets.option_list import Option

from torosnet import events
from torosnet.endpoint import Endpoint, worth_typing
from torosnet.engine.views import Update, View
from torosnet.ui.present import messages, rule_words
from torosnet.ui.present.i18n import _
from torosnet.ui.present.status import Status
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    Menu,
    TextBlock,
    clipped,
    key_hint,
    stacked,
    text,
)
from torosnet.ui.screen.widgets.pages import Example

# Given our own port, it lists the other waiting hosts each time they change, until it is cancelled.
FollowHosts = Callable[[int, Callable[[list[Option]], None]], Awaitable[None]]


class Lobby(Horizontal):
    """Shown until a match begins. A game that is not advertised has no `follow_hosts`."""

    def __init__(self, follow_hosts: FollowHosts | None) -> None:
        super().__init__()
        self._follow_hosts = follow_hosts
        self._text = TextBlock()
        self._menu = Menu()
        self._listening: events.Listening | None = None
        self._team_open: events.TeamOpen | None = None
        self._opponents_page: str | None = None
        self._trouble: events.Looking | events.Error | None = None

    def compose(self) -> ComposeResult:
        self._menu.display = False
        self._menu.border_title = text(_("Also waiting for an opponent"))
        self._menu.border_subtitle = key_hint("enter", _("choose"))
        yield VerticalScroll(self._text, self._menu, can_focus=False)
        yield Example()

    def hear(self, update: Update) -> None:
        view = update.view
        match event := update.event:
            case events.Listening():
                is_open_to_all = not (event.code or view.match or view.team_size > 1)
                if self._follow_hosts and is_open_to_all and not self._listening:
                    self.run_worker(partial(self._follow_hosts, event.port, self._show_hosts))
                self._listening = event
            case events.TeamOpen():
                self._team_open = event
            case events.WebOpen(seat="opponent"):
                self._opponents_page = event.url
            case events.Looking() | events.Error():
                self._trouble = event

    def show(self, view: View, status: Status) -> None:
        self._text.write(stacked([text(status.text, "bold $accent"), *self._lines(view)]))

    def close(self) -> None:
        self.workers.cancel_node(self)
        self.display = False
        self.screen.set_focus(None)

    def directions(self) -> list[Content]:
        """The codes and addresses, for whoever has to come back in mid-match."""
        return [*self._for_opponents(), *self._for_teammates()]

    def _show_hosts(self, hosts: list[Option]) -> None:
        self._menu.offer(hosts, self._menu.chosen)
        self._menu.display = bool(hosts)
        self.screen.set_focus(self._menu if hosts else None)

    def _lines(self, view: View) -> Iterator[Content]:
        if view.rules:
            yield text(rule_words.line(view.rules), FAINT)
        yield Content()
        if view.phase == "gathering":
            yield from self._for_teammates()
        elif self._opponents_page:
            yield text(_("Your opponent opens this address on a phone, and gives a name:"))
            yield _to_copy(self._opponents_page)
        elif self._listening:
            if self._follow_hosts:
                how = _(
                    "On the other machine, run torosnet and choose “Play with {name}”.",
                    name=clipped(view.name, 20),
                )
                yield from (text(how), Content())
            yield from self._for_opponents()
        if self._trouble:
            yield from (text(line, "$warning") for line in messages.news(self._trouble, view))

    def _for_opponents(self) -> Iterator[Content]:
        if listening := self._listening:
            if listening.code:
                yield text(_("The code of this game is:"))
                yield _to_copy(listening.code)
            yield text(
                _("If the game does not show up there, type this address:")
                if self._follow_hosts
                else _("On the other machine, run torosnet and type this address:")
            )
            for place in worth_typing(listening.addresses, listening.port)[:3]:
                yield _to_copy(str(place))

    def _for_teammates(self) -> Iterator[Content]:
        if team := self._team_open:
            yield text(_("Your teammates choose “Play in a team”, and type this code:"))
            yield _to_copy(team.code)
            yield text(_("If it is not found, they add this address:"))
            yield _to_copy(str(Endpoint(team.addresses[0], team.port)))


def _to_copy(words: str) -> Content:
    return text(words, "bold $primary").pad_left(4)
