"""What a party's organiser and members are told. As JSON, the class is the value of `event`."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from torosnet.core.rules import Rules, SideName
from torosnet.core.standings import Standing
from torosnet.core.verdict import Player
from torosnet.events import Error as Error
from torosnet.events import MaySleep as MaySleep
from torosnet.events import NameAsked as NameAsked
from torosnet.events import NameSettled as NameSettled
from torosnet.party import log, views
from torosnet.party.actions import Door
from torosnet.party.log import Kind, Status
from torosnet.party.stalling import Cause
from torosnet.party.state import Pairing, Party


class _Event(Struct, frozen=True, tag_field="event"):
    pass


class PartyOpen(_Event, frozen=True, tag="party_open"):
    """Phones open `url`, or one of the `others`; without its fragment, it asks for the `pin`.

    Computers enter at `addresses` and `port`. Whoever opens `remote_url` can run the party.
    """

    url: str
    tv_url: str
    pin: str
    port: int
    addresses: tuple[str, ...]
    code: str | None
    others: tuple[str, ...]
    folder: str
    resumed: bool
    remote_url: str = ""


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


class Connection(_Event, frozen=True, tag="connection"):
    """A computer that is taking part has lost its link to the party, or has it again."""

    name: str
    key: str
    connected: bool


class TeamFormed(_Event, frozen=True, tag="team_formed"):
    """These `players` play as one member. It is told again whenever its name changes."""

    name: str
    key: str
    players: tuple[Player, ...]


class DoorChanged(_Event, frozen=True, tag="door"):
    """Who may now come in for the first time."""

    door: Door


class HeadStartGiven(_Event, frozen=True, tag="head_start"):
    """From this player's next pairing on. 0 means that they have none."""

    name: str
    key: str
    attempts: int


class PhaseChanged(_Event, frozen=True, tag="party_phase"):
    """Pairing has started or gone on, or is paused."""

    phase: Literal["playing", "paused"]


class GameChanged(_Event, frozen=True, tag="game"):
    """The organiser has chosen another format or other rules. A league has neither number."""

    rules: Rules
    race: int | None
    matches: int | None


class LongLeague(_Event, frozen=True, tag="long_league"):
    """The league that is starting would take about this long."""

    minutes: int


class Countdown(_Event, frozen=True, tag="countdown"):
    """All that is under way will be ended in this many seconds."""

    seconds: int


class HeatStarted(_Event, frozen=True, tag="heat_started"):
    """Everyone is running."""

    heat: int


class Run(Struct, frozen=True):
    """`attempts` is what it costs: with any head start, or the limit plus one if not `cracked`.

    `seconds` are the organiser's word. One who missed the heat has no `match`.
    """

    name: str
    key: str
    attempts: int
    cracked: bool
    seconds: float | None
    match: str | None


class HeatOver(_Event, frozen=True, tag="heat_over"):
    """A result for every member, the best first."""

    heat: int
    results: tuple[Run, ...]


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


class Asleep(_Event, frozen=True, tag="asleep"):
    """The players whom play waits for, because their phones are locked or out of reach."""

    players: tuple[str, ...]


class Closing(_Event, frozen=True, tag="closing"):
    """The party exits once these players' phones have the end, or in this many `seconds`."""

    players: tuple[str, ...]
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


class TableRow(Struct, frozen=True):
    """A player's row, as a party shows it to its members. The fields are those of a `Standing`."""

    rank: int
    name: str
    points: int
    wins: int
    draws: int
    losses: int
    cheated: int
    mean_attempts: float | None
    attempts: int | None
    heats: tuple[int, ...]


class Table(_Event, frozen=True, tag="table"):
    """Told to a member between matches: the best 80 rows and their own, and their `rank`."""

    standings: tuple[TableRow, ...]
    rank: int | None


class FinalTable(_Event, frozen=True, tag="party_over"):
    """A member's last `Table`. It is empty if the party ended while they were out of reach."""

    standings: tuple[TableRow, ...]
    rank: int | None


# What a member is told of the party, besides the events of their matches.
EntrantEvent = Table | FinalTable


def table_of(view: views.PartyView, member: int) -> Table:
    rows = (
        TableRow(
            *(row.rank, row.name, row.points, *row.results, row.cheated),
            mean_attempts=row.mean / 100 if row.mean else None,
            attempts=sum(row.heats) if view.race else None,
            heats=row.heats,
        )
        for row in view.rows
        if row.rank
    )
    return Table(tuple(rows), next((row.rank for row in view.rows if row.member == member), None))


PartyEvent = (
    PartyOpen
    | Entered
    | NameAsked
    | NameSettled
    | PlayerChanged
    | Connection
    | TeamFormed
    | DoorChanged
    | HeadStartGiven
    | PhaseChanged
    | GameChanged
    | LongLeague
    | Countdown
    | HeatStarted
    | HeatOver
    | Paired
    | Bye
    | HeldUp
    | Asleep
    | Result
    | PartyOver
    | Closing
    | MaySleep
    | Error
)


def of(party: Party, fact: log.Fact) -> Iterator[PartyEvent]:
    """What is told of a fact that has just been applied. Paths are left for the driver to fill."""
    match fact:
        case log.Entered(key) | log.Renamed(key) if key in party.teams:
            players = tuple(Player(each.called, each.key) for each in party.people_of(key))
            yield TeamFormed(party.members[key].called, key, players)
        case log.Entered(key, kind=kind):
            yield Entered(party.members[key].called, key, kind)
        case log.Renamed(key) | log.StatusChanged(key):
            member = party.members[key]
            yield PlayerChanged(member.called, key, member.status, member.is_idle)
        case log.HeadStartGiven(key, attempts):
            yield HeadStartGiven(party.members[key].called, key, attempts)
        case log.PhaseChanged("playing" | "paused" as phase):
            yield PhaseChanged(phase)
        case log.PhaseChanged("over"):
            yield PartyOver(tuple(party.standings()), folder="")
        case log.Game(rules, swiss_rounds, heats):
            yield GameChanged(rules, heats, swiss_rounds)
        case _:
            yield from _of_a_race(party, fact) if party.keeper else _of_matches(party, fact)


def _of_a_race(party: Party, fact: log.Fact) -> Iterator[PartyEvent]:
    if isinstance(fact, log.HeatStarted):
        yield HeatStarted(len(party.heats))
    elif isinstance(fact, log.HeatOver):
        results = [_run(party, key) for key in party.members]
        results.sort(key=lambda each: (each.attempts, each.seconds or 0))
        yield HeatOver(len(party.heats), tuple(results))


def _run(party: Party, key: str) -> Run:
    run = party.heats[-1].runs.get(key)
    seconds = run.ms / 1000 if run and run.ms is not None else None
    is_cracked, match = (run.cracked_in is not None, run.match) if run else (False, None)
    return Run(party.members[key].called, key, party.cost_of(run), is_cracked, seconds, match)


def _of_matches(party: Party, fact: log.Fact) -> Iterator[PartyEvent]:
    match fact:
        case log.Paired(host):
            yield _paired(party, host)
        case log.SwissRound(pairs, bye):
            yield from (_paired(party, host) for host, _guest in pairs)
            if bye:
                yield Bye(party.round, party.members[bye].called, bye)
        case log.Decided(number) | log.Walkover(number):
            yield _result(party, party.pairings[number])
        case log.Unplayed():
            yield _result(party, party.ended[-1])


def _result(party: Party, ended: Pairing) -> Result:
    result = views.result_of(ended, party)
    return Result(
        pairing=ended.number,
        players=_players(party, ended),
        winner=result.winner,
        walkover=result.is_walkover,
        cheater=result.cheater,
        match=ended.match,
        record=None,
        both_cheated=result.both_cheated,
    )


def _paired(party: Party, host: str) -> Paired:
    pairing = party.open_for(host)
    assert pairing
    return Paired(pairing.number, pairing.round, _players(party, pairing))


def _players(party: Party, pairing: Pairing) -> dict[SideName, Player]:
    return {side: Player(party.members[key].called, key) for side, key in pairing.keys.items()}
