"""What passes between a party and a computer that has entered it."""

from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from torosnet.core.entries import Count, Hex32
from torosnet.engine import messages
from torosnet.engine.messages import refusal
from torosnet.errors import PeerError
from torosnet.party.views import PartyView, Place

OwnStatus = Literal["in", "away", "left"]


class _Message(Struct, frozen=True, tag_field="type"):
    pass


class Placed(_Message, frozen=True, tag="place"):
    """`time` is the seconds of play so far, from which an assignment's `ends_at` is counted."""

    place: Place
    time: Count = 0


class Shown(_Message, frozen=True, tag="party"):
    view: PartyView


class StatusWanted(_Message, frozen=True, tag="status"):
    status: OwnStatus


class ForPairing(_Message, frozen=True, tag="pairing"):
    """The first message on a match's own connection."""

    party: Hex32
    pairing: Count


class Ready(_Message, frozen=True, tag="ready"):
    """The side has sent the entries that it holds, and waits for the other."""

    offer: Hex32 | None


class Linked(_Message, frozen=True, tag="linked"):
    """Both are ready, and what follows is from the other side. `offer` is the host's."""

    offer: Hex32 | None


Message = TypeVar("Message", bound=Struct)

write = messages.write


def read(data: bytes, *kinds: type[Message]) -> Message | None:
    """The message, or None if it is of another type. A refusal is raised."""
    value = messages.decode(data)
    if value["type"] == "refused":
        raise refusal(str(value.get("reason")), value.get("detail"))
    kind = next((kind for kind in kinds if kind.__struct_config__.tag == value["type"]), None)
    try:
        return msgspec.convert(value, kind) if kind else None
    except msgspec.ValidationError as error:
        raise PeerError.because(f"malformed {value['type']}: {error}") from error
