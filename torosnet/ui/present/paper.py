"""What is said in a game on paper, where a person keeps the secret or the computer only scores."""

from collections.abc import Iterator

from msgspec import Struct

from torosnet import events
from torosnet.core.rules import Attempt, Rules, bulls_and_cows
from torosnet.engine.views import View
from torosnet.ui.present import fact_words, pegs, rule_words
from torosnet.ui.present.i18n import _, ngettext


class Placard(Struct, frozen=True):
    """What is shown in large type: a guess, and its answer if it has one."""

    guess: str
    answer: str = ""


def is_paper(view: View) -> bool:
    return view.puzzle is not None and view.puzzle.kind in ("think", "score")


def is_thinking(view: View) -> bool:
    """Whether the player keeps the secret in their head."""
    return view.puzzle is not None and view.puzzle.kind == "think"


def attempt_to_answer(view: View) -> int | None:
    return view.turn.attempt if is_thinking(view) and view.turn else None


def placard(view: View) -> Placard | None:
    if view.hint or not (is_paper(view) and view.round):
        return None
    if is_thinking(view):
        return Placard(view.turn.guess) if view.turn and view.turn.guess else None
    attempts = view.round.guest.attempts
    return Placard(attempts[-1].guess, attempts[-1].answer) if attempts else None


def task(kind: events.PuzzleKind, rules: Rules) -> str:
    if kind == "think":
        return _("Think of a secret: {form}.", form=rule_words.form(rules))
    return _("Type each guess that is called out: {form}.", form=rule_words.form(rules))


def question(view: View) -> str:
    assert view.rules and view.round and view.turn
    if not is_thinking(view):
        if "secret" not in view.actions:
            return task("score", view.rules)
        return _(
            "Type a secret where the player cannot see: {form}.", form=rule_words.form(view.rules)
        )
    if not (number := view.turn.attempt):
        return _("No secret fits all those answers. What was yours?")
    guess, attempts = pegs.written(view.turn.guess or "", view.rules), view.round.guest.attempts
    if number > len(attempts):
        return _("Is it {guess}? How many toros, and how many vacas?", guess=guess)
    return _(
        "Attempt {attempt} was {guess}, and you said {answer}. What is the right answer?",
        attempt=number,
        guess=guess,
        answer=attempts[number - 1].answer,
    )


def advice(view: View) -> str:
    assert view.rules and view.round
    if "secret" in view.actions:
        return _("Counting is easy to get wrong. Type it, and we will find the slip together.")
    meaning = _("T: in its place. V: in another place.")
    return meaning if view.round.guest.attempts else f"{task('think', view.rules)} {meaning}"


def headline(result: events.PuzzleOver, rules: Rules | None) -> str:
    secret = pegs.written(result.secret, rules)
    if not result.solved:
        return _("Your secret was {secret}.", secret=secret)
    return ngettext(
        "The computer found {secret} in {count} attempt.",
        "The computer found {secret} in {count} attempts.",
        result.attempts,
        secret=secret,
    )


def miscounts(result: events.PuzzleOver, rules: Rules | None) -> Iterator[str]:
    for slip in result.miscounted:
        said = _(
            "In attempt {attempt}, {guess} is {true}, not {given}.",
            attempt=slip.attempt,
            guess=pegs.written(slip.true.guess, rules),
            true=slip.true.answer,
            given=slip.given.answer,
        )
        yield " ".join([said, *_counted(slip.true, result.secret, rules)])


def _counted(true: Attempt, secret: str, rules: Rules | None) -> Iterator[str]:
    bulls, cows = bulls_and_cows(secret, true.guess)
    if bulls:
        yield _("In its place: {digits}.", digits=fact_words.named(bulls, rules))
    if cows:
        yield _("In another place: {digits}.", digits=fact_words.named(cows, rules))
    if not (bulls or cows):
        yield _("None of these is in your secret.")
