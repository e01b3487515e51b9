"""What crosses a link after the handshake: who may send what, and why one end refuses the other."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from torosnet.core import canonical
from torosnet.core.entries import Count, Damage, Entry, Hex32, Name, parse
from torosnet.engine.timing import RateLimit
from torosnet.errors import N_, NoGameError, PeerError, TorosnetError, as_detail

MAX_MESSAGE_BYTES = 64 * 1024
MAX_CHAT = 500
MAX_WATCHERS = 50
# Entries go in small messages, so that each arrives soon on a slow link.
BATCH_BYTES = 8 * 1024
# A long transfer uses larger messages, so that there are only about this many. The peer may already
# hold the entries, and it drops the link after a burst of 200 messages with nothing new.
_MAX_BATCHES = 150

_RULE_BROKEN = {
    "malformed": "`ext` needs ASCII keys, integers below 2^53, and at most 8 levels",
    "too_large": "an entry is at most 4096 bytes",
    "weak_key": "`key` is of small order, or not canonical",
    "bad_signature": "`sig` is not its signer's signature of the tagged, canonical `body`",
    "other_match": "`match` or `offer` names another match, or it is a second offer or accept",
    "out_of_place": "`prev` must name an earlier entry that is no offer and no close",
}


class _Message(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Heads(_Message, frozen=True, tag="heads"):
    """Tells the other end which entries the sender holds.

    `heads` are the hashes of the entries that no other entry follows, and `count` is the number of
    entries held. `recent` are the hashes of the last few entries of the chain. A receiver that does
    not know one of the heads can use them to avoid sending the whole match.
    """

    heads: tuple[Hex32, ...]
    count: Count
    recent: tuple[Hex32, ...] = ()


class Entries(_Message, frozen=True, tag="entries"):
    entries: list[Any]

    def deliver(self, take: Callable[[Entry], object]) -> None:
        """Parse each entry, and pass it to `take`.

        Damage in a file blames nobody, but here it is the sender's mistake, and a `PeerError`.
        """
        try:
            for value in self.entries:
                take(parse(value))
        except Damage as damage:
            if damage.cause == "unsupported":
                raise PeerError(
                    "unsupported",
                    N_("That game needs a newer torosnet. Update it and try again."),
                    detail="the offer's `v` is not 1, or it `requires` an unknown rule",
                ) from damage
            rule = damage.__cause__ or _RULE_BROKEN.get(damage.cause)
            raise PeerError.because(f"entry: {damage.cause}: {rule}") from damage


class Chat(_Message, frozen=True, tag="chat"):
    name: Name
    text: Annotated[str, Meta(min_length=1, max_length=MAX_CHAT)]


class Rematch(_Message, frozen=True, tag="rematch"):
    pass


class HintTaken(_Message, frozen=True, tag="hint"):
    count: Count


class Presence(_Message, frozen=True, tag="presence"):
    """The sender's player is on a phone that is `away`, or that has yet to show this match."""

    away: bool = False
    unshown: bool = False


class Watchers(_Message, frozen=True, tag="watchers"):
    names: Annotated[tuple[Name, ...], Meta(max_length=MAX_WATCHERS)]


class SeatUpdate(_Message, frozen=True, tag="update"):
    event: Any
    view: Any


class SeatAction(_Message, frozen=True, tag="action"):
    action: Any


class End(_Message, frozen=True, tag="end"):
    """The sender is stopping on purpose. `kept` tells a spectator that the match may go on."""

    kept: bool = False


class Pause(_Message, frozen=True, tag="pause"):
    """To a spectator: why the players are not linked, or None when they are again."""

    reason: Literal["lost", "stopped"] | None


class Refused(_Message, frozen=True, tag="refused"):
    """A `detail` that is not a string is ignored."""

    reason: Annotated[str, Meta(max_length=100)]
    detail: Any = None

    @classmethod
    def of(cls, error: TorosnetError) -> "Refused":
        return cls(error.code, error.detail or str(error))


Message = (
    Heads
    | Entries
    | Chat
    | Rematch
    | HintTaken
    | Presence
    | Watchers
    | SeatUpdate
    | SeatAction
    | End
    | Pause
    | Refused
)
Allowed = tuple[type[Message], ...]

FROM_GUEST: Allowed = (Heads, Entries, Chat, Rematch, HintTaken, Presence, End, Refused)
FROM_HOST: Allowed = (*FROM_GUEST, Watchers)
FROM_TEAMMATE: Allowed = (SeatAction, Refused)
TO_TEAMMATE: Allowed = (SeatUpdate, Entries, End, Refused)
FROM_SPECTATOR: Allowed = (Refused,)
TO_SPECTATOR: Allowed = (Entries, End, Pause, Refused)

_BY_TYPE: dict[str, type[Message]] = {
    kind.__struct_config__.tag: kind for kind in get_args(Message)
}

write = canonical.encode
END = write(End())


def decode(data: bytes) -> dict[str, Any]:
    """Parse a message of any type. Anything but a canonical JSON object is a `PeerError`."""
    try:
        value = canonical.decode(data)
    except ValueError as error:
        raise PeerError.because(str(error)) from error
    if not isinstance(value, dict) or not isinstance(value.get("type"), str):
        raise PeerError.because("a message must be an object with a string `type`")
    return value


def read(data: bytes, allowed: Allowed) -> Message | None:
    """The message, or None if its type is one that a later version added."""
    value = decode(data)
    kind = _BY_TYPE.get(value["type"])
    if kind is None:
        return None
    if kind not in allowed:
        raise PeerError(
            "wrong_role",
            N_("The other program sent a message that its role does not allow ({detail})."),
            detail=f"`type`: {value['type']}",
        )
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise PeerError.because(f"malformed {value['type']}: {error}") from error


def carrying(entries: Iterable[Entry]) -> Iterator[bytes]:
    """The entries, in messages that keep to the size limit."""
    frame = b'{"entries":[%b],"type":"entries"}'
    lines = [entry.line for entry in entries]
    limit = min(max(BATCH_BYTES, sum(map(len, lines)) // _MAX_BATCHES), MAX_MESSAGE_BYTES)
    batch: list[bytes] = []
    size = len(frame)
    for line in lines:
        if size + len(line) > limit:
            yield frame % b",".join(batch)
            batch, size = [], len(frame)
        batch.append(line)
        size += len(line) + 1
    if batch:
        yield frame % b",".join(batch)


_SENTENCES = {
    "taken": N_("That game is taken. Ask for another, or look on with: torosnet watch"),
    "busy": N_("That host is full. Try again in a moment."),
    "not_ready": N_("That host is still gathering its team. Try again in a moment."),
    "unknown_match": N_("That host is not playing this match. Ask them to run: torosnet resume"),
    "code_needed": N_("That game needs a code. Ask its host, and add: --code CODE"),
    "code_not_asked": N_(
        "You have a code, but that host asks for none, so it may not be the game you want. "
        "Check with its player, or leave --code out."
    ),
    "wrong_code": N_("That code is wrong. Check it word by word, and try again."),
    "code_withdrawn": N_(
        "The code was withdrawn after too many wrong tries. Start again to get a new one."
    ),
    "no_spectators": N_("That game does not allow spectators. Ask its host for the record."),
    "no_team": N_("Nobody is gathering a team there. Check the address with your captain."),
    "team_full": N_("That team is full. You can look on with: torosnet watch"),
    "party": N_("That is a party, not a game. Come in with: torosnet enter"),
    "no_party": N_("That is a game, not a party. Play it with: torosnet join"),
    "party_full": N_(
        "The party is full: a league takes 64 players, and a race or Swiss rounds 200. "
        "Ask the organiser to make room."
    ),
    "already_in": N_("That player is at the party on another device. Choose another name."),
    "name_asked": N_(
        "The party's organiser must agree to your name, as when it looks like one in use. Ask "
        "them to say yes, or come in under another, with: --name NAME"
    ),
    "name_denied": N_("The organiser said no to your name. Choose another, with: --name NAME"),
    "party_over": N_("That party is over. Wait for the organiser to begin another."),
    "door_locked": N_("The organiser has locked the door. Ask them to let you in."),
    "removed": N_("The organiser has taken you out of this party. You can come to the next."),
    "replaced": N_("You took this seat from another window. Play there."),
    "version": N_("The other program is of another version. Update torosnet on both machines."),
    "bad_proof": N_(
        "The other end could not prove who it is: something may be relaying the connection. "
        "Check the address, and try again."
    ),
}
# The refusals for which the other end's `detail` is kept. The other known reasons are everyday
# ones, where nothing is broken and there is nothing more to explain.
_DETAILED = {
    "version": N_(
        "The other program is of another version ({detail}). Update torosnet on both machines."
    ),
    "bad_proof": _SENTENCES["bad_proof"],
}
_UNKNOWN_DETAILED = N_(
    "The other end refused the connection ({reason}: {detail}). Update torosnet and try again."
)
_UNKNOWN = N_("The other end refused the connection ({reason}). Update torosnet and try again.")


def refusal(reason: str, detail: object = None) -> NoGameError:
    """The error for a refused connection. Both arguments may be the other end's untrusted text."""
    reason, detail = as_detail(reason), as_detail(detail) if isinstance(detail, str) else None
    if detail and reason in _DETAILED:
        return NoGameError(reason, _DETAILED[reason], detail=detail)
    if reason in _SENTENCES:
        return NoGameError(reason, _SENTENCES[reason])
    if detail:
        return NoGameError("refused", _UNKNOWN_DETAILED, reason=reason, detail=detail)
    return NoGameError("refused", _UNKNOWN, reason=reason)


def notice_rate() -> RateLimit:
    """How often a host is told of unknown clients' mistakes, which must not flood its screen."""
    return RateLimit(burst=5, per_second=1 / 30)
