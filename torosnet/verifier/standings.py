"""Gathers the verdicts behind a table of standings, from files or from the stored matches."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from torosnet import clock
from torosnet.core import standings
from torosnet.core.standings import Tally
from torosnet.core.verdict import Finding, Player, Verdict
from torosnet.errors import InputError, StorageError, TorosnetError
from torosnet.party.state import Party
from torosnet.party.stored import StoredParty
from torosnet.store.data_dir import DataDir
from torosnet.store.members import Teams
from torosnet.verifier import files
from torosnet.verifier.files import Source
from torosnet.verifier.sources import PartyLog, Sources, stored_referee
from torosnet.verifier.verification import KnownKeys, damage_in

_SCORED_AT_ONCE = 20


class Report(Struct):
    """The table, and all that was left out of it. A match is given with where it was read from."""

    table: list[standings.Standing] = []
    uncounted: list[tuple[str, Verdict]] = []
    # Valid matches that were found among a party's records, but are not among its results. They
    # would add to its players' points, so they are left out unless they are named separately.
    outside_the_party: list[tuple[str, Verdict]] = []
    undated: int = 0
    damaged: list[Finding] = []
    unreadable: list[TorosnetError] = []
    party_damage: list[StorageError] = []
    passed_over: list[Path] = []
    receipts: list[Path] = []
    # The parties that were read, and those of them whose walkovers and byes were not all counted.
    parties: list[Party] = []
    doubted: list[Party] = []
    # True if the only source is one party, which then keeps its own table.
    is_of_one_party: bool = False
    # True if no table is shown, because the only source is one party, and part of that party is
    # missing or damaged.
    is_withheld: bool = False
    # `unknown` holds the keys that this computer neither holds nor trusts from an earlier match.
    # `changed` holds those of them that use the name of a player whom it knows.
    unknown: set[str] = set()
    changed: set[str] = set()


def report(arguments: Sequence[str], since: str | None = None) -> Report:
    """Verify the files and folders, or else this computer's matches. `since` is a time in UTC."""
    found, keys, tallies = Report(), KnownKeys(), []
    parties: dict[str, tuple[PartyLog, StoredParty]] = {}
    # Only this computer knows who was on its teams, so files give their members nothing.
    teams: Teams = {}
    if arguments:
        sources = Sources(arguments, found.unreadable.append)
        found.passed_over, found.receipts = sources.passed_over, sources.receipts
        parties = _parties(sources, since, found)
        matches = _in_files(sources, parties, found)
    else:
        data_dir = DataDir(read_only=True)
        matches, teams = _stored(found, data_dir), data_dir.members.all()
    for source, verdict in matches:
        if since and (verdict.date or "") < since:
            found.undated += verdict.date is None
            continue
        ours = {
            p.key: teams.get((verdict.match or "", p.key), ()) for p in verdict.players.values()
        }
        own = [side for side, p in verdict.players.items() if keys.is_own(p.key) or ours[p.key]]
        for tally in standings.tallies(verdict, own):
            tallies += [tally, *standings.shared(tally, ours[tally.key])]
        if verdict.is_a_run:
            found.uncounted += [(source, verdict)] if arguments else []
        elif not standings.counts(verdict) and verdict.claimant not in own:
            found.uncounted.append((source, verdict))
    found.table = _table([stored for _log, stored in parties.values()], tallies, found)
    # The matches that are stored here were played here, where any change of key was noticed.
    players = [Player(row.name, row.key) for row in found.table] if arguments else []
    players += (
        each for _, verdict in found.uncounted if arguments for each in verdict.players.values()
    )
    known = {player.key: keys.familiarity(player) for player in players}
    found.unknown = {key for key in known if known[key] != "known"}
    found.changed = {key for key in known if known[key] == "changed"}
    return found


def score_some_earlier_matches(data_dir: DataDir) -> bool:
    """Work out and store the results of a few matches that an older database has none for.

    Returns False if there were no such matches left.
    """
    scored: dict[str, Verdict | None] = dict.fromkeys(data_dir.tallies.unscored(_SCORED_AT_ONCE))
    for match in scored:
        with suppress(InputError, StorageError):
            scored[match] = _stored_verdict(data_dir, match)
    data_dir.tallies.score(scored)
    return bool(scored)


def _stored(found: Report, data_dir: DataDir) -> Iterator[tuple[str, Verdict]]:
    summaries = data_dir.matches.recent(on_damage=found.unreadable.append)
    for match in dict.fromkeys(summary.match for summary in summaries):
        try:
            yield match[:8], _stored_verdict(data_dir, match)
        except StorageError as error:
            found.unreadable.append(error)
    data_dir.close()


def _stored_verdict(data_dir: DataDir, match: str) -> Verdict:
    """The verdict of a stored match. If its record has no date, the stored start time is used."""
    verdict = stored_referee(data_dir, match).verdict()
    if verdict.date:
        return verdict
    started = data_dir.matches.find(match)[0].started
    return replace(verdict, date=clock.utc_time(started.timestamp()))


def _parties(
    sources: Sources, since: str | None, found: Report
) -> dict[str, tuple[PartyLog, StoredParty]]:
    """The parties in the sources, by id.

    Of several copies of one log, the one with the most undamaged lines is used.
    """
    copies = [(log, sources.party_of(log)) for log in sources.logs]
    copies.sort(key=lambda each: (len(each[1].sound_lines), each[1].sound_lines[-1:], each[0].name))
    parties = {stored.party.id: (log, stored) for log, stored in copies if stored.party}
    for log, stored in copies:
        if not stored.party or stored.has_damage or parties[stored.party.id][1] is stored:
            found.party_damage += damage_in(stored, log.name)
    if since:
        return {id: each for id, each in parties.items() if _party(each[1]).opened.time >= since}
    return parties


def _in_files(
    sources: Sources, parties: dict[str, tuple[PartyLog, StoredParty]], found: Report
) -> Iterator[tuple[str, Verdict]]:
    """The matches that no party counts."""
    at_parties: set[object] = set()
    signers: dict[Source, set[str]] = {}
    for log, stored in parties.values():
        at_parties |= {each.match for each in _party(stored).ended if each.verdict}
        signers |= dict.fromkeys(log.beside, _party(stored).signers())
    groups = [copies for match, copies in sources.copies.items() if match not in at_parties]
    for group, verdict in zip(groups, files.verify_each(groups, lambda _: None), strict=True):
        damage = [finding for finding in verdict.findings if finding.kind == "damaged"]
        whole = files.undamaged(group, damage)
        found.damaged += damage
        # If some copies are damaged, judge the undamaged ones alone. That is not done when the
        # verdict is "cheated", or a cheat could hide the proof by adding junk to its copy.
        if verdict.verdict == "invalid" and whole:
            verdict = files.verify_files(whole)
        if verdict.verdict == "invalid":
            continue
        source = min(map(files.name_of, whole or group))
        scorers = {tally.key for tally in standings.tallies(verdict) if tally.points}
        if all(scorers & signers.get(c, set()) and c not in sources.named for c in group):
            found.outside_the_party.append((source, verdict))
        else:
            yield source, verdict


def _table(
    parties: list[StoredParty], tallies: list[Tally], found: Report
) -> list[standings.Standing]:
    """The standings of these parties and of the other matches' `tallies`.

    A single party with no other matches keeps its own table. Otherwise, results that rest only on a
    party's log, such as walkovers and byes, count only for players whose signatures show that they
    played there, and only if no record contradicts the log.
    """
    found.parties = [_party(stored) for stored in parties]
    if len(parties) == 1 and not tallies:
        table = parties[0].table
        found.is_of_one_party, found.is_withheld = True, table is None
        return table or []
    for stored in (each for each in parties if not _party(each).keeper):
        party = _party(stored)
        bound = set() if stored.is_contradicted else party.signers()
        for tally in party.tallies():
            if tally.is_proved or tally.key in bound:
                tallies.append(tally)
            elif tally.points and party not in found.doubted:
                found.doubted.append(party)
    return standings.rank(tallies)


def _party(stored: StoredParty) -> Party:
    assert stored.party
    return stored.party
