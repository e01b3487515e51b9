"""A hint in a child's words: the attempts, what is known, the "because", and what follows."""

from collections.abc import Iterator, Sequence

from torosnet.core.deduction import Fact
from torosnet.core.next_guess import Purpose
from torosnet.core.rules import Attempt, Rules
from torosnet.core.techniques import Deduction, Technique
from torosnet.errors import N_
from torosnet.events import Hint
from torosnet.ui.present import fact_words, pegs
from torosnet.ui.present.fact_words import amount, named, place, statement
from torosnet.ui.present.i18n import _, ngettext

NAMES: dict[Technique, str] = {
    "none_there": N_("None is there"),
    "all_there": N_("All are there"),
    "only_cows": N_("Only vacas"),
    "no_leading_zero": N_("A house rule"),
    "all_found": N_("All are found"),
    "just_enough": N_("Just enough are left"),
    "rest_out": N_("The rest are out"),
    "rest_in": N_("It must be the rest"),
    "only_bulls": N_("Only toros"),
    "one_changed": N_("One change"),
    "last_place": N_("The last place"),
    "last_digit": N_("The only one that fits"),
    "no_place": N_("No place for it"),
    "bulls_found": N_("The toros are found"),
    "bulls_left": N_("Which is the toro?"),
    "outside": N_("The missing ones"),
    "cows_found": N_("The vacas are found"),
    "two_places": N_("Not in two places"),
    "inside": N_("Part by part"),
    "one_more": N_("The difference"),
    "more_bulls": N_("More toros"),
    "same_bulls": N_("The same toros"),
    "set_aside": N_("Setting aside"),
}
_COUNTING_BULLS = ("bulls_found", "bulls_left", "more_bulls", "same_bulls")


def title(hint: Hint) -> str:
    if hint.deduction:
        return _(NAMES[hint.deduction.technique])
    is_a_test = hint.purpose and hint.purpose.question not in ("first", "secret", "fits")
    return _("A test") if is_a_test else _("Hint") if hint.step == 1 else _("A guess")


def line(hint: Hint, rules: Rules) -> str:
    if not hint.deduction:
        return text(hint, rules)
    return f"[{title(hint)}] {text(hint, rules)}"


def summary(hint: Hint, rules: Rules | None) -> str:
    """What a step has found, to keep in sight after it has gone."""
    return f"{title(hint)}: {statement(hint.deduction.facts if hint.deduction else (), rules)}."


def text(hint: Hint, rules: Rules) -> str:
    if hint.guess:
        return " ".join(_suggestion(hint.guess, hint.purpose or Purpose("fits"), rules))
    if hint.deduction:
        return " ".join(_argument(hint.deduction, hint.clues, rules))
    if not hint.attempts:
        return _("Think about what you know already. Something more follows from it.")
    return ngettext(
        "Look at attempt {numbers}. What does it tell you?",
        "Compare attempts {numbers}. What do they tell you?",
        len(hint.attempts),
        numbers=fact_words.joined([*map(str, hint.attempts)]),
    )


def _argument(step: Deduction, clues: Sequence[Attempt], rules: Rules) -> Iterator[str]:
    if step.technique == "last_digit" and step.facts and (number := step.facts[0].place):
        yield _("Which one goes {place}?", place=place(number))
    yield from (_reading(clue, step.technique, rules) for clue in clues)
    known = [_("We know that {facts}.", facts=statement(step.given, rules))] if step.given else []
    if step.implied:
        known.append(_("That means that {facts}.", facts=statement(step.implied, rules)))
    if step.technique == "outside":
        yield from (*_missing(step, len(clues), rules), *known, *_missing_found(step, rules))
    elif step.technique == "more_bulls" and len(clues) == 2:
        yield from _more_bulls(step, clues, known, rules)
    elif step.technique == "bulls_left" and clues and not rules.repeats:
        # Where digits may repeat, "the 1" would not say which 1 is no bull.
        yield from (*_no_bulls(step, clues[0].guess, rules), _because(step, clues, rules))
    else:
        yield from (*known, *filter(None, [_because(step, clues, rules)]))
    yield _("So {facts}.", facts=statement(step.facts, rules))


def _reading(clue: Attempt, technique: Technique, rules: Rules) -> str:
    """What this technique takes from an answer."""
    slots = {"guess": pegs.written(clue.guess, rules), "answer": clue.answer}
    if technique == "only_cows":
        return _("{guess} got {answer}: only vacas and no toro, so none is in its place.", **slots)
    if technique == "only_bulls":
        return _(
            "{guess} got {answer}: no vaca, so each of these is either in its place or not there "
            "at all.",
            **slots,
        )
    if technique == "two_places":
        return _("{guess} got {answer}: no vaca.", **slots)
    if technique == "cows_found":
        return ngettext(
            "{guess} got {answer}: one vaca.",
            "{guess} got {answer}: {many} vacas.",
            clue.cows,
            many=amount(clue.cows),
            **slots,
        )
    if technique in _COUNTING_BULLS and not clue.bulls:
        return _("{guess} got {answer}: no toro.", **slots)
    if technique in _COUNTING_BULLS:
        return ngettext(
            "{guess} got {answer}: one toro.",
            "{guess} got {answer}: {many} toros.",
            clue.bulls,
            many=amount(clue.bulls),
            **slots,
        )
    if not (hits := clue.bulls + clue.cows):
        return _("{guess} got {answer}: none of these is in the secret.", **slots)
    slots["many"] = amount(hits)
    if rules.colours:
        return ngettext(
            "{guess} got {answer}: one of its pegs is in the secret.",
            "{guess} got {answer}: {many} of its pegs are in the secret.",
            hits,
            **slots,
        )
    return ngettext(
        "{guess} got {answer}: one of its digits is in the secret.",
        "{guess} got {answer}: {many} of its digits are in the secret.",
        hits,
        **slots,
    )


def _because(step: Deduction, clues: Sequence[Attempt], rules: Rules) -> str:
    # A teammate's hints come from another computer, which may leave anything out.
    first, second, *_rest = (*step.groups, "", "")
    count, larger, *_others = (*step.counts, 0, 0)
    these, those, many = named(first, rules), named(second, rules), amount(count)
    match step.technique:
        case "no_leading_zero":
            return _("In this game the secret never starts with {digit}.", digit=named("0", rules))
        case "all_there" | "all_found":
            return _("All {many} are found, so there can be no other.", many=amount(rules.digits))
        case "just_enough":
            said = {"digits": these, "many": amount(rules.digits)}
            return _("That leaves {digits}: just enough for the {many} places.", **said)
        case "rest_out":
            return ngettext(
                "That is the one, so the rest cannot be there.",
                "That makes {many} already, so the rest cannot be there.",
                count,
                many=many,
            )
        case "rest_in":
            return _all_that_is_left(first, count, rules)
        case "set_aside":
            return _setting_aside(step, rules)
        case "one_changed":
            return _(
                "Only one changed. The rest count the same in any order: {better} adds one and "
                "{worse} adds none.",
                better=these,
                worse=those,
            )
        case "inside":
            slots = {"some": these, "added": those, "many": many, "more": amount(larger)}
            if count == larger:
                return _(
                    "With just {some}, the count is already {many}. That leaves nothing for the "
                    "rest: {added}.",
                    **slots,
                )
            return _(
                "With just {some}, the count is {many}. To reach {more}, it needs {extra} of the "
                "rest: {added}.",
                extra=amount(larger - count),
                **slots,
            )
        case "one_more":
            counted = {f.count: named(f.guess, rules) for f in step.given if f.guess}
            if len(counted) == 1:
                counted = dict.fromkeys(counted, _("that group"))
            counted |= {c.bulls + c.cows: pegs.written(c.guess, rules) for c in clues}
            return ngettext(
                "Look at {common}: one at most is there, because in {fewer} there is only one. "
                "In {greater} there must be {more}, and that takes {digits}.",
                "Look at {common}: {many} at most are there, because in {fewer} there are only "
                "{many}. In {greater} there must be {more}, and that takes {digits}.",
                count,
                common=these,
                digits=those,
                many=many,
                more=amount(larger),
                fewer=counted.get(count, ""),
                greater=counted.get(larger, ""),
            )
        case _:
            return _because_of_places(step.technique, first, second, count, rules)


def _because_of_places(
    technique: Technique, first: str, second: str, count: int, rules: Rules
) -> str:
    these, many = named(first, rules), amount(count)
    match technique:
        case "last_place":
            return ngettext(
                "Only one place is left for it.",
                "Only {many} places are left for it.",
                count,
                many=many,
            )
        case "last_digit":
            return _("Only one is left that can go in that place.")
        case "no_place":
            return _("No place is left for it.")
        case "bulls_found":
            return ngettext(
                "That is its toro, so none of the rest is in its place.",
                "Those are its toros, so none of the rest is in its place.",
                count,
            )
        case "bulls_left":
            return ngettext(
                "In this attempt, only {digits} can still be the toro.",
                "In this attempt, only {digits} can still be the toros.",
                len(first),
                digits=these,
            )
        case "cows_found":
            return ngettext(
                "Then the vaca is {digits}, and each of the rest is either in its place or not "
                "there at all.",
                "Then the vacas are {digits}, and each of the rest is either in its place or not "
                "there at all.",
                len(first),
                digits=these,
            )
        case "two_places":
            return ngettext(
                "But {digits} changed place. If it were there, it would be a vaca in one of them.",
                "But {digits} changed place. If any were there, it would be a vaca in one of them.",
                len(first),
                digits=these,
            )
        case "same_bulls":
            return ngettext(
                "Then in {guess} only {alike} can be a toro, and the other attempt has it in the "
                "same place. Both have the same toro, and nothing else in them is one.",
                "Then in {guess} only {alike} can be toros, and the other attempt has them in the "
                "same places. Both have the same toros, and nothing else in them is one.",
                len(first),
                guess=pegs.written(second, rules),
                alike=these,
            )
        case _:
            # The reading of the answer has said it all.
            return ""


def _no_bulls(step: Deduction, guess: str, rules: Rules) -> Iterator[str]:
    """Why each digit that is no bull is none, one digit at a time."""
    placed = {fact.digit or "": fact.place for fact in step.given if fact.kind == "placed"}
    owners = {number: digit for digit, number in placed.items()}
    for number, digit in enumerate(guess, 1):
        name = named(digit, rules)
        if Fact("absent", digit) in step.given:
            yield _("Not {digit}, which is not there.", digit=name)
        elif Fact("not_placed", digit, number) in step.given:
            yield _("Not {digit}, which does not go {place}.", digit=name, place=place(number))
        elif placed.get(digit, number) != number:
            yield _("Not {digit}, which goes {place}.", digit=name, place=place(placed[digit]))
        elif owners.get(number, digit) != digit:
            owner = named(owners[number], rules)
            yield _("Not {digit}, because {other} goes in that place.", digit=name, other=owner)


def _more_bulls(
    step: Deduction, clues: Sequence[Attempt], known: Sequence[str], rules: Rules
) -> Iterator[str]:
    alike, left, *_rest = (*step.groups, "", "")
    worse, better = (clue.guess for clue in sorted(clues, key=lambda clue: clue.bulls))
    changed = [digit for digit, other in zip(better, worse, strict=False) if digit != other]
    yield ngettext(
        "Both have {alike} in the same place, and that gives both the same toros. The extra toro "
        "must be in the rest of {guess}: {digits}.",
        "Both have {alike} in the same place, and that gives both the same toros. The extra toros "
        "must be in the rest of {guess}: {digits}.",
        len(left),
        alike=named(alike, rules),
        guess=pegs.written(better, rules),
        digits=named(changed, rules),
    )
    yield from known
    if len(left) < len(changed):
        yield _all_that_is_left(left, len(left), rules)


def _all_that_is_left(digits: str, count: int, rules: Rules) -> str:
    return ngettext(
        "That leaves only {digits}.",
        "That leaves just {many}: {digits}.",
        count,
        digits=named(digits, rules),
        many=amount(count),
    )


def _setting_aside(step: Deduction, rules: Rules) -> str:
    count = sum(fact.count or 0 for fact in step.facts)
    return ngettext(
        "Not counting {digits}, one is missing.",
        "Not counting {digits}, {many} are missing.",
        count,
        digits=named(_known_to_be_there(step), rules),
        many=amount(count),
    )


def _known_to_be_there(step: Deduction) -> list[str]:
    return sorted({fact.digit or "" for fact in step.given if fact.kind in ("present", "placed")})


def _missing(step: Deduction, attempts: int, rules: Rules) -> Iterator[str]:
    (rest, common, *_rest), (missing, *_others) = (*step.groups, "", ""), (*step.counts, 0)
    slots = {"found": amount(rules.digits - missing), "all": amount(rules.digits)}
    if attempts > 1 and not (common or missing):
        yield _("They share none, so together they have all {all}.", **slots)
    elif attempts > 1 and common:
        yield _(
            "What they share is not there, so together they have {found} of the {all}.", **slots
        )
    elif attempts > 1:
        yield _("They share none, so together they have {found} of the {all}.", **slots)
    if missing:
        yield ngettext(
            "To make {all}, one is missing, and it must be among the others: {digits}.",
            "To make {all}, {many} are missing, and they must be among the others: {digits}.",
            missing,
            many=amount(missing),
            digits=named(rest, rules),
            **slots,
        )
    else:
        yield _("None is missing, so anything that was not played there is out.")


def _missing_found(step: Deduction, rules: Rules) -> Iterator[str]:
    """What the known digits say of those that are missing."""
    rest, *_others = (*step.groups, "")
    found, kinds = _known_to_be_there(step), {fact.kind for fact in step.facts}
    if not rest:
        return
    if "absent" in kinds:
        yield ngettext(
            "Then the missing one is {digits}, and there is no room for the others.",
            "Then the missing ones are {digits}, and there is no room for the others.",
            len(found),
            digits=named(found, rules),
        )
    elif "present" in kinds:
        left = "".join(digit for digit in rest if Fact("absent", digit) not in step.given)
        if left != rest:
            yield _all_that_is_left(left, len(left), rules)
    elif found:
        yield _setting_aside(step, rules)


def _suggestion(guess: str, purpose: Purpose, rules: Rules) -> Iterator[str]:
    slots: dict[str, object] = {"guess": pegs.written(guess, rules), "attempt": purpose.attempt}
    tested = purpose.digits
    if purpose.question not in ("first", "secret"):
        yield _("Nothing else simple follows for now.")
    match purpose.question:
        case "first":
            yield _("Nothing is known yet, so any guess will do. Try {guess}.", **slots)
        case "secret":
            yield _("Every place is settled. Play {guess}!", **slots)
        case "whether" if len(tested) > 1:
            yield _(
                "Try {guess}: we know about the rest of it, so its answer will tell whether "
                "{digit} is there {many} times.",
                digit=named(tested[0], rules),
                many=amount(len(tested)),
                **slots,
            )
        case "whether" if purpose.attempt:
            yield _(
                "Try {guess}: apart from those that we know about, it differs from attempt "
                "{attempt} only in {digit}. Comparing them will tell whether that is there.",
                digit=named(tested, rules),
                **slots,
            )
        case "whether":
            yield _(
                "Try {guess}: we know about the rest of it, so its answer will tell whether "
                "{digit} is there.",
                digit=named(tested, rules),
                **slots,
            )
        case "which":
            slots |= {"old": named(tested[:1], rules), "new": named(tested[1:], rules)}
            if rules.colours:
                yield _("Try {guess}: it has the pegs of attempt {attempt}, but one.", **slots)
            else:
                yield _("Try {guess}: it has the digits of attempt {attempt}, but one.", **slots)
            yield _(
                "Out goes {old}, and in comes {new}. If toros and vacas add up to more, {new} is "
                "there. If to less, {old} is.",
                **slots,
            )
            if not rules.repeats:
                yield _("If to the same, both are there or neither is.")
        case "how_many":
            slots["digits"] = named(tested, rules)
            yield _("Try {guess}: its answer will tell how many of {digits} are there.", **slots)
            if len(tested) < len(guess):
                yield _("We know about the rest of it.")
        case "order":
            yield _(
                "All are found, and only the order is missing. Try {guess}: its toros will tell "
                "how many are in their place.",
                **slots,
            )
        case "fits":
            yield _("Try {guess}: it fits every answer so far.", **slots)


def marks(hint: Hint, number: int, guess: str) -> str:
    """A letter for each digit of an attempt, or nothing if the hint does not speak of that attempt.

    "n" is a digit of which the hint says or asks something new, and "k" one of which it uses what
    is known. Any other has a space.
    """
    step, tested = hint.deduction, hint.purpose.digits if hint.purpose else ""
    if number not in hint.attempts and (hint.attempts or not step):
        return ""
    new, known = (_digits_in(step.facts), _digits_in(step.given)) if step else (tested or guess, "")
    if not hint.attempts:
        known = ""
    elif step and step.technique == "one_changed":
        new = "".join(step.groups)
    found = "".join("n" if d in new else "k" if d in known else " " for d in guess)
    return found if hint.attempts or found.strip() else ""


def _digits_in(facts: Sequence[Fact]) -> str:
    return "".join(fact.guess or fact.digit or "" for fact in facts)
