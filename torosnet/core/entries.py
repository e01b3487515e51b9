"""The signed entries that a record is made of: their shapes, and how one is signed and read."""

import re
from typing import Annotated, Any, Literal, Self, get_args

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from torosnet.core import canonical, crypto
from torosnet.core.rules import Rules, SideName, Turns

VERSION = 1
MAX_ENTRY_BYTES = 4096
MAX_NAME = 40
MAX_TEAM = 3
MAX_CLOCK = 3600
# The optional rules, which an offer holds in its extension field, `ext`. The required ones change
# verdicts, so the offer also names them in `requires`. The advisory ones do not.
REQUIRED_RULES = ("head_start", "one_way", "repeats", "symbols")
_ADVISORY_RULES = ("colours", "hints")

_TIME = re.compile(
    r"[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T([01][0-9]|2[0-3])(:[0-5][0-9]){2}Z"
)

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
# The reasons that a close may give, which section 3 of protocol.md explains.
StatedWhy = Literal["quit", "disconnected", "waited", "claim", "party", "clock", "secret_lost"]


class Damage(Exception):
    """Part of a record is not an authentic entry of it. This blames neither side."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause


class SignedRules(Struct, frozen=True, forbid_unknown_fields=True):
    """The five rules that every offer has, with no defaults. Any other goes in its `ext`."""

    digits: int
    rounds: int
    turns: Turns
    max_attempts: int
    leading_zero: bool

    @classmethod
    def of(cls, rules: Rules) -> Self:
        return cls(*(getattr(rules, name) for name in cls.__struct_fields__))


class _Body(Struct, frozen=True, kw_only=True, tag_field="type", forbid_unknown_fields=True):
    ext: dict[str, Any] | UnsetType = UNSET

    @property
    def is_by_clock(self) -> bool:
        """Whether the signer says that its time ran out, and its program made this move."""
        return self.remark("by_clock") is True

    def remark(self, name: str) -> Any:
        return self.ext.get(name) if self.ext else None


class Introduction(_Body, frozen=True, kw_only=True):
    """The first entry of each side, which gives its name and key."""

    nonce: Hex32
    name: Name
    key: Hex32
    team: Annotated[tuple[Name, ...], Meta(max_length=MAX_TEAM - 1)]

    @property
    def time(self) -> str | None:
        """The date and time by the signer's clock, if `ext` gives them in the right form."""
        time = self.remark("time")
        return time if isinstance(time, str) and _TIME.fullmatch(time) else None

    @property
    def is_bot(self) -> bool:
        """Whether the signer says that a bot makes its moves."""
        return self.remark("bot") is True

    @property
    def own_name(self) -> str | None:
        """The signer's usual name, if a party has given it another."""
        name = self.remark("own_name")
        return name if isinstance(name, str) and 1 <= len(name) <= MAX_NAME else None


class Offer(Introduction, frozen=True, kw_only=True, tag="offer"):
    v: int
    requires: tuple[str, ...]
    rules: SignedRules

    def __post_init__(self) -> None:
        self.all_rules()

    def all_rules(self) -> Rules:
        """The five basic rules together with those in `ext`.

        Raises `ValueError` if they do not make a valid game.
        """
        ext = self.ext or {}
        required = {name: ext.get(name) for name in self.requires}
        if None in required.values():
            raise ValueError("`ext` lacks a rule that `requires` names")
        advisory = {name: ext.get(name) is True for name in _ADVISORY_RULES}
        return msgspec.convert(msgspec.structs.asdict(self.rules) | required | advisory, Rules)

    @property
    def clock(self) -> int | None:
        """The seconds for each move, if `ext` gives them in the right form."""
        clock = self.remark("clock")
        return clock if type(clock) is int and 1 <= clock <= MAX_CLOCK else None

    def is_for(self, party: str, pairing: int) -> bool:
        number = self.remark("pairing")
        return type(number) is int and (self.remark("party"), number) == (party, pairing)


def house_rules(rules: Rules) -> dict[str, object]:
    """The rules that differ from the usual game and go in an offer's `ext`."""
    written = msgspec.to_builtins(rules)
    return {name: written[name] for name in (*REQUIRED_RULES, *_ADVISORY_RULES) if name in written}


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
    """The secret and the salt behind a commitment. Showing them "opens" the commitment."""

    secret: str
    salt: Hex32


class Reveal(_Linked, frozen=True, kw_only=True, tag="reveal"):
    round: Count
    opening: Opening


class Close(_Linked, frozen=True, kw_only=True, tag="close"):
    """A side's last entry when it resigns or leaves, with its secret if one is still hidden."""

    reason: Literal["resign", "leave"]
    opening: Opening | None

    @property
    def why(self) -> StatedWhy | None:
        why: StatedWhy = self.remark("why")
        return why if why in get_args(StatedWhy) else None

    @property
    def after(self) -> str | None:
        """The hash of the other side's close, if this one acknowledges it."""
        after = self.remark("after")
        return after if isinstance(after, str) else None


Move = Commit | Guess | Answer | GiveUp | Reveal
Body = Offer | Accept | Move | Close


class _Envelope(Struct, forbid_unknown_fields=True):
    body: Body
    sig: Signature


class Entry(Struct, frozen=True, gc=False):
    """One line of a record: a body, the bytes of it that were signed, the signature and a hash.

    The signature is not checked here, because only the referee knows the keys.
    """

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
        raise Damage("unsupported" if _needs_newer_version(value) else "malformed") from error
    if len(signed) > _MAX_BODY_BYTES:
        raise Damage("too_large")
    if isinstance(body, Offer) and _needs_newer_version(value):
        raise Damage("unsupported")
    return Entry(body, envelope.sig, signed, crypto.digest("entry", signed))


def _needs_newer_version(value: Any) -> bool:
    match value:
        case {"body": {"type": "offer", "v": int(version)}} if version != VERSION:
            return True
        case {"body": {"type": "offer", "requires": list(names)}}:
            return any(name not in REQUIRED_RULES for name in names)
    return False
