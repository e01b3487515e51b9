"""The games that are alive now. mDNS only says where to knock; a connection shows what is there."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from time import monotonic
from typing import Literal, Self

from msgspec import Struct

from torosnet.core.rules import Rules
from torosnet.endpoint import Endpoint
from torosnet.errors import N_, NoGameError, TorosnetError
from torosnet.net import addresses, dial, mdns

PROBE_EVERY = 1.0
MAX_LEADS = 256


class Game(Struct, frozen=True):
    """`endpoint` is the address that answered first. `channel` is the number of its code."""

    id: str
    name: str
    key: str
    state: str
    rules: Rules | None
    needs_code: bool
    is_advertised: bool
    channel: str | None
    endpoint: Endpoint
    addresses: tuple[str, ...]

    @property
    def is_hosted(self) -> bool:
        """If not, it is a guest's captain, who listens only for teammates."""
        return self.state != "team"


def offers_a_game(advert: mdns.Advert) -> bool:
    """A guest's captain advertises too, but only for teammates."""
    return advert.text.get("state") != "team"


class _Candidate(Struct):
    """Somewhere that a game may be: an advertisement, or an address that we were given."""

    endpoints: list[Endpoint]
    advert: mdns.Advert | None = None
    game: Game | None = None
    # "blocked" is advertised but does not answer. "lost" stopped answering, and may be gone.
    status: Literal["new", "answering", "blocked", "lost"] = "new"
    # What was wrong with its answer, if it answered and broke the protocol.
    fault: str | None = None
    knocking: asyncio.Task[None] | None = None
    expires: float = 0.0
    ask_at: float = 0.0

    def renew(self) -> None:
        """RFC 6762 asks again for a record at 80% of its TTL, and then at every further 5%."""
        now = monotonic()
        self.expires, self.ask_at = now + mdns.TTL, now + 0.8 * mdns.TTL


class GameBrowser:
    """Use with `async with`. `wanted` picks advertisements; with None, mDNS is not used."""

    def __init__(self, bind: str | None, wanted: Callable[[mdns.Advert], bool] | None) -> None:
        self._bind = bind
        self._wanted = wanted
        self._browser = mdns.Browser(bind, self._heard, self._withdrawn)
        self._leads: dict[object, _Candidate] = {}
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._watching = asyncio.create_task(self._watch())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._wanted = None
        tasks = self._tasks
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._browser.close()

    @property
    def games(self) -> list[Game]:
        alive = filter(None, (lead.game for lead in self._leads.values()))
        found = {game.id: game for game in sorted(alive, key=lambda game: game.is_advertised)}
        return sorted(found.values(), key=lambda game: (game.name.casefold(), game.id))

    @property
    def unreachable(self) -> tuple[str, ...]:
        """The addresses of advertised games that do not answer, as behind a firewall."""
        # A host that has moved is given at its latest address.
        silent = {
            lead.advert.game: str(lead.endpoints[0])
            for lead in self._leads.values()
            if lead.advert and lead.status == "blocked" and not lead.fault
        }
        alive = {game.id for game in self.games}
        return tuple(address for game, address in silent.items() if game not in alive)

    @property
    def faults(self) -> list[NoGameError]:
        """Why the hosts that answer, but not by the protocol, cannot be joined."""
        said = N_(
            "The game at {address} does not follow the protocol ({detail}). "
            "Update torosnet on both machines."
        )
        return [
            NoGameError("bad_hello", said, address=lead.endpoints[0], detail=lead.fault)
            for lead in self._leads.values()
            if lead.fault and not lead.game
        ]

    @property
    def problems(self) -> list[NoGameError]:
        """Why each host that is there cannot be joined."""
        said = N_(
            "Nothing answers at {address}. If the host is waiting, a firewall on its machine "
            "may be in the way: allow torosnet there, or that TCP port."
        )
        blocked = (NoGameError("blocked", said, address=each) for each in self.unreachable)
        return [*self.faults, *blocked]

    async def settle(self) -> None:
        """Wait until each advertisement heard so far has answered, or has had time to."""
        with suppress(TimeoutError):
            async with asyncio.timeout(dial.CONNECT_TIME + 0.5):
                while any(lead.status == "new" for lead in self._leads.values()):
                    await self.change()

    def try_at(self, endpoints: Iterable[Endpoint]) -> None:
        for endpoint in endpoints:
            if endpoint not in self._leads:
                self._leads[endpoint] = _Candidate(self._scoped([endpoint.host], endpoint.port))
                self._knock(self._leads[endpoint])

    def forget(self, game: Game) -> None:
        """Take a game off the list until it answers again."""
        for lead in self._leads.values():
            if lead.game and lead.game.id == game.id:
                lead.game = None

    async def change(self, seconds: float = PROBE_EVERY) -> None:
        """Wait until there may be something new to see, or for `seconds`."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changed.wait()
        self._changed.clear()
        # A task that died in silence would leave a game out of sight for ever.
        for task in self._tasks:
            if task.done():
                task.result()

    @property
    def _tasks(self) -> list[asyncio.Task[None]]:
        return [self._watching, *(lead.knocking for lead in self._leads.values() if lead.knocking)]

    async def _watch(self) -> None:
        while True:
            if self._wanted:
                await self._browser.follow_network()
            await asyncio.sleep(PROBE_EVERY)
            now = monotonic()
            advertised = {name: lead for name, lead in self._leads.items() if lead.advert}
            if due := [e for e in advertised.values() if e.status == "blocked" and e.ask_at < now]:
                self._browser.ask()
                for lead in due:
                    lead.ask_at = now + 0.05 * mdns.TTL
            for name, lead in advertised.items():
                if lead.expires < now and not lead.game:
                    self._drop(name)
            for lead in self._leads.values():
                self._knock(lead)

    def _heard(self, advert: mdns.Advert) -> None:
        # `doctor` advertises only to test multicast.
        if advert.text.get("state") == "doctor" or not self._wanted or not self._wanted(advert):
            return
        hosts = addresses.nearest_first(advert.addresses, self._bind)
        if not (endpoints := self._scoped(hosts, advert.port)):
            return
        # A host that has moved is a new lead, so its dead addresses hold nothing up.
        name = (advert.game, frozenset(endpoints))
        if name not in self._leads:
            if not self._make_room():
                return
            self._leads[name] = _Candidate(endpoints, advert)
        lead = self._leads[name]
        lead.advert = advert
        lead.renew()
        if lead.status in ("new", "lost"):
            lead.status = "new"
            self._knock(lead)

    def _withdrawn(self, game: str) -> None:
        for name, lead in list(self._leads.items()):
            if lead.advert and lead.advert.game == game and not lead.game:
                self._drop(name)

    def _make_room(self) -> bool:
        """Whether another lead fits, if need be in place of the oldest that does not answer."""
        if len(self._leads) < MAX_LEADS:
            return True
        for name, lead in self._leads.items():
            if lead.advert and lead.status in ("blocked", "lost"):
                self._drop(name)
                return True
        return False

    def _drop(self, name: object) -> None:
        if knocking := self._leads.pop(name).knocking:
            knocking.cancel()
        self._changed.set()

    def _scoped(self, hosts: Iterable[str], port: int) -> list[Endpoint]:
        return [Endpoint(host, port) for host in addresses.with_scopes(hosts, self._bind)]

    def _knock(self, lead: _Candidate) -> None:
        lead.knocking = lead.knocking or asyncio.create_task(self._race(lead))

    async def _race(self, lead: _Candidate) -> None:
        endpoints = [lead.game.endpoint] if lead.game else lead.endpoints
        probes = [asyncio.create_task(self._probe(lead, each)) for each in endpoints]
        try:
            game = None
            for finished in asyncio.as_completed(probes):
                if game := await finished:
                    break
            lead.game, lead.knocking = game, None
            if game:
                lead.status, lead.fault = "answering", None
                lead.renew()
            elif lead.status == "new":
                lead.status = "blocked"
            elif lead.status == "answering":
                lead.status = "lost"
                # Only a fresh advertisement can tell a firewall from a host that has died.
                if lead.advert:
                    self._browser.ask_afresh()
            self._changed.set()
        finally:
            for each in probes:
                each.cancel()

    async def _probe(self, lead: _Candidate, endpoint: Endpoint) -> Game | None:
        advert = lead.advert
        try:
            hello = await dial.probe(endpoint, self._bind)
        except (OSError, UnicodeError):
            return None
        except TorosnetError as error:
            lead.fault = error.detail or error.code
            return None
        # A container bridge's address may lead to another game, on our own machine.
        if advert and advert.game != hello.game:
            return None
        return Game(
            id=hello.game,
            name=hello.name,
            key=hello.key,
            state=hello.state,
            rules=hello.known_rules,
            needs_code=hello.code,
            is_advertised=advert is not None,
            channel=advert.text.get("code") if advert else None,
            endpoint=endpoint,
            addresses=advert.addresses if advert else (endpoint.host,),
        )
