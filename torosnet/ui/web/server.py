"""Opens a table's seats to phones, and leads each phone to the place that its token names."""

import asyncio
import socket
from collections.abc import Awaitable, Iterator

import msgspec

from torosnet import events
from torosnet.endpoint import Endpoint, needs_scope
from torosnet.engine.machine import StateMachine
from torosnet.engine.side import Side
from torosnet.engine.teammate import TeammateClient
from torosnet.errors import N_, NoGameError, TorosnetError
from torosnet.net import addresses, http
from torosnet.net.channel import Channel
from torosnet.runtime.driver import Driver
from torosnet.ui.web import static_files
from torosnet.ui.web.connection import Hello, Phone
from torosnet.ui.web.web_seat import Place, TeammateWebSeat

PREFERRED_PORT = 4272


def open_seats(
    driver: Driver[StateMachine],
    bind: str | None,
    *,
    ours: bool,
    opposite: Driver[StateMachine] | None,
) -> None:
    places = list(_places_at(driver)) if ours else []
    if opposite:
        places.append(Place(opposite, "opponent"))
    sock = addresses.listen(bind, None, PREFERRED_PORT)
    driver.tasks.append(_WebServer(driver, places, sock, bind).run)


def _places_at(driver: Driver[StateMachine]) -> Iterator[Place]:
    machine = driver.machine
    if isinstance(machine, Side):
        yield Place(driver, "captain")
        yield from (TeammateWebSeat(driver, machine, n) for n in range(1, machine.team.size))
    else:
        yield Place(driver, "teammate" if isinstance(machine, TeammateClient) else "spectator")


class _WebServer:
    def __init__(
        self,
        driver: Driver[StateMachine],
        places: list[Place],
        sock: socket.socket,
        bind: str | None,
    ) -> None:
        self._driver, self._places, self._sock = driver, places, sock
        self._pages = _pages(addresses.reachable_at(bind), sock.getsockname()[1])

    async def run(self) -> None:
        async with http.serving(self._sock, static_files.load(), self._admit, self._driver.report):
            for place in self._places:
                url, *others = (f"{page}#{place.token}" for page in self._pages)
                self._driver.announce(events.WebOpen(url, tuple(others), place.kind))
            try:
                await asyncio.Event().wait()
            finally:
                await asyncio.gather(*(place.close() for place in self._places))

    def _admit(self, first: bytes, channel: Channel) -> Awaitable[None] | None:
        try:
            hello = msgspec.json.decode(first, type=Hello)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return None
        phone = Phone(channel, hello.language)
        try:
            return self._place_for(hello.token).take(phone, hello.name)
        except TorosnetError as refusal:
            phone.turn_away(refusal)
            return None

    def _place_for(self, token: str) -> Place:
        for place in self._places:
            if place.is_opened_by(token):
                return place
        raise NoGameError(
            "bad_token",
            N_("This address is old or incomplete. Scan the code on the computer again."),
        )


def _pages(hosts: tuple[str, ...], port: int) -> list[str]:
    # No browser opens a link-local IPv6 address.
    usable = [host for host in hosts if not needs_scope(host)] or ["127.0.0.1"]
    return [f"http://{Endpoint(host, port)}/" for host in usable]
