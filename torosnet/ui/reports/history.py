"""What `history` prints for a stored match, and what `repair` prints."""

from collections.abc import Iterator
from typing import Any

from torosnet.core.rules import OTHER
from torosnet.errors import N_
from torosnet.store.matches import Summary
from torosnet.store.repair import Repaired
from torosnet.ui.present import verdicts
from torosnet.ui.present.i18n import _, ngettext


def as_json(summary: Summary) -> dict[str, Any]:
    fields = ("match", "side", "started", "players", "rules", "verdict", "winner")
    return {name: getattr(summary, name) for name in fields} | {
        "opponent": summary.players[OTHER[summary.side]],
        "resumable": summary.standing == "open",
    }


def line_for(summary: Summary) -> str:
    started = summary.started.astimezone().strftime("%Y-%m-%d %H:%M")
    return f"{summary.match[:8]}  {started}  {outcome(summary)}"


def outcome(summary: Summary) -> str:
    """The result in a sentence. It names both players, because either may be reading."""
    names = verdicts.names(summary.players)
    both = {"one": names[summary.side], "other": names[OTHER[summary.side]]}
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
    elif summary.standing == "open":
        said = N_("{one} against {other}: waiting to go on.")
    else:
        said = N_("{one} against {other}: left unfinished.")
    return _(said, match=summary.match[:8], **both)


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
    yield _("The old database is kept in {path}", path=report.kept)
