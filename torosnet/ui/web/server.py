"""Offers a session's seats to phones, and gives each phone the seat that its token names."""

import asyncio
import sys
from collections.abc import Awaitable, Iterator
from contextlib import AsyncExitStack

from torosnet import events
from torosnet.errors import InputError, StorageError, TorosnetError
from torosnet.net.channel import Channel
from torosnet.runtime.session import Session
from torosnet.store.stored_match import WebState
from torosnet.ui import output
from torosnet.ui.present.i18n import _
from torosnet.ui.web.connection import FAILED_ON_THE_COMPUTER, Connection, read_hello
from torosnet.ui.web.site import Site, bad_token
from torosnet.ui.web.tokens import is_same_token
from torosnet.ui.web.web_seat import OpponentWebSeat, TeammateWebSeat, WebSeat

# Seconds after the end of a match: for a phone that is awake to show it, and for one that sleeps.
AWAKE_TIME = 1.0
WAKING_TIME = 30


class WebServer:
    """Serves the page, and a seat for each phone: our own side's if `ours`, and an `opponent`'s."""

    def __init__(
        self, session: Session, bind: str | None, ours: bool, opponent: Session | None
    ) -> None:
        self._session, self._ours, self._opponent = session, ours, opponent
        self._seats: list[WebSeat] = []
        kept = session.web_state
        self._site = Site(bind, kept.port, dict(kept.tokens))
        self._names = dict(kept.names)
        self._urls: dict[str, str] = {}

    async def run(self) -> None:
        """Serve until this task is cancelled, and then until the phones have had the result."""
        assert self._session.seat
        # As for `torosnet leave`, whose phone can only come to see the result.
        is_over_already = self._session.seat.view.verdict is not None
        self._seats = list(self._seats_on_offer())
        for seat in self._seats:
            seat.token = self._site.tokens.setdefault(seat.key, seat.token)
            seat.name = self._names.get(seat.key)
            seat.open()
        if is_over_already:
            self._invite()
        ended = asyncio.Event()
        # A task of its own, so that the end of the session does not cut it short.
        serving = asyncio.create_task(self._serve(ended, is_over_already))
        try:
            await asyncio.shield(serving)
        finally:
            ended.set()
            await serving

    async def _serve(self, ended: asyncio.Event, is_over_already: bool) -> None:
        async with AsyncExitStack() as stack:
            session = self._session
            is_hosting = session.seat and session.seat.view.side == "host"
            is_named = session.is_advertised or not is_hosting
            await self._site.open(stack, self._admit, session.report, is_named=is_named)
            if not is_over_already:
                self._keep()
                self._invite()
            try:
                await ended.wait()
                used = [seat for seat in self._seats if seat.name]
                await self._wait_for(self._seats[:1] if is_over_already else used)
            finally:
                await asyncio.gather(*(seat.close() for seat in self._seats))

    def _seats_on_offer(self) -> Iterator[WebSeat]:
        session = self._session
        assert session.seat
        if self._ours:
            yield WebSeat(session, session.seat.view.role, "own", self._on_joined)
            for number in range(1, session.team_size):
                yield TeammateWebSeat(session, "teammate", f"phone {number}", self._on_joined)
        if self._opponent:
            yield OpponentWebSeat(self._opponent, "opponent", "opponent", self._on_joined)

    def _invite(self) -> None:
        for seat in self._seats:
            self._urls[seat.key], others = self._site.urls(seat.token)
            self._session.announce(events.WebOpen(self._urls[seat.key], others, seat.kind))

    def _keep(self) -> None:
        if self._session.seat and not self._session.seat.is_closed:
            site = self._site
            self._session.keep_web_state(WebState(site.port, {**site.tokens}, {**self._names}))

    def _on_joined(self, seat: WebSeat) -> None:
        self._names[seat.key] = seat.name or ""
        self._keep()
        self._session.announce(events.WebJoined(self._urls[seat.key], seat.kind))

    async def _wait_for(self, seats: list[WebSeat]) -> None:
        """Give these seats' phones a while to show the result, unless someone here has stopped."""
        last = self._session.seat and self._session.seat.last_ending
        if not last or (isinstance(last.event, events.MatchOver) and last.event.reason == "quit"):
            return
        if last.view.puzzle and "rematch" in last.view.actions:
            # Practice that offers another puzzle ends only because someone stops it.
            return
        seen = asyncio.create_task(_all_have_seen_end(seats))
        either = [seen, asyncio.create_task(self._session.stopped.wait())]
        try:
            done, _left = await asyncio.wait(
                either, timeout=AWAKE_TIME, return_when=asyncio.FIRST_COMPLETED
            )
            if not done:
                # The session's own seat has closed, so this cannot be an event.
                waiting = _(
                    "Waiting up to {seconds} s for a phone to show the result. Ctrl-C stops now.",
                    seconds=WAKING_TIME,
                )
                output.say(waiting, file=sys.stderr)
                await asyncio.wait(either, timeout=WAKING_TIME, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in either:
                task.cancel()

    def _admit(self, first: bytes, channel: Channel) -> Awaitable[None] | None:
        if not (hello := read_hello(first)):
            return None
        connection = Connection(channel, hello.language, self._site.proof_of)
        try:
            return self._seat_for(hello.token).connect(connection, hello)
        except StorageError as error:
            self._session.announce(events.Error.of(error))
            connection.turn_away(InputError("bad_name", FAILED_ON_THE_COMPUTER))
        except TorosnetError as refusal:
            connection.turn_away(refusal)
        return None

    def _seat_for(self, token: str) -> WebSeat:
        for seat in self._seats:
            if is_same_token(token, seat.token):
                return seat
        raise bad_token()


async def _all_have_seen_end(seats: list[WebSeat]) -> None:
    for seat in seats:
        await seat.has_seen_end.wait()
