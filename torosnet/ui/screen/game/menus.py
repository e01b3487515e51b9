"""What can be done at a table, as keys and as a menu."""

from typing import Literal

from torosnet import actions
from torosnet.engine.views import View
from torosnet.ui.present import situation
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.game import people
from torosnet.ui.screen.game.draft import is_secret, is_wanted
from torosnet.ui.screen.widgets.basic import text
from torosnet.ui.screen.widgets.dialogs import Choose

Errand = Literal[
    "stay",
    "get_up",
    "menu",
    "help",
    "review",
    "resign",
    "directions",
    "phones",
    "theme",
    "own_key",
    "new_key",
]
Choice = actions.Action | Errand


def keys(view: View, *, can_suppose: bool, is_supposing: bool) -> dict[str, str]:
    can, is_conferring = view.actions, situation.is_conferring(view)
    enter = _("accept") if is_secret(view) else _("propose") if is_conferring else _("play")
    possible = (
        ("enter", _("start without them"), "start" in can),
        ("enter", enter, is_wanted(view)),
        ("p", _("play now"), is_conferring and "guess" in can),
        ("i", _("hide “if”") if is_supposing else _("what if"), can_suppose and not is_conferring),
        ("s", _("see secret"), is_secret(view) or "peek" in can),
        ("c", _("chat"), can_chat(view)),
        ("question_mark", _("help"), True),
        ("escape", _("menu") if view.match else _("back"), True),
    )
    return {key: does for key, does, is_possible in possible if is_possible}


def chat_keys(view: View) -> dict[str, str]:
    switch = {"tab": _("team or everyone")} if situation.has_team(view) else {}
    return {"enter": _("send"), **switch, "escape": _("back")}


def ending_keys(view: View, *, is_final: bool) -> dict[str, str]:
    rematch = {"r": _("Rematch")} if "rematch" in view.actions else {}
    return rematch | ({"v": _("See the review")} if is_final else {}) | {"q": _("Quit")}


def can_chat(view: View) -> bool:
    return "chat" in view.actions and bool(view.match or situation.has_team(view))


def menu(view: View, *, has_directions: bool, has_phones: bool) -> Choose[Choice]:
    can = view.actions
    possible: tuple[tuple[str, Choice, bool], ...] = (
        (_("Back to the table"), "stay", True),
        (_("Stop for now, and keep the match for later"), "get_up", "leave" in can),
        (_("Leave the table"), "get_up", "leave" not in can),
        (_giving_up(view), actions.GiveUp(), "give_up" in can),
        (_("Resign: end the whole match now, and lose it…"), "resign", "resign" in can),
        (
            _("Stop waiting, and end the match as it stands"),
            actions.Leave(),
            "leave" in can and view.phase == "paused",
        ),
        (_("Show the address and the codes"), "directions", has_directions),
        (_("Show the code for the phone"), "phones", has_phones),
        (_("Check your opponent's new key…"), "new_key", view.key_changed),
        (_("My key"), "own_key", bool(view.match and view.side)),
        (_("Switch between light and dark"), "theme", True),
    )
    return Choose(_("Menu"), [(label, choice) for label, choice, is_so in possible if is_so])


def before_quitting(view: View) -> Choose[Choice]:
    choices: list[tuple[str, Choice]] = [
        (_("Stop for now, and keep the match for later"), "get_up")
    ]
    if "resign" in view.actions:
        choices.append((_("Resign: end the whole match now, and lose it…"), "resign"))
    return Choose(_("The match is not over"), [*choices, (_("Back to the table"), "stay")])


def before_resigning() -> Choose[Choice]:
    choices: list[tuple[str, Choice]] = [
        (_("Back to the table"), "stay"),
        (_("Yes, resign"), actions.Resign()),
    ]
    return Choose(_("Resign, and lose the match?"), choices)


def about_a_new_key(view: View) -> Choose[Choice]:
    *warning, words = situation.key_warning(view)
    # This opens unasked, so an Enter that was meant for the secret must accept nothing.
    choices: list[tuple[str, Choice]] = [(_("Back to the table"), "stay")]
    if "trust" in view.actions:
        choices.append((_("The words match: accept the new key"), actions.Trust()))
    lines = [*map(text, warning), text(""), text(words, "bold $accent")]
    return Choose(_("Is it really them?"), choices, lines)


def _giving_up(view: View) -> str:
    assert view.rules and view.round
    if view.round.round < view.rules.rounds:
        return _("Give up this round only")
    if view.round.hand(situation.sides(view)[1]).state == "guessing":
        return _("Give up: stop guessing, and let {name} finish", name=people.rival(view))
    return _("Give up, and see the secret")
