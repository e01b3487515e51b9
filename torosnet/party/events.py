"""What a party's organiser is told. As JSON, the class is the value of `event`."""

from typing import Literal

from msgspec import Struct

from torosnet.core.rules import SideName
from torosnet.core.standings import Standing
from torosnet.core.verdict import Player
from torosnet.events import Error as Error
from torosnet.events import NameAsked as NameAsked
from torosnet.events import NameSettled as NameSettled
from torosnet.party.log import Kind, Status
from torosnet.party.progress import Cause


class _Event(Struct, frozen=True, tag_field="event"):
    pass


class PartyOpen(_Event, frozen=True, tag="party_open"):
    """Phones open `url`, or one of the `others`. Computers enter at `addresses` and `port`."""

    url: str
    tv_url: str
    port: int
    addresses: tuple[str, ...]
    code: str | None
    others: tuple[str, ...]
    folder: str
    resumed: bool


class Entered(_Event, frozen=True, tag="entered"):
    """A player has come in for the first time."""

    name: str
    key: str
    kind: Kind


class PlayerChanged(_Event, frozen=True, tag="player_changed"):
    """A player has a new name or a new status. With `idle`, the party stopped waiting for them."""

    name: str
    key: str
    status: Status
    idle: bool = False


class HeadStartGiven(_Event, frozen=True, tag="head_start"):
    """From this player's next pairing on. 0 means that they have none."""

    name: str
    key: str
    attempts: int


class PhaseChanged(_Event, frozen=True, tag="party_phase"):
    """Pairing has started or gone on, or is paused."""

    phase: Literal["playing", "paused"]


class Paired(_Event, frozen=True, tag="paired"):
    """Two players are to play. `round` is null in a league."""

    pairing: int
    round: int | None
    players: dict[SideName, Player]


class Bye(_Event, frozen=True, tag="bye"):
    """A player sits a Swiss round out, and gets a win's points."""

    round: int
    name: str
    key: str


class HeldUp(_Event, frozen=True, tag="held_up"):
    """A player is holding a match up, and loses it if that goes on for `seconds` more."""

    pairing: int
    name: str
    key: str
    cause: Cause
    seconds: int


class Result(_Event, frozen=True, tag="result"):
    """A pairing has ended. A `walkover` is the organiser's word; any other result is proved.

    If a record later proves another result than a walkover, the pairing is told again.
    """

    pairing: int
    players: dict[SideName, Player]
    winner: SideName | None
    walkover: bool
    cheater: SideName | None
    match: str | None
    record: str | None
    both_cheated: bool = False


class PartyOver(_Event, frozen=True, tag="party_over"):
    """The last table. `torosnet standings` gives the same from the `folder`."""

    standings: tuple[Standing, ...]
    folder: str


PartyEvent = (
    PartyOpen
    | Entered
    | NameAsked
    | NameSettled
    | PlayerChanged
    | HeadStartGiven
    | PhaseChanged
    | Paired
    | Bye
    | HeldUp
    | Result
    | PartyOver
    | Error
)
