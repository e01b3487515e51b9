"""All that the page is told: a seat's view and news, worked out and put into words.

So the page needs no rule, and nothing reaches it that is not named here.
"""

from collections.abc import Sequence

from msgspec import Struct

from torosnet import events
from torosnet.actions import Note
from torosnet.core.rules import Rules
from torosnet.engine.views import Member, Role, Update, View
from torosnet.ui.present import situation, verdicts
from torosnet.ui.present.i18n import as_text
from torosnet.ui.web import captions, columns
from torosnet.ui.web.columns import Column, Draft

LONGEST_DRAFT = 16


class Score(Struct, frozen=True):
    name: str
    wins: int


class Line(Struct, frozen=True):
    """A line of chat."""

    name: str
    text: str
    is_ours: bool
    is_for_team: bool


class PageState(Struct, frozen=True, kw_only=True):
    role: Role
    actions: tuple[str, ...]
    match: str | None
    round: int | None
    digits: int
    scores: list[Score]
    stage: str
    is_asked: bool
    status: str
    warning: list[str]
    is_warning_on_board: bool
    outcome: list[str]
    verdict: str | None
    facts: list[str]
    columns: list[Column]
    draft: Draft
    has_team: bool
    team: list[Member]
    notes: tuple[Note, ...]
    chat: list[Line]
    notices: list[captions.Notice]
    # Our own secret, in the one picture that answers a `peek`.
    secret: str | None
    # The sitting is over, and no picture follows.
    is_last: bool


def of(view: View, news: Sequence[Update], typed: str, farewell: str | None) -> PageState:
    """`typed` is the page's draft. Only the last picture has a `farewell`."""
    rules = view.rules or Rules()
    draft = columns.draft(typed, rules)
    called = verdicts.names(view.players)
    sides = situation.sides(view) if view.round else ()
    peeked = (each.event.secret for each in news if isinstance(each.event, events.SecretShown))
    team = view.team if situation.is_conferring(view) else ()
    return PageState(
        role=view.role,
        actions=() if farewell else view.actions,
        match=view.match,
        round=view.round.round if view.round else None,
        digits=rules.digits,
        scores=[Score(called[side], view.wins[side]) for side in sides],
        stage=captions.stage(view),
        is_asked=not farewell and _is_asked(view),
        status=farewell or captions.status(view),
        warning=captions.warning(view),
        is_warning_on_board=captions.is_warning_on_board(view),
        outcome=captions.outcome(view),
        verdict=view.verdict.verdict if view.verdict else None,
        facts=list(captions.facts(view)),
        columns=columns.both(view, draft.kept),
        draft=draft,
        has_team=situation.has_team(view),
        team=[Member(as_text(each.name), each.proposal) for each in team],
        notes=view.notes,
        chat=[_line(said, view) for said in view.chat],
        notices=list(captions.notices(news, view)),
        secret=next(peeked, None),
        is_last=farewell is not None,
    )


def _is_asked(view: View) -> bool:
    """Whether the others are waiting for this seat."""
    return (
        "secret" in view.actions
        or ("propose" in view.actions and situation.is_our_guess(view) and view.phase == "playing")
        or ("rematch" in view.actions and bool(view.rematch))
    )


def _line(said: events.Chat, view: View) -> Line:
    return Line(as_text(said.sender), as_text(said.text), said.side == view.side, said.to == "team")
