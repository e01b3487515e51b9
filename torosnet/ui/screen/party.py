"""The full screen at a party: what all its screens share, and a player's between matches."""

from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets.option_list import Option

from torosnet.events import Event
from torosnet.party.actions import Away, Back
from torosnet.runtime.party.entrant import Entrant
from torosnet.ui.present import party
from torosnet.ui.present.i18n import _
from torosnet.ui.present.party import Overview
from torosnet.ui.reports import party as party_lines
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    KeyBar,
    Menu,
    TextBlock,
    TooSmall,
    stacked,
    text,
    with_answers_coloured,
)

DRAW_EVERY = 0.3


class PartyScreen(Screen[None]):
    """It draws a few times a second. A subclass says what."""

    # Textual would look for a relative path beside each subclass.
    CSS_PATH = Path(__file__).with_name("party.tcss")

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.news = TextBlock(id="heading"), TextBlock(id="news")
        self.panel, self.table = TextBlock(), Menu()
        self._columns = TextBlock()
        self._lines: list[str] = []

    def compose(self) -> ComposeResult:
        yield self.heading
        with Horizontal():
            yield from self.left()
            yield VerticalScroll(self.panel, id="panel", can_focus=False)
            yield Vertical(self._columns, self.table, id="table")
        yield self.news
        yield KeyBar()
        yield TooSmall()

    def left(self) -> ComposeResult:
        yield from ()

    def on_mount(self) -> None:
        self.draw()
        self.set_interval(DRAW_EVERY, self.draw)

    def draw(self) -> None:
        raise NotImplementedError

    def draw_overview(self, shown: Overview) -> None:
        title = Content.assemble(text(shown.title, "bold"), "  ", text(shown.rules, FAINT))
        status = "  ".join(
            filter(
                None,
                [
                    shown.status,
                    shown.clock,
                    shown.call or shown.remark or shown.last_champion or shown.to_go,
                ],
            )
        )
        self.heading.write(stacked([title, text(status, "bold $accent")]))
        self.panel.write(stacked(_panel(shown)))
        columns, *lines = party_lines.table(shown, is_narrow=True)
        numbers: Iterable[int] = (row.member for row in shown.table)
        if teams := party_lines.teams(shown, is_narrow=True):
            columns, lines, numbers = "", teams, range(len(teams))
        self._columns.write(text(f" {columns}", FAINT))
        if lines != self._lines:
            self._lines = lines
            options = map(Option, map(text, lines), map(str, numbers))
            # The cursor follows a player only once it has been moved, so the leaders stay in view.
            self.table.offer(options, self.table.chosen if self.table.highlighted else None)


def _panel(shown: Overview) -> list[Content]:
    podium = [
        text(f"{step.rank}. {name}, {step.score}", "bold")
        for step in (shown.podium.steps if shown.podium else [])
        for name in filter(None, [*(who.name for who in step.players), step.more])
    ]
    podium += map(text, [*party_lines.podium(shown), ""] if podium else [])
    matches = [with_answers_coloured(text(line)) for line in party_lines.matches(shown)]
    said = [*party_lines.formats(shown), *shown.next, *shown.results, shown.footnote]
    return [*podium, *matches, *(text(each, FAINT) for each in said)]


class LobbyScreen(PartyScreen):
    """Shows the other matches and the table, and at the end the podium."""

    BINDINGS: ClassVar[list[BindingType]] = [("b", "take_a_break"), ("q", "leave")]

    def __init__(self, entrant: Entrant) -> None:
        super().__init__()
        self._entrant, self._machine = entrant, entrant.machine
        self._trouble = ""
        entrant.driver.listeners.append(self._hear)

    def draw(self) -> None:
        view, place = self._machine.view, self._machine.place
        if view:
            self.draw_overview(party.overview(view))
        elif not place:
            self.heading.write(text(_("Looking for the party…"), "bold $accent"))
            self.panel.write(text(self._trouble, "$warning"))
        keys = {"q": _("leave")}
        if place:
            own = party.own(place, view)
            is_lost = not self._machine.is_connected and place.phase != "over"
            status = party.unreachable() if is_lost else own.status
            self.news.write(
                stacked(
                    [
                        text(f"{own.last_result} {own.standing}".strip()),
                        text(status, "bold $accent"),
                    ]
                )
            )
            if own.choices:
                keys = {"b": own.choices[0].label} | keys
        self.query_one(KeyBar).show(keys)

    def action_take_a_break(self) -> None:
        if place := self._machine.place:
            self._entrant.act(Away() if place.status == "in" else Back())

    def action_leave(self) -> None:
        self._entrant.stop()

    def _hear(self, event: Event) -> None:
        self._trouble = party.trouble(event)
