"""The two boards: each side's attempts at the other's secret, with any lie on its row."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from torosnet.core.rules import OTHER, Attempt, SideName, score
from torosnet.core.verdict import Finding, Hand, Round
from torosnet.engine.views import View
from torosnet.ui.present import hint_words, paper, situation
from torosnet.ui.present.i18n import _

# The limit of attempts is shown when at most this many are left.
LIMIT_SHOWN = 20


class BoardRow(Struct, frozen=True, omit_defaults=True):
    """One attempt. `supposed` is the answer that it would have had, were the draft the secret.

    `marks` are those of `hint_words.marks`.
    """

    number: int
    guess: str
    answer: str
    bulls: int
    cows: int
    lie: str | None = None
    supposed: str | None = None
    fits: bool = False
    marks: str = ""
    can_correct: bool = False


class BoardView(Struct, frozen=True):
    """One side's attempts. `secret` is the one that they aim at, once it is revealed."""

    is_ours: bool
    title: str
    # How many attempts are used, of how many, once the limit is near enough to matter.
    count: str
    secret_label: str
    secret: str | None
    rows: list[BoardRow]
    # A guess that awaits its turn, the link or its answer.
    pending: str | None
    # How the side finished the round, if it has.
    result: str | None
    is_cracked: bool
    is_on_turn: bool
    # False for an earlier round, and once the match is over.
    is_in_play: bool


def boards(view: View, what_if: str | None = None) -> list[BoardView]:
    """Ours first."""
    if not view.round:
        return []
    round = situation.round_on_show(view)
    return [_board(view, round, side, what_if) for side in situation.sides(view)]


def _board(view: View, round: Round, side: SideName, what_if: str | None) -> BoardView:
    names, other, hand = situation.names(view), OTHER[side], round.hand(side)
    is_ours, is_in_play = side == view.side, round is view.round and view.phase != "over"
    lies = _lies_told_to(view, side, round)
    told = {number: _told(lie) for number, lie in lies.items()}
    result, is_cracked = _result(hand, is_ours), hand.state == "cracked"
    if is_cracked and len(hand.attempts) in lies:
        result, is_cracked = _("Not cracked: that answer was false."), False
    if hand.unanswered and not is_in_play:
        result = _("Not answered.")
    label = _("Your secret") if other == view.side else _("{name}'s secret", name=names[other])
    title = _("Your attempts") if is_ours else _("{name}'s attempts", name=names[side])
    if view.puzzle and view.puzzle.result:
        slips = view.puzzle.result.miscounted
        told = {slip.attempt: _("It was {answer}", answer=slip.true.answer) for slip in slips}
    rows = [
        _row(number, attempt, told.get(number), what_if if is_ours else None)
        for number, attempt in enumerate(hand.attempts, 1)
    ]
    if view.hint and is_ours and is_in_play and not what_if:
        rows = [replace(r, marks=hint_words.marks(view.hint, r.number, r.guess)) for r in rows]
    if "correct" in view.actions:
        asked = paper.attempt_to_answer(view)
        rows = [
            replace(row, can_correct=True, marks="n" * len(row.guess) * (row.number == asked))
            for row in rows
        ]
    return BoardView(
        is_ours=is_ours,
        title=_("Attempts") if paper.is_paper(view) else title,
        count=_count(view, len(hand.attempts)) if is_in_play else "",
        secret_label=_("The secret") if view.is_solo and not paper.is_thinking(view) else label,
        secret=round.hand(other).secret,
        rows=rows,
        pending=hand.unanswered or (_unsent(view) if is_in_play and is_ours else None),
        result=result,
        is_cracked=is_cracked,
        is_on_turn=is_in_play and situation.guesser(view) == side,
        is_in_play=is_in_play,
    )


def _result(hand: Hand, is_ours: bool) -> str | None:
    match hand.state:
        case "cracked":
            return _("Cracked!")
        case "gave_up":
            return _("You gave up.") if is_ours else _("Gave up.")
        case "out_of_attempts":
            return _("Out of attempts.")
    return None


def _count(view: View, used: int) -> str:
    assert view.rules
    limit = view.rules.max_attempts
    return _("{used} of {limit}", used=used, limit=limit) if limit - used <= LIMIT_SHOWN else ""


def _told(lie: Finding) -> str:
    return _("Lie: it was {answer}", answer=lie.true) if lie.true else _("Impossible")


@lru_cache(maxsize=4096)
def _row(number: int, attempt: Attempt, told: str | None, what_if: str | None) -> BoardRow:
    supposed = score(what_if, attempt.guess).answer if what_if else None
    fits = supposed == attempt.answer
    return BoardRow(
        number, attempt.guess, attempt.answer, attempt.bulls, attempt.cows, told, supposed, fits
    )


def _unsent(view: View) -> str | None:
    return view.unsent_guess or (view.team[0].proposal if len(view.team) == 1 else None)


def _lies_told_to(view: View, side: SideName, round: Round) -> dict[int, Finding]:
    """By the number of the attempt."""
    return {
        found.attempt: found
        for found in (view.verdict.findings if view.verdict else ())
        if found.is_proof and found.attempt and found.given
        if (found.side, found.round) == (OTHER[side], round.round)
    }
