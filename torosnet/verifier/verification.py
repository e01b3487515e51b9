"""What `verify` finds: a verdict for each match, whose keys are known, and each party's faults."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from torosnet.core import names
from torosnet.core.rules import SideName
from torosnet.core.verdict import Finding, Outcome, Player, Verdict
from torosnet.errors import N_, InputError, StorageError, TorosnetError
from torosnet.party import games
from torosnet.party.stored import StoredParty, read_log
from torosnet.store.known_players import Familiarity
from torosnet.verifier import files
from torosnet.verifier.sources import Sources, data_dir_if_used


class MatchResult(Struct, frozen=True):
    """One match's verdict, what it was read from, and which of its keys are known here."""

    sources: tuple[str, ...]
    verdict: Verdict
    known: tuple[SideName, ...] = ()
    # Both keys are in this computer's own data folder.
    has_both_keys: bool = False


class KnownKeys:
    """The keys that this computer holds or has played. A folder that cannot be read knows none."""

    def __init__(self) -> None:
        self._data_dir = data_dir_if_used()

    def is_own(self, key: str) -> bool:
        with suppress(StorageError):
            return self._data_dir is not None and self._data_dir.has_key(key)
        return False

    def familiarity(self, player: Player) -> Familiarity:
        """Whether the player's key is "known" here, "new" or "changed".

        It is "changed" if the key is not known, but its name looks like that of an earlier opponent
        or of one of this computer's own players.
        """
        if self.is_own(player.key):
            return "known"
        with suppress(StorageError):
            if self._data_dir:
                known = self._data_dir.known_players.familiarity(player)
                people = self._data_dir.local_players.people() if known == "new" else ()
                return "changed" if any(names.alike(p.name, player.name) for p in people) else known
        return "new"

    def of_a_keeper(self, keeper: Player, organisers: Sequence[str]) -> Familiarity:
        """A keeper signs under its organiser's name with another key, which is no change of key.

        It is as well known as the `organisers` whose logs name it.
        """
        if keeper.key == self._own_keeper:
            return "known"
        found = [self.familiarity(replace(keeper, key=key)) for key in organisers]
        return "known" if "known" in found else "changed" if "changed" in found else "new"

    @cached_property
    def _own_keeper(self) -> str | None:
        with suppress(StorageError):
            # Asking for a key that is not there would make one.
            players = self._data_dir.local_players if self._data_dir else None
            if players and players.first in players.by_key().values():
                return games.keeper_of(players.key_of(players.first)).public
        return None


class Verification:
    """The matches in FILE, FOLDER and MATCH arguments. Copies of one match are judged together."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self.sources = Sources(arguments)
        self._groups = list(self.sources.copies.values())

    def __len__(self) -> int:
        return len(self._groups)

    @property
    def size(self) -> int:
        """How many bytes there are to read."""
        return sum(map(files.size_of, self._groups))

    def results(self, advance: files.Advance = lambda _: None) -> Iterator[MatchResult]:
        keys, verdicts = KnownKeys(), files.verify_each(self._groups, advance)
        for group, verdict in zip(self._groups, verdicts, strict=True):
            players = verdict.players
            known = {side: keys.familiarity(player) for side, player in players.items()}
            if verdict.is_a_run and known.get("host") in ("new", "changed"):
                organisers = self._organisers.get(players["host"].key, [])
                known["host"] = keys.of_a_keeper(players["host"], organisers)
            changed = (
                Finding("changed_key", s, players[s].key) for s in known if known[s] == "changed"
            )
            yield MatchResult(
                tuple(map(files.name_of, group)),
                replace(verdict, findings=(*verdict.findings, *changed)),
                tuple(side for side in known if known[side] == "known"),
                len({each.key for each in players.values() if keys.is_own(each.key)}) > 1,
            )

    @cached_property
    def _organisers(self) -> dict[str, list[str]]:
        """For each keeper's key, the keys that signed the logs which name it."""
        found: dict[str, list[str]] = {}
        for log in self.sources.logs:
            if (party := read_log(log.text).party) and party.keeper:
                found.setdefault(party.keeper.key, []).append(party.opened.key)
        return found

    def party_troubles(self) -> Iterator[tuple[Outcome, TorosnetError]]:
        """What is wrong with each party as a whole, though all its records may be sound."""
        for log in self.sources.logs:
            stored = self.sources.party_of(log)
            if damage := list(damage_in(stored, log.name)):
                yield from (("invalid", each) for each in damage)
            elif stored.party and stored.party.phase != "over":
                yield "unfinished", InputError("party_unfinished", N_("The party had not ended."))


def damage_in(stored: StoredParty, source: str) -> Iterator[StorageError]:
    """Each reason why a party's table is not whole."""
    if stored.has_damage or not stored.party:
        said = N_("The log of {path} is damaged at line {line}. The rest of it is left out.")
        yield StorageError("damaged_party", said, path=source, line=len(stored.sound_lines) + 1)
    for pairing in stored.unproved:
        said = N_("The record of {host} against {guest} is missing or damaged, so it is left out.")
        host, guest = pairing.names.values()
        yield StorageError("missing_record", said, host=host, guest=guest)
