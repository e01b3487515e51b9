"""A player's screen between the matches of a party."""

from typing import ClassVar

from textual.binding import BindingType

from torosnet import events
from torosnet.party.actions import Away, Back
from torosnet.runtime.party.entrant import Entrant
from torosnet.ui.present import party
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.party.screen import PartyScreen
from torosnet.ui.screen.widgets.basic import KeyBar, stacked, text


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
            own = party.own(place)
            is_lost = not self._machine.is_connected and place.phase != "over"
            status = party.unreachable() if is_lost else own.status
            self.news.write(stacked([text(own.last_result), text(status, "bold $accent")]))
            if own.choices:
                keys = {"b": own.choices[0].label} | keys
        self.query_one(KeyBar).show(keys)

    def action_take_a_break(self) -> None:
        if place := self._machine.place:
            self._entrant.act(Away() if place.status == "in" else Back())

    def action_leave(self) -> None:
        self._entrant.stop()

    def _hear(self, event: events.Event) -> None:
        self._trouble = party.trouble(event)
