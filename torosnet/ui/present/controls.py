"""The actions on offer. To give people a new action with no fields, add it to `BUTTONS`."""

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import Struct

from torosnet.core import runs
from torosnet.core.rules import OTHER
from torosnet.engine.views import View
from torosnet.ui.present import messages, paper, situation
from torosnet.ui.present.draft import Draft
from torosnet.ui.present.i18n import _


class Control(Struct, frozen=True, omit_defaults=True):
    """How to offer one action now.

    A "main" control is in plain sight, a "menu" control is one step away, a "draft" control
    enters the number being typed, and an "advice" control stands beside the advice. A `question`
    is asked first, and tells what will happen. `fields` are sent with the action.
    """

    action: str
    label: str
    place: Literal["main", "menu", "draft", "advice"] = "menu"
    question: str | None = None
    fields: Mapping[str, int] = {}


def _give_up(view: View) -> Control:
    assert view.rules and view.round and view.side
    if view.puzzle:
        return Control("give_up", _("Give up, and see the secret"), question=_("Stop guessing?"))
    if view.is_solo:
        cost = runs.cost(view.rules, None)
        question = _("Stop guessing? This heat then costs you {count} attempts.", count=cost)
        return Control("give_up", _("Give up, and see the secret"), question=question)
    if view.round_lost and "hint" not in view.actions:
        # The advice then offers it.
        return Control("give_up", _("Give up"), "advice", _("Stop guessing in this round?"))
    if view.round.round < view.rules.rounds:
        label = _("Give up this round only")
    elif view.round.hand(OTHER[view.side]).state == "guessing":
        label = _("Give up, and let {name} finish", name=situation.opponent(view))
    else:
        label = _("Give up, and see the secret")
    return Control("give_up", label, question=_("Stop guessing in this round?"))


def _stop_here(view: View, action: str) -> Control:
    """Ends a decided match with its result. It is in plain sight until the next round begins."""
    label, question = messages.stopping_a_decided_match(view)
    is_between_rounds = view.turn and view.turn.due == "commit"
    return Control(action, label, "main" if is_between_rounds else "menu", question)


def _leave(view: View) -> Control | None:
    """Where to leave is to resign, the control for resigning is the only one."""
    name, is_a_win = situation.opponent(view), view.leaving in ("win", "claim")
    if view.decided:
        return _stop_here(view, "leave") if view.decided == view.side else None
    if view.leaving == "resign" or view.is_solo:
        return None
    if view.leaving == "win":
        said = _("End the match now? {name} cannot catch up, so you win.", name=name)
    elif view.leaving == "claim":
        said = _(
            "End the match now? {name} is behind, and has been gone for a minute. It counts as "
            "a win in your own standings, marked as your word.",
            name=name,
        )
    elif view.beaten == view.side:
        said = _("End the match as it stands? You cannot catch up, so {name} wins.", name=name)
    elif view.leaving == "disconnected" and view.behind == view.side:
        said = _("End the match as it stands? You are behind, so {name} may claim it.", name=name)
    elif view.leaving == "disconnected" and view.behind:
        said = _(
            "End the match with no winner? If {name} stays away for a minute, you can claim it.",
            name=name,
        )
    else:
        said = _("End the match as it stands? Nobody wins, and it cannot be continued.")
    label = _("Claim the win") if is_a_win else _("End the match as it stands")
    # The opponent may come back or move while the question is on show.
    fields = {"unless_resigning": True}
    return Control("leave", label, "main" if is_a_win and view.paused_by else "menu", said, fields)


def _quit(view: View) -> Control:
    if view.in_party and view.puzzle:
        return Control("quit", _("Back to the party"))
    if view.in_party and "resign" in view.actions:
        return Control("quit", _("Stop for now; the match waits a few minutes"))
    if "leave" not in view.actions:
        return Control("quit", _("Quit"))
    warning = _(
        "Stop for now? You are behind, so {name} can claim the win if you are away for a minute.",
        name=situation.opponent(view),
    )
    is_at_risk = view.behind == view.side and not (view.one_computer or view.decided)
    label = _("Stop for now, and keep the match for later")
    return Control("quit", label, question=warning if is_at_risk else None)


def _resign(view: View) -> Control | None:
    if view.is_solo:
        return None
    if view.decided:
        return None if view.decided == view.side else _stop_here(view, "resign")
    question = _("Resign? The match ends, and {name} wins.", name=situation.opponent(view))
    return Control("resign", _("Resign the whole match"), question=question)


def _hint(view: View) -> Control:
    return Control("hint", _("Go on") if view.hint and not view.hint.guess else _("Hint"), "advice")


def _rematch(view: View) -> Control:
    label = _("Another puzzle") if view.puzzle else _("Rematch")
    return Control("rematch", _("Play again") if paper.is_paper(view) else label, "main")


def _trust(view: View) -> Control:
    return Control("trust", _("Accept the new key"), question=" ".join(situation.key_warning(view)))


# The control for each action that has no fields.
BUTTONS: dict[str, Callable[[View], Control | None]] = {
    "copy_hint": lambda view: Control("copy_hint", _("Note it"), "advice"),
    "hint": _hint,
    "start": lambda view: Control("start", _("Start without them"), "main"),
    "rematch": _rematch,
    "quit": _quit,
    "take_back": lambda view: Control("take_back", _("Take back my guess")),
    "peek": lambda view: Control("peek", _("See my secret")),
    "give_up": _give_up,
    "resign": _resign,
    "leave": _leave,
    "leave_party": lambda view: Control(
        "leave_party",
        _("Leave the party"),
        question=_("Leave the party? You lose this match, unless you have already won it."),
    ),
    "trust": _trust,
}


def controls(view: View, draft: Draft) -> list[Control]:
    """A control for each action that the seat may take, except for the chat and the notes."""
    buttons = (button(view) for name, button in BUTTONS.items() if name in view.actions)
    return [*_for_the_draft(view, draft), *filter(None, buttons)]


def _for_the_draft(view: View, draft: Draft) -> list[Control]:
    if draft.answering:
        return [Control("answer", _("Answer"), "draft", fields={"attempt": draft.answering})]
    if draft.is_secret:
        is_typed = draft.digits or paper.is_thinking(view)
        label = _("Use this secret") if is_typed else _("Random secret")
        return [Control("secret", label, "draft")]
    if not draft.is_wanted:
        return []
    if not situation.is_conferring(view):
        return [Control("propose", _("Play"), "draft")]
    play_now = [Control("guess", _("Play now"), "draft")] if "guess" in view.actions else []
    return [Control("propose", _("Propose"), "draft"), *play_now]
