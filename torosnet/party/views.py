"""What a party shows. A `PartyView` is the same for everyone, and holds no secret."""

from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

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


class PairingResult(Struct, frozen=True):
    """How a pairing ended."""

    pairing: Count
    names: Annotated[dict[SideName, str], Meta(min_length=2)]
    winner: SideName | None
    is_walkover: bool
    cheater: SideName | None
    both_cheated: bool = False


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


def place_of(party: Party, key: str) -> Place | None:
    if not (member := party.members.get(key)):
        return None
    assignment = None
    if latest := party.open_for(key):
        side, names = latest.side_of(key), latest.names
        other = OTHER[side]
        assignment = Assignment(
            *(latest.number, side, names[side], names[other], latest.keys[other], latest.rules),
            own_name=member.own_name if member.own_name != names[side] else None,
            one_computer=all(party.members[k].kind != "computer" for k in latest.keys.values()),
            stop=latest.stop is not None,
            match=latest.match,
        )
    ended = party.last_ended.get(key)
    return Place(
        party=party.id,
        phase=party.phase,
        rules=party.opened.rules,
        clock=party.opened.clock,
        member=member.number,
        name=member.name,
        status=member.status,
        assignment=assignment,
        last_result=result_of(ended, party.members) if ended else None,
        is_idle=member.is_idle,
    )


def result_of(pairing: Pairing, members: Mapping[str, PartyMember]) -> PairingResult:
    names = {side: members[key].called for side, key in pairing.keys.items()}
    cheater = pairing.verdict.cheater if pairing.verdict else None
    both = pairing.verdict is not None and len(pairing.verdict.cheats) > 1
    return PairingResult(pairing.number, names, pairing.winner, pairing.is_walkover, cheater, both)


def view_of(
    party: Party,
    table: list[Standing],
    present: Collection[str],
    live: tuple[LiveMatch, ...],
    wanted: int | None,
    last_champions: tuple[str, ...],
) -> PartyView:
    opened = party.opened
    results = (result_of(each, party.members) for each in reversed(party.ended[-_RESULTS_SHOWN:]))
    return PartyView(
        organiser=opened.name,
        phase=party.phase,
        rules=opened.rules,
        clock=opened.clock,
        round=party.round,
        swiss_rounds=opened.swiss_rounds,
        wanted=wanted,
        rows=tuple(_rows(party, table, present)),
        live=live,
        results=tuple(results),
        next=tuple(_next(party, present)),
        last_champions=last_champions,
    )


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
    ranked = {row.key: row for row in table} if any(row.points for row in table) else {}
    for key in dict.fromkeys([*ranked, *party.members]):
        member, row = party.members[key], ranked.get(key)
        # A name that the organiser removed at the door is not put back on the television.
        if member.status == "removed" and not (party.met[key] or key in party.byes):
            continue
        who = MemberRow(member.number, member.called, _presence(party, member, present))
        who = replace(who, head_start=member.head_start, is_idle=member.is_idle)
        who = replace(who, is_a_phone=member.kind == "phone")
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
    )


def _presence(party: Party, member: PartyMember, present: Collection[str]) -> Presence:
    if member.status != "in":
        return member.status
    if member.key not in present:
        return "absent"
    return "playing" if party.open_for(member.key) else "waiting"


def _next(party: Party, present: Collection[str]) -> Iterator[tuple[str, str]]:
    """In a league: each waiting member, with the opponent whose match began first."""
    if party.opened.swiss_rounds or party.phase != "playing":
        return
    busy = [key for pairing in party.open.values() for key in pairing.keys.values()]
    for member in party.members.values():
        if _presence(party, member, present) == "waiting" and (
            other := next((key for key in busy if key not in party.met[member.key]), None)
        ):
            busy.remove(other)
            yield member.called, party.members[other].called
