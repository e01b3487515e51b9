"""The two boards as the page shows them, and the draft that is tried against one of them."""

from msgspec import Struct

from torosnet.core.rules import DIGITS, OTHER, Rules, SideName, score
from torosnet.core.verdict import Round
from torosnet.engine.views import View
from torosnet.ui.present import messages, situation, verdicts
from torosnet.ui.present.i18n import _


class Draft(Struct, frozen=True):
    """What was `typed`, the part of it that the rules allow, and the digits that may follow."""

    typed: str
    kept: str
    objection: str | None
    next: str


class Row(Struct, frozen=True, omit_defaults=True):
    """`supposed` is what the guess would score if the draft were the secret."""

    guess: str
    answer: str | None = None
    supposed: str | None = None
    fits: bool = False
    lie: str | None = None


class Column(Struct, frozen=True):
    """One side's attempts, and the secret that they aim at, once it is revealed."""

    title: str
    target: str
    secret: str | None
    rows: list[Row]
    state: str | None
    is_on_turn: bool


def draft(typed: str, rules: Rules) -> Draft:
    kept, objection = "", None
    for digit in typed:
        if problem := rules.objection(kept + digit):
            objection = messages.error(problem)
        else:
            kept += digit
    following = "".join(digit for digit in DIGITS if not rules.objection(kept + digit))
    return Draft(typed, kept, objection, following)


def both(view: View, supposing: str) -> list[Column]:
    if not view.round:
        return []
    round = situation.round_on_show(view)
    return [_column(view, round, side, supposing) for side in situation.sides(view)]


def _column(view: View, round: Round, side: SideName, supposing: str) -> Column:
    called, other = verdicts.names(view.players), OTHER[side]
    turn = view.turn if round is view.round else None
    # Beside a finished round the draft may be the next secret, which must not be shown.
    is_tried = turn and side == view.side and "propose" in view.actions
    rows = _rows(view, round, side, supposing if is_tried else "")
    if turn and turn.side == other and turn.guess:
        rows.append(Row(turn.guess))
    states = {
        "cracked": _("Cracked!"),
        "gave_up": _("Gave up"),
        "out_of_attempts": _("Out of attempts"),
    }
    return Column(
        _("Your attempts") if side == view.side else _("Attempts of {name}", name=called[side]),
        _("Your secret") if other == view.side else _("Secret of {name}", name=called[other]),
        round.hand(other).secret,
        rows,
        states.get(round.hand(side).state),
        turn is not None and (turn.side, turn.due) == (side, "guess"),
    )


def _rows(view: View, round: Round, side: SideName, supposing: str) -> list[Row]:
    lies = {
        number: _("Lie: it was {answer}", answer=found.true) if found.true else _("Lie")
        for number, found in situation.lies_told_to(view, side, round).items()
    }
    is_whole = view.rules is not None and view.rules.allows(supposing)
    rows = []
    for number, attempt in enumerate(round.hand(side).attempts, 1):
        supposed = score(supposing, attempt.guess).answer if is_whole else None
        fits = supposed == attempt.answer
        rows.append(Row(attempt.guess, attempt.answer, supposed, fits, lies.get(number)))
    return rows
