"""What `history` prints for a stored match, and what `repair` prints."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from torosnet.core import runs
from torosnet.core.rules import OTHER
from torosnet.core.verdict import Player, Verdict
from torosnet.errors import N_, TorosnetError
from torosnet.store.data_dir import DataDir
from torosnet.store.matches import MatchSummary
from torosnet.store.repair import Repaired
from torosnet.ui.present import messages, race, verdicts
from torosnet.ui.present.i18n import _, ngettext


def as_json(data_dir: DataDir, summary: MatchSummary) -> dict[str, Any]:
    fields = ("match", "side", "started", "players", "rules", "verdict", "winner")
    verdict = _if_left_undecided(data_dir, summary)
    return {name: getattr(summary, name) for name in fields} | {
        "opponent": summary.players[OTHER[summary.side]],
        "members": _members(data_dir, summary),
        "resumable": summary.standing == "open" and not summary.stored_options.pairing,
        "claimed_by": verdict and verdict.claimant,
        "disputed": verdict is not None and verdict.is_disputed,
    }


def line_for(data_dir: DataDir, summary: MatchSummary) -> str:
    started = summary.started.astimezone().strftime("%Y-%m-%d %H:%M")
    return f"{summary.match[:8]}  {started}  {outcome(data_dir, summary)}"


def outcome(data_dir: DataDir, summary: MatchSummary) -> str:
    """The result, and who else was on the side. It names everyone, since anyone may be reading."""
    ours, result = summary.players[summary.side], _result(data_dir, summary)
    team = dict.fromkeys([*ours.team, *(each.name for each in _members(data_dir, summary))])
    name = verdicts.names(summary.players)[summary.side]
    return f"{result} {messages.teammates(name, team)}" if team else result


def _members(data_dir: DataDir, summary: MatchSummary) -> tuple[Player, ...]:
    return data_dir.members.of(summary.match, summary.players[summary.side].key)


def _result(data_dir: DataDir, summary: MatchSummary) -> str:
    names = verdicts.names(summary.players)
    both = {"one": names[summary.side], "other": names[OTHER[summary.side]]}
    if summary.rules.one_way:
        return _of_a_run(data_dir, summary)
    verdict = _if_left_undecided(data_dir, summary)
    if verdict and (side := verdict.claimant):
        said = N_("{winner} claimed the win against {loser}. That is {winner}'s word.")
        return _(said, winner=names[side], loser=names[OTHER[side]])
    if summary.winner:
        sides = {"winner": names[summary.winner], "loser": names[OTHER[summary.winner]]}
        if summary.verdict == "cheated":
            return _("{loser} cheated, so {winner} won.", **sides)
        return _("{winner} beat {loser}.", **sides)
    if summary.verdict == "cheated":
        said = N_(
            "{one} against {other}: nobody won. See who cheated with: torosnet verify {match}"
        )
    elif summary.verdict == "verified":
        said = N_("{one} drew with {other}.")
    elif verdict and verdict.is_disputed:
        said = N_("{one} against {other}: a claim to the win is disputed.")
    elif summary.stored_options.pairing:
        said = N_("{one} against {other}, at a party: not played to its end.")
    elif summary.standing == "open":
        said = N_("{one} against {other}: waiting to go on.")
    else:
        said = N_("{one} against {other}: left unfinished.")
    return _(said, match=summary.match[:8], **both)


def _of_a_run(data_dir: DataDir, summary: MatchSummary) -> str:
    from torosnet.verifier.sources import stored_referee  # Slow to load.

    name = verdicts.names(summary.players)["guest"]
    with suppress(TorosnetError):
        verdict = stored_referee(data_dir, summary.match).verdict()
        if verdict.cheater or not (attempts := runs.cracked_in(verdict)):
            return verdicts.headline(verdict)
        return race.cracked(name, attempts)
    return _("{name} ran in a race.", name=name)


def _if_left_undecided(data_dir: DataDir, summary: MatchSummary) -> Verdict | None:
    """Only such a match can have been claimed, and only its entries tell."""
    if summary.verdict == "unfinished" and not summary.winner and summary.standing != "open":
        from torosnet.verifier.sources import stored_referee  # Slow to load.

        with suppress(TorosnetError):
            return stored_referee(data_dir, summary.match).verdict()
    return None


def repaired(report: Repaired) -> Iterator[str]:
    yield ngettext(
        "The database is rebuilt, with {count} match.",
        "The database is rebuilt, with {count} matches.",
        report.matches,
    )
    for match in report.lost:
        yield _("The match {match} could not be recovered.", match=match[:8])
    for match in dict.fromkeys(report.without_secret):
        yield _(
            "Your secret in the match {match} is lost. End it with: torosnet leave {match}",
            match=match[:8],
        )
    yield from map(messages.error, report.parties)
    yield _("The old database is kept in {path}", path=report.kept)
