"""A short look at our own secret."""

import asyncio
from collections.abc import Callable

SECONDS = 4.0


class SecretPeek:
    """Uncovers our secret for a few seconds. No view holds it, so `reveal` is given it later."""

    def __init__(self, on_hide: Callable[[], None]) -> None:
        self.is_on = False
        self.secret = ""
        self._on_hide = on_hide
        self._timer: asyncio.TimerHandle | None = None

    def show(self) -> None:
        self.hide()
        self.is_on = True
        self._timer = asyncio.get_running_loop().call_later(SECONDS, self.hide)

    def reveal(self, secret: str) -> None:
        if self.is_on:
            self.secret = secret

    def hide(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.is_on, self.secret = False, ""
        self._on_hide()
