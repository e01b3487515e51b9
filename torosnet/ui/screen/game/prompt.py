"""The number being typed, in boxes, beside what the match needs now."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from torosnet import events
from torosnet.core.rules import OTHER, misfits
from torosnet.engine.views import View
from torosnet.ui.present import messages, situation
from torosnet.ui.present.i18n import _, ngettext
from torosnet.ui.screen.game import people
from torosnet.ui.screen.game.draft import Draft, is_secret, is_wanted
from torosnet.ui.screen.widgets.basic import FAINT, Words, clipped, stacked, text


class Prompt(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self._boxes = Words(id="boxes")
        self._status = Words(id="status")

    def compose(self) -> ComposeResult:
        yield self._boxes
        yield self._status

    def show(self, view: View, draft: Draft, *, is_masked: bool, what_if: str | None) -> None:
        assert view.rules
        digits = "•" * len(draft.digits) if is_masked and is_secret(view) else draft.digits
        is_called = call_for(view) is not None
        self._boxes.display = is_wanted(view)
        self._boxes.write(_boxes(digits, view.rules.digits, is_called))
        style = "bold $warning" if view.phase == "paused" else "bold $accent" if is_called else ""
        advice = text(_advice(view, what_if), FAINT)
        if draft.objection:
            advice = text(messages.error(draft.objection), "bold $error")
        elif warning := _repetition(view, draft):
            advice = text(warning, "bold $warning")
        self._status.write(stacked([text(_status(view), style), advice]))


def call_for(view: View) -> str | None:
    """What this seat is being waited for, in a few words."""
    if view.phase != "playing":
        return None
    if is_secret(view):
        return _("Choose your secret")
    return _("Your turn") if situation.is_our_guess(view) else None


def _boxes(digits: str, length: int, is_called: bool) -> Content:
    rows = [Content()] * 3
    for place in range(length):
        top, side, bottom = (
            ("┏━━━┓", "┃", "┗━━━┛") if place == len(digits) else ("╭───╮", "│", "╰───╯")
        )
        edge = "$accent" if is_called else FAINT
        digit = (f" {digits[place : place + 1] or ' '} ", "bold")
        box = (
            text(top, edge),
            Content.assemble((side, edge), digit, (side, edge)),
            text(bottom, edge),
        )
        rows = [row + part for row, part in zip(rows, box, strict=True)]
    return stacked(rows)


def _status(view: View) -> str:
    if situation.is_stopped(view):
        return _("{name} has stopped the match.", name=people.rival(view))
    if view.phase == "paused":
        return messages.news(events.Paused(), view)[0]
    return situation.whose_move(view, people.names(view))


def _repetition(view: View, draft: Draft) -> str | None:
    if view.round and view.side and not is_secret(view):
        for number, attempt in enumerate(view.round.hand(view.side).attempts, 1):
            if attempt.guess == draft.digits:
                return _(
                    "You already tried {number}, in attempt {attempt}.",
                    number=attempt.guess,
                    attempt=number,
                )
    return None


def _advice(view: View, what_if: str | None) -> str:
    assert view.rules and view.round
    if situation.is_stopped(view):
        us = clipped(view.players[situation.sides(view)[0]].name, 20)
        return _("It is kept, and goes on when they choose “Continue with {name}”.", name=us)
    if is_secret(view):
        return _("Type it, or just press Enter to draw one at random.")
    if not view.side or view.phase == "paused":
        return ""
    hand = view.round.hand(view.side)
    if hand.state == "cracked":
        return _("You cracked it! The round ends when {name} finishes.", name=people.rival(view))
    if not is_wanted(view):
        return ""
    attempts = hand.attempts
    if what_if and attempts:
        if numbers := misfits(what_if, attempts):
            return _(
                "{number} does not fit attempt {attempt}.", number=what_if, attempt=numbers[-1]
            )
        return _("{number} fits every answer so far.", number=what_if)
    if view.round_lost and "give_up" in view.actions:
        return _("Keep guessing if you like. To give up, press Esc.")
    if situation.is_conferring(view):
        return _("A guess is played when everyone backs it.")
    if ready := situation.our_proposal(view):
        return _("{number} will be played on your turn.", number=ready)
    if not situation.is_our_guess(view):
        return _("You can type your next guess while you wait.")
    if (theirs := view.round.hand(OTHER[view.side])).state == "cracked":
        return ngettext(
            "{name} cracked yours in {count} attempt.",
            "{name} cracked yours in {count} attempts.",
            len(theirs.attempts),
            name=people.rival(view),
        )
    if attempts:
        return _("T: in its place. V: in another place.")
    return _("Type {digits} different digits, and press Enter.", digits=view.rules.digits)
