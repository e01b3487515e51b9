"""The number that a person is typing: a secret or a guess."""

from torosnet import actions
from torosnet.core.rules import DIGITS, Rules, tidy
from torosnet.engine.views import View
from torosnet.errors import InputError
from torosnet.ui.present import situation


class Draft:
    """Holds only digits that the rules allow. `objection` says why the latest was left out."""

    def __init__(self) -> None:
        self.digits = ""
        self.objection: InputError | None = None
        self.shows_what_if = True
        self.is_secret = self.is_wanted = False
        # What the digits are for. When this changes, they are cleared.
        self.purpose = ""
        self.rules = Rules()
        self._is_beside_its_round = False

    def follow(self, view: View) -> None:
        """Start afresh with each round, and never let half a secret turn into a guess."""
        self.rules = view.rules or Rules()
        self.is_secret = "secret" in view.actions
        self.is_wanted = self.is_secret or "propose" in view.actions
        self._is_beside_its_round = bool(view.round) and situation.round_on_show(view) is view.round
        purpose = f"{view.match!s:.8} {view.round and view.round.round} {self.is_secret:d}"
        if purpose != self.purpose:
            self.purpose = purpose
            self.clear()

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
        return "".join(digit for digit in DIGITS if not self.rules.objection(self.digits + digit))

    def type(self, typed: str) -> None:
        self.objection = None
        for digit in tidy(typed):
            if objection := self.rules.objection(self.digits + digit):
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
        if self.is_secret and not self.digits:
            return actions.Secret()
        if not (number := self.take()):
            return None
        return actions.Secret(number) if self.is_secret else actions.Propose(number)
