"""Offers a session's seats to phones, and gives each phone the seat that its token names."""

import asyncio
import sys
from collections.abc import Awaitable, Iterator
from contextlib import AsyncExitStack
from ipaddress import ip_address

import msgspec

from torosnet import events
from torosnet.endpoint import Endpoint, needs_scope
from torosnet.errors import N_, InputError, NoGameError, StorageError, TorosnetError
from torosnet.net import addresses, http
from torosnet.net.channel import Channel
from torosnet.runtime.session import Session
from torosnet.store.stored_match import WebState
from torosnet.ui import output
from torosnet.ui.present.i18n import _
from torosnet.ui.web import static_files
from torosnet.ui.web.connection import FAILED_ON_THE_COMPUTER, Connection, Hello
from torosnet.ui.web.web_seat import OpponentWebSeat, TeammateWebSeat, WebSeat, new_token

PREFERRED_PORT = 4272
# Seconds after the end of a match: for a phone that is awake to show it, and for one that sleeps.
AWAKE_TIME = 1.0
WAKING_TIME = 30
# The random part of the `.local` name is stored among the tokens, under this key.
_LOCAL_NAME = "local name"


class WebServer:
    """Serves the page, and a seat for each phone: our own side's if `ours`, and an `opponent`'s."""

    def __init__(
        self, session: Session, bind: str | None, ours: bool, opponent: Session | None
    ) -> None:
        self._session, self._bind, self._ours, self._opponent = session, bind, ours, opponent
        self._seats: list[WebSeat] = []
        kept = session.web_state
        self._tokens, self._names = dict(kept.tokens), dict(kept.names)
        self._sock = addresses.listen(bind, None, kept.port or PREFERRED_PORT)
        self._port: int = self._sock.getsockname()[1]
        # No browser opens a link-local IPv6 address.
        usable = [host for host in addresses.reachable_at(bind) if not needs_scope(host)]
        self._hosts = usable or ["127.0.0.1"]

    async def run(self) -> None:
        """Serve until this task is cancelled, and then until the phones have had the result."""
        assert self._session.seat
        # As for `torosnet leave`, whose phone can only come to see the result.
        is_over_already = self._session.seat.view.verdict is not None
        self._seats = list(self._seats_on_offer())
        for seat in self._seats:
            seat.token = self._tokens.setdefault(seat.key, seat.token)
            seat.name = self._names.get(seat.key)
            seat.open()
        if is_over_already:
            self._invite(None)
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
            name = await self._advertise_name(stack)
            files, report = static_files.load(), self._session.report
            await stack.enter_async_context(
                http.serving(self._sock, files, self._admit, report, name)
            )
            if not is_over_already:
                self._keep()
                self._invite(name)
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

    async def _advertise_name(self, stack: AsyncExitStack) -> str | None:
        """A `.local` name, for a browser that opens no websocket to a bare address."""
        session = self._session
        is_hidden = session.seat and session.seat.view.side == "host" and not session.is_advertised
        if is_hidden or ip_address(self._hosts[0]).is_loopback:
            return None
        from torosnet.net.local_name import LocalName

        label = self._tokens.setdefault(_LOCAL_NAME, new_token(5))
        local = LocalName(f"toros-{label}", self._port, self._bind)
        return local.name if await stack.enter_async_context(local.advertised()) else None

    def _invite(self, name: str | None) -> None:
        others = [*filter(None, [name]), *self._hosts[1:]]
        for seat in self._seats:
            urls = tuple(self._url(host, seat) for host in others)
            self._session.announce(events.WebOpen(self._url(self._hosts[0], seat), urls, seat.kind))

    def _url(self, host: str, seat: WebSeat) -> str:
        return f"http://{Endpoint(host, self._port)}/#{seat.token}"

    def _keep(self) -> None:
        if self._session.seat and not self._session.seat.is_closed:
            self._session.keep_web_state(WebState(self._port, {**self._tokens}, {**self._names}))

    def _on_joined(self, seat: WebSeat) -> None:
        self._names[seat.key] = seat.name or ""
        self._keep()
        self._session.announce(events.WebJoined(self._url(self._hosts[0], seat), seat.kind))

    async def _wait_for(self, seats: list[WebSeat]) -> None:
        """Give these seats' phones a while to show the result, unless someone here has stopped."""
        last = self._session.seat and self._session.seat.last_ending
        if not (last and isinstance(last.event, events.MatchOver)) or last.event.reason == "quit":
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
        try:
            hello = msgspec.json.decode(first, type=Hello)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return None
        connection = Connection(channel, hello.language)
        try:
            return self._seat_for(hello.token).connect(connection, hello.name)
        except StorageError as error:
            self._session.announce(events.Error.of(error))
            connection.turn_away(InputError("bad_name", FAILED_ON_THE_COMPUTER))
        except TorosnetError as refusal:
            connection.turn_away(refusal)
        return None

    def _seat_for(self, token: str) -> WebSeat:
        for seat in self._seats:
            if seat.is_opened_by(token):
                return seat
        raise NoGameError(
            "bad_token",
            N_("This address is old or incomplete. Scan the code on the computer again."),
        )


async def _all_have_seen_end(seats: list[WebSeat]) -> None:
    for seat in seats:
        await seat.has_seen_end.wait()
