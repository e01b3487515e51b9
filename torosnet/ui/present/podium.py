"""The end of a party: who is on the podium, why the champion won, and the evening's awards."""

from itertools import groupby

from msgspec import Struct

from torosnet.party.awards import Feat
from torosnet.party.views import MemberRow, PartyView
from torosnet.ui.present import cast, race, ties
from torosnet.ui.present.cast import Who
from torosnet.ui.present.i18n import _, ngettext

_PLACES = 3
# Every champion is on the top step. A lower one holds this many.
_MOST_ON_A_STEP = 3


class Step(Struct, frozen=True):
    """All who share a rank, but for `more`. `tie` parts them from others with that `score`."""

    rank: int
    players: list[Who]
    more: str
    score: str
    tie: str


class Prize(Struct, frozen=True):
    who: Who
    title: str
    reason: str


class Podium(Struct, frozen=True):
    steps: list[Step]
    why: str
    prizes: list[Prize]


def of(view: PartyView) -> Podium | None:
    """None if the party has no results."""
    who, ranked = cast.of(view), [row for row in view.rows if row.rank]
    steps = []
    for rank, group in groupby(ranked, lambda row: row.rank or 0):
        rows = list(group)
        shown = rows if rank == 1 else rows[:_MOST_ON_A_STEP]
        more = and_more(len(rows) - len(shown))
        if rank <= _PLACES:
            players = [who[row.name] for row in shown]
            steps.append(Step(rank, players, more, score(rows[0]), tie(rows[0])))
    prizes = [Prize(who[each.name], *_words_for(each.feat)) for each in view.awards]
    return Podium(steps, _why(ranked), prizes) if steps else None


def and_more(count: int) -> str:
    return _("and {count} more", count=count) if count else ""


def score(row: MemberRow) -> str:
    return race.in_attempts(sum(row.heats)) if row.heats else in_points(row.points)


def in_points(count: int) -> str:
    return ngettext("{count} point", "{count} points", count)


def tie(row: MemberRow) -> str:
    return ties.figures(row) if row.ms is None else ties.time(row.ms / 1000)


def _why(ranked: list[MemberRow]) -> str:
    """The figure that parts the champion from the next in the table."""
    if len(ranked) < 2:
        return ""
    first, second = ranked[:2]
    if second.rank == 1:
        return _("They each have {score}, and no tie-break parts them.", score=score(first))
    said = {"score": score(first), "other": second.name}
    if first.heats and sum(first.heats) < sum(second.heats):
        return _(
            "The fewest attempts: {count} in all, against {others} for {other}.",
            count=sum(first.heats),
            others=sum(second.heats),
            **said,
        )
    if first.heats:
        return _(
            "Level with {other} on {score}, but faster: {time} against {others}.",
            time=tie(first),
            others=tie(second),
            **said,
        )
    if first.per_match != second.per_match:
        return _(
            "Time ran out, so points for each match decide: {count} against {others} for {other}.",
            count=ties.mean(first.per_match or 0),
            others=ties.mean(second.per_match or 0),
            **said,
        )
    if first.points > second.points and not first.per_match:
        return _(
            "The most points: {count}, against {others} for {other}.",
            count=first.points,
            others=second.points,
            **said,
        )
    return _why_of_a_tie(first, second)


def _why_of_a_tie(first: MemberRow, second: MemberRow) -> str:
    if first.head_to_head != second.head_to_head:
        return _(
            "Level with {other}, but with more points from the matches between those who are "
            "level: {count} against {others}.",
            other=second.name,
            count=first.head_to_head,
            others=second.head_to_head,
        )
    if first.opponents != second.opponents:
        return _(
            "Level with {other}, but with results against stronger opponents: {count} against "
            "{others} in that tie-break.",
            other=second.name,
            count=first.opponents,
            others=second.opponents,
        )
    return _(ties.MEANINGS["attempts"])


def _words_for(feat: Feat) -> tuple[str, str]:
    """No title says "best", since each award goes to someone who has no other."""
    count = feat.count
    return {
        "deduction": (
            _("Detective"),
            _("Left only one secret possible, and said it at attempt {count}.", count=count),
        ),
        "luck": (_("Lucky shot"), _("Hit the secret when {count} were possible.", count=count)),
        "question": (
            _("Sharp guess"),
            _("One guess cut {count} possible secrets to {left}.", count=count, left=feat.left),
        ),
        "secret": (
            _("Tough secret"),
            _("Their secret held out for {count} attempts.", count=count),
        ),
        "grit": (
            _("Never gave up"),
            _("Kept going, and cracked it at attempt {count}.", count=count),
        ),
    }[feat.kind]
