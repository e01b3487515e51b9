"""The sentences around the boards: where the match stands, and what has just happened."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from torosnet import events
from torosnet.engine.views import Update, View
from torosnet.ui.present import ending, messages, situation, verdicts
from torosnet.ui.present.i18n import _

_TOLD = events.Error | events.Chat | events.Watchers
# The rest of the page shows these, so they are only for a screen reader to announce.
_SEEN = events.Answer | events.GaveUp | events.Proposal | events.Team | events.Resumed


class Notice(Struct, frozen=True):
    event: str
    text: str
    is_shown: bool


def notices(news: Iterable[Update], now: View) -> Iterator[Notice]:
    for update in news:
        event, view = update.event, update.view
        if isinstance(event, events.Error) and "path" in event.details:
            yield Notice(event.name, _("Something failed on the computer. See its screen."), True)
        elif isinstance(event, events.RoundOver):
            # Bots start the next round at once.
            yield Notice(event.name, _said(event, view), not outcome(now))
        elif isinstance(event, _TOLD | _SEEN) and not _is_own_chat(event, view):
            yield Notice(event.name, _said(event, view), isinstance(event, _TOLD))


def stage(view: View) -> str:
    parts = [_("Friendly match")] if view.friendly else []
    if view.rules and view.round and view.rules.rounds > 1:
        number = situation.round_on_show(view).round
        parts.append(_("Round {round} of {rounds}", round=number, rounds=view.rules.rounds))
    return " · ".join(parts)


def status(view: View) -> str:
    if view.phase == "gathering":
        return _("Waiting for the rest of the team…")
    if view.phase == "waiting":
        return _("Waiting for an opponent…") if view.side == "host" else _("Looking for the game…")
    if situation.is_stopped(view):
        return _("{name} has stopped the match.", name=situation.opponent(view))
    if view.phase == "paused":
        return _("The other computer cannot be reached. Nothing is lost while we wait.")
    if view.rematch:
        return messages.rematch(view)
    return situation.whose_move(view, verdicts.names(view.players)) if view.turn else ""


def farewell(over: events.MatchOver | None, view: View) -> str:
    if over and over.reason == "timeout":
        return messages.took_too_long(view)
    if over and over.resumable:
        return _("Nothing is lost. To carry on, resume the match on the computer.")
    return _("The game has ended on the computer.")


def outcome(view: View) -> list[str]:
    """The verdict and what stands behind it, or else how the round on show ended."""
    if view.verdict:
        tally = [messages.tally(view)] if sum(view.tally.values()) > 1 else []
        return [verdicts.headline(view.verdict), *verdicts.details(view.verdict), *tally]
    return ending.round_result(view)[:1]


def warning(view: View) -> list[str]:
    if not (view.key_changed and view.side and view.round):
        return []
    return situation.key_warning(view)


def is_warning_on_board(view: View) -> bool:
    """It gives way to the attempts, and comes back with the verdict."""
    has_attempts = view.round and view.side and view.round.hand(view.side).attempts
    return bool(view.verdict) or not has_attempts


def facts(view: View) -> Iterator[str]:
    """Who plays, and by which rules."""
    if view.match and view.rules:
        started = events.MatchStarted(view.match, view.side, None, view.rules, view.players)
        yield from messages.news(started, view)
    elif view.rules:
        yield messages.rules(view.rules)
    if view.team_size > 1:
        yield from messages.news(events.Team(tuple(each.name for each in view.team)), view)
    if view.match and view.side:
        yield situation.own_key(view)
    if view.watchers:
        yield from messages.news(events.Watchers(view.watchers), view)


def _said(event: events.Event, view: View) -> str:
    return " ".join(messages.news(event, view))


def _is_own_chat(event: events.Event, view: View) -> bool:
    return isinstance(event, events.Chat) and (event.side, event.sender) == (view.side, view.name)
