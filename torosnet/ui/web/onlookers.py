"""Pages with no seat: a television, a remote that does not play, and a receipt's reader."""

from collections.abc import Callable

from torosnet.engine.messages import refusal
from torosnet.engine.timing import RateLimit
from torosnet.ui.web.connection import Connection, Message, Screen
from torosnet.ui.web.page_state import State

Hear = Callable[[Connection, Message | None], None]


class Onlookers:
    """At most `most` pages at once. `redraw_every` is in seconds, if their state can change."""

    def __init__(self, most: int, redraw_every: float | None = None) -> None:
        self._most, self._redraw_every = most, redraw_every
        self._screens: dict[Connection, Screen] = {}

    def admit(
        self, connection: Connection, state: Callable[[], State], hear: Hear | None = None
    ) -> Screen:
        """Without `hear`, whatever the page sends is ignored."""
        if len(self._screens) >= self._most:
            raise refusal("busy")
        self._screens[connection] = _Onlooker(state, hear, self._redraw_every, self._screens.pop)
        return self._screens[connection]

    def show_last(self) -> None:
        for connection, screen in self._screens.items():
            connection.show_last(screen)


class _Onlooker:
    is_about_to_change = False

    def __init__(
        self,
        state: Callable[[], State],
        hear: Hear | None,
        redraw_every: float | None,
        on_leaving: Callable[[Connection], object],
    ) -> None:
        self.rate, self.redraw_every = RateLimit(burst=30, per_second=2), redraw_every
        self._state, self._hear, self._on_leaving = state, hear, on_leaving

    def state(self, connection: Connection) -> State:
        return self._state()

    async def hear(self, connection: Connection, message: Message | None) -> None:
        if self._hear:
            self._hear(connection, message)

    def disconnected(self, connection: Connection) -> None:
        self._on_leaving(connection)
