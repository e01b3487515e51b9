"""Where a party stands. It follows from the log and the records, so anyone can work it out."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from torosnet.core import names, runs, standings
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, Rules, SideName
from torosnet.core.standings import Standing, Tally
from torosnet.core.verdict import Verdict
from torosnet.errors import N_, InputError
from torosnet.party import log

Phase = Literal["gathering", "playing", "paused", "over"]


@dataclass
class PartyMember:
    """A player who has entered the party, or a teammate.

    `number` counts from 1, in the order of entering. Teammates are counted apart.
    """

    number: int
    key: str
    name: str
    kind: log.Kind
    # The name that they came in with. The organiser may change `name`, for this party only.
    own_name: str
    status: log.Status = "in"
    # The party has stopped waiting for them, though they did not say that they were leaving.
    is_idle: bool = False
    head_start: int = 0
    # The name as it is shown: with the key's words, if it looks like another member's.
    called: str = ""
    # For a teammate: the key of their team.
    team: str | None = None

    @property
    def is_taking_part(self) -> bool:
        return self.status in ("in", "away")


@dataclass
class Pairing:
    """Two members who are to play one match. `verdict` is its record's, once it has ended."""

    number: int
    keys: dict[SideName, str]
    # The names when the pairing was made. Both sides sign these, even after a change of name.
    names: dict[SideName, str]
    rules: Rules
    # Its Swiss round, or its heat.
    round: int | None = None
    match: str | None = None
    stop: log.Stopped | None = None
    end: log.Decided | log.Walkover | None = None
    verdict: Verdict | None = None
    # It counted for nobody, and its two members were paired again straight away.
    is_replayed: bool = False
    # For a run that was cracked: when, in milliseconds from the start of its heat.
    ms: int | None = None
    # For each side that is a team: who was there when the pairing was made. Nobody else is seated.
    teammates: dict[SideName, tuple[str, ...]] = field(default_factory=dict)

    @property
    def is_proved(self) -> bool:
        """A record that gives a result outweighs a walkover."""
        return self.verdict is not None and standings.counts(self.verdict)

    @property
    def is_walkover(self) -> bool:
        return isinstance(self.end, log.Walkover) and not self.is_proved

    @property
    def winner(self) -> SideName | None:
        """No walkover goes to a proved cheat, or is kept from the side that was cheated."""
        if self.verdict and self.is_proved:
            return self.verdict.winner
        if not isinstance(self.end, log.Walkover):
            return None
        return (
            against(self.verdict.cheats)
            if self.verdict and self.verdict.cheats
            else self.end.winner
        )

    @property
    def cracked_in(self) -> int | None:
        """For a run."""
        return runs.cracked_in(self.verdict)

    def side_of(self, key: str) -> SideName:
        return "host" if self.keys["host"] == key else "guest"


@dataclass
class Heat:
    """Each runner's run, by key. Once it is over, it has its length in milliseconds."""

    runs: dict[str, Pairing] = field(default_factory=dict)
    ms: int | None = None


def against(losers: Collection[SideName]) -> SideName | None:
    """The side that wins if these lose."""
    return OTHER[next(iter(losers))] if len(losers) == 1 else None


def _tell_apart(players: dict[str, PartyMember]) -> None:
    for key, called in names.told_apart({key: each.name for key, each in players.items()}).items():
        players[key].called = called


class Party:
    """The members, the pairings and the table. Only `apply` and a pairing's verdict change it."""

    def __init__(self, opened: log.Opened, party_id: str) -> None:
        self.opened, self.id = opened, party_id
        self.phase: Phase = "gathering"
        self.members: dict[str, PartyMember] = {}
        self.pairings: dict[int, Pairing] = {}
        # The pairings that have yet to end, by number; and those that have, in that order.
        self.open: dict[int, Pairing] = {}
        self.ended: list[Pairing] = []
        self.round = 0
        self.byes: list[str] = []
        # Whoever has the bye in the latest round.
        self.sitting_out: str | None = None
        # For each member, how often they have been paired with each other one.
        self.met: dict[str, Counter[str]] = {}
        self.last_ended: dict[str, Pairing] = {}
        self._latest: dict[str, Pairing] = {}
        # In a race: how many heats it has, those that have started, and who keeps the secrets.
        self.heat_count: int | None = None
        self.heats: list[Heat] = []
        self.keeper: PartyMember | None = None
        self.is_cut_short = False
        # In a party of teams: the most that a team holds, and the people who play in them.
        self.team_size: int | None = None
        self.teammates: dict[str, PartyMember] = {}
        # Every key that a teammate has had as their team.
        self.teams: set[str] = set()

    @property
    def people(self) -> dict[str, PartyMember]:
        """Everyone who came in, bots too: the teammates, and the members that are no teams."""
        if not self.teammates:
            return self.members
        return {k: m for k, m in self.members.items() if k not in self.teams} | self.teammates

    def person(self, key: str) -> PartyMember | None:
        return self.teammates.get(key) or self.members.get(key)

    def member_for(self, key: str) -> PartyMember | None:
        """The member that this person is, or plays for. A team is none until play starts."""
        return self.members.get(self.teammates[key].team or "" if key in self.teammates else key)

    def people_of(self, key: str) -> list[PartyMember]:
        """Those who have played for this member: its teammates, or else itself."""
        if key not in self.teams:
            return [self.members[key]] if key in self.members else []
        return [each for each in self.teammates.values() if each.team == key]

    @property
    def game(self) -> log.Game:
        keeper = self.keeper.key if self.keeper else None
        return log.Game(self.opened.rules, self.opened.swiss_rounds, self.heat_count, keeper)

    @property
    def open_heat(self) -> Heat | None:
        return self.heats[-1] if self.heats and self.heats[-1].ms is None else None

    def player(self, key: str) -> PartyMember:
        """A member, or a race's keeper."""
        return self.keeper if self.keeper and key == self.keeper.key else self.members[key]

    def cost_of(self, run: Pairing | None) -> int:
        """A heat that a member missed has no run."""
        return runs.cost(run.rules, run.cracked_in) if run else runs.cost(self.opened.rules, None)

    def open_for(self, key: str) -> Pairing | None:
        latest = self._latest.get(key)
        return latest if latest and not latest.end else None

    def key_of(self, player: str) -> str:
        """`player` is a teammate's or a member's name, or one like it, or the start of a key."""
        # A team of one has its player's name.
        taken = {each.name for each in self.teammates.values()}
        others = (
            m for m in self.members.values() if m.key not in self.teams or m.name not in taken
        )
        members = [*self.teammates.values(), *others]
        found = (
            [m for m in members if names.same(m.called, player)]
            or [m for m in members if names.same(m.name, player)]
            or [m for m in members if names.alike(m.called, player) or names.alike(m.name, player)]
            or [m for m in members if len(player) >= 8 and m.key.startswith(player)]
        )
        if len(found) > 1:
            said = N_("That could be any of these: {names}. Give one of them in full.")
            raise InputError("unknown_player", said, names=", ".join(m.called for m in found))
        if not found:
            said = N_("No player here is called {name}. Give the name as the table shows it.")
            raise InputError("unknown_player", said, name=player)
        return found[0].key

    def apply(self, fact: log.Fact) -> None:
        if self.phase == "over":
            raise log.LogDamage
        try:
            self._apply(fact)
        except KeyError as error:
            raise log.LogDamage from error

    def is_match_for(self, pairing: Pairing, referee: Referee) -> bool:
        """Whether the entries are by the pairing's players, for it, under its rules."""
        offer = referee.offer
        return offer is None or (
            offer.is_for(self.id, pairing.number)
            and (referee.rules, offer.clock) == (pairing.rules, self.opened.clock)
            and all(player.key == pairing.keys[side] for side, player in referee.players.items())
            and (referee.match is None or pairing.match in (None, referee.match))
        )

    def tallies(self) -> Iterator[Tally]:
        """Each result, and a blank tally for each member, so that everyone has a row."""
        yield from (self._blank(key) for key in self.members)
        yield from (replace(self._blank(key), byes=1) for key in self.byes)
        for pairing in () if self.keeper else self.ended:
            yield from self._proved(pairing)
            if pairing.is_walkover and (side := pairing.winner):
                winner, loser = pairing.keys[side], pairing.keys[OTHER[side]]
                yield replace(self._blank(winner), opponent=loser, walkovers=1)
                yield replace(self._blank(loser), opponent=winner, forfeits=1)

    def signers(self) -> set[str]:
        """The members whose own signatures show that they played here."""
        return {key for each in self.ended if each.verdict for key in each.keys.values()}

    def standings(self) -> list[Standing]:
        """The party's own table, under the names that are used at it."""
        if self.keeper:
            return standings.rank_runners(map(self._runner, self.members.values()))
        is_first_version = self.opened.v == 1
        named = (
            replace(tally, name=self.members[tally.key].name, other_rules=0)
            for tally in (self._first_tallies() if is_first_version else self.tallies())
        )
        if is_first_version:
            return standings.rank_by_attempts(named)
        return standings.rank(named, per_match=self.is_cut_short)

    def _runner(self, member: PartyMember) -> Standing:
        """Over the heats that have ended."""
        heats = [(heat.runs.get(member.key), heat.ms) for heat in self.heats if heat.ms is not None]
        own = [run for run, _ms in heats if run]
        cracks = [attempts for run in own if (attempts := run.cracked_in)]
        times = (
            run.ms if run and run.cracked_in and run.ms is not None else ms for run, ms in heats
        )
        costs = tuple(self.cost_of(run) for run, _ms in heats)
        return Standing(
            *(0, member.name, member.key, 0, len(own), 0, 0, 0),
            mean_attempts=sum(cracks) / len(cracks) if cracks else None,
            rating=standings.AVERAGE_RATING,
            cheated=sum(run.verdict is not None and "guest" in run.verdict.cheats for run in own),
            head_starts=sum(run.rules.head_start is not None for run in own),
            attempts=sum(costs),
            heats=costs,
            seconds=sum(times) / 1000,
        )

    def _first_tallies(self) -> Iterator[Tally]:
        """In a log of version 1 a walkover is like a bye: it gives points, and is no match."""
        awarded = list(self.byes)
        for pairing in self.ended:
            yield from self._proved(pairing)
            if pairing.is_walkover and isinstance(pairing.end, log.Walkover) and pairing.end.winner:
                awarded.append(pairing.keys[pairing.end.winner])
        yield from (replace(self._blank(key), byes=1) for key in awarded)

    def _proved(self, pairing: Pairing) -> Iterator[Tally]:
        if pairing.verdict and (pairing.is_proved or pairing.verdict.cheater):
            for tally in standings.tallies(pairing.verdict):
                yield replace(tally, name=self.members[tally.key].own_name)

    def _blank(self, key: str) -> Tally:
        return Tally(key, "", self.members[key].own_name, self.opened.time)

    def _apply(self, fact: log.Fact) -> None:
        match fact:
            case log.Entered(key, name, kind) if (
                key not in self.members and key != self.game.keeper
            ):
                self.members[key] = PartyMember(
                    len(self.members) + 1, key, name, kind, own_name=name
                )
                self.met[key] = Counter()
                _tell_apart(self.members)
            case log.Renamed(key, name):
                self.members[key].name = name
                _tell_apart(self.members)
            case log.InTeams(size):
                self.team_size = size
            case log.Teammate(key, name, team, status, head_start):
                new = PartyMember(len(self.teammates) + 1, key, name, "phone", own_name=name)
                person = self.teammates.setdefault(key, new)
                person.name, person.team, person.status = name, team, status
                person.head_start = head_start
                self.teams |= {team} if team else set()
                _tell_apart(self.teammates)
            case log.StatusChanged(key, status, is_idle):
                self.members[key].status, self.members[key].is_idle = status, is_idle
            case log.HeadStartGiven(key, attempts) if attempts < self.opened.rules.max_attempts:
                self.members[key].head_start = attempts
            case log.PhaseChanged(phase):
                self.phase = phase
            case log.Game() if not (self.pairings or self.round or self.heats):
                self._change_game(fact)
            case log.Paired() | log.SwissRound() | log.Unplayed() | log.CutShort() if (
                not self.keeper
            ):
                self._apply_to_matches(fact)
            case log.Paired() | log.HeatStarted() | log.Timed() | log.HeatOver() if self.keeper:
                self._apply_to_the_race(fact)
            case log.Begun() | log.Stopped() | log.Decided() | log.Walkover():
                self._apply_to_a_pairing(fact)
            case _:
                raise log.LogDamage

    def _change_game(self, game: log.Game) -> None:
        if game.heats is None:
            is_sound = game.keeper is None
        else:
            has_keeper = game.keeper is not None and game.keeper not in self.members
            is_sound = has_keeper and game.swiss_rounds is None and game.rules.rounds == 1
        most = game.rules.max_attempts
        if not is_sound or any(member.head_start >= most for member in self.members.values()):
            raise log.LogDamage
        self.opened = replace(self.opened, rules=game.rules, swiss_rounds=game.swiss_rounds)
        self.heat_count, self.keeper, name = game.heats, None, self.opened.name
        if game.keeper:
            self.keeper = PartyMember(0, game.keeper, name, "bot", name, called=names.shown(name))

    def _apply_to_the_race(self, fact: log.Fact) -> None:
        assert self.keeper and self.heat_count
        heat = self.open_heat
        match fact:
            case log.HeatStarted() if not heat and len(self.heats) < self.heat_count:
                self.heats.append(Heat())
            case log.Paired(self.keeper.key, key) if heat:
                earlier = heat.runs.get(key)
                self._check_free([key])
                # A run is begun again only if this computer lost it, and it ended for nobody.
                if earlier and earlier.end != log.Walkover(earlier.number, None):
                    raise log.LogDamage
                if earlier:
                    earlier.is_replayed = True
                heat.runs[key] = self._open(self.keeper.key, key, len(self.heats))
            case log.Timed(number, ms) if self.pairings[number].ms is None:
                self.pairings[number].ms = ms
            case log.HeatOver(ms) if heat and not self.open:
                heat.ms = ms
            case _:
                raise log.LogDamage

    def _apply_to_matches(self, fact: log.Fact) -> None:
        match fact:
            case log.CutShort():
                self.is_cut_short = True
            case log.Paired(host, guest):
                self._pair(host, guest)
            case log.SwissRound(pairs, bye):
                seated = [key for pair in pairs for key in pair]
                self._check_free([*seated, bye] if bye else seated)
                self.round, self.sitting_out = self.round + 1, bye
                for host, guest in pairs:
                    self._pair(host, guest)
                self.byes += [bye] if bye else []
            case log.Unplayed(winner, absent):
                self._end(log.Walkover(self._pair(winner, absent).number, "host"))

    def _apply_to_a_pairing(self, fact: log.Fact) -> None:
        match fact:
            case log.Begun(number, match) if self.open[number].match is None:
                self.open[number].match = match
            case log.Stopped(number) if self.open[number].stop is None:
                self.open[number].stop = fact
            case log.Decided(number) if isinstance(self.pairings[number].end, log.Walkover):
                self.pairings[number].end = fact
            case log.Decided() | log.Walkover():
                self._end(fact)
            case _:
                raise log.LogDamage

    def _end(self, fact: log.Decided | log.Walkover) -> None:
        pairing = self.open.pop(fact.pairing)
        pairing.end = fact
        self.ended.append(pairing)
        self.last_ended |= dict.fromkeys(pairing.keys.values(), pairing)

    def _check_free(self, keys: list[str]) -> None:
        """This comes before any change, so that a line that does not fit changes nothing."""
        are_members = len(self.members.keys() & keys) == len(keys)
        if not are_members or any(map(self.open_for, keys)):
            raise log.LogDamage

    def _pair(self, host: str, guest: str) -> Pairing:
        self._check_free([host, guest])
        last = self._latest.get(host)
        if last and last is self._latest.get(guest) and last.end == log.Walkover(last.number, None):
            last.is_replayed = last.round == (self.round or None)
        self.met[host][guest] += 1
        self.met[guest][host] += 1
        return self._open(host, guest, self.round or None)

    def _open(self, host: str, guest: str, round: int | None) -> Pairing:
        keys = dict(zip(SIDES, (host, guest), strict=True))
        called = {side: self.player(key).name for side, key in keys.items()}
        # If both have a head start, only the difference counts.
        lead = self.player(host).head_start - self.members[guest].head_start
        head_start = ("host" if lead > 0 else "guest", abs(lead)) if lead else None
        rules = replace(self.opened.rules, head_start=head_start, one_way=bool(self.keeper))
        pairing = Pairing(len(self.pairings) + 1, keys, called, rules, round)
        for side in (side for side in SIDES if keys[side] in self.teams):
            people = self.people_of(keys[side])
            pairing.teammates[side] = tuple(each.key for each in people if each.status == "in")
        self.pairings[pairing.number] = self.open[pairing.number] = pairing
        self._latest[host] = self._latest[guest] = pairing
        return pairing
