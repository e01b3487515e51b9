"""Opens a table's seats to phones, and leads each phone to the seat that its token names."""

import asyncio
from collections.abc import Awaitable, Iterator

import msgspec

from torosnet import events
from torosnet.endpoint import Endpoint, needs_scope
from torosnet.errors import N_, NoGameError, TorosnetError
from torosnet.net import addresses, http
from torosnet.net.channel import Channel
from torosnet.runtime.session import Session
from torosnet.ui.web import static_files
from torosnet.ui.web.connection import Hello, Phone
from torosnet.ui.web.web_seat import TeammateWebSeat, WebSeat

PREFERRED_PORT = 4272


class WebServer:
    """Serves the page, and a seat for each phone: our own side's if `ours`, and an `opponent`'s."""

    def __init__(
        self, session: Session, bind: str | None, ours: bool, opponent: Session | None
    ) -> None:
        self._session, self._ours, self._opponent = session, ours, opponent
        self._seats: list[WebSeat] = []
        self._sock = addresses.listen(bind, None, PREFERRED_PORT)
        self._pages = _pages(addresses.reachable_at(bind), self._sock.getsockname()[1])

    async def run(self) -> None:
        session = self._session
        self._seats = list(self._seats_on_offer())
        for seat in self._seats:
            url, *others = (f"{page}#{seat.token}" for page in self._pages)
            session.announce(events.WebOpen(url, tuple(others), seat.kind))
        async with http.serving(self._sock, static_files.load(), self._admit, session.report):
            try:
                await asyncio.Event().wait()
            finally:
                await asyncio.gather(*(seat.close() for seat in self._seats))

    def _seats_on_offer(self) -> Iterator[WebSeat]:
        session = self._session
        assert session.seat
        if self._ours:
            yield WebSeat(session, session.seat.view.role)
            yield from (TeammateWebSeat(session, n) for n in range(1, session.team_size))
        if self._opponent:
            yield WebSeat(self._opponent, "opponent")

    def _admit(self, first: bytes, channel: Channel) -> Awaitable[None] | None:
        try:
            hello = msgspec.json.decode(first, type=Hello)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return None
        phone = Phone(channel, hello.language)
        try:
            return self._seat_for(hello.token).take(phone, hello.name)
        except TorosnetError as refusal:
            phone.turn_away(refusal)
            return None

    def _seat_for(self, token: str) -> WebSeat:
        for seat in self._seats:
            if seat.is_opened_by(token):
                return seat
        raise NoGameError(
            "bad_token",
            N_("This address is old or incomplete. Scan the code on the computer again."),
        )


def _pages(hosts: tuple[str, ...], port: int) -> list[str]:
    # No browser opens a link-local IPv6 address.
    usable = [host for host in hosts if not needs_scope(host)] or ["127.0.0.1"]
    return [f"http://{Endpoint(host, port)}/" for host in usable]
