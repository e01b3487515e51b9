"""Advertising and finding games by multicast DNS. Nothing learnt here is trusted.

When mDNS cannot start, both classes do nothing, and play by address still works.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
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
    current_time_millis,
)
from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

from torosnet.endpoint import needs_scope
from torosnet.net import addresses

SERVICE = "_torosnet._tcp.local."
MAX_ADDRESSES = 16
# Seconds for which an advertisement may be believed.
TTL = 120
MAX_KNOWN_ANSWERS = 256
# How many characters of its public key a server advertises.
KEY_PREFIX_LENGTH = 16
# RFC 6762 caps the wait between queries at an hour (section 5.2), and allows eight announcements
# (section 8.3), of which zeroconf makes three.
LONGEST_WAIT = 3600
REANNOUNCE_AFTER = (1, 2, 4, 8, 16)
# A "goodbye" is the record with a TTL of zero by which a host withdraws its advertisement. It takes
# effect after a second (section 10.1), as an answer may still be on its way.
GOODBYE_TIME = 1.0
# The network is checked every second or two, so a longer gap means that this machine slept.
SLEEP_GAP = 5.0
_QUERY, _POINTER, _INTERNET = 0, 12, 1

logging.getLogger("zeroconf").addHandler(logging.NullHandler())


class Advert(Struct, frozen=True):
    game: str
    addresses: tuple[str, ...]
    port: int
    text: dict[str, str]


class _OnlyNeighbours(asyncio.DatagramProtocol):
    """Drops packets from other adapters: zeroconf hears them all, whichever it was given."""

    def __init__(
        self, receive: Callable[[bytes, Any], None], of_one_adapter: list[addresses.Interface]
    ) -> None:
        self._receive, self._adapter = receive, of_one_adapter[0].index
        self._networks = [each.network for each in of_one_adapter]

    def datagram_received(self, data: bytes, addr: tuple[Any, ...]) -> None:
        host = addr[0].partition("%")[0]
        if needs_scope(host):
            is_neighbour = addr[3] == self._adapter
        else:
            is_neighbour = any(ip_address(host) in network for network in self._networks)
        if is_neighbour:
            self._receive(data, addr)


class _Network:
    """Notices that an address or link changed, or that the machine slept: mDNS must restart."""

    def __init__(self, bind: str | None) -> None:
        self._bind = bind
        self._checked = 0.0
        self.interfaces: list[addresses.Interface] = []

    def has_changed(self) -> bool:
        # The monotonic clock may stop while the machine sleeps.
        now, interfaces = time.time(), addresses.interfaces(self._bind)
        has_changed = interfaces != self.interfaces or now - self._checked > SLEEP_GAP
        self._checked, self.interfaces = now, interfaces
        return has_changed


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
            if addresses.is_confined(bind):
                _confine(each.zeroconf, ours[0])
    except BaseException:
        await _stop(started)
        raise
    return started


def _confine(zeroconf: Zeroconf, ours: addresses.Interface) -> None:
    # Accept packets from the networks of all the adapter's addresses, not only the bound one,
    # because over IPv6 zeroconf may send from any of them.
    siblings = [each for each in addresses.interfaces() if each.index == ours.index]
    for listener in zeroconf.engine.protocols:
        assert listener.transport
        confined = _OnlyNeighbours(listener.datagram_received, [ours, *siblings])
        listener.transport.transport.set_protocol(confined)


async def _stop(zeroconfs: list[AsyncZeroconf]) -> None:
    await asyncio.gather(*(each.async_close() for each in zeroconfs), return_exceptions=True)


def _cancel(task: asyncio.Task[None] | None) -> None:
    if task:
        task.cancel()


class Advertiser:
    """Keeps one advertisement true as its text and this machine's addresses change."""

    def __init__(self, game: str, port: int, bind: str | None) -> None:
        self._game, self._port, self._bind = game, port, bind
        self._zeroconfs: list[AsyncZeroconf] = []
        self._network = _Network(bind)
        self._text: dict[str, str] = {}
        self._announcing: asyncio.Task[None] | None = None

    async def show(self, text: dict[str, str]) -> None:
        """Advertise this text at our present addresses. Call this every second or two."""
        has_moved = self._network.has_changed() or not self._zeroconfs
        if not has_moved and text == self._text:
            return
        _cancel(self._announcing)
        if has_moved:
            await self.withdraw()
            self._zeroconfs = await _start(self._network.interfaces, self._bind)
        self._text = text
        for zeroconf in self._zeroconfs:
            with suppress(OSError, Error):
                if has_moved:
                    # The names are random, so we skip the one-second probe for a name conflict.
                    await zeroconf.async_register_service(self._info(), cooperating_responders=True)
                else:
                    await zeroconf.async_update_service(self._info())
        self._announcing = asyncio.create_task(self._announce_again())

    async def withdraw(self) -> None:
        _cancel(self._announcing)
        zeroconfs, self._zeroconfs = self._zeroconfs, []
        await _stop(zeroconfs)

    def _info(self) -> AsyncServiceInfo:
        return AsyncServiceInfo(
            SERVICE,
            f"{self._game}.{SERVICE}",
            self._port,
            properties=self._text,
            server=f"torosnet-{self._game}.local.",
            parsed_addresses=list(addresses.reachable_at(self._bind)[:MAX_ADDRESSES]),
            host_ttl=TTL,
            other_ttl=TTL,
        )

    async def _announce_again(self) -> None:
        """Announce again: Wi-Fi may lose the first packets, and a browser may not ask soon."""
        for seconds in REANNOUNCE_AFTER:
            await asyncio.sleep(seconds)
            for each in self._zeroconfs:
                with suppress(OSError, Error):
                    zeroconf = each.zeroconf
                    zeroconf.async_send(zeroconf.generate_service_broadcast(self._info(), None))


class Browser(RecordUpdateListener):
    """Reports each advertisement whenever it is heard, and the id of a game that withdraws.

    It asks at once, after a second, and then at intervals that double. A host that comes later
    is heard when it announces itself.
    """

    def __init__(
        self,
        bind: str | None,
        heard: Callable[[Advert], None],
        withdrawn: Callable[[str], None] = lambda game: None,
    ) -> None:
        self._bind, self._heard, self._withdrawn = bind, heard, withdrawn
        self._zeroconfs: list[AsyncZeroconf] = []
        self._network = _Network(bind)
        self._asking: asyncio.Task[None] | None = None
        self._known: dict[str, DNSPointer] = {}

    async def follow_network(self) -> None:
        """Start browsing, or start again if the network has changed. Call this every second."""
        if self._network.has_changed() or not self._zeroconfs:
            await self.close()
            # A question from another port than 5353 is answered at once, and to us alone.
            # A firewall may drop that answer, so the ordinary question is asked too.
            for unicast in (True, False):
                started = await _start(self._network.interfaces, self._bind, unicast=unicast)
                self._zeroconfs += started
            for each in self._zeroconfs:
                each.zeroconf.async_add_listener(self, None)
            self.ask_afresh()

    def ask_afresh(self) -> None:
        """Forget the known answers, and go back to the shortest interval."""
        self._known.clear()
        _cancel(self._asking)
        self._asking = asyncio.create_task(self._keep_asking())

    def ask(self) -> None:
        """Send one query. It lists the known answers, so that their hosts need not reply."""
        now = current_time_millis()
        self._known = {game: each for game, each in self._known.items() if not each.is_stale(now)}
        for each in self._zeroconfs:
            is_multicast = not each.zeroconf.unicast
            query = DNSOutgoing(_QUERY, is_multicast, secrets.randbelow(2**16))
            query.add_question(DNSQuestion(SERVICE, _POINTER, _INTERNET))
            for answer in self._known.values():
                query.add_answer_at_time(answer, now)
            each.zeroconf.async_send(query)

    async def close(self) -> None:
        _cancel(self._asking)
        zeroconfs, self._zeroconfs = self._zeroconfs, []
        await _stop(zeroconfs)

    def async_update_records(self, zc: Zeroconf, now: float, records: list[RecordUpdate]) -> None:
        loop = asyncio.get_running_loop()
        for update in records:
            record = update.new
            if not isinstance(record, DNSPointer) or record.key != SERVICE:
                continue
            if not record.ttl:
                loop.call_later(GOODBYE_TIME, self._forget, record.alias.partition(".")[0])
            elif not record.is_expired(now):
                # Copy a record that came by unicast into the multicast instances' caches. Its
                # goodbye will come by multicast, and zeroconf reports a goodbye only for a record
                # that it has cached.
                for each in self._zeroconfs if zc.unicast else ():
                    if not each.zeroconf.unicast:
                        each.zeroconf.cache.async_add_records([record])
                # The rest of this packet reaches the cache after this call.
                loop.call_soon(self._look_up, zc, record.alias)

    def _forget(self, game: str) -> None:
        """Report that a game has withdrawn, and send a new query if we knew of it.

        A host also says goodbye when it has only changed its address. Such a host answers the new
        query, and so is found again.
        """
        self._withdrawn(game)
        if self._known.pop(game, None):
            self.ask()

    async def _keep_asking(self) -> None:
        seconds = 1
        while True:
            self.ask()
            await asyncio.sleep(seconds)
            seconds = min(2 * seconds, LONGEST_WAIT)

    def _look_up(self, zeroconf: Zeroconf, name: str) -> None:
        with suppress(Error):
            info = AsyncServiceInfo(SERVICE, name)
            if info.load_from_cache(zeroconf) and info.port:
                found = tuple(info.parsed_addresses()[:MAX_ADDRESSES])
                text = {key: value or "" for key, value in info.decoded_properties.items()}
                game = name.partition(".")[0]
                if game in self._known or len(self._known) < MAX_KNOWN_ANSWERS:
                    # We make our own pointer, since zeroconf lengthens the TTL of the cached one.
                    self._known[game] = DNSPointer(SERVICE, _POINTER, _INTERNET, TTL, name)
                self._heard(Advert(game, found, info.port, text))


_SERVICE = "_http._tcp.local."
_CHECK_EVERY = 2.0


class LocalName(Advertiser):
    """A `.local` name for this machine's web page. Many systems do not advertise their own name.

    `label` must be random, since nothing checks that another machine does not have it.
    """

    def __init__(self, label: str, port: int, bind: str | None) -> None:
        super().__init__(label, port, bind)
        self._label = label
        self.name = f"{label}.local"

    @asynccontextmanager
    async def advertised(self) -> AsyncIterator[bool]:
        """Answer to the name during the block. Gives False if multicast DNS could not start."""
        following = None
        try:
            await self.show({})
            following = asyncio.create_task(self._follow_network())
            yield bool(self._zeroconfs)
        finally:
            if following:
                following.cancel()
            await self.withdraw()

    async def _follow_network(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_EVERY)
            await self.show({})

    def _info(self) -> AsyncServiceInfo:
        return AsyncServiceInfo(
            _SERVICE,
            f"{self._label}.{_SERVICE}",
            self._port,
            server=f"{self.name}.",
            parsed_addresses=list(addresses.reachable_at(self._bind)[:MAX_ADDRESSES]),
            host_ttl=TTL,
            other_ttl=TTL,
        )
