"""Advertising and finding games by multicast DNS. Nothing learnt here is trusted.

When mDNS cannot start, both classes do nothing, and play by address still works.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from msgspec import Struct
from zeroconf import (
    DNSOutgoing,
    DNSPointer,
    DNSQuestion,
    Error,
    IPVersion,
    RecordUpdate,
    RecordUpdateListener,
    Zeroconf,
)
from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

from torosnet.net import addresses
from torosnet.net.endpoint import needs_scope

SERVICE = "_torosnet._tcp.local."
MAX_ADDRESSES = 16
_QUERY, _POINTER, _INTERNET = 0, 12, 1

logging.getLogger("zeroconf").addHandler(logging.NullHandler())


class Advert(Struct, frozen=True):
    game: str
    addresses: tuple[str, ...]
    port: int
    text: dict[str, str]


class _OnlyNeighbours(asyncio.DatagramProtocol):
    """zeroconf listens on every adapter, whichever it is given, and would answer on any."""

    def __init__(self, receive: Callable[[bytes, Any], None], ours: addresses.Interface) -> None:
        self._receive, self._adapter = receive, ours.index
        # Over IPv6 it sends from any address of the adapter.
        siblings = [each for each in addresses.interfaces() if each.index == ours.index]
        self._networks = [each.network for each in (ours, *siblings)]

    def datagram_received(self, data: bytes, addr: tuple[Any, ...]) -> None:
        host = addr[0].partition("%")[0]
        if needs_scope(host):
            is_neighbour = addr[3] == self._adapter
        else:
            is_neighbour = any(ip_address(host) in network for network in self._networks)
        if is_neighbour:
            self._receive(data, addr)


async def _start(
    ours: list[addresses.Interface], bind: str | None, *, unicast: bool = False
) -> list[AsyncZeroconf]:
    """One zeroconf for each IP version, so that trouble with one leaves the other working."""
    by_version: dict[IPVersion, list[str | int]] = {
        IPVersion.V4Only: [str(each.ip) for each in ours if each.ip.version == 4],
        IPVersion.V6Only: list(
            {each.index for each in ours if each.ip.version == 6 and not each.ip.is_loopback}
        ),
    }
    started = []
    for version, chosen in by_version.items():
        if chosen:
            with suppress(OSError, RuntimeError):
                started.append(AsyncZeroconf(chosen, unicast, version))
    try:
        for each in started:
            await each.zeroconf.async_wait_for_start()
            for listener in each.zeroconf.engine.protocols if addresses.is_confined(bind) else ():
                assert listener.transport
                confined = _OnlyNeighbours(listener.datagram_received, ours[0])
                listener.transport.transport.set_protocol(confined)
    except BaseException:
        await _stop(started)
        raise
    return started


async def _stop(zeroconfs: list[AsyncZeroconf]) -> None:
    await asyncio.gather(*(each.async_close() for each in zeroconfs), return_exceptions=True)


class Advertiser:
    """Keeps one advertisement true as its text and this machine's addresses change."""

    def __init__(self, game: str, port: int, bind: str | None) -> None:
        self._game, self._port, self._bind = game, port, bind
        self._zeroconfs: list[AsyncZeroconf] = []
        self._interfaces: list[addresses.Interface] = []
        self._text: dict[str, str] = {}

    async def show(self, text: dict[str, str]) -> None:
        interfaces = addresses.interfaces(self._bind)
        has_moved = interfaces != self._interfaces or not self._zeroconfs
        if not has_moved and text == self._text:
            return
        if has_moved:
            await self.withdraw()
            self._zeroconfs = await _start(interfaces, self._bind)
        self._interfaces, self._text = interfaces, text
        for zeroconf in self._zeroconfs:
            # The names are random, so there is no need to spend a second probing for twins.
            info = AsyncServiceInfo(
                SERVICE,
                f"{self._game}.{SERVICE}",
                self._port,
                properties=text,
                server=f"torosnet-{self._game}.local.",
                parsed_addresses=list(addresses.reachable_at(self._bind)[:MAX_ADDRESSES]),
                other_ttl=120,
            )
            with suppress(OSError, Error):
                if has_moved:
                    await zeroconf.async_register_service(info, cooperating_responders=True)
                else:
                    await zeroconf.async_update_service(info)

    async def withdraw(self) -> None:
        zeroconfs, self._zeroconfs = self._zeroconfs, []
        await _stop(zeroconfs)


class Browser(RecordUpdateListener):
    """Reports every advertisement that it hears, each time that it hears it."""

    def __init__(self, bind: str | None, heard: Callable[[Advert], None]) -> None:
        self._bind, self._heard = bind, heard
        self._zeroconfs: list[AsyncZeroconf] = []
        self._interfaces: list[addresses.Interface] = []

    async def ask(self) -> None:
        interfaces = addresses.interfaces(self._bind)
        if interfaces != self._interfaces or not self._zeroconfs:
            await self.close()
            # A question from another port than 5353 is answered at once, and to us alone.
            # A firewall may drop that answer, so the ordinary question is asked too.
            for unicast in (True, False):
                self._zeroconfs += await _start(interfaces, self._bind, unicast=unicast)
            self._interfaces = interfaces
            for each in self._zeroconfs:
                each.zeroconf.async_add_listener(self, None)
        for each in self._zeroconfs:
            is_multicast = not each.zeroconf.unicast
            question = DNSOutgoing(_QUERY, is_multicast, secrets.randbelow(2**16))
            question.add_question(DNSQuestion(SERVICE, _POINTER, _INTERNET))
            each.zeroconf.async_send(question)

    async def close(self) -> None:
        zeroconfs, self._zeroconfs = self._zeroconfs, []
        await _stop(zeroconfs)

    def async_update_records(self, zc: Zeroconf, now: float, records: list[RecordUpdate]) -> None:
        for update in records:
            record = update.new
            if isinstance(record, DNSPointer) and record.key == SERVICE and record.ttl:
                # The rest of this packet reaches the cache after this call.
                asyncio.get_running_loop().call_soon(self._look_up, zc, record.alias)

    def _look_up(self, zeroconf: Zeroconf, name: str) -> None:
        with suppress(Error):
            info = AsyncServiceInfo(SERVICE, name)
            if info.load_from_cache(zeroconf) and info.port:
                found = tuple(info.parsed_addresses()[:MAX_ADDRESSES])
                text = {key: value or "" for key, value in info.decoded_properties.items()}
                self._heard(Advert(name.partition(".")[0], found, info.port, text))
