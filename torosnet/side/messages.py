"""What crosses a link after the handshake, and which role may send what."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, get_args

import msgspec
from msgspec import Meta, Struct

from torosnet.core import canonical
from torosnet.core.entries import Count, Damage, Entry, Hex32, Name, parse
from torosnet.errors import N_, PeerError

MAX_MESSAGE_BYTES = 64 * 1024
MAX_CHAT = 500
MAX_WATCHERS = 50


class _Message(Struct, frozen=True, tag_field="type"):
    pass


class Heads(_Message, frozen=True, tag="heads"):
    """The entries that we hold: how many, and those that no other follows."""

    heads: tuple[Hex32, ...]
    count: Count


class Entries(_Message, frozen=True, tag="entries"):
    entries: list[Any]

    def deliver(self, take: Callable[[Entry], object]) -> None:
        """Hand over each entry. On the wire, damage is the sender's mistake."""
        try:
            for value in self.entries:
                take(parse(value))
        except Damage as damage:
            if damage.cause == "unsupported":
                raise PeerError(
                    "unsupported", N_("That game needs a newer torosnet. Update it and try again.")
                ) from damage
            raise PeerError.because(f"entry: {damage.cause}") from damage


class Chat(_Message, frozen=True, tag="chat"):
    name: Name
    text: Annotated[str, Meta(min_length=1, max_length=MAX_CHAT)]


class Rematch(_Message, frozen=True, tag="rematch"):
    pass


class Watchers(_Message, frozen=True, tag="watchers"):
    names: Annotated[tuple[Name, ...], Meta(max_length=MAX_WATCHERS)]


class SeatUpdate(_Message, frozen=True, tag="update"):
    event: Any
    view: Any


class SeatAction(_Message, frozen=True, tag="action"):
    action: Any


class End(_Message, frozen=True, tag="end"):
    """The sender is stopping on purpose."""


class Refused(_Message, frozen=True, tag="refused"):
    reason: Annotated[str, Meta(max_length=100)]


Message = Heads | Entries | Chat | Rematch | Watchers | SeatUpdate | SeatAction | End | Refused
Allowed = tuple[type[Message], ...]

FROM_GUEST: Allowed = (Heads, Entries, Chat, Rematch, End, Refused)
FROM_HOST: Allowed = (*FROM_GUEST, Watchers)
FROM_TEAMMATE: Allowed = (SeatAction,)
TO_TEAMMATE: Allowed = (SeatUpdate, Entries, End, Refused)
FROM_SPECTATOR: Allowed = ()
TO_SPECTATOR: Allowed = (Entries, End, Refused)

_BY_TYPE: dict[str, type[Message]] = {
    kind.__struct_config__.tag: kind for kind in get_args(Message)
}

write = canonical.encode


def decode(data: bytes) -> dict[str, Any]:
    """A message of any type. The wire forgives nothing."""
    try:
        value = canonical.decode(data)
    except ValueError as error:
        raise PeerError.because("not canonical JSON") from error
    if not isinstance(value, dict) or not isinstance(value.get("type"), str):
        raise PeerError.because("no type")
    return value


def read(data: bytes, allowed: Allowed) -> Message | None:
    """The message, or None if its type is one that a later version added."""
    value = decode(data)
    kind = _BY_TYPE.get(value["type"])
    if kind is None:
        return None
    if kind not in allowed:
        raise PeerError(
            "wrong_role", N_("The other program sent a message that its role does not allow.")
        )
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise PeerError.because(f"malformed {value['type']}") from error


def carrying(entries: Iterable[Entry]) -> Iterator[bytes]:
    """The entries, in as few messages as the size limit allows."""
    frame = b'{"entries":[%b],"type":"entries"}'
    batch: list[bytes] = []
    size = len(frame)
    for line in (entry.line for entry in entries):
        if size + len(line) > MAX_MESSAGE_BYTES:
            yield frame % b",".join(batch)
            batch, size = [], len(frame)
        batch.append(line)
        size += len(line) + 1
    if batch:
        yield frame % b",".join(batch)
