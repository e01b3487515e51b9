"""Digits drawn as pegs. Each has a shape of its own, so no colour has to be told from another."""

from torosnet.core.rules import DIGITS, Rules
from torosnet.ui.present.i18n import _

SHAPES = "●▲■◆★✚▼✿◐☾"
_AS_SHAPES = str.maketrans(DIGITS, SHAPES)


def written(number: str, rules: Rules | None) -> str:
    return number.translate(_AS_SHAPES) if rules and rules.colours else number


def keys(rules: Rules) -> list[str]:
    """For a keyboard, which has no pegs. With no colours, there is nothing to say."""
    pairs = (f"{digit} {written(digit, rules)}" for digit in rules.alphabet)
    return ["  ".join(pairs)] if rules.colours else []


def legend(rules: Rules) -> list[str]:
    return [_("Type each peg as its digit: {keys}", keys=line) for line in keys(rules)]
