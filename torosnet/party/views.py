"""What a party shows. A `PartyView` is the same for everyone, and holds no secret."""

from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from torosnet.core.entries import Count, Hex32, Name
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, Attempt, Rules, SideName
from torosnet.core.standings import Standing
from torosnet.party import log
from torosnet.party.state import Member, Pairing, Party, Phase

# A view must fit in one message.
_MOST_ROWS = 80
_RESULTS_SHOWN = 5

Presence = Literal["playing", "waiting", "absent", "away", "left", "removed"]


class Row(Struct, frozen=True):
    """A member's line in the table. `member` counts from 1, in the order of entering."""

    member: Count
    name: str
    presence: Presence
    # None until they have a result.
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


class Result(Struct, frozen=True):
    """How a pairing ended."""

    pairing: Count
    names: Annotated[dict[SideName, str], Meta(min_length=2)]
    winner: SideName | None
    is_walkover: bool
    cheater: SideName | None


class PartyView(Struct, frozen=True):
    organiser: Name
    phase: Phase
    rules: Rules
    clock: Count | None
    round: Count
    swiss_rounds: Count | None
    # How many players it waits for, if it starts by itself.
    wanted: Count | None
    rows: tuple[Row, ...]
    live: tuple[LiveMatch, ...]
    # The latest first.
    results: tuple[Result, ...]
    # Who is waiting for whom.
    next: tuple[tuple[str, str], ...]
    last_champions: tuple[str, ...]


class Assignment(Struct, frozen=True):
    """The match that a member is to play now. The names are those to sign."""

    pairing: Count
    side: SideName
    name: Name
    opponent_name: Name
    opponent_key: Hex32
    rules: Rules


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
    last_result: Result | None


def place_of(party: Party, key: str) -> Place | None:
    if not (member := party.members.get(key)):
        return None
    assignment = None
    if latest := party.open_for(key):
        side, names = latest.side_of(key), latest.names
        other = OTHER[side]
        assignment = Assignment(
            latest.number, side, names[side], names[other], latest.keys[other], latest.rules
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
    )


def result_of(pairing: Pairing, members: Mapping[str, Member]) -> Result:
    names = {side: members[key].called for side, key in pairing.keys.items()}
    cheater = pairing.verdict.cheater if pairing.verdict else None
    return Result(pairing.number, names, pairing.winner, pairing.is_walkover, cheater)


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
        rows=tuple(_rows(party, table, present))[:_MOST_ROWS],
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


def _rows(party: Party, table: list[Standing], present: Collection[str]) -> Iterator[Row]:
    ranked = {row.key: row for row in table}
    others = [key for key, each in party.members.items() if each.is_taking_part]
    members = [party.members[key] for key in dict.fromkeys([*ranked, *others])]
    for member in members:
        who = (member.number, member.called, _presence(party, member, present))
        if row := ranked.get(member.key):
            yield Row(
                *who,
                rank=row.rank,
                points=row.points,
                awarded=row.awarded,
                results=(row.wins, row.draws, row.losses),
                cheated=row.cheated,
                mean=round(100 * row.mean_attempts) if row.mean_attempts else None,
                head_starts=row.head_starts,
                head_start=member.head_start,
            )
        else:
            yield Row(*who, head_start=member.head_start)


def _presence(party: Party, member: Member, present: Collection[str]) -> Presence:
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
