"""The review of a match's finished rounds, or of a puzzle, in words that a child understands."""

import math
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from torosnet.coach.review import Review, Step, review
from torosnet.core.rules import OTHER, SIDES, Rules, SideName, misfits, score
from torosnet.core.verdict import Round, Verdict
from torosnet.engine.views import View
from torosnet.errors import N_, InputError
from torosnet.ui.present import fact_words, hint_words, pegs
from torosnet.ui.present.i18n import _, ngettext
from torosnet.ui.reports.text_layout import bar, columns, decimal, paragraph, whole

# Luck within this many bits of zero is reported as average.
_ORDINARY_LUCK = 0.5


class Comment(Struct, frozen=True):
    """What there is to say about one attempt."""

    guess: str
    answer: str
    sentences: list[str]


class Section(Struct, frozen=True):
    """One side's round. A section that is only a title says why there is no review."""

    title: str
    comments: list[Comment] = []
    summary: str = ""


class _GradedHand(Struct, frozen=True):
    """One side's round, with the coach's review of its attempts."""

    name: str
    rules: Rules
    round: Round
    side: SideName
    graded: Review

    @property
    def has_false_crack(self) -> bool:
        """Whether the last guess was answered as right, though the secret was another."""
        played, secret = self.round.hand(self.side), self.round.hand(OTHER[self.side]).secret
        return played.state == "cracked" and secret not in (None, played.attempts[-1].guess)


def finished(verdict: Verdict) -> list[Round]:
    """The rounds in which nobody is still guessing. A review of any other would give hints.

    A run that was stopped is among them once its secret is revealed.
    """
    return [r for r in verdict.rounds if r.winner or (verdict.is_a_run and r.host.secret)]


def of_round(verdict: Verdict, number: int) -> Verdict:
    if rounds := tuple(round for round in finished(verdict) if round.round == number):
        return replace(verdict, rounds=rounds)
    raise InputError(
        "no_such_round",
        N_("This match has no finished round {round}. Choose another, or leave out --round."),
        round=number,
    )


def sections(played: Verdict | View, *, last_rounds: int | None = None) -> Iterator[Section]:
    """A view must be that of a match or a puzzle that is over."""
    if isinstance(played, View) and played.verdict:
        played = played.verdict
    if isinstance(played, View):
        assert played.rules and played.round and played.side
        yield _section(_graded_hand(played.name, played.rules, played.round, played.side))
        return
    if last_rounds:
        played = replace(played, rounds=played.rounds[-last_rounds:])
    yield from map(Section, _troubles(played))
    yield from map(_section, _graded_hands(played))


def lines(played: Verdict | View) -> Iterator[str]:
    """In the player's language, and narrow enough for a scroll bar."""
    for section in sections(played):
        yield from paragraph(section.title)
        for number, comment in enumerate(section.comments, 1):
            start = f"{number:3}  {comment.guess}  {comment.answer}  "
            first, *rest = paragraph(" ".join(comment.sentences), indent=len(start))
            yield from (start + first.lstrip(), *rest)
        yield from (*paragraph(section.summary, indent=2), "")


def lines_in_bits(verdict: Verdict) -> Iterator[str]:
    for trouble in _troubles(verdict):
        yield from paragraph(trouble)
    for hand in _graded_hands(verdict):
        graded = hand.graded
        yield from paragraph(_title(hand))
        heading, *rows = table(graded, hand.rules)
        if rows:
            yield heading
        for step, row in zip(graded.steps, rows, strict=True):
            yield row
            if step.contradicts:
                yield from paragraph(_contradiction(step, graded, hand.rules), indent=5)
        yield from (*paragraph(_summary(hand, in_bits=True), indent=2), "")
    if finished(verdict):
        yield from paragraph(legend())


def _troubles(verdict: Verdict) -> Iterator[str]:
    if verdict.verdict == "invalid":
        yield _("This record is damaged, or is no record. See: torosnet verify")
    if not finished(verdict):
        yield _("No round was played to its end, so there is nothing to review.")


def _graded_hands(verdict: Verdict) -> Iterator[_GradedHand]:
    for round in finished(verdict):
        for side in SIDES[1:] if verdict.is_a_run else SIDES:
            assert verdict.rules
            yield _graded_hand(verdict.players[side].name, verdict.rules, round, side)


def _graded_hand(name: str, rules: Rules, round: Round, side: SideName) -> _GradedHand:
    return _GradedHand(name, rules, round, side, review(rules, round.hand(side).attempts))


def _section(hand: _GradedHand) -> Section:
    comments = [
        Comment(pegs.written(s.attempt.guess, hand.rules), s.attempt.answer, [*_about(s, hand)])
        for s in hand.graded.steps
    ]
    return Section(_title(hand), comments, _summary(hand, in_bits=False))


def _title(hand: _GradedHand) -> str:
    played = hand.round.hand(hand.side)
    if played.state == "cracked" and not hand.has_false_crack:
        return ngettext(
            "Round {round}: {name} cracked {secret} in {count} attempt.",
            "Round {round}: {name} cracked {secret} in {count} attempts.",
            len(played.attempts),
            round=hand.round.round,
            name=hand.name,
            secret=pegs.written(played.attempts[-1].guess, hand.rules),
        )
    return ngettext(
        "Round {round}: {name} made {count} attempt, and did not crack the secret.",
        "Round {round}: {name} made {count} attempts, and did not crack the secret.",
        len(played.attempts),
        round=hand.round.round,
        name=hand.name,
    )


def _summary(hand: _GradedHand, *, in_bits: bool) -> str:
    if hand.graded.impossible:
        return _(
            "No secret fits the answers up to attempt {attempt}, so one of them was false.",
            attempt=hand.graded.impossible,
        )
    attempts, secret = hand.round.hand(hand.side).attempts, hand.round.hand(OTHER[hand.side]).secret
    if secret and hand.rules.allows(secret) and misfits(secret, attempts):
        return _("An answer was false, so skill and luck are not graded.")
    return _skill_and_luck(hand.graded, in_bits=in_bits) if hand.graded.steps else ""


def _about(step: Step, hand: _GradedHand) -> Iterator[str]:
    graded, rules = hand.graded, hand.rules
    is_crack, before = step.attempt.bulls == rules.digits, whole(step.before)
    if is_crack and hand.has_false_crack:
        yield _("This answer was false: the secret was another.")
    elif step.before == 1:
        yield _("The only secret left: well reasoned!") if is_crack else _("Only one was possible.")
    elif is_crack:
        yield _("A 1 in {before} shot, and it was right!", before=before)
    elif rules.colours:
        yield _(
            "{before} rows of pegs were still possible, and this left {after}.",
            before=before,
            after=whole(step.after),
        )
    elif step.after == step.before:
        yield _("{before} numbers were still possible, and this ruled none out.", before=before)
    else:
        yield _(
            "{before} numbers were still possible, and this left {after}.",
            before=before,
            after=whole(step.after),
        )
    if step.contradicts:
        yield _contradiction(step, graded, rules)
    if step.better and not is_crack:
        yield _("{guess} was a better try.", guess=pegs.written(step.better.guess, rules))


def _contradiction(step: Step, graded: Review, rules: Rules) -> str:
    if missed := step.missed:
        slots = {
            "technique": _(hint_words.NAMES[missed.technique]),
            "facts": fact_words.statement(missed.facts, rules),
        }
        if not missed.attempts:
            return _("It missed “{technique}”, which shows that {facts}.", **slots)
        return ngettext(
            "It missed “{technique}” in attempt {numbers}, which shows that {facts}.",
            "It missed “{technique}” in attempts {numbers}, which shows that {facts}.",
            len(missed.attempts),
            numbers=fact_words.joined([*map(str, missed.attempts)]),
            **slots,
        )
    number = step.contradicts[0]
    earlier = graded.steps[number - 1].attempt
    return _(
        "Were it {guess}, attempt {attempt} would have got {supposed}, not {answer}.",
        attempt=number,
        guess=pegs.written(step.attempt.guess, rules),
        supposed=score(step.attempt.guess, earlier.guess).answer,
        answer=earlier.answer,
    )


def _skill_and_luck(graded: Review, *, in_bits: bool) -> str:
    figures = {"skill": math.floor(graded.skill * 100), "bits": decimal(abs(graded.luck))}
    if abs(graded.luck) <= _ORDINARY_LUCK:
        return _("Skill: {skill}%. Luck: about average.", **figures)
    if not in_bits and graded.luck > 0:
        return _("Skill: {skill}%. Luck: good.", **figures)
    if not in_bits:
        return _("Skill: {skill}%. Luck: bad.", **figures)
    if graded.luck > 0:
        return _("Skill: {skill}%. Luck: good, {bits} bits more than expected.", **figures)
    return _("Skill: {skill}%. Luck: bad, {bits} bits less than expected.", **figures)


_CHART_WIDTH = 14


def table(graded: Review, rules: Rules) -> list[str]:
    """The heading, and a line for each attempt."""
    steps = graded.steps
    heads = ("", _("guess"), "", _("possible"), "", _("expected"), _("taught"), _("better"))
    rows = [
        (
            f"{number:3}",
            pegs.written(step.attempt.guess, rules),
            step.attempt.answer,
            str(step.before),
            bar(math.log(step.before + 1, steps[0].before + 1), _CHART_WIDTH),
            decimal(step.played.bits),
            decimal(step.learnt),
            f"{pegs.written(step.better.guess, rules)} ({decimal(step.better.bits)})"
            if step.better
            else "",
        )
        for number, step in enumerate(steps, 1)
    ]
    return columns([heads, *rows], "><<><>><")


def legend() -> str:
    return _(
        "The bars show the secrets that were possible before each guess. What a guess was "
        "expected to teach, and what it taught, are in bits: each bit halves those secrets. "
        "Skill compares the guesses with the best bot's. Luck is what the answers taught "
        "beyond what was expected."
    )
