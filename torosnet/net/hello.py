"""The messages of the handshake."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType, field

from torosnet.core import crypto
from torosnet.core.entries import VERSION, Hex32, Name, Signature
from torosnet.core.rules import Rules
from torosnet.engine import messages
from torosnet.engine.messages import refusal
from torosnet.errors import PeerError

SUBPROTOCOL = "torosnet.v1"
BINDING = "tls-cert-sha256"
# The feature that a party's hello and advertisement have.
PARTY = "party"
# The feature of an entrant that can run a race.
RACE = "race"

State = Literal["gathering", "waiting", "playing", "team"]
Short = Annotated[str, Meta(max_length=64)]


class _Message(Struct, frozen=True, kw_only=True, tag_field="type"):
    pass


class _Hello(_Message, frozen=True, kw_only=True):
    key: Hex32
    name: Name
    role: Short
    versions: tuple[int, ...] = (VERSION,)
    features: tuple[str, ...] = ()
    binding: str = BINDING
    nonce: Hex32 = field(default_factory=crypto.random_hex)

    def check_version(self) -> None:
        if VERSION not in self.versions:
            raise refusal("version", f"`versions` must include {VERSION}")
        if self.binding != BINDING:
            raise refusal("version", f"`binding` must be {BINDING}")


class ClientHello(_Hello, frozen=True, kw_only=True, tag="hello"):
    """`role` is opponent, teammate, spectator or probe; or, at a party, entrant or paired.

    An opponent that reconnects names its `match` and `offer`. A teammate or spectator lists the
    latest entries that it has in `heads`.
    """

    match: Hex32 | None = None
    offer: Hex32 | None = None
    heads: tuple[Hex32, ...] | UnsetType = UNSET


class ServerHello(_Hello, frozen=True, kw_only=True, tag="hello"):
    """`role` is host or captain. `code` says whether this client must know one."""

    game: Short
    state: Short
    rules: dict[str, Any] | None
    code: bool

    @property
    def known_rules(self) -> Rules | None:
        try:
            return msgspec.convert(self.rules, Rules)
        except msgspec.ValidationError:
            return None


class Pake(_Message, frozen=True, tag="pake"):
    message: Annotated[str, Meta(pattern="^[0-9a-f]{66}$", max_length=66)]


class KeyProof(_Message, frozen=True, tag="proof"):
    sig: Signature
    mac: Hex32 | None


class Welcome(_Message, frozen=True, tag="welcome"):
    pass


Expected = TypeVar("Expected", bound=_Message)


def read(data: bytes, kind: type[Expected]) -> Expected:
    """The one message that may come next. A refusal in its place is raised."""
    value = messages.decode(data)
    if value["type"] == "refused":
        raise refusal(str(value.get("reason"))[:100], value.get("detail"))
    expected = kind.__struct_config__.tag
    if value["type"] != expected:
        raise PeerError.because(f"`type` must be {expected} at this step of the handshake")
    if expected == "hello" and (missing := set(_Hello.__struct_fields__) - value.keys()):
        raise PeerError.because(f"malformed hello: missing `{'`, `'.join(sorted(missing))}`")
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise PeerError.because(f"malformed {expected}: {error}") from error
