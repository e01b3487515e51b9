"""Facts in words. Amounts and places are spelt out, so that none looks like a digit."""

from collections.abc import Iterable, Iterator, Sequence

from torosnet.core.deduction import Fact
from torosnet.core.rules import Rules
from torosnet.ui.present import pegs
from torosnet.ui.present.i18n import _, ngettext


def amount(count: int) -> str:
    words = (_("none"), _("one"), _("two"), _("three"), _("four"), _("five"), _("six"))
    return dict(enumerate(words)).get(count, str(count))


def place(number: int | None) -> str:
    words = (_("first"), _("second"), _("third"), _("fourth"), _("fifth"), _("sixth"))
    return dict(enumerate(words, 1)).get(number or 0, str(number))


def named(digits: Iterable[str], rules: Rules | None) -> str:
    """For example: the 1, the 2 and the 5."""
    return joined([_("the {digit}", digit=pegs.written(digit, rules)) for digit in digits])


def joined(items: Sequence[str]) -> str:
    if len(items) < 2:
        return "".join(items)
    return _("{others} and {last}", others=", ".join(items[:-1]), last=items[-1])


def statement(facts: Sequence[Fact], rules: Rules | None) -> str:
    """The facts as clauses, to follow "So" or "We know that"."""
    clauses = list(_clauses(facts, rules))
    has_lists = len(clauses) < len(facts) or any(fact.kind == "shared" for fact in facts)
    return "; ".join(clauses) if has_lists else joined(clauses)


def _clauses(facts: Sequence[Fact], rules: Rules | None) -> Iterator[str]:
    def digits(kind: str, count: int | None = None) -> list[str]:
        return sorted(f.digit or "" for f in facts if (f.kind, f.count) == (kind, count))

    for fact in facts:
        slots = {
            "digits": named(fact.guess or fact.digit or "", rules),
            "many": amount(fact.count or 0),
        }
        if fact.kind == "shared":
            yield ngettext(
                "just one of {digits} is there",
                "just {many} of {digits} are there",
                fact.count or 0,
                **slots,
            )
        elif fact.kind == "present" and fact.count:
            yield _("{digits} is there at least {many} times", **slots)
        elif fact.kind == "at_most" and fact.count != 1:
            yield _("{digits} is there at most {many} times", **slots)
    if found := digits("present"):
        yield ngettext(
            "{digits} is there", "{digits} are there", len(found), digits=named(found, rules)
        )
    if found := digits("absent"):
        yield ngettext(
            "{digits} is not there",
            "{digits} are not there",
            len(found),
            digits=named(found, rules),
        )
    if found := digits("at_most", 1):
        yield ngettext(
            "{digits} is not repeated",
            "{digits} are not repeated",
            len(found),
            digits=named(found, rules),
        )
    barred: dict[str, list[str]] = {}
    for fact in sorted(facts, key=lambda fact: fact.place or 0):
        digit = named(fact.digit or "", rules)
        if fact.kind == "placed":
            yield _("{digit} goes {place}", digit=digit, place=place(fact.place))
        elif fact.kind == "not_placed":
            barred.setdefault(digit, []).append(place(fact.place))
    for digit, (*others, last) in barred.items():
        places = _("{others} or {last}", others=", ".join(others), last=last) if others else last
        yield _("{digit} does not go {place}", digit=digit, place=places)
