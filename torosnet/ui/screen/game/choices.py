"""What a player can choose in a match: the presenter's controls, as keys, buttons and menus."""

from collections.abc import Iterator
from typing import Any, Literal

from textual.content import Content

from torosnet import actions
from torosnet.engine.views import View
from torosnet.ui.present import paper, pegs, situation
from torosnet.ui.present.controls import Control
from torosnet.ui.present.i18n import _
from torosnet.ui.present.presenter import Presenter
from torosnet.ui.screen.game.chat import can_chat
from torosnet.ui.screen.game.dialogs import allowing
from torosnet.ui.screen.widgets.basic import text
from torosnet.ui.screen.widgets.dialogs import Choose, Dialog, Notice
from torosnet.ui.screen.widgets.pages import Review

# An action to take, a dialog to open, or a command for the screen. "done" asks for nothing more.
Choice = actions.Action | Dialog[Any] | Literal["done", "menu", "phones", "proof", "theme"]
Entry = tuple[str, Choice]

_DRAFT_KEYS = {"secret": "enter", "propose": "enter", "answer": "enter", "guess": "p"}
_BUTTON_KEYS = {"start": "enter", "rematch": "r", "take_back": "z"}
# For any other main control. Few words begin with these letters, so they seldom start a chat line.
_SPARE_KEYS = "wkj"


def buttons(presenter: Presenter) -> dict[str, Control]:
    """The controls that are in plain sight, each under its key."""
    spare = iter(_SPARE_KEYS)
    main = (control for control in presenter.controls if control.place == "main")
    keyed = {_BUTTON_KEYS.get(each.action) or next(spare, ""): each for each in main}
    if ending := presenter.ending:
        if ending.result != "kept" and not paper.is_thinking(presenter.view):
            keyed["v"] = Control("review", _("See the review"))
        if presenter.record:
            keyed["p"] = Control("proof", _("Show the proof"))
        keyed["q"] = Control("quit", _("Quit"))
    return keyed


def choice_for(control: Control, presenter: Presenter) -> Choice:
    """A control's action, or the dialog that asks its question first."""
    if control.action == "review":
        return Review(presenter.view.verdict or presenter.view)
    if control.action == "proof":
        return "proof"
    action = actions.parse({"do": control.action, **control.fields})
    if not control.question:
        return action
    return Choose(_("Are you sure?"), [_back(), (control.label, action)], [text(control.question)])


def key_hints(presenter: Presenter) -> Iterator[tuple[str, str]]:
    view, draft = presenter.view, presenter.draft
    for control in presenter.controls:
        if control.place == "draft":
            yield _DRAFT_KEYS[control.action], control.label.lower()
    # A team needs the space for its own keys.
    if draft.guess and not (situation.is_conferring(view) or paper.is_paper(view)):
        yield "i", _("hide “if”") if draft.shows_what_if else _("what if")
    advising = {each.action: each.label.lower() for each in presenter.controls}
    if "hint" in advising:
        yield "h", advising["hint"]
    if "copy_hint" in advising:
        yield "n", advising["copy_hint"]
    if "correct" in view.actions:
        yield "c", _("correct an answer")
    # A hint needs the space for its own keys.
    if draft.is_secret or ("peek" in view.actions and "copy_hint" not in advising):
        yield "s", _("see secret")
    if can_chat(view):
        yield "c", _("chat")
    yield "question_mark", _("help")
    yield "escape", _("menu") if view.match else _("back")


def menu(
    presenter: Presenter, directions: list[Content], *, has_phones: bool, denied: str | None
) -> Choose[Choice]:
    """`denied` is a name that a phone was refused, and can still be given."""
    view = presenter.view
    entries = [_back(), *_entries(presenter).values()]
    # A teammate or a spectator can always go, though it is no action of the side.
    if "quit" not in view.actions:
        entries.append((_("Quit"), actions.Quit()))
    if directions and not view.verdict:
        entries.append((_("Show the address and the codes"), Notice(_("How to join"), directions)))
    if has_phones:
        entries.append((_("Show the code for the phone"), "phones"))
    if denied:
        entries.append((allowing(denied), actions.Allow(denied)))
    if situation.has_key(view):
        entries.append((_("My key"), Notice(_("My key"), [text(situation.own_key(view))])))
    return Choose(_("Menu"), [*entries, (_("Switch between light and dark"), "theme")])


def correction(view: View) -> Choose[Choice]:
    assert view.round
    entries: list[Entry] = [
        (f"{n}  {pegs.written(each.guess, view.rules)}  {each.answer}", actions.Correct(n))
        for n, each in enumerate(view.round.guest.attempts, 1)
    ]
    return Choose(_("Which answer is to be corrected?"), entries[::-1])


def before_quitting(presenter: Presenter) -> Choose[Choice]:
    entries = _entries(presenter)
    exits = [entries[action] for action in ("quit", "resign", "leave_party") if action in entries]
    return Choose(_("The match is not over"), [*exits, _back()])


def key_warning(view: View) -> Choose[Choice]:
    *warning, words = situation.key_warning(view)
    # This opens unasked, so an Enter that was meant for the secret must accept nothing.
    entries = [_back()]
    if "trust" in view.actions:
        entries.append((_("The words match: accept the new key"), actions.Trust()))
    lines = [*map(text, warning), text(""), text(words, "bold $accent")]
    return Choose(_("Is it really them?"), entries, lines)


def _entries(presenter: Presenter) -> dict[str, Entry]:
    """A menu entry for each control, by its action. The main ones come first."""
    return {
        control.action: (control.label, choice_for(control, presenter))
        for place in ("main", "advice", "menu")
        for control in presenter.controls
        if control.place == place
    }


def _back() -> Entry:
    return _("Back to the game"), "done"
