"""The signed entries that a record is made of: their shapes, and how one is signed and read."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from torosnet.core import canonical, crypto
from torosnet.core.rules import Rules, SideName

VERSION = 1
MAX_ENTRY_BYTES = 4096
MAX_NAME = 40
MAX_TEAM = 3

Hex32 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
Signature = Annotated[str, Meta(pattern="^[0-9a-f]{128}$", max_length=128)]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Count = Annotated[int, Meta(ge=0, le=canonical.MAX_INTEGER)]
Cause = Literal[
    "empty",
    "not_json",
    "duplicate_key",
    "too_large",
    "malformed",
    "unsupported",
    "weak_key",
    "bad_signature",
    "other_match",
    "out_of_place",
    "repeated",
]


class Damage(Exception):
    """Something in a record is not an authentic entry of it. This blames nobody."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause


class _Body(Struct, frozen=True, kw_only=True, tag_field="type", forbid_unknown_fields=True):
    ext: dict[str, Any] | UnsetType = UNSET


class Introduction(_Body, frozen=True, kw_only=True):
    nonce: Hex32
    name: Name
    key: Hex32
    team: Annotated[tuple[Name, ...], Meta(max_length=MAX_TEAM - 1)]


class Offer(Introduction, frozen=True, kw_only=True, tag="offer"):
    v: int
    requires: tuple[str, ...]
    rules: Rules


class Accept(Introduction, frozen=True, kw_only=True, tag="accept"):
    offer: Hex32


class _Linked(_Body, frozen=True, kw_only=True):
    match: Hex32
    side: SideName
    prev: Hex32


class Commit(_Linked, frozen=True, kw_only=True, tag="commit"):
    round: Count
    commitment: Hex32


class Guess(_Linked, frozen=True, kw_only=True, tag="guess"):
    round: Count
    attempt: Count
    guess: str


class Answer(_Linked, frozen=True, kw_only=True, tag="answer"):
    round: Count
    attempt: Count
    bulls: Count
    cows: Count


class GiveUp(_Linked, frozen=True, kw_only=True, tag="give_up"):
    round: Count


class Opening(Struct, frozen=True, forbid_unknown_fields=True):
    """What a commitment hides."""

    secret: str
    salt: Hex32


class Reveal(_Linked, frozen=True, kw_only=True, tag="reveal"):
    round: Count
    opening: Opening


class Close(_Linked, frozen=True, kw_only=True, tag="close"):
    reason: Literal["resign", "leave"]
    opening: Opening | None


Move = Commit | Guess | Answer | GiveUp | Reveal
Body = Offer | Accept | Move | Close


class _Envelope(Struct, forbid_unknown_fields=True):
    body: Body
    sig: Signature


class Entry(Struct, frozen=True, gc=False):
    """A body with its signature. Only the referee knows whose key should have made it."""

    body: Body
    sig: str
    signed: bytes
    hash: str

    @property
    def line(self) -> bytes:
        return b'{"body":%b,"sig":"%b"}' % (self.signed, self.sig.encode())

    @property
    def parent(self) -> str | None:
        """The hash of the entry that this one follows."""
        if isinstance(self.body, Offer):
            return None
        return self.body.offer if isinstance(self.body, Accept) else self.body.prev


_MAX_BODY_BYTES = MAX_ENTRY_BYTES - len('{"body":,"sig":""}') - 128


def sign(body: Body, key: crypto.SigningKey) -> Entry:
    signed = canonical.encode(body)
    return Entry(body, key.sign("entry", signed), signed, crypto.digest("entry", signed))


def parse(value: Any) -> Entry:
    """The entry that a parsed JSON value holds, or `Damage`."""
    try:
        envelope = msgspec.convert(value, _Envelope)
        body = envelope.body
        if body.ext and not canonical.is_allowed(body.ext, depth=8):
            raise Damage("malformed")
        signed = canonical.encode(value["body"])
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Damage("unsupported" if _is_from_the_future(value) else "malformed") from error
    if len(signed) > _MAX_BODY_BYTES:
        raise Damage("too_large")
    if isinstance(body, Offer):
        if _is_from_the_future(value):
            raise Damage("unsupported")
        # Rules has defaults for programmers; an offer must spell every rule out.
        if len(value["body"]["rules"]) != len(Rules.__struct_fields__):
            raise Damage("malformed")
    return Entry(body, envelope.sig, signed, crypto.digest("entry", signed))


def _is_from_the_future(value: Any) -> bool:
    match value:
        case {"body": {"type": "offer", "v": int(version)}} if version != VERSION:
            return True
        case {"body": {"type": "offer", "requires": [_, *_]}}:
            return True
    return False
