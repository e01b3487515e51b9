"""Every command that a person can type in plain lines, in either language. Help is made from it."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from torosnet import actions
from torosnet.coach import clues
from torosnet.engine.views import View
from torosnet.errors import N_, InputError
from torosnet.party import actions as party
from torosnet.party.log import MAX_HEATS, MAX_SWISS_ROUNDS
from torosnet.ui.present import formats, i18n, paper, rule_words, situation
from torosnet.ui.present.i18n import _

Meaning = TypeVar("Meaning", covariant=True)
# What a command shows, if it does nothing.
Show = Literal["help", "board", "key", "review", "table"]
# What a party's organiser can ask only at its computer.
AtTheKeyboard = Literal["remote", "play", "leave"]

_MARKS: dict[str, actions.Mark] = {"x": "no", "?": "maybe", "v": "yes", ".": "none"}
MARK_SIGNS = {mark: sign for sign, mark in _MARKS.items()}
YES = ("y", "yes", "s", "si", "sí")
_SWITCH = dict.fromkeys((*YES, "on", "true"), True) | dict.fromkeys(
    ("n", "no", "off", "false"), False
)
_DOORS: dict[str, party.Door] = {
    "open": "open",
    "ask": "ask",
    "locked": "locked",
    "abierta": "open",
    "preguntar": "ask",
    "cerrada": "locked",
}


class Command(Struct, Generic[Meaning], frozen=True):
    """`read` is given the rest of the line. One with no `help` is not listed."""

    english: str
    spanish: str
    read: Callable[[str], Meaning]
    help: str = ""
    arguments: str = ""
    # Whether it is listed in this view of a match.
    is_for: Callable[[View], object] = lambda view: True


def _is(meaning: Meaning) -> Callable[[str], Meaning]:  # type: ignore[misc]
    return lambda rest: meaning


def _named(make: Callable[[str], Meaning], rest: str) -> Meaning:
    if not rest:
        raise InputError("bad_command", N_("Type a player's name after the command."))
    return make(rest)


def _note(rest: str) -> actions.Note:
    match rest.split():
        case [digit, place, sign] if (
            len(digit + place) == 2 and (digit + place).isdecimal() and sign in _MARKS
        ):
            return actions.Note(int(digit), int(place), _MARKS[sign])
    raise InputError("bad_command", N_("Type a digit, a place and a mark: /note 7 2 x"))


def answer(typed: str, attempt: int | None = None) -> actions.Answer:
    return actions.Answer(*clues.read_answer(typed), attempt)


def _correct(rest: str) -> actions.Answer | actions.Correct:
    if not (found := re.fullmatch(r"([0-9]{1,3})(?:[ =:]+(.+))?", rest)):
        raise InputError("bad_command", N_("Type an attempt and its answer: /correct 2 1T1V"))
    return answer(found[2], int(found[1])) if found[2] else actions.Correct(int(found[1]))


def _rename(rest: str) -> party.Rename:
    player, _equals, name = rest.partition("=")
    return party.Rename(player.strip(), name)


def _name_and_number(rest: str, example: str) -> tuple[str, int]:
    player, _space, number = rest.rpartition(" ")
    if not (number.isdecimal() and len(number) <= 3):
        raise InputError("bad_command", example)
    return player.strip(" ="), int(number)


def _head_start(rest: str) -> party.HeadStart:
    return party.HeadStart(
        *_name_and_number(rest, N_("Type a name and a number: /headstart NAME 2"))
    )


def _team(rest: str) -> party.SetTeam:
    return party.SetTeam(*_name_and_number(rest, N_("Type a name and a number: /team NAME 2")))


def _door(rest: str) -> party.SetDoor:
    if door := _DOORS.get(rest.casefold()):
        return party.SetDoor(door)
    raise InputError("bad_command", N_("Type one of these: /door open, /door ask, /door locked"))


def _number(rest: str, least: int, most: int, usual: int) -> int:
    if not rest:
        return usual
    if not (rest.isdecimal() and len(rest) <= 4 and least <= int(rest) <= most):
        said = N_("Type a number from {least} to {most} after the command.")
        raise InputError("bad_command", said, least=least, most=most)
    return int(rest)


def _rules(rest: str) -> party.ChangeRules:
    """Those that are not named stay as they are."""
    changes: dict[str, int | bool | str] = {}
    for word in rest.casefold().split() or [""]:
        if word in rule_words.PRESETS:
            changes |= rule_words.PRESETS[word]
        elif found := re.fullmatch(r"(?:--)?([a-z_-]+)=(\w{1,9})", word):
            name, value = found[1].replace("-", "_"), found[2]
            changes[name] = int(value) if value.isdecimal() else _SWITCH.get(value, value)
        else:
            said = N_("Type, for example: /rules mastermind, or /rules digits=3 max-attempts=8")
            raise InputError("bad_command", said)
    return party.ChangeRules(changes)


def _hints(rest: str) -> party.ChangeRules:
    return party.ChangeRules({"hints": _SWITCH.get(rest.casefold() or "yes", rest)})


def _is_a_match(view: View) -> bool:
    return not view.is_solo


def _in_a_match(
    english: str, spanish: str, action: actions.Action, help: str
) -> Command[actions.Action]:
    """A puzzle lists only the actions that it allows."""
    return Command(
        english,
        spanish,
        _is(action),
        help,
        is_for=lambda v: not v.puzzle or action.name in v.actions,
    )


_NAME, _TEXT = N_("NAME"), N_("TEXT")
_HELP = Command[Show]("help", "ayuda", _is("help"))
_TABLE = Command[Show]("table", "tabla", _is("table"), N_("show the matches and the table"))
_allow, _deny = partial(_named, actions.Allow), partial(_named, actions.Deny)

# fmt: off
AT_A_MATCH: tuple[Command[actions.Action | Show], ...] = (
    Command("team", "equipo", lambda text: actions.Chat(text, "team"),
            N_("chat with your team alone"), _TEXT, situation.has_team),
    Command("play", "jugar", actions.Guess,
            N_("as the captain, play a guess without waiting for agreement"), "1234",
            situation.has_team),
    Command("start", "empezar", _is(actions.Start()),
            N_("as the captain, start without the whole team"), is_for=situation.has_team),
    Command("board", "tablero", _is("board"), N_("show both boards and your notes")),
    Command("note", "nota", _note,
            N_("pencil in digit 7 at place 2: x no, ? maybe, v yes, . rub out"), "7 2 x",
            lambda view: not paper.is_paper(view)),
    Command("copy", "apuntar", _is(actions.CopyHint()), N_("copy the hint's facts into your notes"),
            is_for=lambda view: not paper.is_paper(view)),
    Command("correct", "corregir", _correct, N_("change your answer to attempt 2"), "2 1T1V",
            paper.is_thinking),
    Command("say", "decir", actions.Chat,
            N_("chat with everyone, your opponent included"), _TEXT, _is_a_match),
    Command("key", "clave", _is("key"),
            N_("show “My key”, to read it to your opponent"), is_for=_is_a_match),
    _in_a_match("hint", "pista", actions.Hint(), N_("get a hint; ask again for more of it")),
    _in_a_match("rematch", "revancha", actions.Rematch(), N_("play again, once the match is over")),
    Command("quit", "salir", _is(actions.Quit()), N_("stop for now, and keep the match for later"),
            is_for=lambda view: not view.puzzle),
    Command("quit", "salir", _is(actions.Quit()), N_("stop playing"),
            is_for=lambda view: view.puzzle),
    _in_a_match("undo", "deshacer", actions.TakeBack(),
                N_("take back a guess that has not been sent")),
    _in_a_match("secret", "secreto", actions.Peek(), N_("show your own secret")),
    _in_a_match("giveup", "rendirse", actions.GiveUp(), N_("stop guessing in this round")),
    _in_a_match("resign", "abandonar", actions.Resign(), N_("end the match, and lose it")),
    _in_a_match("leave", "dejar", actions.Leave(),
                N_("end the match; if your opponent is there and playing, that is resigning")),
    Command("leaveparty", "irme", _is(actions.LeaveParty()),
            N_("leave the party, and lose this match unless you have already won it"),
            is_for=lambda view: "leave_party" in view.actions),
    _in_a_match("trust", "confiar", actions.Trust(), N_("accept your opponent's new key")),
    Command("review", "repaso", _is("review")),
    Command("allow", "permitir", _allow),
    Command("deny", "denegar", _deny),
    _HELP,
)

BETWEEN_MATCHES: tuple[Command[party.EntrantAction | Show], ...] = (
    _TABLE,
    Command("away", "descanso", _is(party.Away()), N_("take a break")),
    Command("back", "volver", _is(party.Back()), N_("end your break")),
    Command("quit", "salir", _is(actions.Quit()), N_("leave the party; you can come back")),
    _HELP,
)

FOR_THE_ORGANISER: tuple[Command[party.PartyAction | Show | AtTheKeyboard], ...] = (
    Command("start", "empezar", _is(actions.Start()), N_("start, or go on after a pause")),
    Command("pause", "pausa", _is(party.Pause()),
            N_("stop every clock, and begin no more matches")),
    _TABLE,
    Command("race", "encierro",
            lambda rest: party.Format(race=_number(rest, 1, MAX_HEATS, formats.USUAL_HEATS)),
            N_("before the start: play a race of this many heats"), "3"),
    Command("league", "liga", _is(party.Format()),
            N_("before the start: have everyone play everyone")),
    Command("swiss", "suizo",
            lambda rest: party.Format(matches=_number(rest, 1, MAX_SWISS_ROUNDS, 3)),
            N_("before the start: play this many Swiss rounds"), "3"),
    Command("rules", "reglas", _rules,
            N_("before the start: usual, children, mastermind, experts, or a rule and its value"),
            "digits=3"),
    Command("hints", "pistas", _hints, N_("before the start: allow hints, or not"), N_("yes|no")),
    Command("addtime", "prorroga", lambda rest: party.AddTime(_number(rest, 1, 3600, 60)),
            N_("give the heat this many more seconds"), "60"),
    Command("endheat", "cortar", _is(party.EndHeat()), N_("end the heat now")),
    Command("rename", "renombrar", _rename,
            N_("change a player's name at this party"), N_("OLD = NEW")),
    Command("headstart", "ventaja", _head_start,
            N_("take 2 attempts off this player's count; 0 for none"), N_("NAME 2")),
    Command("walkover", "adjudicar", partial(_named, party.Walkover),
            N_("end this player's match, and give it to them"), _NAME),
    Command("remove", "quitar", partial(_named, party.Remove),
            N_("take a player out"), _NAME),
    Command("readmit", "readmitir", partial(_named, party.Readmit),
            N_("let a player who was taken out back in"), _NAME),
    Command("team", "equipo", _team,
            N_("before the start: put a player in the team of this number"), N_("NAME 2")),
    Command("deal", "repartir", _is(party.Deal()), N_("before the start: draw the teams afresh")),
    Command("door", "puerta", _door,
            N_("let anyone in, be asked about each name, or let nobody new in"),
            N_("open|ask|locked")),
    Command("play", "jugar", _is("play"), N_("play too, at this keyboard")),
    Command("leaveparty", "irme", _is("leave"),
            N_("stop playing, and go on running the party")),
    Command("remote", "mando", _is("remote"),
            N_("show the private code that lets a phone run the party")),
    Command("newremote", "otromando", _is(party.NewRemote()), N_("replace that code")),
    Command("tv", "tele", _is(party.OpenTelevision()),
            N_("open the television in this computer's browser")),
    Command("allow", "permitir", _allow,
            N_("say yes to whoever asks for this name, even after a no"), _NAME),
    Command("allowall", "permitirtodos", _is(party.AllowAll()),
            N_("say yes to every phone that asks to be a player who is not connected")),
    Command("deny", "denegar", _deny, N_("say no to whoever asks for this name"), _NAME),
    Command("end", "terminar", _is(party.End()), N_("end the party as it stands")),
    Command("again", "otra", _is(party.Again()), N_("once the party is over, begin another")),
    Command("lobby", "sala", _is(party.Again(lobby=True)),
            N_("the same, but wait in the lobby, where the game can be changed")),
    Command("quit", "salir", _is(actions.Quit()),
            N_("stop for now; `torosnet party` goes on with it")),
    _HELP,
)
# fmt: on


def read(line: str, among: Iterable[Command[Meaning]]) -> Meaning:
    """What a command means. Its slash may be left out, and `?` asks for help."""
    word, _space, rest = line.strip().removeprefix("/").partition(" ")
    word = "help" if word == "?" else word.casefold()
    for command in among:
        if word in (command.english, command.spanish):
            return command.read(rest.strip())
    raise InputError("unknown_command", N_("That is no command. Type /help to see them."))


def help_lines(among: Iterable[Command[object]], view: View | None = None) -> list[str]:
    listed = [each for each in among if each.help and (view is None or each.is_for(view))]
    words = [each.spanish if i18n.current() == "es" else each.english for each in listed]
    usages = [
        f"/{word} {_(each.arguments)}" if each.arguments else f"/{word}"
        for word, each in zip(words, listed, strict=True)
    ]
    width = max(map(len, usages)) + 2
    return [f"{usage:<{width}}{_(each.help)}" for usage, each in zip(usages, listed, strict=True)]


def not_a_number(view: View) -> InputError:
    if view.puzzle:
        return InputError("not_digits", N_("Type a number, or /hint."))
    alone = N_("Type a number. To chat, type /say and your words.")
    in_a_team = N_("Type a number. To chat with your team alone, type /team and your words.")
    return InputError("not_digits", in_a_team if situation.has_team(view) else alone)
