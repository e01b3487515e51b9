"""Where a party stands. It follows from the log and the records, so anyone can work it out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from torosnet.core import standings
from torosnet.core.names import told_apart
from torosnet.core.referee import Referee
from torosnet.core.rules import SIDES, Rules, SideName
from torosnet.core.verdict import Verdict
from torosnet.party import log

Phase = Literal["gathering", "playing", "paused", "over"]


@dataclass
class Member:
    """A player who has entered the party. `number` counts from 1, in the order of entering."""

    number: int
    key: str
    name: str
    kind: log.Kind
    status: log.Status = "in"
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
    end: log.Decided | log.Walkover | None = None
    verdict: Verdict | None = None

    @property
    def is_proved(self) -> bool:
        """A record that gives a result outweighs a walkover."""
        return self.verdict is not None and standings.counts(self.verdict)

    @property
    def is_walkover(self) -> bool:
        return isinstance(self.end, log.Walkover) and not self.is_proved

    @property
    def winner(self) -> SideName | None:
        if self.verdict and self.is_proved:
            return self.verdict.winner
        return self.end.winner if isinstance(self.end, log.Walkover) else None

    def side_of(self, key: str) -> SideName:
        return "host" if self.keys["host"] == key else "guest"


class Party:
    """The members, the pairings and the table. Only `apply` and a pairing's verdict change it."""

    def __init__(self, opened: log.Opened) -> None:
        self.opened, self.id = opened, log.id_of(opened)
        self.phase: Phase = "gathering"
        self.members: dict[str, Member] = {}
        self.pairings: dict[int, Pairing] = {}
        # The pairings that have yet to end, by number; and those that have, in that order.
        self.open: dict[int, Pairing] = {}
        self.ended: list[Pairing] = []
        self.round = 0
        self.byes: list[str] = []
        # For each member, how often they have been paired with each other one.
        self.met: dict[str, Counter[str]] = {}
        self.last_ended: dict[str, Pairing] = {}
        self._latest: dict[str, Pairing] = {}

    def open_for(self, key: str) -> Pairing | None:
        latest = self._latest.get(key)
        return latest if latest and not latest.end else None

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

    def tallies(self) -> Iterator[standings.Tally]:
        """The records' results and the organiser's awards, under the names used at the party."""
        awarded = list(self.byes)
        for pairing in self.ended:
            for tally in standings.tallies(pairing.verdict) if pairing.verdict else ():
                yield replace(tally, name=self.members[tally.key].name)
            if pairing.is_walkover and pairing.winner:
                awarded.append(pairing.keys[pairing.winner])
        for key in awarded:
            yield standings.award(key, self.members[key].name, self.opened.time)

    def standings(self) -> list[standings.Standing]:
        return standings.rank(self.tallies())

    def _apply(self, fact: log.Fact) -> None:
        match fact:
            case log.Entered(key, name, kind) if key not in self.members:
                self.members[key] = Member(len(self.members) + 1, key, name, kind)
                self.met[key] = Counter()
                self._tell_apart()
            case log.Renamed(key, name):
                self.members[key].name = name
                self._tell_apart()
            case log.StatusChanged(key, status):
                self.members[key].status = status
            case log.HeadStartGiven(key, attempts) if attempts < self.opened.rules.max_attempts:
                self.members[key].head_start = attempts
            case log.PhaseChanged(phase):
                self.phase = phase
            case log.Paired(host, guest):
                self._pair(host, guest)
            case log.Round(pairs, bye):
                self.round += 1
                for host, guest in pairs:
                    self._pair(host, guest)
                if bye:
                    self.byes.append(self.members[bye].key)
            case log.Begun(number, match) if self.open[number].match is None:
                self.open[number].match = match
            case log.Decided(number) | log.Walkover(number):
                pairing = self.open.pop(number)
                pairing.end = fact
                self.ended.append(pairing)
                self.last_ended |= dict.fromkeys(pairing.keys.values(), pairing)
            case _:
                raise log.LogDamage

    def _tell_apart(self) -> None:
        for key, called in told_apart({key: m.name for key, m in self.members.items()}).items():
            self.members[key].called = called

    def _pair(self, host: str, guest: str) -> None:
        if host == guest or self.open_for(host) or self.open_for(guest):
            raise log.LogDamage
        # Both are looked up first, so that an unknown key changes nothing.
        met_by_host, met_by_guest = self.met[host], self.met[guest]
        met_by_host[guest] += 1
        met_by_guest[host] += 1
        keys = dict(zip(SIDES, (host, guest), strict=True))
        names = {side: self.members[key].name for side, key in keys.items()}
        # If both have a head start, only the difference counts.
        lead = self.members[host].head_start - self.members[guest].head_start
        head_start = ("host" if lead > 0 else "guest", abs(lead)) if lead else None
        rules = replace(self.opened.rules, head_start=head_start)
        pairing = Pairing(len(self.pairings) + 1, keys, names, rules, self.round or None)
        self.pairings[pairing.number] = self.open[pairing.number] = pairing
        self._latest[host] = self._latest[guest] = pairing
