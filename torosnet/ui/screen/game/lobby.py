"""The wait before a match: how others get here, and who else is waiting."""

from collections.abc import Iterator
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.message import Message

from torosnet import events
from torosnet.endpoint import Endpoint, worth_typing
from torosnet.engine.views import View
from torosnet.net.game_browser import Game
from torosnet.ui.present import messages
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.menu import game_list
from torosnet.ui.screen.widgets.basic import FAINT, Menu, Words, clipped, key_hint, stacked, text
from torosnet.ui.screen.widgets.example import Example


class Lobby(Horizontal):
    class Chosen(Message):
        """The player would rather join this game than go on waiting."""

        def __init__(self, game: Game) -> None:
            super().__init__()
            self.game = game

    def __init__(self, bind: str | None, our_key: str, *, is_advertised: bool) -> None:
        super().__init__()
        self._bind_address, self._our_key = bind, our_key
        self._is_advertised = is_advertised
        self._words = Words()
        self._menu = Menu()
        self._listening: events.Listening | None = None
        self._team_open: events.TeamOpen | None = None
        self._trouble: events.Looking | events.Error | None = None
        self.other_hosts: list[Game] = []

    def compose(self) -> ComposeResult:
        self._menu.display = False
        self._menu.border_title = text(_("Also waiting for an opponent"))
        self._menu.border_subtitle = key_hint("enter", _("choose"))
        yield VerticalScroll(self._words, self._menu, can_focus=False)
        yield Example()

    def hear(self, event: events.Event, view: View) -> None:
        match event:
            case events.Listening():
                is_open_to_all = not (event.code or view.match or view.team_size > 1)
                if self._is_advertised and is_open_to_all and not self._listening:
                    self.run_worker(partial(game_list.follow, self._bind_address, self._show_games))
                self._listening = event
            case events.TeamOpen():
                self._team_open = event
            case events.Looking() | events.Error():
                self._trouble = event

    def show(self, view: View) -> None:
        self._words.write(stacked(self._lines(view)))

    def close(self) -> None:
        self.workers.cancel_node(self)
        self.display, self.other_hosts = False, []
        self.screen.set_focus(None)

    def directions(self) -> list[Content]:
        """The codes and addresses, for whoever has to come back in mid-match."""
        return [*self._for_opponents(), *self._for_teammates()]

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        for game in self.other_hosts:
            if game_list.option_id(game) == event.option_id:
                self.post_message(self.Chosen(game))

    def _show_games(self, found: list[Game], problems: list[str]) -> None:
        assert self._listening
        ours = (self._our_key, self._listening.port)
        self.other_hosts = [
            game
            for game in found
            if game.state == "waiting" and not game.needs_code
            if (game.key, game.endpoint.port) != ours
        ]
        self._menu.offer(map(game_list.option_for, self.other_hosts), self._menu.chosen)
        self._menu.display = bool(self.other_hosts)
        self.screen.set_focus(self._menu if self.other_hosts else None)

    def _lines(self, view: View) -> Iterator[Content]:
        yield text(_heading(view), "bold $accent")
        if view.rules:
            yield text(messages.rules(view.rules), FAINT)
        yield Content()
        if view.phase == "gathering":
            yield from self._for_teammates()
        elif self._listening:
            if self._is_advertised:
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
                if self._is_advertised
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


def _heading(view: View) -> str:
    if view.role == "teammate" and view.phase == "paused":
        return messages.news(events.Paused(), view)[0]
    if view.phase == "gathering":
        return _("Waiting for the rest of the team…")
    if view.side == "host":
        return _("Waiting for an opponent…")
    if view.role == "teammate" and not view.team:
        return _("Looking for your captain…")
    return (
        _("Waiting for a game to watch…")
        if view.role == "spectator"
        else _("Looking for the game…")
    )


def _to_copy(words: str) -> Content:
    return text(words, "bold $primary").pad_left(4)
