"""The top of the page: who plays, the score, the round and the state of the link."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from torosnet import events
from torosnet.core.rules import SideName
from torosnet.engine.views import View
from torosnet.ui.present import messages, puzzles, rule_words, situation
from torosnet.ui.present.i18n import _, ngettext


class Score(Struct, frozen=True):
    """`points` is the number of rounds won; or a sign, if the rounds did not decide the match."""

    name: str
    points: str


class Header(Struct, frozen=True):
    scores: list[Score]
    round: str
    link: str


def header(view: View) -> Header:
    if not (view.round and view.rules):
        return Header([], "", "")
    if view.puzzle:
        return Header([], puzzles.title(view.puzzle.kind, view.puzzle.date), "")
    if view.is_solo:
        return Header([], situation.heat_title(view.heat), "")
    names, sides = situation.names(view), situation.sides(view)
    number, rounds = situation.round_on_show(view).round, view.rules.rounds
    parts = [_("Round {round} of {rounds}", round=number, rounds=rounds)] if rounds > 1 else []
    if situation.is_a_rematch(view):
        parts.append(_("Matches {score}", score="–".join(str(view.tally[side]) for side in sides)))
    scores = [Score(names[side], _points(view, side)) for side in sides]
    return Header(scores, " · ".join(parts), _link(view))


def facts(view: View) -> Iterator[str]:
    """Who plays, by which rules, and with which key."""
    if view.puzzle and view.rules:
        yield puzzles.task(view.rules, view.puzzle.kind)
    elif view.match and view.rules:
        started = events.MatchStarted(view.match, view.side, None, view.rules, view.players)
        yield from messages.in_play(started, view)
    elif view.rules:
        # A player at a party does not know whether they are the host, or the guest.
        yield rule_words.line(replace(view.rules, head_start=None) if view.in_party else view.rules)
    if view.team_size > 1:
        yield from messages.news(events.Team(tuple(each.name for each in view.team)), view)
    if situation.has_key(view):
        yield situation.own_key(view)
    if view.watchers:
        yield from messages.news(events.Watchers(view.watchers), view)


def _points(view: View, side: SideName) -> str:
    """A cheat or a resignation outweighs the rounds, and the score must not say otherwise."""
    verdict = view.verdict
    findings = verdict.findings if verdict else ()
    losers = {each.side for each in findings if each.is_proof} or {
        each.side for each in findings if each.kind == "resigned"
    }
    if not (verdict and losers) or situation.has_ended_decided(view):
        return str(view.wins[side])
    return "✗" if side in losers else "✓" if side == verdict.winner else "·"


def _link(view: View) -> str:
    if view.phase == "over":
        return ""
    if view.phase == "paused":
        return _("paused")
    if view.is_opponent_away:
        return _("{name} is away", name=situation.opponent(view))
    if view.friendly:
        return _("friendly match")
    if view.watchers:
        return ngettext("{count} watching", "{count} watching", len(view.watchers))
    return _("connected")
