"""A match's rules in words."""

from collections.abc import Iterator

from torosnet.core.rules import DIGITS, MASTERMIND, Rules
from torosnet.errors import N_
from torosnet.ui.present.i18n import _, ngettext

# The rules that say what a secret is, and some good choices of them, by the word that names each.
PRESET_RULES = ("digits", "symbols", "repeats", "colours")
_GAMES = {
    "usual": Rules(),
    "children": Rules(digits=3, symbols=6, colours=True),
    "mastermind": MASTERMIND,
    "experts": Rules(digits=5, repeats=True),
}
PRESETS = {word: {n: getattr(rules, n) for n in PRESET_RULES} for word, rules in _GAMES.items()}
PRESET_NAMES = {
    "usual": N_("Toros y Vacas"),
    "children": N_("for small children"),
    "mastermind": N_("Mastermind"),
    "experts": N_("for experts"),
}


def line(rules: Rules, *, is_a_race: bool = False) -> str:
    """What differs from match to match. A run has no rounds and no turns."""
    parts = [
        _("{count} pegs", count=rules.digits)
        if rules.colours
        else _("{count} digits", count=rules.digits),
        ngettext("{count} round", "{count} rounds", rules.rounds),
        _("alternate turns") if rules.turns == "alternate" else _("classic turns"),
        ngettext("{count} attempt at most", "{count} attempts at most", rules.max_attempts),
    ]
    if is_a_race or rules.one_way:
        del parts[1:3]
    return " · ".join([*parts, *unusual(rules)])


def unusual(rules: Rules) -> Iterator[str]:
    if not rules.leading_zero:
        yield _("no leading zero")
    if rules.colours:
        yield _("{count} colours", count=len(rules.alphabet))
    elif rules.alphabet != DIGITS:
        yield _("from 0 to {last}", last=rules.alphabet[-1])
    if rules.repeats:
        yield _("repeats allowed")
    if rules.hints:
        yield _("hints allowed")
    match rules.head_start:
        case "host", count:
            yield _("the host has a head start of {count}", count=count)
        case "guest", count if rules.one_way:
            yield _("a head start of {count}", count=count)
        case "guest", count:
            yield _("the guest has a head start of {count}", count=count)


def form(rules: Rules) -> str:
    """What a secret or a guess looks like."""
    slots = {"digits": rules.digits, "last": rules.alphabet[-1]}
    if rules.colours and rules.repeats:
        return _("{digits} pegs, which may repeat", **slots)
    if rules.colours:
        return _("{digits} different pegs", **slots)
    if rules.repeats:
        return _("{digits} digits from 0 to {last}, which may repeat", **slots)
    if rules.alphabet != DIGITS:
        return _("{digits} different digits from 0 to {last}", **slots)
    return _("{digits} different digits", **slots)
