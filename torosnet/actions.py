"""What a seat can ask of its side. As JSON, the class is the value of `do`."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, TypeVar, cast, get_args

import msgspec
from msgspec import Struct

from torosnet.errors import N_, InputError

__all__ = [
    "Action",
    "Allow",
    "Answer",
    "Chat",
    "CopyHint",
    "Correct",
    "Deny",
    "GiveUp",
    "Guess",
    "Hint",
    "Leave",
    "LeaveParty",
    "Note",
    "Peek",
    "Propose",
    "Quit",
    "Rematch",
    "Resign",
    "Secret",
    "Start",
    "TakeBack",
    "Trust",
]

Mark = Literal["none", "no", "maybe", "yes"]
Audience = Literal["all", "team"]


class _Action(Struct, frozen=True, tag_field="do"):
    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)


class Secret(_Action, frozen=True, tag="secret"):
    """Choose this round's secret. Without one, it is drawn at random."""

    secret: str | None = None


class Guess(_Action, frozen=True, tag="guess"):
    """Play a guess. With `attempt`, a guess that arrives twice is played once."""

    guess: str
    attempt: int | None = None


class Propose(_Action, frozen=True, tag="propose"):
    """Propose a guess to the team. It is played when everyone present has proposed it."""

    guess: str
    attempt: int | None = None


class TakeBack(_Action, frozen=True, tag="take_back"):
    """Withdraw our proposal, or a guess that is still waiting for the link."""


class GiveUp(_Action, frozen=True, tag="give_up"):
    """Stop guessing in this round."""


class Resign(_Action, frozen=True, tag="resign"):
    """End the match, and lose it."""


class Leave(_Action, frozen=True, tag="leave"):
    """End the match as it stands. While the other side is there and playing, that is resigning.

    With `unless_resigning`, it is refused in that case.
    """

    unless_resigning: bool = False


class LeaveParty(_Action, frozen=True, tag="leave_party"):
    """On a computer that has entered a party: leave it, and lose this match if it is open."""


class Quit(_Action, frozen=True, tag="quit"):
    """Stop for now. An open match can be resumed."""


class Chat(_Action, frozen=True, tag="chat"):
    """Say something to both sides, or to our team alone."""

    text: str
    to: Audience = "all"


class Note(_Action, frozen=True, tag="note"):
    """Note whether a digit is at a place, counted from 1."""

    digit: int
    place: int
    mark: Mark


class Hint(_Action, frozen=True, tag="hint"):
    """Ask for the next step of a hint. The other side is told that one was taken."""


class CopyHint(_Action, frozen=True, tag="copy_hint"):
    """Copy the facts of the hint on show into our notes."""


class Answer(_Action, frozen=True, tag="answer"):
    """On paper: answer the computer's guess. With an earlier `attempt`, correct that answer."""

    bulls: int
    cows: int
    attempt: int | None = None


class Correct(_Action, frozen=True, tag="correct"):
    """On paper: be asked again for the answer to this attempt."""

    attempt: int


class Peek(_Action, frozen=True, tag="peek"):
    """Ask to see our own secret, which no view holds before its reveal."""


class Start(_Action, frozen=True, tag="start"):
    """Start without waiting for the rest of the team."""


class Rematch(_Action, frozen=True, tag="rematch"):
    """Offer or accept another match on the same connection. In practice: another puzzle."""


class Trust(_Action, frozen=True, tag="trust"):
    """Accept the opponent's new key, after a `key_changed` warning."""


class Allow(_Action, frozen=True, tag="allow"):
    """Say yes to whoever asked to be this player, even after a `deny`."""

    player: str


class Deny(_Action, frozen=True, tag="deny"):
    """Say no to whoever asked to be this player."""

    player: str


Action = (
    Secret
    | Guess
    | Propose
    | GiveUp
    | Resign
    | Leave
    | LeaveParty
    | Quit
    | Chat
    | Note
    | Peek
    | Start
    | Rematch
    | Trust
    | TakeBack
    | Hint
    | CopyHint
    | Answer
    | Correct
    | Allow
    | Deny
)
_Kind = TypeVar("_Kind", bound=Struct)


def parse(value: Any) -> Action:
    """A checked action, from its JSON form or from an instance, whose fields may be anything."""
    if isinstance(value, Action):
        value = {"do": value.name, **msgspec.structs.asdict(value)}
    action: Action = as_one_of(get_args(Action), value)
    return action


def as_one_of(kinds: tuple[type[_Kind], ...], value: Any) -> _Kind:
    by_name = _by_name(kinds)
    name = value.get("do") if isinstance(value, Mapping) else None
    if not isinstance(name, str) or name not in by_name:
        raise InputError(
            "unknown_command",
            N_('Send an object whose "do" is one of: {names}.'),
            names=", ".join(by_name),
        )
    try:
        return cast(_Kind, msgspec.convert(value, by_name[name]))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(
            "bad_command", N_("Mend this command and send it again: {cause}"), cause=error
        ) from error


@cache
def _by_name(kinds: tuple[type[Struct], ...]) -> dict[str, type[Struct]]:
    return {str(kind.__struct_config__.tag): kind for kind in kinds}


def too_long() -> InputError:
    return InputError("too_long", N_("That line is too long. Send a shorter one."))
