"""A stored match in one line."""

from collections.abc import Iterator
from typing import Any

from torosnet.core.rules import OTHER
from torosnet.store.matches import Summary
from torosnet.store.repair import Repaired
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
    name = summary.players[OTHER[summary.side]].name
    if summary.verdict == "cheated":
        if summary.winner == summary.side:
            return _("{name} cheated, so you won.", name=name)
        if summary.winner:
            return _("The record shows that your side cheated, so {name} won.", name=name)
        return _(
            "Against {name}: nobody won. See who cheated with: torosnet verify {match}",
            name=name,
            match=summary.match[:8],
        )
    if summary.verdict == "unfinished" and summary.standing == "open":
        return _("Against {name}: waiting to go on.", name=name)
    if summary.winner == summary.side:
        return _("You beat {name}.", name=name)
    if summary.winner:
        return _("You lost to {name}.", name=name)
    if summary.verdict == "verified":
        return _("You drew with {name}.", name=name)
    return _("Against {name}: left unfinished.", name=name)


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
