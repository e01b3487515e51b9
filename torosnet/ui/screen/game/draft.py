"""The number being typed."""

from torosnet.core.rules import tidy
from torosnet.engine.views import View
from torosnet.errors import InputError


class Draft:
    def __init__(self) -> None:
        self.digits = ""
        self.objection: InputError | None = None
        self._purpose: object = None

    def follow(self, view: View) -> None:
        """Start afresh with each round, and never let half a secret turn into a guess."""
        purpose = (view.match, view.round and view.round.round, is_secret(view), is_wanted(view))
        if purpose != self._purpose:
            self._purpose = purpose
            self.clear()

    def type(self, typed: str, view: View) -> None:
        assert view.rules
        for digit in tidy(typed):
            self.objection = view.rules.objection(self.digits + digit)
            if self.objection:
                return
            self.digits += digit

    def rub_out(self) -> None:
        self.digits, self.objection = self.digits[:-1], None

    def clear(self) -> None:
        self.digits, self.objection = "", None

    def is_whole_guess(self, view: View) -> bool:
        return bool(view.rules and view.rules.allows(self.digits)) and not is_secret(view)

    def take(self, view: View) -> str | None:
        """The whole number, which leaves the draft; or None, with the objection to it."""
        assert view.rules
        try:
            number = view.rules.read(self.digits)
        except InputError as error:
            self.objection = error
            return None
        self.clear()
        return number


def is_secret(view: View) -> bool:
    return "secret" in view.actions


def is_wanted(view: View) -> bool:
    return is_secret(view) or "propose" in view.actions
