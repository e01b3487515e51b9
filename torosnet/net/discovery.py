"""Finds the games on the network. mDNS gives addresses, and a probe shows which of them answer."""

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
from torosnet.net.hello import PARTY
from torosnet.waiting import Changes

PROBE_EVERY = 1.0
MAX_CANDIDATES = 256


class Game(Struct, frozen=True):
    """A game that answered a probe.

    `endpoint` is the address that answered first. `channel` is the number that begins its code.
    """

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
        """False for a party, and for the captain of a guest team, who accepts only teammates."""
        return self.state not in ("team", PARTY)

    @property
    def is_party(self) -> bool:
        return self.state == PARTY


def offers_a_game(advert: mdns.Advert) -> bool:
    """False for the captain of a guest team, who advertises only for teammates."""
    return advert.text.get("state") != "team" or PARTY in advert.text


class _Candidate(Struct):
    """Somewhere that a game may be: an advertisement, or an address that we were given."""

    endpoints: list[Endpoint]
    advert: mdns.Advert | None = None
    game: Game | None = None
    # "blocked" means that it has not answered since we heard of it, as if behind a firewall. "lost"
    # means that it answered before but has stopped, so its host may be gone.
    status: Literal["new", "answering", "blocked", "lost"] = "new"
    # What was wrong with its answer, if it answered and broke the protocol.
    fault: str | None = None
    probing: asyncio.Task[None] | None = None
    expires: float = 0.0
    ask_at: float = 0.0

    def renew(self) -> None:
        """Note that it is still there, and set when it expires and when to ask for it again.

        RFC 6762 says to ask again for a record at 80% of its TTL, and then at every further 5%.
        """
        now = monotonic()
        self.expires, self.ask_at = now + mdns.TTL, now + 0.8 * mdns.TTL


class GameBrowser:
    """Keeps a list of the games that answer, for as long as its `async with` block lasts.

    `wanted` filters the advertisements. If it is None, only addresses given to `try_at` are probed.
    """

    def __init__(self, bind: str | None, wanted: Callable[[mdns.Advert], bool] | None) -> None:
        self._bind = bind
        self._wanted = wanted
        self._browser = mdns.Browser(bind, self._heard, self._withdrawn)
        self._candidates: dict[object, _Candidate] = {}
        self._changes, self._has_changed = Changes(), False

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
        alive = filter(None, (candidate.game for candidate in self._candidates.values()))
        found = {game.id: game for game in sorted(alive, key=lambda game: game.is_advertised)}
        return sorted(found.values(), key=lambda game: (game.name.casefold(), game.id))

    @property
    def unreachable(self) -> tuple[str, ...]:
        """The addresses of advertised games that do not answer, as behind a firewall."""
        # A host that has moved is given at its latest address.
        silent = {
            candidate.advert.game: str(candidate.endpoints[0])
            for candidate in self._candidates.values()
            if candidate.advert and candidate.status == "blocked" and not candidate.fault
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
            NoGameError("bad_hello", said, address=candidate.endpoints[0], detail=candidate.fault)
            for candidate in self._candidates.values()
            if candidate.fault and not candidate.game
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

    async def settle(self, fits_name: Callable[[str], bool] = lambda name: True) -> None:
        """Wait until each advertised game whose name fits has answered, or has had time to."""
        with suppress(TimeoutError):
            async with asyncio.timeout(dial.CONNECT_TIME + 0.5):
                while any(fits_name(advert.text.get("name", "")) for advert in self._unanswered):
                    await self.change()

    def try_at(self, endpoints: Iterable[Endpoint]) -> None:
        for endpoint in endpoints:
            if endpoint not in self._candidates:
                self._candidates[endpoint] = _Candidate(
                    self._scoped([endpoint.host], endpoint.port)
                )
                self._start_probing(self._candidates[endpoint])

    def forget(self, game: Game) -> None:
        """Take a game off the list until it answers again."""
        for candidate in self._candidates.values():
            if candidate.game and candidate.game.id == game.id:
                candidate.game = None

    async def change(self, seconds: float = PROBE_EVERY) -> None:
        """Wait until there may be something new to see, or for `seconds`."""
        await self._changes.until(lambda: self._has_changed, seconds)
        self._has_changed = False
        # Raise the error of any task that failed. Otherwise its game would never be listed.
        for task in self._tasks:
            if task.done():
                task.result()

    @property
    def _tasks(self) -> list[asyncio.Task[None]]:
        return [
            self._watching,
            *(candidate.probing for candidate in self._candidates.values() if candidate.probing),
        ]

    @property
    def _unanswered(self) -> list[mdns.Advert]:
        """The advertisements still being probed, of games that have answered at no address."""
        alive = {game.id for game in self.games}
        new = (each.advert for each in self._candidates.values() if each.status == "new")
        return [advert for advert in new if advert and advert.game not in alive]

    async def _watch(self) -> None:
        while True:
            if self._wanted:
                await self._browser.follow_network()
            await asyncio.sleep(PROBE_EVERY)
            now = monotonic()
            advertised = {
                name: candidate for name, candidate in self._candidates.items() if candidate.advert
            }
            blocked = (each for each in advertised.values() if each.status == "blocked")
            if due := [each for each in blocked if each.ask_at < now]:
                self._browser.ask()
                for candidate in due:
                    candidate.ask_at = now + 0.05 * mdns.TTL
            for name, candidate in advertised.items():
                if candidate.expires < now and not candidate.game:
                    self._drop(name)
            for candidate in self._candidates.values():
                self._start_probing(candidate)

    def _heard(self, advert: mdns.Advert) -> None:
        # `doctor` advertises only to test multicast.
        if advert.text.get("state") == "doctor" or not self._wanted or not self._wanted(advert):
            return
        hosts = addresses.nearest_first(advert.addresses, self._bind)
        if not (endpoints := self._scoped(hosts, advert.port)):
            return
        # A host that has moved is a new candidate, so we do not wait for its old addresses.
        name = (advert.game, frozenset(endpoints))
        if name not in self._candidates:
            if not self._make_room():
                return
            self._candidates[name] = _Candidate(endpoints, advert)
        candidate = self._candidates[name]
        candidate.advert = advert
        candidate.renew()
        if candidate.status in ("new", "lost"):
            candidate.status = "new"
            self._start_probing(candidate)

    def _withdrawn(self, game: str) -> None:
        for name, candidate in list(self._candidates.items()):
            if candidate.advert and candidate.advert.game == game and not candidate.game:
                self._drop(name)

    def _make_room(self) -> bool:
        """Whether another candidate fits. If need be, drop the oldest that does not answer."""
        if len(self._candidates) < MAX_CANDIDATES:
            return True
        for name, candidate in self._candidates.items():
            if candidate.advert and candidate.status in ("blocked", "lost"):
                self._drop(name)
                return True
        return False

    def _drop(self, name: object) -> None:
        if probing := self._candidates.pop(name).probing:
            probing.cancel()
        self._note_a_change()

    def _note_a_change(self) -> None:
        self._has_changed = True
        self._changes.notify()

    def _scoped(self, hosts: Iterable[str], port: int) -> list[Endpoint]:
        return [Endpoint(host, port) for host in addresses.with_scopes(hosts, self._bind)]

    def _start_probing(self, candidate: _Candidate) -> None:
        candidate.probing = candidate.probing or asyncio.create_task(self._probe_all(candidate))

    async def _probe_all(self, candidate: _Candidate) -> None:
        """Probe all of its addresses at once, and keep the first that answers."""
        endpoints = [candidate.game.endpoint] if candidate.game else candidate.endpoints
        probes = [asyncio.create_task(self._probe(candidate, each)) for each in endpoints]
        try:
            game = None
            for finished in asyncio.as_completed(probes):
                if game := await finished:
                    break
            candidate.game, candidate.probing = game, None
            if game:
                candidate.status, candidate.fault = "answering", None
                candidate.renew()
            elif candidate.status == "new":
                candidate.status = "blocked"
            elif candidate.status == "answering":
                candidate.status = "lost"
                # Only a fresh advertisement can tell a firewall from a host that has died.
                if candidate.advert:
                    self._browser.ask_afresh()
            self._note_a_change()
        finally:
            for each in probes:
                each.cancel()

    async def _probe(self, candidate: _Candidate, endpoint: Endpoint) -> Game | None:
        advert = candidate.advert
        try:
            hello = await dial.probe(endpoint, self._bind)
        except (OSError, UnicodeError):
            return None
        except TorosnetError as error:
            candidate.fault = error.detail or error.code
            return None
        # An advertised address may lead to a different game. For example, the host's container
        # bridge may have the same address as one on our own machine.
        if advert and advert.game != hello.game:
            return None
        return Game(
            id=hello.game,
            name=hello.name,
            key=hello.key,
            state=PARTY if PARTY in hello.features else hello.state,
            rules=hello.known_rules,
            needs_code=hello.code,
            is_advertised=advert is not None,
            channel=advert.text.get("code") if advert else None,
            endpoint=endpoint,
            addresses=advert.addresses if advert else (endpoint.host,),
        )
