"""Advice on a game played on paper."""

from collections.abc import Iterator

from torosnet.coach.paper_advice import suspects
from torosnet.coach.review import advice, outcomes
from torosnet.core.board import Board
from torosnet.ui.present.i18n import _, ngettext
from torosnet.ui.reports.text_layout import paragraph

_MOST_LISTED = 30


def lines(board: Board) -> list[str]:
    sentences = _advice(board) if board.count else _mistakes(board)
    return [line for sentence, indent in sentences for line in paragraph(sentence, indent)]


def _advice(board: Board) -> Iterator[tuple[str, int]]:
    if board.count == 1:
        yield _("The secret is {secret}.", secret=board.candidates[0]), 0
        return
    yield _("{count} secrets are possible.", count=board.count), 0
    if board.count <= _MOST_LISTED:
        yield " ".join(board.candidates), 2
    best = advice(board)
    worst = max(outcomes(board, best.guess).values())
    if best.chance:
        sentence = ngettext(
            "Try {guess}. It could be the secret, and at worst it leaves {count} other.",
            "Try {guess}. It could be the secret, and at worst it leaves {count} others.",
            worst,
            guess=best.guess,
        )
    else:
        sentence = ngettext(
            "Try {guess}. It is not the secret, but it narrows them down to {count}.",
            "Try {guess}. It is not the secret, but it narrows them down to {count} at worst.",
            worst,
            guess=best.guess,
        )
    yield sentence, 0
    if not board.history:
        yield _("Then add its answer, as in: torosnet hint {guess}=1T1V", guess=best.guess), 0


def _mistakes(board: Board) -> Iterator[tuple[str, int]]:
    if not (found := suspects(board)):
        yield _("No secret fits these answers, and at least two are wrong. Check them all."), 0
        return
    yield (
        ngettext(
            "No secret fits these answers. If only one is wrong, it is this one:",
            "No secret fits these answers. If only one is wrong, it is one of these:",
            len(found),
        ),
        0,
    )
    for suspect in found:
        likeliest = sorted(suspect.corrections, key=lambda fix: -suspect.corrections[fix])
        sentence = _(
            "Attempt {attempt}, {guess}={given}, would fit as: {answers}",
            attempt=suspect.number,
            guess=suspect.attempt.guess,
            given=suspect.attempt.answer,
            answers=" ".join(fix.answer for fix in likeliest),
        )
        yield sentence, 2
