"""A hint in words."""

from collections.abc import Iterator

from torosnet.core.deduction import Fact
from torosnet.core.rules import Rules
from torosnet.engine.views import View
from torosnet.events import Hint
from torosnet.ui.present import pegs, situation
from torosnet.ui.present.i18n import _, ngettext


def text(hint: Hint, view: View) -> str:
    """What this step adds. The lesson takes all the steps at once."""
    if hint.step == 1:
        return ngettext(
            "Look at attempt {numbers}. What does it tell you?",
            "Look at these attempts together: {numbers}. What do they tell you?",
            len(hint.attempts),
            numbers=", ".join(map(str, hint.attempts)),
        )
    sentences = list(_reasons(hint, view)) if hint.step == 2 or situation.is_lesson(view) else []
    guess = pegs.written(hint.guess or "", view.rules)
    if guess and hint.fact:
        sentences.append(_("Try {guess}: it fits every answer so far.", guess=guess))
    elif guess:
        sentences.append(_("Nothing is known yet, so any guess will do. Try {guess}.", guess=guess))
    return " ".join(sentences)


def _reasons(hint: Hint, view: View) -> Iterator[str]:
    # The lesson has just explained the latest answer.
    is_explained = situation.is_lesson(view) and hint.clues == view.board.history[-1:]
    for clue in () if is_explained else hint.clues:
        guess = pegs.written(clue.guess, view.rules)
        yield _("{guess} got {answer}.", guess=guess, answer=clue.answer)
    if hint.fact:
        yield _conclusion(hint.fact, view.rules)


def _conclusion(fact: Fact, rules: Rules | None) -> str:
    if fact.kind == "shared":
        return ngettext(
            "So the secret shares {count} digit with {guess}.",
            "So the secret shares {count} digits with {guess}.",
            fact.count or 0,
            guess=pegs.written(fact.guess or "", rules),
        )
    slots = {"digit": pegs.written(fact.digit or "", rules), "place": fact.place}
    return {
        "absent": _("So there is no {digit}.", **slots),
        "present": _("So {digit} is in the secret.", **slots),
        "placed": _("So {digit} is in place {place}.", **slots),
        "not_placed": _("So {digit} is not in place {place}.", **slots),
    }[fact.kind]
