"""What a party shows. A `PartyView` is the same for everyone, and holds no secret."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from torosnet.core import runs
from torosnet.core.entries import Count, Hex32, Name
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, Attempt, Rules, SideName
from torosnet.core.standings import Standing
from torosnet.core.verdict import Round
from torosnet.party import log
from torosnet.party.actions import Door
from torosnet.party.awards import Feat
from torosnet.party.stalling import Countdown
from torosnet.party.state import Pairing, Party, PartyMember, Phase

_RESULTS_SHOWN = 5

Presence = Literal["playing", "waiting", "absent", "away", "left", "removed"]
# What comes for a member who has no match now: perhaps more play, a Swiss round sat out, or the
# podium, because they have played all that there is or because time is nearly up. A teammate
# who came after their team was paired waits for its next match.
Outlook = Literal["more", "bye", "done", "no_time", "next_match"]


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
    # The number of their animal and colour. A team has one for each player.
    looks: tuple[Count, ...] = ()


class Teammate(Struct, frozen=True):
    """`team` is 0 for one who has yet to be dealt."""

    name: str
    look: Count
    team: Count
    presence: Presence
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
    countdown: Countdown | None = None
    # Whether a secret has yet to be chosen.
    is_choosing: bool = False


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


class Reveal(Struct, frozen=True):
    """The secret that a side was after, its attempts at it, and whether it `is_cracked`."""

    secret: str
    attempts: Count
    is_cracked: bool
    head_start: Count = 0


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
    # The last round that was played to its end and revealed, and the rounds that each side won.
    reveals: dict[SideName, Reveal] = {}
    wins: tuple[Count, Count] = (0, 0)


class Award(Struct, frozen=True):
    name: str
    feat: Feat


class PastPlace(Struct, frozen=True):
    """A row of the last evening's table."""

    rank: Count
    name: str
    score: int
    is_a_race: bool
    looks: tuple[Count, ...]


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
    door: Door = "open"
    # In a party of teams: their size, the people, and in the lobby the teams that can be chosen.
    team_size: Count | None = None
    teammates: tuple[Teammate, ...] = ()
    teams: tuple[Count, ...] = ()
    # How much of the evening has been played, of how much: in matches, rounds or heats.
    progress: tuple[Count, Count] = (0, 0)
    # About how many minutes the rest will take.
    estimate: Count | None = None
    # Whoever has the bye in this Swiss round.
    bye: str | None = None
    # The result that has just come. While there is one, the podium waits.
    moment: PairingResult | None = None
    awards: tuple[Award, ...] = ()
    last_evening: tuple[PastPlace, ...] = ()
    # How many rows were left out, so that the view fits in a message to a computer.
    left_out: Count = 0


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
    outlook: Outlook = "more"


def place_of(
    party: Party, key: str, ends_at: int | None = None, *, is_out_of_time: bool = False
) -> Place | None:
    """A teammate has their team's place, under their own name."""
    person, member = party.person(key), party.member_for(key)
    if not person:
        return None
    if not member:
        return _place(party, person, None, None, None)
    latest, ended = party.open_for(member.key), party.last_ended.get(member.key)
    place = _place(party, member, latest, ended, ends_at)
    if not latest:
        outlook = _outlook(party, member.key)
        place = replace(place, outlook="no_time" if is_out_of_time else outlook)
    if person is member:
        return place
    is_seated = latest and key in latest.teammates[latest.side_of(member.key)]
    is_idle = member.is_idle and person.status == "in"
    return replace(
        place,
        name=person.name,
        status="left" if is_idle else person.status,
        is_idle=is_idle,
        assignment=place.assignment if is_seated else None,
        outlook="next_match" if latest and not is_seated else place.outlook,
    )


def _outlook(party: Party, key: str) -> Outlook:
    if party.heat_count:
        return "done" if len(party.heats) == party.heat_count else "more"
    if rounds := party.opened.swiss_rounds:
        is_resting = party.sitting_out == key and party.open
        return "bye" if is_resting else "done" if party.round >= rounds else "more"
    others = (m for m in party.members.values() if m.key != key and m.is_taking_part)
    has_more = party.phase == "gathering" or any(m.key not in party.met[key] for m in others)
    return "more" if has_more else "done"


def keepers_place(party: Party, run: Pairing) -> Place:
    """For the keeper of one run, the party is over when the run is."""
    keeper = party.player(run.keys["host"])
    if run.end:
        return replace(_place(party, keeper, None, run, None), phase="over")
    return _place(party, keeper, run, None, None)


def _place(
    party: Party,
    member: PartyMember,
    latest: Pairing | None,
    ended: Pairing | None,
    ends_at: int | None,
) -> Place:
    key, assignment = member.key, None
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
        member=0 if key in party.teammates else member.number,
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
    if rounds := [r for r in (pairing.verdict.rounds if pairing.verdict else ()) if r.is_checked]:
        host, guest = (sum(each.winner == side for each in rounds) for side in SIDES)
        result = replace(result, reveals=dict(_reveals(pairing, rounds[-1])), wins=(host, guest))
    if party.keeper:
        return replace(result, cost=party.cost_of(pairing), cracked_in=pairing.cracked_in)
    return result


def _reveals(pairing: Pairing, last: Round) -> Iterator[tuple[SideName, Reveal]]:
    for side in SIDES:
        if secret := last.hand(OTHER[side]).secret:
            hand = last.hand(side)
            attempts, is_cracked = len(hand.attempts), hand.state == "cracked"
            head_start = attempts - pairing.rules.cost(side, attempts)
            yield side, Reveal(secret, attempts, is_cracked, head_start)


def view_of(
    party: Party, table: list[Standing], present: Collection[str], looks: Mapping[str, int]
) -> PartyView:
    """All that follows from the log and from who is here. `looks` are by each person's key."""
    opened = party.opened
    results = (result_of(each, party) for each in reversed(party.ended[-_RESULTS_SHOWN:]))
    return PartyView(
        organiser=opened.name,
        phase=party.phase,
        rules=opened.rules,
        clock=opened.clock,
        round=party.round,
        swiss_rounds=opened.swiss_rounds,
        wanted=None,
        rows=tuple(_rows(party, table, present, looks)),
        live=(),
        results=tuple(results),
        next=tuple(_next(party, present)),
        last_champions=(),
        team_size=party.team_size,
        bye=party.members[party.sitting_out].called if party.sitting_out and party.open else None,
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
    return max(1, 8 // max(matches, 1))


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


def has_results(table: list[Standing]) -> bool:
    return any(row.points or row.mean_attempts or row.heats for row in table)


def _rows(
    party: Party, table: list[Standing], present: Collection[str], looks: Mapping[str, int]
) -> Iterator[MemberRow]:
    ranked = {row.key: row for row in table} if has_results(table) else {}
    totals = Counter(row.attempts for row in table)
    for key in dict.fromkeys([*ranked, *party.members]):
        member, row = party.members[key], ranked.get(key)
        # A name that the organiser removed at the door is not put back on the television.
        if member.status == "removed" and not (
            key in party.last_ended or party.open_for(key) or key in party.byes
        ):
            continue
        who = MemberRow(member.number, member.called, presence(party, member, present))
        who = replace(who, head_start=member.head_start, is_idle=member.is_idle)
        own = tuple(looks[each.key] for each in party.people_of(key))
        who = replace(who, is_a_phone=member.kind == "phone", looks=own)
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


def presence(party: Party, member: PartyMember, present: Collection[str]) -> Presence:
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
        if presence(party, member, present) == "waiting" and (
            other := next((key for key in busy if key not in party.met[member.key]), None)
        ):
            busy.remove(other)
            yield member.called, party.members[other].called
