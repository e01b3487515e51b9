"""Offers a session's seats to phones, and gives each phone the seat that its token names."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from torosnet import events
from torosnet.runtime.session import Session
from torosnet.store.entries_and_secrets import WebState
from torosnet.ui import output
from torosnet.ui.present.i18n import _
from torosnet.ui.web.connection import Connection, Hello
from torosnet.ui.web.seat_screen import OpponentWebSeat, TeammateWebSeat, WebSeat
from torosnet.ui.web.server import WebServer

# Seconds after the end of a match: for a phone that is awake to show it, and for one that sleeps.
AWAKE_TIME = 1.0
WAKING_TIME = 30
# Seconds between two looks for a change of address. Most pages have followed it by then.
LOOK_EVERY = 10.0


class MatchPages:
    """A seat for each phone: our own side's if `ours`, and an `opponent`'s."""

    def __init__(
        self, session: Session, bind: str | None, ours: bool, opponent: Session | None
    ) -> None:
        self._session, self._ours, self._opponent = session, ours, opponent
        self._seats: list[WebSeat] = []
        kept = session.web_state
        self._server = WebServer(bind, kept.port, kept.tokens, session.announce)
        self._names = dict(kept.names)
        self._urls: dict[str, str] = {}
        self._joined: set[str] = set()

    async def run(self) -> None:
        """Serve until this task is cancelled, and then until the phones have had the result."""
        assert self._session.seat
        # As for `torosnet leave`, whose phone can only come to see the result.
        is_over_already = self._session.seat.view.verdict is not None
        self._seats = list(self._seats_on_offer())
        for seat in self._seats:
            self._server.offer(seat.key, partial(self._admit, seat))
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
        session = self._session
        is_hosting = session.seat and session.seat.view.side == "host"
        async with self._server.serving(is_named=session.is_advertised or not is_hosting):
            if not is_over_already:
                self._keep()
                self._invite()
            try:
                while not ended.is_set():
                    with suppress(TimeoutError):
                        await asyncio.wait_for(ended.wait(), LOOK_EVERY)
                    if not ended.is_set():
                        self._invite()
                used = [seat for seat in self._seats if seat.name]
                await self._wait_for(self._seats[:1] if is_over_already else used)
            finally:
                await asyncio.gather(*(seat.close() for seat in self._seats))

    def _seats_on_offer(self) -> Iterator[WebSeat]:
        session = self._session
        assert session.seat
        if self._ours:
            yield WebSeat(session, session.seat.view.role, "own", self._server)
            for number in range(1, session.team_size):
                yield TeammateWebSeat(session, "teammate", f"phone {number}", self._server)
        if self._opponent:
            yield OpponentWebSeat(self._opponent, "opponent", "opponent", self._server)

    def _invite(self) -> None:
        """Show each seat's address, and later any new one, if its phone is not connected."""
        for seat in self._seats:
            url, others = self._server.urls(seat.key)
            if url != self._urls.get(seat.key) and not seat.is_connected:
                self._urls[seat.key] = url
                self._joined.discard(seat.key)
                self._session.announce(events.WebOpen(url, others, seat.kind))

    def _keep(self) -> None:
        if self._session.seat and not self._session.seat.is_closed:
            port, tokens = self._server.port, self._server.tokens
            self._session.keep_web_state(WebState(port, {**tokens}, {**self._names}))

    def _admit(self, seat: WebSeat, connection: Connection, hello: Hello) -> WebSeat:
        seat.connect(connection, hello)
        if seat.key not in self._joined:
            self._joined.add(seat.key)
            self._names[seat.key] = seat.name or ""
            self._keep()
            self._session.announce(events.WebJoined(self._urls[seat.key], seat.kind))
        return seat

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


async def _all_have_seen_end(seats: list[WebSeat]) -> None:
    for seat in seats:
        await seat.has_seen_end.wait()
