"""How each player of a party is shown: an animal, a colour, and a name that is no other's."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from torosnet.core import names
from torosnet.core.rules import Attempt, Rules
from torosnet.party.views import MemberRow, PartyView, Teammate
from torosnet.ui.present import pegs
from torosnet.ui.present.i18n import as_text

SHORT_NAME, SHORT_TEAM_NAME = 14, 22


class Who(Struct, frozen=True):
    """`short` is for where the name has no room. A team has a look for each of its players."""

    name: str
    short: str
    looks: tuple[int, ...]


class Cast(dict[str, Who]):
    """By the name that the party calls them."""

    def __missing__(self, name: str) -> Who:
        """A view that is sent to a computer leaves some of a crowd out."""
        return Who(as_text(name), as_text(names.shortened(name, SHORT_NAME)), ())


class Number(Struct, frozen=True):
    """A guess or a secret. With colours, `pegs` has the shape of each of its `digits`."""

    digits: str
    pegs: str = ""

    @property
    def text(self) -> str:
        return self.pegs or self.digits


class Answered(Struct, frozen=True):
    number: int
    guess: Number
    bulls: int
    cows: int
    answer: str


def of(view: PartyView) -> Cast:
    return _cast(view.rows, view.teammates)


def among(looks: Iterable[tuple[str, tuple[int, ...]]]) -> Cast:
    """From each name with its looks."""
    named = dict(looks)
    has_teams = any(len(each) > 1 for each in named.values())
    short = names.shortened_apart(named, SHORT_TEAM_NAME if has_teams else SHORT_NAME)
    return Cast({name: Who(as_text(name), as_text(short[name]), named[name]) for name in named})


def number(digits: str, rules: Rules) -> Number:
    digits = as_text(digits)
    return Number(digits, pegs.written(digits, rules) if rules.colours else "")


def answered(count: int, attempt: Attempt, rules: Rules) -> Answered:
    return Answered(
        count, number(attempt.guess, rules), attempt.bulls, attempt.cows, attempt.answer
    )


@lru_cache(maxsize=4)
def _cast(rows: tuple[MemberRow, ...], teammates: tuple[Teammate, ...]) -> Cast:
    people = among((each.name, (each.look,)) for each in teammates)
    return Cast(people | among((row.name, row.looks) for row in rows))
