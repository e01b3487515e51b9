"""A seat on offer to phones. It outlasts any one connection, and has one phone at a time."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Literal

from torosnet.core.names import read_name
from torosnet.core.verdict import Player
from torosnet.engine.rate_limit import RateLimit
from torosnet.engine.views import Update
from torosnet.errors import N_, InputError, NoGameError
from torosnet.runtime.seat import InterfaceSeat
from torosnet.runtime.session import Session
from torosnet.ui.present.presenter import Presenter
from torosnet.ui.web.connection import Connection, Hello
from torosnet.ui.web.inputs import RETRY_CHAT_AFTER, Inputs
from torosnet.ui.web.tokens import new_token

Kind = Literal["captain", "teammate", "spectator", "opponent"]

# A teammate who reloads is still present, or the others' proposal would be played without them.
KEPT_FOR = 10.0
FAREWELL_TIME = 1.0


def replaced() -> NoGameError:
    return NoGameError("replaced", N_("This seat was opened on another phone, or in another tab."))


class WebSeat:
    """`key` tells it from the session's other seats, in this run and the next.

    `name` is that of whoever has used it, if anyone has. `on_joined` is called when a phone first
    connects.
    """

    def __init__(
        self, session: Session, kind: Kind, key: str, on_joined: Callable[["WebSeat"], None]
    ) -> None:
        self.kind, self.key = kind, key
        self.token = new_token()
        self.name: str | None = None
        # Set while a phone has shown the result of the latest match.
        self.has_seen_end = asyncio.Event()
        self._session, self._on_joined = session, on_joined
        self._has_joined = False
        self._seat: InterfaceSeat | None = None
        self._presenter: Presenter
        self._inputs = Inputs(self._tell_refusal)
        self._connection: Connection | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._leaving: asyncio.TimerHandle | None = None
        self._rate = RateLimit(burst=200, per_second=20)

    def open(self) -> None:
        """Follow the match from now on, so that a phone that comes late has missed nothing."""
        self._follow(self._session.add_seat())

    def connect(self, connection: Connection, hello: Hello | None) -> Awaitable[None]:
        """Give the seat to this connection, in place of any other, and serve it."""
        seat = self._seat_for(hello)
        if self._connection:
            self._connection.turn_away(replaced())
        if self._leaving:
            self._leaving.cancel()
        self._connection = connection
        if not self._has_joined:
            self._has_joined, self.name = True, self.name or seat.view.name
            self._on_joined(self)
        return self._serve(connection, seat)

    async def close(self) -> None:
        """Wait, though not for long, until the page has the last state and hangs up."""
        if connection := self._connection:
            with suppress(TimeoutError):
                async with asyncio.timeout(FAREWELL_TIME):
                    await connection.is_gone.wait()
            connection.hang_up()
        self.stop_following()

    def _seat_for(self, hello: Hello | None) -> InterfaceSeat:
        assert self._seat
        return self._seat

    def _on_disconnected(self) -> None:
        pass

    def _follow(self, seat: InterfaceSeat) -> None:
        self._seat, self._presenter = seat, Presenter(seat.view)
        own = self._session.seat
        if seat.view.verdict and own and own.last_ending:
            # The match ended before this seat was added, and only that event says why.
            self._presenter.hear(Update(own.last_ending.event, seat.view))
        self._tasks = [asyncio.create_task(work(seat)) for work in (self._listen, self._retry)]

    def stop_following(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._leaving:
            self._leaving.cancel()

    async def _serve(self, connection: Connection, seat: InterfaceSeat) -> None:
        drawing = asyncio.create_task(connection.keep_drawn(self._presenter, self._inputs))
        try:
            async for message in connection.messages(self._rate):
                if message.input:
                    self._inputs.add(message.input)
                    await self._inputs.deliver(seat)
                if seat.view.phase == "over" and message.review == seat.view.match:
                    connection.send_review(seat.view)
                if seat.view.phase == "over" and message.saw_end_of == seat.view.match:
                    self.has_seen_end.set()
        finally:
            drawing.cancel()
            connection.is_gone.set()
            if self._connection is connection:
                self._connection = None
                self._on_disconnected()

    async def _listen(self, seat: InterfaceSeat) -> None:
        presenter = self._presenter
        # The terminal says why a session failed. That may name files, which a phone is not told.
        with suppress(Exception):
            async for update in seat.updates():
                before = presenter.view
                presenter.hear(update)
                if presenter.view.phase != "over":
                    self.has_seen_end.clear()
                if not self._inputs.hear(update) and self._connection:
                    self._connection.tell(update, before)
                if not seat.has_unread:
                    await self._inputs.deliver(seat)
        self._inputs.close(seat.view)
        presenter.close()
        if self._connection:
            self._connection.redraw()

    async def _retry(self, seat: InterfaceSeat) -> None:
        while not seat.is_closed:
            await asyncio.sleep(RETRY_CHAT_AFTER)
            if self._inputs.is_waiting_to_retry:
                await self._inputs.deliver(seat)

    def _tell_refusal(self, error: InputError) -> None:
        if self._connection:
            self._connection.tell_refusal(error)


class OpponentWebSeat(WebSeat):
    """The other side of a match on this machine. Its name makes it a player of this computer."""

    def open(self) -> None:
        assert self._session.phone_opponent
        if self._session.phone_opponent.is_known.is_set():
            super().open()

    def _seat_for(self, hello: Hello | None) -> InterfaceSeat:
        assert hello and self._session.phone_opponent
        is_connected = self._connection is not None
        self._session.phone_opponent.admit(hello.phone, is_seat_connected=is_connected)
        if not self._seat:
            self.open()
        return super()._seat_for(hello)


class TeammateWebSeat(WebSeat):
    """A teammate on the captain's own machine, who gives a name the first time."""

    def open(self) -> None:
        """A teammate is on the team only while their phone is there."""

    def _seat_for(self, hello: Hello | None) -> InterfaceSeat:
        if self._seat is None:
            name = hello.name if hello else None
            if self.name is None and name is None:
                raise InputError("name_needed", N_("What should your team call you?"))
            chosen = self.name or read_name(name or "")
            # A phone has no key, but a team tells its members apart by theirs.
            self._follow(self._session.add_seat(Player(chosen, self.key)))
        return super()._seat_for(hello)

    def _on_disconnected(self) -> None:
        self._leaving = asyncio.get_running_loop().call_later(KEPT_FOR, self._leave)

    def _leave(self) -> None:
        if self._seat and not self._seat.is_closed:
            self.stop_following()
            self._inputs.forget_open()
            self._session.remove_seat(self._seat)
            self._seat = None
