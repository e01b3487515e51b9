"""Works a party out again from its log and its records, wherever those are kept."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from torosnet.core import record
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
    """Check the log, and give each pairing that has ended the verdict of its record."""
    stored = StoredParty()
    lines = [line for line in text.split("\n") if line.strip()]
    with suppress(log.LogDamage):
        for line, fact in zip(lines, stored.end_of_log.read(lines), strict=True):
            if stored.party:
                stored.party.apply(fact)
            elif isinstance(fact, log.Opened):
                stored.party = Party(fact, stored.end_of_log.party_id)
            stored.sound_lines.append(line)
    partial_lines = 0 if text.endswith("\n") else 1
    stored.has_damage = len(lines) - len(stored.sound_lines) > partial_lines
    if not stored.party:
        return stored
    for pairing in stored.party.ended:
        referee, damage = _merged(pairing, find)
        fits = stored.party.is_match_for(pairing, referee)
        stored.is_contradicted |= not fits and referee.match == pairing.match
        pairing.verdict = referee.verdict(damage) if fits and referee.match else None
        is_needed = isinstance(pairing.end, log.Decided) or (damage and referee.match)
        if is_needed and not pairing.is_proved:
            stored.unproved.append(pairing)
    return stored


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
