"""What a person can type in plain lines, in either language."""

from torosnet import actions
from torosnet.errors import N_, InputError
from torosnet.ui.present.i18n import _

_BARE: dict[tuple[str, ...], actions.Action] = {
    ("giveup", "rendirse"): actions.GiveUp(),
    ("resign", "abandonar"): actions.Resign(),
    ("leave", "dejar"): actions.Leave(),
    ("quit", "salir"): actions.Quit(),
    ("secret", "secreto"): actions.Peek(),
    ("start", "empezar"): actions.Start(),
    ("trust", "confiar"): actions.Trust(),
}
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
    for spellings, bare in _BARE.items():
        if word in spellings:
            return bare
    match word, rest.split():
        case "say" | "decir", _:
            return actions.Chat(rest)
        case "team" | "equipo", _:
            return actions.Chat(rest, "team")
        case "play" | "jugar", _:
            return actions.Guess(rest)
        case "note" | "nota", [digit, place, sign] if (
            len(digit + place) == 2 and (digit + place).isdecimal() and sign in _MARKS
        ):
            return actions.Note(int(digit), int(place), _MARKS[sign])
    raise InputError("unknown_command", N_("That is no command. Type /help to see them."))


def not_a_number(*, has_team: bool) -> InputError:
    alone = N_("Type a number. To chat, type /say and your words.")
    in_a_team = N_("Type a number. To chat with your team alone, type /team and your words.")
    return InputError("not_digits", in_a_team if has_team else alone)


def help_lines(*, has_team: bool) -> list[str]:
    for_all = [
        _("/say TEXT    chat with everyone, your opponent included"),
        _("/board       show both boards and your notes"),
        _("/secret      show your own secret"),
        _("/note 7 2 x  pencil in digit 7 at place 2: x no, ? maybe, v yes, . rub out"),
        _("/key         show “My key”, to read it to your opponent"),
        _("/trust       accept your opponent's new key, after a warning"),
        _("/giveup      stop guessing in this round"),
        _("/resign      end the match, and lose it"),
        _("/leave       end the match as it stands"),
        _("/quit        stop for now, and keep the match for later"),
    ]
    for_captains = [
        _("/play 1234   as the captain, play a guess without waiting for agreement"),
        _("/start       as the captain, start without the whole team"),
    ]
    team_chat = _("/team TEXT   chat with your team alone")
    return [team_chat, *for_all, *for_captains] if has_team else for_all
