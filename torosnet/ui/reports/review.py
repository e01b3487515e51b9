"""The review of a match's finished rounds."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from torosnet.coach.review import Review, Step, review
from torosnet.core.rules import OTHER, SIDES, Rules, SideName, misfits, score
from torosnet.core.verdict import Round, Verdict
from torosnet.errors import N_, InputError
from torosnet.ui.present.i18n import _, ngettext
from torosnet.ui.reports.text_layout import bar, columns, decimal, paragraph

_CHART_WIDTH = 14
# Luck within this many bits of zero is reported as average.
_ORDINARY_LUCK = 0.5


def lines(verdict: Verdict) -> list[str]:
    """The whole review, in the player's language and narrow enough for a scroll bar."""
    return list(each_line(verdict))


def finished(verdict: Verdict) -> list[Round]:
    """The rounds in which nobody is still guessing. A review of any other would give hints."""
    return [round for round in verdict.rounds if round.winner]


def of_round(verdict: Verdict, number: int) -> Verdict:
    if rounds := tuple(round for round in finished(verdict) if round.round == number):
        return replace(verdict, rounds=rounds)
    raise InputError(
        "no_such_round",
        N_("This match has no finished round {round}. Choose another, or leave out --round."),
        round=number,
    )


def each_line(verdict: Verdict) -> Iterator[str]:
    if verdict.verdict == "invalid":
        yield from paragraph(_("This record is damaged, or is no record. See: torosnet verify"))
    if not verdict.rules or not finished(verdict):
        yield from paragraph(_("No round was played to its end, so there is nothing to review."))
        return
    for round in finished(verdict):
        for side in SIDES:
            yield from _hand(verdict.players[side].name, verdict.rules, round, side)
            yield ""
    yield from paragraph(
        _(
            "The bars show the secrets that were possible before each guess. What a guess was "
            "expected to teach, and what it taught, are in bits: each bit halves those secrets. "
            "Skill compares the guesses with the best bot's. Luck is what the answers taught "
            "beyond what was expected."
        )
    )


def _hand(name: str, rules: Rules, round: Round, side: SideName) -> Iterator[str]:
    hand, secret = round.hand(side), round.hand(OTHER[side]).secret
    count = len(hand.attempts)
    if hand.state == "cracked":
        title = ngettext(
            "Round {round}: {name} cracked {secret} in {count} attempt.",
            "Round {round}: {name} cracked {secret} in {count} attempts.",
            count,
            round=round.round,
            name=name,
            secret=hand.attempts[-1].guess,
        )
    else:
        title = ngettext(
            "Round {round}: {name} made {count} attempt, and did not crack the secret.",
            "Round {round}: {name} made {count} attempts, and did not crack the secret.",
            count,
            round=round.round,
            name=name,
        )
    yield from paragraph(title)
    graded = review(rules, hand.attempts)
    if graded.steps:
        yield from _table(graded.steps)
    if graded.impossible:
        text = _(
            "No secret fits the answers up to attempt {attempt}, so one of them was false.",
            attempt=graded.impossible,
        )
        yield from paragraph(text, indent=2)
    elif secret and rules.allows(secret) and misfits(secret, hand.attempts):
        yield from paragraph(_("An answer was false, so skill and luck are not graded."), indent=2)
    elif graded.steps:
        yield from paragraph(_summary(graded), indent=2)


def _table(steps: tuple[Step, ...]) -> Iterator[str]:
    heads = ("", _("guess"), "", _("possible"), "", _("expected"), _("taught"), _("better"))
    rows = [
        (
            f"{number:3}",
            step.attempt.guess,
            step.attempt.answer,
            str(step.before),
            bar(math.log(step.before + 1, steps[0].before + 1), _CHART_WIDTH),
            decimal(step.played.bits),
            decimal(step.learnt),
            f"{step.better.guess} ({decimal(step.better.bits)})" if step.better else "",
        )
        for number, step in enumerate(steps, 1)
    ]
    head, *body = columns([heads, *rows], "><<><>><")
    yield head
    for step, row in zip(steps, body, strict=True):
        yield row
        if step.contradicts:
            yield from paragraph(_contradiction(step, steps), indent=5)


def _contradiction(step: Step, steps: tuple[Step, ...]) -> str:
    number = step.contradicts[0]
    earlier = steps[number - 1].attempt
    return _(
        "Were it {guess}, attempt {attempt} would have got {supposed}, not {answer}.",
        attempt=number,
        guess=step.attempt.guess,
        supposed=score(step.attempt.guess, earlier.guess).answer,
        answer=earlier.answer,
    )


def _summary(graded: Review) -> str:
    figures = {"skill": math.floor(graded.skill * 100), "bits": decimal(abs(graded.luck))}
    if graded.luck > _ORDINARY_LUCK:
        return _("Skill: {skill}%. Luck: good, {bits} bits more than expected.", **figures)
    if graded.luck < -_ORDINARY_LUCK:
        return _("Skill: {skill}%. Luck: bad, {bits} bits less than expected.", **figures)
    return _("Skill: {skill}%. Luck: about average.", **figures)
