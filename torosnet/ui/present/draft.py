"""The number that a person is typing: a secret, a guess, or on paper an answer."""

from functools import lru_cache

from torosnet import actions
from torosnet.core.board import is_answer
from torosnet.core.rules import DIGITS, Rules, tidy
from torosnet.engine.views import View
from torosnet.errors import N_, InputError
from torosnet.ui.present import paper, situation

_ANSWER_LENGTH = 2
_USUAL = Rules()


class Draft:
    """Holds only digits that the rules allow. `objection` says why the latest was left out."""

    def __init__(self) -> None:
        self.digits = ""
        self.objection: InputError | None = None
        self.shows_what_if = True
        self.is_secret = self.is_wanted = False
        # The attempt whose bulls and cows the two digits are, if they are an answer.
        self.answering: int | None = None
        # What the digits are for. When this changes, they are cleared.
        self.purpose = ""
        self.rules = _USUAL
        self._is_beside_its_round = self._can_draw = False

    def follow(self, view: View) -> None:
        """Start afresh with each round, and never let half a secret turn into a guess."""
        self.rules = view.rules or _USUAL
        self.is_secret = "secret" in view.actions
        self._can_draw = not paper.is_thinking(view)
        self.answering = paper.attempt_to_answer(view) if "answer" in view.actions else None
        self.is_wanted = self.is_secret or "propose" in view.actions or bool(self.answering)
        is_shown = bool(view.round) and situation.round_on_show(view) is view.round
        self._is_beside_its_round = is_shown and not paper.is_paper(view)
        purpose = f"{view.match!s:.8} {view.round and view.round.round} {self.is_secret:d}"
        purpose += f" {self.answering}" if self.answering else ""
        if purpose != self.purpose:
            self.purpose = purpose
            self.clear()

    @property
    def length(self) -> int:
        return _ANSWER_LENGTH if self.answering else self.rules.digits

    @property
    def guess(self) -> str | None:
        """The digits, if they make a whole guess."""
        is_guess = self.is_wanted and not self.is_secret and self.rules.allows(self.digits)
        return self.digits if is_guess else None

    @property
    def what_if(self) -> str | None:
        """The guess, if it is to be tried against the attempts so far as if it were the secret."""
        return self.guess if self.shows_what_if and self._is_beside_its_round else None

    @property
    def next_digits(self) -> str:
        return _next_digits(self.rules, self.digits, bool(self.answering))

    def type(self, typed: str) -> None:
        self.objection = None
        for digit in tidy(typed):
            if objection := _objection(self.rules, self.digits + digit, bool(self.answering)):
                self.objection = objection
            else:
                self.digits += digit

    def erase(self) -> None:
        self.digits, self.objection = self.digits[:-1], None

    def clear(self) -> None:
        self.digits, self.objection = "", None

    def take(self) -> str | None:
        """The whole number, which leaves the draft; or None, with the objection to it."""
        try:
            number = self.rules.read(self.digits)
        except InputError as error:
            self.objection = error
            return None
        self.clear()
        return number

    def submit(self) -> actions.Action | None:
        """What entering the draft does. A lone player's proposal is played on their turn."""
        if self.answering:
            if len(self.digits) < self.length:
                self.objection = _not_an_answer(self.rules)
                return None
            bulls, cows = map(int, self.digits)
            self.clear()
            return actions.Answer(bulls, cows, self.answering)
        if self.is_secret and self._can_draw and not self.digits:
            return actions.Secret()
        if not (number := self.take()):
            return None
        return actions.Secret(number) if self.is_secret else actions.Propose(number)


@lru_cache(maxsize=1024)
def _next_digits(rules: Rules, digits: str, is_an_answer: bool) -> str:
    return "".join(each for each in DIGITS if not _objection(rules, digits + each, is_an_answer))


def _objection(rules: Rules, digits: str, is_an_answer: bool) -> InputError | None:
    if not is_an_answer:
        return rules.objection(digits)
    is_short = len(digits) <= _ANSWER_LENGTH and not digits.strip(DIGITS)
    is_legal = is_short and is_answer(rules, *map(int, digits.ljust(_ANSWER_LENGTH, "0")))
    return None if is_legal else _not_an_answer(rules)


def _not_an_answer(rules: Rules) -> InputError:
    said = N_("Type the toros, and then the vacas. They add up to {digits} at most.")
    return InputError("bad_answer", said, digits=rules.digits)
