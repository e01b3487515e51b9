"""What a person can type in plain lines, in either language."""

from torosnet import actions
from torosnet.engine.views import View
from torosnet.errors import N_, InputError
from torosnet.ui.present import i18n, situation
from torosnet.ui.present.controls import BUTTONS
from torosnet.ui.present.i18n import _

_MARKS: dict[str, actions.Mark] = {"x": "no", "?": "maybe", "v": "yes", ".": "none"}
MARK_SIGNS = {mark: sign for sign, mark in _MARKS.items()}

BOARD = ("/board", "/tablero")
HELP = ("/help", "/ayuda", "?")
KEY = ("/key", "/clave")
REVIEW = ("/review", "/repaso")
YES = ("y", "yes", "s", "si", "sí")


def action(line: str) -> actions.Action:
    """The action in a line that starts with a slash."""
    word, _space, rest = line.strip().removeprefix("/").partition(" ")
    word = word.casefold()
    for name, button in BUTTONS.items():
        if word in button.commands:
            return actions.parse({"do": name})
    match word, rest.split():
        case "say" | "decir", _:
            return actions.Chat(rest)
        case "team" | "equipo", _:
            return actions.Chat(rest, "team")
        case "play" | "jugar", _:
            return actions.Guess(rest)
        case "allow" | "permitir", [_, *_]:
            return actions.Allow(rest.strip())
        case "deny" | "denegar", [_, *_]:
            return actions.Deny(rest.strip())
        case "note" | "nota", [digit, place, sign] if (
            len(digit + place) == 2 and (digit + place).isdecimal() and sign in _MARKS
        ):
            return actions.Note(int(digit), int(place), _MARKS[sign])
    raise InputError("unknown_command", N_("That is no command. Type /help to see them."))


def not_a_number(view: View) -> InputError:
    if view.puzzle:
        return InputError("not_digits", N_("Type a number, or /hint."))
    alone = N_("Type a number. To chat, type /say and your words.")
    in_a_team = N_("Type a number. To chat with your team alone, type /team and your words.")
    return InputError("not_digits", in_a_team if situation.has_team(view) else alone)


def help_lines(view: View) -> list[str]:
    has_team = situation.has_team(view)
    for_teams = [
        _("/team TEXT   chat with your team alone"),
        _("/play 1234   as the captain, play a guess without waiting for agreement"),
    ]
    lines = [
        *(for_teams if has_team else ()),
        _("/board       show both boards and your notes"),
        _("/note 7 2 x  pencil in digit 7 at place 2: x no, ? maybe, v yes, . rub out"),
    ]
    if not view.puzzle:
        lines.append(_("/say TEXT    chat with everyone, your opponent included"))
        lines.append(_("/key         show “My key”, to read it to your opponent"))
    for name, button in BUTTONS.items():
        is_listed = (name in view.actions) if view.puzzle else (has_team or name != "start")
        if is_listed:
            english, spanish = button.commands
            command = spanish if i18n.current() == "es" else english
            lines.append(f"/{command:<12}{_(button.help)}")
    return lines
