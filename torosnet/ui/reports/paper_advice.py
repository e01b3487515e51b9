"""Advice on a game played on paper."""

from collections.abc import Iterator

from torosnet.coach.paper_advice import Sheet, suspects
from torosnet.coach.review import advice, outcomes
from torosnet.ui.present.i18n import _, ngettext
from torosnet.ui.reports.text_layout import paragraph

_MOST_LISTED = 30


def lines(sheet: Sheet) -> list[str]:
    sentences = list(_advice(sheet) if sheet.board.count else _mistakes(sheet))
    if sheet.from_one is None and sheet.board.count:
        doubt = _(
            "The clues do not show whether you count from 0 or from 1. This counts from 0. "
            "If you count from 1 to {last}, read each 0 in a guess as {last}, or add --from 1.",
            last=sheet.board.rules.symbols,
        )
        sentences.append((doubt, 0))
    return [line for sentence, indent in sentences for line in paragraph(sentence, indent)]


def _advice(sheet: Sheet) -> Iterator[tuple[str, int]]:
    board = sheet.board
    if board.count == 1:
        yield _("The secret is {secret}.", secret=sheet.written(board.candidates[0])), 0
        return
    yield _("{count} secrets are possible.", count=board.count), 0
    if board.count <= _MOST_LISTED:
        yield " ".join(sorted(map(sheet.written, board.candidates))), 2
    best = advice(board)
    guess = sheet.written(best.guess)
    worst = max(outcomes(board, best.guess).values())
    if best.chance:
        sentence = ngettext(
            "Try {guess}. It could be the secret, and at worst it leaves {count} other.",
            "Try {guess}. It could be the secret, and at worst it leaves {count} others.",
            worst,
            guess=guess,
        )
    else:
        sentence = ngettext(
            "Try {guess}. It is not the secret, but it narrows them down to {count}.",
            "Try {guess}. It is not the secret, but it narrows them down to {count} at worst.",
            worst,
            guess=guess,
        )
    yield sentence, 0
    if not board.history:
        yield _("Then add its answer, as in: torosnet hint {guess}=1T1V", guess=guess), 0


def _mistakes(sheet: Sheet) -> Iterator[tuple[str, int]]:
    if not (found := suspects(sheet.board)):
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
            guess=sheet.written(suspect.attempt.guess),
            given=suspect.attempt.answer,
            answers=" ".join(fix.answer for fix in likeliest),
        )
        yield sentence, 2
