"""The code that a phone scans to take a seat."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from torosnet.side import events
from torosnet.ui.screen.dialogs import Dialog
from torosnet.ui.screen.parts import stacked, text
from torosnet.ui.words import _


class Invitation(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("enter", "close")]

    def __init__(self, event: events.WebOpen) -> None:
        super().__init__(_("Scan this with the phone"))
        self._event = event

    def body(self) -> ComposeResult:
        from torosnet.ui.web import invitation

        with Horizontal():
            yield Static(stacked(map(text, invitation.qr(self._event.url))), id="code")
            yield Static(stacked(map(text, invitation.sentences(self._event))), id="about")

    def keys(self) -> dict[str, str]:
        return {"enter": _("done")}
