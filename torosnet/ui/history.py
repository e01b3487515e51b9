"""A stored match in one line."""

from datetime import datetime
from typing import Any

from torosnet.core.rules import OTHER
from torosnet.store.matches import Summary
from torosnet.ui.words import _


def as_json(summary: Summary) -> dict[str, Any]:
    fields = ("match", "side", "started", "players", "rules", "verdict", "winner")
    return {name: getattr(summary, name) for name in fields} | {
        "opponent": summary.players[OTHER[summary.side]],
        "resumable": summary.standing == "open",
    }


def line_for(summary: Summary) -> str:
    started = datetime.fromisoformat(summary.started).astimezone().strftime("%Y-%m-%d %H:%M")
    return f"{summary.match[:8]}  {started}  {outcome(summary)}"


def outcome(summary: Summary) -> str:
    name = summary.players[OTHER[summary.side]].name
    if summary.verdict == "cheated":
        return _("Against {name}: the record proves cheating.", name=name)
    if summary.verdict == "unfinished" and summary.standing == "open":
        return _("Against {name}: waiting to go on.", name=name)
    if summary.winner == summary.side:
        return _("You beat {name}.", name=name)
    if summary.winner:
        return _("You lost to {name}.", name=name)
    if summary.verdict == "verified":
        return _("You drew with {name}.", name=name)
    return _("Against {name}: left unfinished.", name=name)
