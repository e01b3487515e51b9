"""The games that are alive now. mDNS only says where to knock; a connection shows what is there."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from time import monotonic
from typing import Self

from msgspec import Struct

from torosnet.core.rules import Rules
from torosnet.errors import TorosnetError
from torosnet.net import addresses, dial, mdns
from torosnet.net.endpoint import Endpoint

ASK_EVERY = 1.0
# An advertisement that has not been repeated for this long is forgotten.
HEARSAY_TIME = 5.0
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


class _Lead(Struct):
    """Somewhere that a game may be: an advertisement, or an address that we were given."""

    endpoints: list[Endpoint]
    advert: mdns.Advert | None = None
    heard: float = 0.0
    game: Game | None = None
    has_failed: bool = False
    knocking: asyncio.Task[None] | None = None


class Lookout:
    """Use with `async with`. `wanted` picks advertisements; with None, mDNS is not used."""

    def __init__(self, bind: str | None, wanted: Callable[[mdns.Advert], bool] | None) -> None:
        self._bind = bind
        self._wanted = wanted
        self._browser = mdns.Browser(bind, self._heard)
        self._leads: dict[object, _Lead] = {}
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
        silent = (lead for lead in self._leads.values() if lead.advert and lead.has_failed)
        return tuple(str(lead.endpoints[0]) for lead in silent)

    def try_at(self, endpoints: Iterable[Endpoint]) -> None:
        for endpoint in endpoints:
            if endpoint not in self._leads:
                self._leads[endpoint] = _Lead(self._scoped([endpoint.host], endpoint.port))
                self._knock(self._leads[endpoint])

    def forget(self, game: Game) -> None:
        """Take a game off the list until it answers again."""
        for lead in self._leads.values():
            if lead.game and lead.game.id == game.id:
                lead.game = None

    async def change(self, seconds: float = ASK_EVERY) -> None:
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
                await self._browser.ask()
            await asyncio.sleep(ASK_EVERY)
            for name, lead in list(self._leads.items()):
                is_hearsay = lead.advert and monotonic() - lead.heard > HEARSAY_TIME
                if is_hearsay and not lead.game and not lead.knocking:
                    del self._leads[name]
                else:
                    self._knock(lead)

    def _heard(self, advert: mdns.Advert) -> None:
        endpoints = self._scoped(advert.addresses, advert.port)
        if not endpoints or not self._wanted or not self._wanted(advert):
            return
        # A host that has moved is a new lead, so its dead addresses hold nothing up.
        name = (advert.game, frozenset(endpoints))
        if lead := self._leads.get(name):
            lead.advert, lead.heard = advert, monotonic()
        elif len(self._leads) < MAX_LEADS:
            self._leads[name] = _Lead(endpoints, advert, monotonic())
            self._knock(self._leads[name])

    def _scoped(self, hosts: Iterable[str], port: int) -> list[Endpoint]:
        return [Endpoint(host, port) for host in addresses.with_scopes(hosts, self._bind)]

    def _knock(self, lead: _Lead) -> None:
        lead.knocking = lead.knocking or asyncio.create_task(self._race(lead))

    async def _race(self, lead: _Lead) -> None:
        endpoints = [lead.game.endpoint] if lead.game else lead.endpoints
        probes = [asyncio.create_task(self._probe(lead.advert, each)) for each in endpoints]
        try:
            game = None
            for finished in asyncio.as_completed(probes):
                if game := await finished:
                    break
            lead.game, lead.has_failed, lead.knocking = game, game is None, None
            self._changed.set()
        finally:
            for each in probes:
                each.cancel()

    async def _probe(self, advert: mdns.Advert | None, endpoint: Endpoint) -> Game | None:
        try:
            hello = await dial.probe(endpoint, self._bind)
        except (OSError, UnicodeError, TorosnetError):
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
