"""A party's formats, each with about how long it would take."""

from math import ceil, log2

from msgspec import Struct

from torosnet.party import actions, timetable
from torosnet.party.organiser import MAX_IN_A_LEAGUE
from torosnet.party.views import PartyView
from torosnet.ui.present.i18n import _, ngettext

USUAL_HEATS = 3


class Format(Struct, frozen=True):
    text: str
    is_chosen: bool
    action: actions.Format


def on_offer(view: PartyView) -> list[Format]:
    """For those who are in now."""
    players = sum(row.presence not in ("left", "removed") for row in view.rows)
    players += len(view.teams)
    chosen = actions.Format(view.race.heats if view.race else None, view.swiss_rounds)
    heats = chosen.race or USUAL_HEATS
    # This many Swiss rounds are enough to leave one player unbeaten.
    rounds = chosen.matches or max(3, ceil(log2(max(players, 1))))
    minutes = {
        actions.Format(race=heats): timetable.race_minutes(view.rules, heats),
        actions.Format(): timetable.league_minutes(view.rules, players),
        actions.Format(matches=rounds): timetable.swiss_minutes(view.rules, rounds),
    }
    if players > MAX_IN_A_LEAGUE:
        del minutes[actions.Format()]
    return [
        Format(f"{name_of(action)}: {duration(count)}", action == chosen, action)
        for action, count in minutes.items()
    ]


def name_of(format: actions.Format) -> str:
    if format.race:
        return ngettext("A race of {count} heat", "A race of {count} heats", format.race)
    if format.matches:
        return ngettext("{count} Swiss round", "{count} Swiss rounds", format.matches)
    return _("Everyone plays everyone")


def duration(minutes: int) -> str:
    if minutes < 120:
        return _("about {count} min", count=minutes)
    return _("about {count} hours", count=round(minutes / 60))


def too_long(minutes: int) -> str:
    return _(
        "This league would take {time}. A race or Swiss rounds would fit an evening.",
        time=duration(minutes),
    )
