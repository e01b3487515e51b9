"""A join code, and the limit on wrong tries at it."""

from collections.abc import Callable

from torosnet.engine.messages import refusal

MAX_WRONG_CODES = 10


class JoinCode:
    """A code that clients must know. Too many wrong tries withdraw it, and call `on_withdrawn`."""

    def __init__(self, code: str, on_withdrawn: Callable[[], None]) -> None:
        self.code = code
        self._tries_left = MAX_WRONG_CODES
        self._on_withdrawn = on_withdrawn

    def check_open(self) -> None:
        """Refuse the client if the code has been withdrawn."""
        if not self._tries_left:
            raise refusal("code_withdrawn")

    def count_try(self, *, is_right: bool) -> None:
        """Refuse the client unless its try was right, and came before the code was withdrawn."""
        self.check_open()
        if not is_right:
            self._tries_left -= 1
            if not self._tries_left:
                self._on_withdrawn()
            raise refusal("wrong_code")
