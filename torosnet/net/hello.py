"""The messages of the handshake."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from torosnet.core import crypto
from torosnet.core.entries import VERSION, Hex32, Name, Signature
from torosnet.core.rules import Rules
from torosnet.errors import PeerError
from torosnet.side import messages
from torosnet.side.refusals import refusal

SUBPROTOCOL = "torosnet.v1"
BINDING = "tls-cert-sha256"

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

    @property
    def is_compatible(self) -> bool:
        return VERSION in self.versions and self.binding == BINDING


class ClientHello(_Hello, frozen=True, kw_only=True, tag="hello"):
    """`role` is opponent, teammate, spectator or probe. `match` and `offer` are what it holds."""

    match: Hex32 | None = None
    offer: Hex32 | None = None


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


class Proof(_Message, frozen=True, tag="proof"):
    sig: Signature
    mac: Hex32 | None


class Welcome(_Message, frozen=True, tag="welcome"):
    pass


Expected = TypeVar("Expected", bound=_Message)


def read(data: bytes, kind: type[Expected]) -> Expected:
    """The one message that may come next. A refusal in its place is raised."""
    value = messages.decode(data)
    if value["type"] == "refused":
        raise refusal(str(value.get("reason"))[:100])
    if kind in (ClientHello, ServerHello) and not value.keys() >= set(_Hello.__struct_fields__):
        raise PeerError.because("incomplete hello")
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise PeerError.because("unexpected message in the handshake") from error
