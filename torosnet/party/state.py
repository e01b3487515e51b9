"""Where a party stands. It follows from the log and the records, so anyone can work it out."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from torosnet.core import names, standings
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, Rules, SideName
from torosnet.core.standings import Standing, Tally
from torosnet.core.verdict import Verdict
from torosnet.errors import N_, InputError
from torosnet.party import log

Phase = Literal["gathering", "playing", "paused", "over"]


@dataclass
class PartyMember:
    """A player who has entered the party. `number` counts from 1, in the order of entering."""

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
    round: int | None = None
    match: str | None = None
    stop: log.Stopped | None = None
    end: log.Decided | log.Walkover | None = None
    verdict: Verdict | None = None
    # It counted for nobody, and its two members were paired again straight away.
    is_replayed: bool = False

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

    def side_of(self, key: str) -> SideName:
        return "host" if self.keys["host"] == key else "guest"


def against(losers: Collection[SideName]) -> SideName | None:
    """The side that wins if these lose."""
    return OTHER[next(iter(losers))] if len(losers) == 1 else None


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

    def open_for(self, key: str) -> Pairing | None:
        latest = self._latest.get(key)
        return latest if latest and not latest.end else None

    def key_of(self, player: str) -> str:
        """`player` is a member's name, or one like it, or the start of their key."""
        members = self.members.values()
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
        for pairing in self.ended:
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
        is_first_version = self.opened.v == 1
        named = (
            replace(tally, name=self.members[tally.key].name, other_rules=0)
            for tally in (self._first_tallies() if is_first_version else self.tallies())
        )
        return standings.rank_by_attempts(named) if is_first_version else standings.rank(named)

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
            case log.Entered(key, name, kind) if key not in self.members:
                self.members[key] = PartyMember(
                    len(self.members) + 1, key, name, kind, own_name=name
                )
                self.met[key] = Counter()
                self._tell_apart()
            case log.Renamed(key, name):
                self.members[key].name = name
                self._tell_apart()
            case log.StatusChanged(key, status, is_idle):
                self.members[key].status, self.members[key].is_idle = status, is_idle
            case log.HeadStartGiven(key, attempts) if attempts < self.opened.rules.max_attempts:
                self.members[key].head_start = attempts
            case log.PhaseChanged(phase):
                self.phase = phase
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

    def _tell_apart(self) -> None:
        for key, called in names.told_apart(
            {key: m.name for key, m in self.members.items()}
        ).items():
            self.members[key].called = called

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
        keys = dict(zip(SIDES, (host, guest), strict=True))
        called = {side: self.members[key].name for side, key in keys.items()}
        # If both have a head start, only the difference counts.
        lead = self.members[host].head_start - self.members[guest].head_start
        head_start = ("host" if lead > 0 else "guest", abs(lead)) if lead else None
        rules = replace(self.opened.rules, head_start=head_start)
        pairing = Pairing(len(self.pairings) + 1, keys, called, rules, self.round or None)
        self.pairings[pairing.number] = self.open[pairing.number] = pairing
        self._latest[host] = self._latest[guest] = pairing
        return pairing
