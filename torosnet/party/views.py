"""What a party shows. A `PartyView` is the same for everyone, and holds no secret."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from torosnet.core import runs
from torosnet.core.entries import Count, Hex32, Name
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, Attempt, Rules, SideName
from torosnet.core.standings import Standing
from torosnet.party import log
from torosnet.party.stalling import Countdown
from torosnet.party.state import Pairing, Party, PartyMember, Phase

_RESULTS_SHOWN = 5

Presence = Literal["playing", "waiting", "absent", "away", "left", "removed"]


class MemberRow(Struct, frozen=True, omit_defaults=True):
    """A member's line in the table. `member` counts from 1, in the order of entering."""

    member: Count
    name: str
    presence: Presence
    # None until the party has a result.
    rank: Count | None = None
    points: Count = 0
    awarded: Count = 0
    results: tuple[Count, Count, Count] = (0, 0, 0)
    cheated: Count = 0
    # The mean attempts, in hundredths.
    mean: Count | None = None
    # The number of matches in which they had a head start.
    head_starts: Count = 0
    # Their head start now, in attempts.
    head_start: Count = 0
    # The figures that break a tie, where they do.
    head_to_head: Count | None = None
    opponents: Count | None = None
    # The party has stopped waiting for them.
    is_idle: bool = False
    is_a_phone: bool = False
    # In a league that was cut short: the points for each match, in hundredths.
    per_match: Count | None = None
    # In a race: what each heat has cost, and the time in milliseconds if that breaks a tie.
    heats: tuple[int, ...] = ()
    ms: Count | None = None


class Half(Struct, frozen=True):
    """One side of a match under way: how many attempts it has made, and the latest of them."""

    name: str
    wins: Count = 0
    attempts: Count = 0
    latest: tuple[Attempt, ...] = ()
    is_on_turn: bool = False


class LiveMatch(Struct, frozen=True):
    pairing: Count
    halves: tuple[Half, Half]
    is_linked: bool = False
    seconds_left: Count | None = None
    countdown: Countdown | None = None


class Runner(Struct, frozen=True, omit_defaults=True):
    """One run of the latest heat. `distance` is in thousandths, and `cost` is set at its end."""

    member: Count
    name: str
    distance: Count = 0
    attempts: Count = 0
    latest: Attempt | None = None
    cost: int | None = None
    is_cracked: bool = False


class Race(Struct, frozen=True):
    """`heat` is 0 before the first. The `runners` are in the order of the heat, the best first."""

    heat: Count
    heats: Count
    is_running: bool
    runners: tuple[Runner, ...]


class PairingResult(Struct, frozen=True):
    """How a pairing ended."""

    pairing: Count
    names: Annotated[dict[SideName, str], Meta(min_length=2)]
    winner: SideName | None
    is_walkover: bool
    cheater: SideName | None
    both_cheated: bool = False
    # For a run: what it costs, and the attempts in which it was cracked, if it was.
    cost: int | None = None
    cracked_in: Count | None = None


class PartyView(Struct, frozen=True):
    organiser: Name
    phase: Phase
    rules: Rules
    clock: Count | None
    round: Count
    swiss_rounds: Count | None
    # How many players it waits for, if it starts by itself.
    wanted: Count | None
    rows: tuple[MemberRow, ...]
    live: tuple[LiveMatch, ...]
    # The latest first.
    results: tuple[PairingResult, ...]
    # Who is waiting for whom.
    next: tuple[tuple[str, str], ...]
    last_champions: tuple[str, ...]
    # Those who are needed, and whose phones are locked or out of reach.
    asleep: tuple[str, ...] = ()
    race: Race | None = None
    # Until all that is under way is ended, once that is announced.
    seconds_left: Count | None = None
    # With --minutes, those that are left.
    minutes_left: Count | None = None
    # In the lobby of a league that could not end in an evening, the minutes that it would take.
    too_long: Count | None = None


class Assignment(Struct, frozen=True):
    """The match that a member is to play now. The names are those to sign."""

    pairing: Count
    side: SideName
    name: Name
    opponent_name: Name
    opponent_key: Hex32
    rules: Rules
    # The name that the member came in with, if the organiser has changed it.
    own_name: Name | None = None
    # The party's computer holds both keys.
    one_computer: bool = False
    # The party asks both sides to close the match.
    stop: bool = False
    # The match, once it has begun.
    match: Hex32 | None = None
    # The moment at which the party will end it, in seconds of play.
    ends_at: Count | None = None


class Place(Struct, frozen=True):
    """What a party tells one member about themselves."""

    party: Hex32
    phase: Phase
    rules: Rules
    clock: Count | None
    member: Count
    name: Name
    status: log.Status
    assignment: Assignment | None
    last_result: PairingResult | None
    is_idle: bool = False
    # In a race: the latest heat's number, and how many there are.
    heat: tuple[Count, Count] | None = None


def place_of(party: Party, key: str, ends_at: int | None = None) -> Place | None:
    if key not in party.members:
        return None
    return _place(party, key, party.open_for(key), party.last_ended.get(key), ends_at)


def keepers_place(party: Party, run: Pairing) -> Place:
    """For the keeper of one run, the party is over when the run is."""
    if run.end:
        return replace(_place(party, run.keys["host"], None, run, None), phase="over")
    return _place(party, run.keys["host"], run, None, None)


def _place(
    party: Party, key: str, latest: Pairing | None, ended: Pairing | None, ends_at: int | None
) -> Place:
    member, assignment = party.player(key), None
    if latest:
        side, names = latest.side_of(key), latest.names
        other = OTHER[side]
        assignment = Assignment(
            *(latest.number, side, names[side], names[other], latest.keys[other], latest.rules),
            own_name=member.own_name if member.own_name != names[side] else None,
            one_computer=all(party.player(k).kind != "computer" for k in latest.keys.values()),
            stop=latest.stop is not None,
            match=latest.match,
            ends_at=ends_at,
        )
    return Place(
        party=party.id,
        phase=party.phase,
        rules=party.opened.rules,
        clock=party.opened.clock,
        member=member.number,
        name=member.name,
        status=member.status,
        assignment=assignment,
        last_result=result_of(ended, party) if ended else None,
        is_idle=member.is_idle,
        heat=(len(party.heats), party.heat_count) if party.heat_count else None,
    )


def result_of(pairing: Pairing, party: Party) -> PairingResult:
    names = {side: party.player(key).called for side, key in pairing.keys.items()}
    cheater = pairing.verdict.cheater if pairing.verdict else None
    both = pairing.verdict is not None and len(pairing.verdict.cheats) > 1
    result = PairingResult(
        pairing.number, names, pairing.winner, pairing.is_walkover, cheater, both
    )
    if party.keeper:
        return replace(result, cost=party.cost_of(pairing), cracked_in=pairing.cracked_in)
    return result


def view_of(
    party: Party,
    table: list[Standing],
    present: Collection[str],
    wanted: int | None,
    last_champions: tuple[str, ...],
) -> PartyView:
    """Without what changes from one attempt to the next."""
    opened = party.opened
    results = (result_of(each, party) for each in reversed(party.ended[-_RESULTS_SHOWN:]))
    return PartyView(
        organiser=opened.name,
        phase=party.phase,
        rules=opened.rules,
        clock=opened.clock,
        round=party.round,
        swiss_rounds=opened.swiss_rounds,
        wanted=wanted,
        rows=tuple(_rows(party, table, present)),
        live=(),
        results=tuple(results),
        next=tuple(_next(party, present)),
        last_champions=last_champions,
    )


def runner(party: Party, run: Pairing, attempts: tuple[Attempt, ...]) -> Runner:
    member = party.members[run.keys["guest"]]
    return Runner(
        member.number,
        member.called,
        runs.distance(run.rules, attempts),
        len(attempts),
        attempts[-1] if attempts else None,
        party.cost_of(run) if run.end else None,
        run.cracked_in is not None,
    )


def race(party: Party, runners: Iterable[Runner]) -> Race:
    """Those who have cracked it come first, then those who are running, and then the rest."""

    def order(each: Runner) -> tuple[int, ...]:
        if each.is_cracked:
            return 0, each.cost or 0, times.get(each.member) or 0
        return 1 if each.cost is None else 2, -each.distance, each.attempts

    latest = party.heats[-1].runs if party.heats else {}
    times = {party.members[key].number: run.ms for key, run in latest.items()}
    is_running = party.open_heat is not None
    return Race(len(party.heats), party.heat_count or 0, is_running, (*sorted(runners, key=order),))


def attempts_shown(matches: int) -> int:
    """The fewer the matches, the more of each there is room for."""
    return max(1, 10 // max(matches, 1))


def halves(party: Party, pairing: Pairing, referee: Referee) -> tuple[Half, Half]:
    shown = attempts_shown(len(party.open))

    def half(side: SideName) -> Half:
        name = party.members[pairing.keys[side]].called
        if not referee.match:
            return Half(name)
        position = referee.position
        attempts, turn = position.round.hand(side).attempts, position.turn
        is_on_turn = turn is not None and turn.side == side and turn.due in ("commit", "guess")
        return Half(name, position.wins(side), len(attempts), attempts[-shown:], is_on_turn)

    return half(SIDES[0]), half(SIDES[1])


def _rows(party: Party, table: list[Standing], present: Collection[str]) -> Iterator[MemberRow]:
    has_results = any(row.points or row.mean_attempts for row in table)
    ranked = {row.key: row for row in table} if has_results else {}
    totals = Counter(row.attempts for row in table)
    for key in dict.fromkeys([*ranked, *party.members]):
        member, row = party.members[key], ranked.get(key)
        # A name that the organiser removed at the door is not put back on the television.
        if member.status == "removed" and not (
            key in party.last_ended or party.open_for(key) or key in party.byes
        ):
            continue
        who = MemberRow(member.number, member.called, _presence(party, member, present))
        who = replace(who, head_start=member.head_start, is_idle=member.is_idle)
        who = replace(who, is_a_phone=member.kind == "phone")
        if row and row.seconds is not None and totals[row.attempts] > 1:
            who = replace(who, ms=round(1000 * row.seconds))
        yield _with_results(who, row) if row else who


def _with_results(who: MemberRow, row: Standing) -> MemberRow:
    return replace(
        who,
        rank=row.rank,
        points=row.points,
        awarded=row.awarded,
        results=(row.wins, row.draws, row.losses),
        cheated=row.cheated,
        mean=round(100 * row.mean_attempts) if row.mean_attempts else None,
        head_starts=row.head_starts,
        head_to_head=row.head_to_head,
        opponents=row.opponents,
        per_match=int(100 * row.per_match + 0.5) if row.per_match else None,
        heats=row.heats,
    )


def _presence(party: Party, member: PartyMember, present: Collection[str]) -> Presence:
    if member.status != "in":
        return member.status
    if member.key not in present:
        return "absent"
    return "playing" if party.open_for(member.key) else "waiting"


def _next(party: Party, present: Collection[str]) -> Iterator[tuple[str, str]]:
    """In a league: each waiting member, with the opponent whose match began first."""
    if party.opened.swiss_rounds or party.keeper or party.phase != "playing":
        return
    busy = [key for pairing in party.open.values() for key in pairing.keys.values()]
    for member in party.members.values():
        if _presence(party, member, present) == "waiting" and (
            other := next((key for key in busy if key not in party.met[member.key]), None)
        ):
            busy.remove(other)
            yield member.called, party.members[other].called
