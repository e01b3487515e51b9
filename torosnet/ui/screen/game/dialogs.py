"""What covers a match for a while: its ending, a hand-over, a QR code, a question or a secret."""

import asyncio
from collections.abc import Callable, Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from torosnet import actions, events
from torosnet.party.events import PartyOpen
from torosnet.ui.present import messages, name_questions
from torosnet.ui.present.ending import Ending
from torosnet.ui.present.i18n import _
from torosnet.ui.present.status import Status
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    Clickable,
    set_title,
    stacked,
    text,
    with_answers_coloured,
)
from torosnet.ui.screen.widgets.dialogs import Choose, Dialog, Notice
from torosnet.ui.web import invitation

DETAILS_SHOWN = 2


class EndingPanel(Clickable):
    """Draws an `Ending`, with any word on a rematch, and the buttons."""

    def show(self, ending: Ending, status: Status, buttons: Content, *, has_review: bool) -> None:
        set_title(self, f"★ {ending.title} ★" if ending.result == "won" else ending.title)
        self.set_class(ending.result == "won", "-won")
        self.set_class(ending.has_cheater, "-cheated")
        lines = [text(ending.headline, "bold"), *map(text, ending.details[:DETAILS_SHOWN])]
        if len(ending.details) > DETAILS_SHOWN and has_review:
            lines.append(text(_("There is more in the review.")))
        lines += (text(remark, FAINT) for remark in ending.remarks)
        if status.text:
            lines.append(
                text(status.text, "bold $accent" if status.tone == "asking" else "$accent")
            )
        self.write(stacked([*lines, Content(), buttons]))


class HandOver(Notice):
    """It shows only `news` that both may read, such as the answer that has just been given."""

    def __init__(self, event: events.HandOver, news: list[str]) -> None:
        lines = [with_answers_coloured(text(line)) for line in news]
        if lines:
            lines.append(text(""))
        super().__init__(event.player, [*lines, text(messages.hand_over(event), "bold $accent")])
        self._player = event.player

    def keys(self) -> dict[str, str]:
        return {"enter": _("I am {name}", name=self._player)}


class Invitation(Dialog[None]):
    """A QR code, with its address and what to do with it."""

    BINDINGS: ClassVar[list[BindingType]] = [("enter", "close")]
    DEFAULT_CLASSES = "with-code"

    def __init__(self, event: events.WebOpen | PartyOpen, more: Iterable[str] = ()) -> None:
        super().__init__(_("Scan this with the phone"))
        self._event, self._more = event, list(more)
        self._is_used = False

    def close_if_used(self, joined: events.WebJoined) -> None:
        """If another dialog is over this one, it closes when it comes to the top."""
        self._is_used |= joined.url == self._event.url
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        if self._is_used:
            self.answer(None)

    def body(self) -> ComposeResult:
        said = [*invitation.sentences(self._event), *self._more]
        # Addresses go beneath the code, where they fit on one line.
        beside = said.index(self._event.url)
        with VerticalScroll():
            with Horizontal():
                yield Static(stacked(map(text, invitation.qr(self._event.url))), id="code")
                yield Static(stacked(map(text, said[:beside])), id="about")
            yield Static(stacked(map(text, said[beside:])))

    def keys(self) -> dict[str, str]:
        return {"enter": _("done")}


class NameQuestion(Choose[actions.Allow | actions.Deny]):
    """No comes first, since an Enter may be meant for something else. Esc is a no too."""

    def __init__(self, asked: events.NameAsked) -> None:
        self.player = asked.player
        choices: list[tuple[str, actions.Allow | actions.Deny]] = [
            (_("No"), actions.Deny(self.player)),
            (allowing(self.player), actions.Allow(self.player)),
        ]
        said = [*map(text, name_questions.question(asked))]
        super().__init__(_("Do you agree?"), choices, said)
        self._is_withdrawn = False

    def action_close(self) -> None:
        self.answer(actions.Deny(self.player))

    def withdraw(self) -> None:
        """If another dialog is over this one, it closes when it comes to the top."""
        self._is_withdrawn = True
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        if self._is_withdrawn:
            self.answer(None)


def allowing(name: str) -> str:
    return _("Let that phone play as {name}", name=name)


SECONDS = 4.0


class SecretPeek:
    """Uncovers our secret for a few seconds. No view holds it, so `reveal` is given it later."""

    def __init__(self, on_hide: Callable[[], None]) -> None:
        self.is_on = False
        self.secret = ""
        self._on_hide = on_hide
        self._timer: asyncio.TimerHandle | None = None

    def show(self) -> None:
        self.hide()
        self.is_on = True
        self._timer = asyncio.get_running_loop().call_later(SECONDS, self.hide)

    def reveal(self, secret: str) -> None:
        if self.is_on:
            self.secret = secret

    def hide(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.is_on, self.secret = False, ""
        self._on_hide()
