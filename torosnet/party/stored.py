"""Works a party out again from its log and its records, wherever those are kept."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from torosnet.core import record
from torosnet.core.crypto import SigningKey
from torosnet.core.referee import Referee
from torosnet.core.standings import Standing
from torosnet.core.verdict import Finding
from torosnet.errors import InputError
from torosnet.party import log
from torosnet.party.state import Pairing, Party

# Given a match's id: for each copy of its record, a name and the text in chunks.
FindRecord = Callable[[str], Iterable[tuple[str, Iterable[str]]]]


@dataclass
class StoredParty:
    """`party` is None if not even the log's first line is sound."""

    party: Party | None = None
    end_of_log: log.Log = field(default_factory=log.Log)
    sound_lines: list[str] = field(default_factory=list)
    facts: list[log.Fact] = field(default_factory=list)
    # Whether any line follows those. A crash may leave part of one, which is no loss.
    has_damage: bool = False
    # The pairings whose record is damaged, or does not give the result that the log says it gives.
    unproved: list[Pairing] = field(default_factory=list)
    # The log names a match whose sound record shows that it was no match of this party.
    is_contradicted: bool = False

    @property
    def table(self) -> list[Standing] | None:
        """None if any part of the party is missing, since the table could then be another."""
        is_whole = not (self.has_damage or self.unproved)
        return self.party.standings() if self.party and is_whole else None


def read(text: str, find: FindRecord) -> StoredParty:
    stored = read_log(text)
    if stored.party:
        judge(stored, stored.party.ended, find)
    return stored


def read_log(text: str, *, is_trusted: bool = False) -> StoredParty:
    """The party as far as its log is sound. No pairing has a verdict yet."""
    stored = StoredParty()
    lines = [line for line in text.split("\n") if line.strip()]
    with suppress(log.LogDamage):
        for line, fact in zip(
            lines, stored.end_of_log.read(lines, is_trusted=is_trusted), strict=True
        ):
            if stored.party:
                stored.party.apply(fact)
            elif isinstance(fact, log.Opened):
                stored.party = Party(fact, stored.end_of_log.party_id)
            stored.sound_lines.append(line)
            stored.facts.append(fact)
    partial_lines = 0 if text.endswith("\n") else 1
    stored.has_damage = len(lines) - len(stored.sound_lines) > partial_lines
    return stored


def judge(stored: StoredParty, pairings: Iterable[Pairing], find: FindRecord) -> None:
    """Give each of these pairings the verdict of its record, and note those that lack one."""
    assert stored.party
    unproved = []
    for pairing in pairings:
        referee, damage = _merged(pairing, find)
        fits = stored.party.is_match_for(pairing, referee)
        stored.is_contradicted |= not fits and referee.match == pairing.match
        pairing.verdict = referee.verdict(damage) if fits and referee.match else None
        is_needed = isinstance(pairing.end, log.Decided) or (damage and referee.match)
        if is_needed and not pairing.is_proved:
            unproved.append(pairing)
    stored.unproved = unproved


def with_void(stored: StoredParty, pairings: Collection[int], key: SigningKey) -> list[str]:
    """The log's lines, signed again so that these decided pairings are walkovers for nobody."""
    facts = stored.facts
    ends = [
        place
        for place, fact in enumerate(facts)
        if isinstance(fact, log.Decided | log.Walkover) and fact.pairing in pairings
    ]
    lines, left = stored.sound_lines[: ends[0]], set(pairings)
    end_of_log = read_log("\n".join(lines)).end_of_log
    for fact in facts[ends[0] :]:
        if isinstance(fact, log.Decided | log.Walkover) and fact.pairing in pairings:
            # A pairing has two ends if a record replaced its walkover.
            if fact.pairing not in left:
                continue
            left.remove(fact.pairing)
            fact = log.Walkover(fact.pairing, None)
        lines.append(end_of_log.sign(fact, key).decode())
    return [line.strip() for line in lines]


def referee_of(party: Party, pairing: Pairing, find: FindRecord) -> Referee:
    """The pairing's record so far. The referee is empty if it is another match's record."""
    referee, _damage = _merged(pairing, find)
    return referee if party.is_match_for(pairing, referee) else Referee()


def _merged(pairing: Pairing, find: FindRecord) -> tuple[Referee, list[Finding]]:
    """The sound entries of all the copies. Damage counts only if no copy is whole."""
    referee, damage, has_whole_copy = Referee(), [], False
    for name, chunks in find(pairing.match) if pairing.match else ():
        with suppress(InputError):
            found = record.read_into(referee, chunks, name)
            damage += found
            has_whole_copy |= not found
    return referee, [] if has_whole_copy else damage
