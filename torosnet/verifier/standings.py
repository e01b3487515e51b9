"""Gathers the verdicts behind a table of standings, from files or from the stored matches."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from torosnet import clock
from torosnet.core import standings
from torosnet.core.verdict import Finding, Player, Verdict
from torosnet.errors import InputError, StorageError, TorosnetError
from torosnet.party.state import Party
from torosnet.party.stored import StoredParty
from torosnet.store import records
from torosnet.store.data_dir import DataDir
from torosnet.verifier import files, folders, parties
from torosnet.verifier.sources import KnownKeys, stored_referee

_SCORED_AT_ONCE = 20


class Report(Struct):
    """The table, and all that was left out of it. A match is given with where it was read from."""

    table: list[standings.Standing] = []
    uncounted: list[tuple[str, Verdict]] = []
    undated: int = 0
    damaged: list[Finding] = []
    unreadable: list[TorosnetError] = []
    # The parties whose folders were read.
    parties: list[Party] = []
    # The keys in the files that nobody here has played, or that came with another's name.
    unknown: set[str] = set()


def report(sources: Sequence[str], since: str | None = None) -> Report:
    """Verify the files and folders, or else this computer's matches. `since` is a time in UTC."""
    found = Report()
    tallies = []
    for source, verdict in _in_files(sources, found) if sources else _stored(found):
        if since and (verdict.date or "") < since:
            found.undated += verdict.date is None
            continue
        tallies += standings.tallies(verdict)
        if not standings.counts(verdict):
            found.uncounted.append((source, verdict))
    for party in found.parties:
        tallies += (each for each in party.tallies() if each.date >= (since or ""))
    found.table = standings.rank(tallies)
    return found


def score_some_earlier_matches(data_dir: DataDir) -> bool:
    """Work out some results that an older database lacks. False if none is left."""
    scored: dict[str, Verdict | None] = dict.fromkeys(data_dir.results.unscored(_SCORED_AT_ONCE))
    for match in scored:
        with suppress(InputError, StorageError):
            scored[match] = _stored_verdict(data_dir, match)
    data_dir.results.score(scored)
    return bool(scored)


def _stored(found: Report) -> Iterator[tuple[str, Verdict]]:
    data_dir = DataDir(read_only=True)
    summaries = data_dir.matches.recent(on_damage=found.unreadable.append)
    for match in dict.fromkeys(summary.match for summary in summaries):
        try:
            yield match[:8], _stored_verdict(data_dir, match)
        except StorageError as error:
            found.unreadable.append(error)
    data_dir.close()


def _stored_verdict(data_dir: DataDir, match: str) -> Verdict:
    """A record may have no date, but this computer knows when the match began."""
    verdict = stored_referee(data_dir, match).verdict()
    if verdict.date:
        return verdict
    started = data_dir.matches.find(match)[0].started
    return replace(verdict, date=clock.utc_time(started.timestamp()))


def _in_files(sources: Sequence[str], found: Report) -> Iterator[tuple[str, Verdict]]:
    paths: list[Path] = []
    for source in sources:
        # A source that is not there is a wrong call. A file that cannot be read is only named.
        if (stored := parties.party_at(Path(source))) and _add_party(source, stored, found):
            continue
        if os.path.isdir(source):
            paths += folders.records_in(Path(source))
        elif os.path.lexists(source):
            paths.append(Path(source))
        else:
            raise records.unreadable(Path(source), os.strerror(errno.ENOENT))
    at_parties = {each.match for party in found.parties for each in party.ended if each.match}
    groups = folders.group_by_match(sorted(paths), found.unreadable.append)
    known = KnownKeys()
    for group, verdict in zip(groups, folders.verify_each(groups, lambda _: None), strict=True):
        damage = [finding for finding in verdict.findings if finding.kind == "damaged"]
        whole = files.undamaged(group, damage)
        found.damaged += damage
        # Damage does not undo a proof of cheating, or a cheat could hide one behind junk.
        if verdict.verdict == "invalid" and whole:
            verdict = files.verify_files(whole)
        if verdict.verdict != "invalid" and verdict.match not in at_parties:
            found.unknown |= {each.key for each in verdict.players.values() if each not in known}
            yield files.name_of((whole or group)[0]), verdict


def _add_party(source: str, stored: StoredParty, found: Report) -> bool:
    """Only the matches that its log names count. False if none of the log can be read."""
    found.damaged += stored.damaged_records
    found.unreadable += parties.damage_in(stored, source)
    if party := stored.party:
        known = KnownKeys()
        found.unknown |= {k for k, m in party.members.items() if Player(m.name, k) not in known}
        # Of two copies of one party, the one that goes furthest counts.
        copies = [party, *(each for each in found.parties if each.id == party.id)]
        found.parties = [each for each in found.parties if each.id != party.id]
        found.parties.append(max(copies, key=lambda each: (len([*each.tallies()]), each.phase)))
    return party is not None
