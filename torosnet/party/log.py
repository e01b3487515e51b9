"""A party's log: all that its organiser decided, as signed lines that each name the one before."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Annotated, Final, Literal

import msgspec
from msgspec import Meta, Struct

from torosnet.core import canonical, crypto
from torosnet.core.entries import MAX_CLOCK, Count, Hex32, Name, Signature
from torosnet.core.rules import Rules, SideName

VERSION: Final = 2
MAX_SWISS_ROUNDS = MAX_HEATS = 50

# The organiser's computer holds the key of a phone or a bot. A computer holds its own.
Kind = Literal["phone", "computer", "bot"]
# The party waits a while for a player who is "away", but not for one who has "left". Both may
# come back. A "removed" player may not, unless the organiser undoes that.
Status = Literal["in", "away", "left", "removed"]


class _Fact(Struct, frozen=True, tag_field="type", forbid_unknown_fields=True):
    pass


class Opened(_Fact, frozen=True, tag="open"):
    """The first line, whose hash is the party's id. With no `swiss_rounds` it is a league.

    `v` fixes how the table is worked out, so that a stored party keeps the one that it ended with.
    """

    nonce: Hex32
    name: Name
    key: Hex32
    time: Annotated[str, Meta(max_length=20)]
    rules: Rules
    clock: Annotated[int, Meta(ge=1, le=MAX_CLOCK)] | None
    swiss_rounds: Annotated[int, Meta(ge=1, le=MAX_SWISS_ROUNDS)] | None
    v: Literal[1, 2] = 1


class Game(_Fact, frozen=True, tag="game"):
    """What is played, in place of what the first line says. With `heats` it is a race.

    The `keeper` is then the key that keeps each runner's secret. It is no member's.
    """

    rules: Rules
    swiss_rounds: Annotated[int, Meta(ge=1, le=MAX_SWISS_ROUNDS)] | None
    heats: Annotated[int, Meta(ge=1, le=MAX_HEATS)] | None
    keeper: Hex32 | None


class Entered(_Fact, frozen=True, tag="enter"):
    key: Hex32
    name: Name
    kind: Kind


class InTeams(_Fact, frozen=True, tag="teams"):
    """Phones play in teams of up to this many. Each team is one member."""

    size: Annotated[int, Meta(ge=2, le=3)]


class Teammate(_Fact, frozen=True, tag="teammate"):
    """All that now holds of one person in a party of teams. It changes no table.

    `team` is the key of the member for which they play. That member enters when play starts,
    and is then given the largest `head_start` of its players.
    """

    key: Hex32
    name: Name
    team: Hex32 | None
    status: Status
    head_start: Count


class Renamed(_Fact, frozen=True, tag="rename"):
    key: Hex32
    name: Name


class StatusChanged(_Fact, frozen=True, tag="status"):
    """With `idle`, the member did not ask for this: the party has stopped waiting for them."""

    key: Hex32
    status: Status
    idle: bool = False


class HeadStartGiven(_Fact, frozen=True, tag="head_start"):
    """For the member's pairings from now on. 0 takes it away."""

    key: Hex32
    attempts: Count


class PhaseChanged(_Fact, frozen=True, tag="phase"):
    phase: Literal["playing", "paused", "over"]


class SwissRound(_Fact, frozen=True, tag="round"):
    """A Swiss round, on one line so that a crash cannot leave half of it. Hosts come first."""

    pairs: tuple[tuple[Hex32, Hex32], ...]
    bye: Hex32 | None


class Paired(_Fact, frozen=True, tag="pair"):
    """A match of the league, or a run. Pairings are numbered from 1, in the order of the log."""

    host: Hex32
    guest: Hex32


class Unplayed(_Fact, frozen=True, tag="unplayed"):
    """A pairing that ends at once as a walkover, since `absent` is not there to play it."""

    winner: Hex32
    absent: Hex32


class Begun(_Fact, frozen=True, tag="begin"):
    """From now on, only this match can decide the pairing."""

    pairing: Count
    match: Hex32


class Stopped(_Fact, frozen=True, tag="stop"):
    """Both sides are asked to close. `winner` gets a walkover, unless the record says otherwise."""

    pairing: Count
    winner: SideName | None


class Decided(_Fact, frozen=True, tag="decide"):
    """The pairing's record gives its result. That may come after a walkover, and replace it."""

    pairing: Count


class Walkover(_Fact, frozen=True, tag="walkover"):
    """The pairing ends by the organiser's word."""

    pairing: Count
    winner: SideName | None


class HeatStarted(_Fact, frozen=True, tag="heat"):
    """The runs that are paired from now on are the next heat's."""


class Timed(_Fact, frozen=True, tag="time"):
    """A run was cracked this many milliseconds into its heat, by the organiser's word."""

    pairing: Count
    ms: Count


class HeatOver(_Fact, frozen=True, tag="heat_over"):
    """The heat lasted this many milliseconds, which is the time of every run that has no other."""

    ms: Count


class CutShort(_Fact, frozen=True, tag="cut_short"):
    """Time ran out before a league was played out, so it is ranked by points for each match."""


Fact = (
    Opened
    | Game
    | Entered
    | InTeams
    | Teammate
    | Renamed
    | StatusChanged
    | HeadStartGiven
    | PhaseChanged
    | SwissRound
    | Paired
    | Unplayed
    | Begun
    | Stopped
    | Decided
    | Walkover
    | HeatStarted
    | Timed
    | HeatOver
    | CutShort
)


class _Body(Struct, frozen=True, forbid_unknown_fields=True):
    fact: Fact
    prev: Hex32 | None


class _Line(Struct, frozen=True, forbid_unknown_fields=True):
    body: _Body
    sig: Signature


class LogDamage(Exception):
    """A line is not the organiser's next line, or makes no sense there."""


class Log:
    """The end of one log, at which lines are written or read."""

    def __init__(self) -> None:
        # The hash of the first line.
        self.party_id = ""
        self._last: str | None = None
        self._organiser: crypto.PublicKey | None = None

    def sign(self, fact: Fact, key: crypto.SigningKey) -> bytes:
        signed = canonical.encode(body := _Body(fact, self._last))
        self._last = crypto.digest("party", signed)
        self.party_id = self.party_id or self._last
        return canonical.encode(_Line(body, key.sign("party", signed))) + b"\n"

    def could_take(self, line: bytes) -> bool:
        """Whether this line is sound, and is the next."""
        try:
            return any(True for _fact in copy(self).read([line.decode()]))
        except (LogDamage, UnicodeError):
            return False

    def read(self, lines: Iterable[str], *, is_trusted: bool = False) -> Iterator[Fact]:
        """Each fact, up to the first `LogDamage`. `is_trusted` skips the signatures."""
        for text in filter(str.strip, lines):
            try:
                value = msgspec.json.decode(text)
                line = msgspec.convert(value, _Line)
                # Encoding `line.body` would leave out any rule that has its default value.
                signed, fact = canonical.encode(value["body"]), line.body.fact
                if self._last is None and isinstance(fact, Opened):
                    self._organiser = crypto.PublicKey(fact.key)
            except (msgspec.DecodeError, ValueError, RecursionError) as error:
                raise LogDamage from error
            organiser = self._organiser if line.body.prev == self._last else None
            if not (organiser and (is_trusted or organiser.signed("party", signed, line.sig))):
                raise LogDamage
            self.party_id = self.party_id or crypto.digest("party", signed)
            yield fact
            self._last = crypto.digest("party", signed)
