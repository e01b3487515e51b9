"""Our own secret, for the moment in which the player looks at it."""

import asyncio
from collections.abc import Callable

SECONDS = 4.0


class SecretPeek:
    def __init__(self, changed: Callable[[], None]) -> None:
        # Empty, if it is still being typed.
        self.secret: str | None = None
        self._changed = changed
        self._timer: asyncio.TimerHandle | None = None

    def show(self, secret: str) -> None:
        self.hide()
        self.secret = secret
        self._timer = asyncio.get_running_loop().call_later(SECONDS, self.hide)

    def hide(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.secret = None
        self._changed()
