"""What is said in practice, where there is no opponent."""

from collections.abc import Iterator

from torosnet import events
from torosnet.core.rules import Rules
from torosnet.engine.views import View
from torosnet.ui.present import paper, pegs, rule_words, situation
from torosnet.ui.present.i18n import _, ngettext


def title(kind: events.PuzzleKind, date: str | None) -> str:
    titles = {
        "free": _("Practice"),
        "lesson": _("Your first puzzle"),
        "think": _("The computer guesses"),
        "score": _("The computer scores"),
    }
    return titles.get(kind) or _("The puzzle of {date}", date=date)


def task(rules: Rules, kind: events.PuzzleKind = "free") -> str:
    if kind in ("think", "score"):
        return paper.task(kind, rules)
    return _("Find the secret: {form}.", form=rule_words.form(rules))


def explanation(view: View) -> str:
    """In the lesson: what the latest answer means."""
    assert view.rules
    if not (attempts := view.board.history):
        return task(view.rules)
    last = attempts[-1]
    return _(
        "{guess} got {answer}. In the right place (T): {bulls}. In a wrong place (V): {cows}.",
        guess=pegs.written(last.guess, view.rules),
        answer=last.answer,
        bulls=last.bulls,
        cows=last.cows,
    )


def outcome(result: events.PuzzleOver, view: View) -> str:
    if not paper.is_thinking(view):
        return _("You found it!") if result.solved else _("Not this time")
    return _("Anyone can miscount") if result.miscounted else _("Well counted!")


def headline(result: events.PuzzleOver, view: View) -> str:
    if paper.is_thinking(view):
        return paper.headline(result, view.rules)
    secret = pegs.written(result.secret, view.rules)
    if not result.solved:
        return _("The secret was {secret}.", secret=secret)
    return ngettext(
        "You found {secret} in {count} attempt.",
        "You found {secret} in {count} attempts.",
        result.attempts,
        secret=secret,
    )


def details(result: events.PuzzleOver, view: View) -> Iterator[str]:
    yield from paper.miscounts(result, view.rules)
    if situation.is_lesson(view) and view.rules and view.rules.colours:
        yield _("That is the whole game. The usual one has 4 pegs, in more colours.")
    elif situation.is_lesson(view):
        yield _("That is the whole game. The usual one has 4 digits, from 0 to 9.")
    if result.streak:
        yield ngettext("Your streak: {count} day.", "Your streak: {count} days.", result.streak)
    if result.share:
        yield _("To share: {line}", line=result.share)
