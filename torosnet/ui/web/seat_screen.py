"""A seat on offer to phones. It outlasts any one connection, and has one phone at a time."""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Literal

from torosnet.core.names import read_name
from torosnet.core.verdict import Player
from torosnet.engine.timing import RateLimit
from torosnet.engine.views import Update, View
from torosnet.errors import N_, InputError
from torosnet.events import Error, SecretShown
from torosnet.runtime.seat import InterfaceSeat
from torosnet.runtime.session import Session
from torosnet.ui.present import i18n, messages
from torosnet.ui.present.conversation import Notice, notices
from torosnet.ui.present.i18n import _
from torosnet.ui.present.presenter import Presenter
from torosnet.ui.web import page_state
from torosnet.ui.web.connection import (
    AWAY_AFTER,
    FAILED_ON_THE_COMPUTER,
    Connection,
    Hello,
    Message,
    Presence,
    Typing,
    replaced,
)
from torosnet.ui.web.inputs import FINAL, RETRY_CHAT_AFTER, Inputs
from torosnet.ui.web.page_state import PageState
from torosnet.ui.web.server import WebServer
from torosnet.waiting import Changes

Kind = Literal["captain", "teammate", "spectator", "opponent"]

FAREWELL_TIME = 1.0
CLOCK_EVERY = 0.5
NOTICES_KEPT = 20


class WebSeat:
    """A `Screen`. `key` tells it from the session's other seats, in this run and the next.

    `name` is that of whoever has used it, if anyone has.
    """

    _typing: Typing
    _digits: str
    _secret: str | None
    # The ids of the inputs that this connection has sent, and has yet to hear the outcome of.
    _owed: set[str]
    # Whether this connection has been sent a match that has begun.
    _has_sent_a_match: bool

    def __init__(self, session: Session, kind: Kind, key: str, server: WebServer) -> None:
        self.kind, self.key = kind, key
        self.name: str | None = None
        self.rate = RateLimit(burst=200, per_second=20)
        # Set while a phone has shown the result of the latest match.
        self.has_seen_end = asyncio.Event()
        self._session, self._server = session, server
        self._seat: InterfaceSeat | None = None
        self._presenter: Presenter
        self._inputs = Inputs(self._tell_refusal)
        self._tasks: list[asyncio.Task[None]] = []
        self._heard = Changes()
        self._presence = self._new_presence()
        self._connect(None)

    @property
    def redraw_every(self) -> float | None:
        return None if self._presenter.seconds_left is None else CLOCK_EVERY

    @property
    def is_about_to_change(self) -> bool:
        view = self._presenter.view
        is_answer_due = view.phase == "playing" and view.turn and view.turn.due == "answer"
        return bool((is_answer_due and not view.puzzle) or (self._seat and self._seat.has_unread))

    def open(self) -> None:
        """Follow the match from now on, so that a phone that comes late has missed nothing."""
        self._follow(self._session.add_seat())
        if self.name:
            self._presence.follow(None)

    @property
    def is_open(self) -> bool:
        return self._seat is not None

    @property
    def is_connected(self) -> bool:
        return self._connection is not None

    def connect(self, connection: Connection, hello: Hello | None) -> None:
        """Give the seat to this connection, in place of any other."""
        seat = self._seat_for(hello)
        if self._connection:
            self._connection.turn_away(replaced())
        self._connect(connection)
        self._presence.follow(connection)
        self.name = self.name or seat.view.name

    def disconnected(self, connection: Connection) -> None:
        if self._connection is connection:
            self._connect(None)
            self._presence.follow(None)

    async def hear(self, connection: Connection, message: Message | None) -> None:
        assert self._seat
        if message is None:
            with i18n.speaking(connection.language):
                self._notices.append(
                    Notice("error", _("That was not understood. Reload this page."))
                )
            return
        self._presence.follow(connection)
        if self._has_sent_a_match and not connection.is_hidden:
            self._session.mark_as_shown()
        if message.draft:
            self._typing, self._digits = message.draft, ""
        if message.digits is not None:
            self._digits = message.digits
        if message.input:
            self._owed.add(message.input.id)
            self._inputs.add(message.input)
            await self._inputs.deliver(self._seat)
        view = self._seat.view
        if view.phase == "over" and message.review == view.match:
            connection.send_review(view)
        if view.phase == "over" and message.saw_end_of == view.match:
            self.has_seen_end.set()

    def state(self, connection: Connection) -> PageState:
        presenter, inputs, typing = self._presenter, self._inputs, self._typing
        draft = presenter.draft
        typed = self._digits if typing.purpose == draft.purpose else ""
        draft.clear()
        draft.type(typed)
        draft.shows_what_if = typing.shows_what_if
        if draft.objection:
            self._notices.append(
                Notice("objection", messages.error(draft.objection), is_shown=False)
            )
        deliveries = {id: inputs.deliveries[id] for id in self._owed if id in inputs.deliveries}
        state = page_state.of(
            presenter,
            run=inputs.run,
            deliveries=deliveries,
            typed=typed,
            notices=list(self._notices),
            secret=self._secret,
            proof=self._server.proof_of(presenter.record) if presenter.record else None,
        )
        self._owed = {id for id, delivery in deliveries.items() if delivery not in FINAL}
        self._secret, self._has_sent_a_match = None, presenter.view.match is not None
        self._notices.clear()
        return state

    async def close(self) -> None:
        """Wait, though not for long, until the page has the last state and hangs up."""
        if self._connection:
            await self._connection.close(FAREWELL_TIME)
        self.stop_following()

    def _connect(self, connection: Connection | None) -> None:
        """All of this is for one connection only."""
        self._connection, self._typing, self._digits = connection, Typing(), ""
        self._notices: deque[Notice] = deque(maxlen=NOTICES_KEPT)
        self._secret, self._owed, self._has_sent_a_match = None, set(), False

    def _seat_for(self, hello: Hello | None) -> InterfaceSeat:
        assert self._seat
        return self._seat

    def _new_presence(self) -> Presence:
        return Presence(self._tell_the_opponent)

    def _tell_the_opponent(self, is_here: bool) -> None:
        """Unless the moves can come from someone else."""
        if self._seat and self._seat.plays and self._session.team_size == 1:
            self._session.set_away(is_away=not is_here)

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
        self._presence.stop()

    async def _listen(self, seat: InterfaceSeat) -> None:
        presenter = self._presenter
        # The terminal says why a session failed. That may name files, which a phone is not told.
        with suppress(Exception):
            async for update in seat.updates():
                before = presenter.view
                presenter.hear(update)
                if presenter.view.phase != "over":
                    self.has_seen_end.clear()
                if not self._inputs.hear(update):
                    self._tell(update, before)
                if not seat.has_unread:
                    await self._inputs.deliver(seat)
                self._heard.notify()
        self._inputs.close(seat.view)
        presenter.close()
        if self._connection:
            self._connection.redraw()

    async def _retry(self, seat: InterfaceSeat) -> None:
        while await self._heard.until(lambda: self._inputs.is_waiting_to_retry):
            await asyncio.sleep(RETRY_CHAT_AFTER)
            await self._inputs.deliver(seat)

    def _tell(self, update: Update, before: View) -> None:
        if not (connection := self._connection):
            return
        event = update.event
        if isinstance(event, SecretShown):
            self._secret = event.secret
        with i18n.speaking(connection.language):
            if isinstance(event, Error) and "path" in event.details:
                self._notices.append(Notice("error", _(FAILED_ON_THE_COMPUTER)))
            else:
                self._notices += notices(update, before)
        connection.redraw()

    def _tell_refusal(self, error: InputError) -> None:
        if connection := self._connection:
            with i18n.speaking(connection.language):
                self._notices.append(Notice("error", messages.error(error)))
            connection.redraw()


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

    # For these seconds a teammate who reloads, or glances at another app, is still present.
    # Otherwise the others' proposal would be played without them.
    kept_for = 10.0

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

    def _new_presence(self) -> Presence:
        return Presence(self._leave_unless, self.kept_for)

    def _leave_unless(self, is_here: bool) -> None:
        if self._seat and not (is_here or self._seat.is_closed):
            # A hidden page comes back to the team by connecting again, once it is in sight.
            if self._connection:
                self._connection.hang_up()
                self._connect(None)
            self.stop_following()
            self._inputs.forget_open()
            self._session.remove_seat(self._seat)
            self._seat = None


class PartyTeammateWebSeat(TeammateWebSeat):
    """A team at a party goes on without a phone as soon as the party counts it as away."""

    kept_for = AWAY_AFTER
