"""The dialling end: finds the game that was asked for, connects, and reconnects."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from time import monotonic
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from torosnet import events
from torosnet.core import names, wordlist
from torosnet.core.crypto import SigningKey
from torosnet.core.verdict import Player
from torosnet.endpoint import Endpoint, is_ip, read_endpoint
from torosnet.engine.machine import LinkedMachine
from torosnet.engine.messages import refusal
from torosnet.engine.side import Side
from torosnet.errors import N_, InputError, NoGameError, PeerError, TorosnetError
from torosnet.net import addresses, hello
from torosnet.net.channel import Channel
from torosnet.net.dial import dial
from torosnet.net.discovery import Game, GameBrowser
from torosnet.net.mdns import KEY_PREFIX_LENGTH, Advert
from torosnet.runtime.driver import Driver
from torosnet.runtime.options import Options
from torosnet.store.data_dir import DataDir

ClientRole = Literal["opponent", "teammate", "spectator", "entrant"]


class SeveralGames(NoGameError):
    """More than one game fits. An interface that can ask offers the `games`."""

    def __init__(self, games: list[Game]) -> None:
        super().__init__(
            "several_games",
            N_("There are several games: {games}. Give the name or the address of one."),
            games=", ".join(f"{names.shown(game.name)} ({game.endpoint})" for game in games),
        )
        self.games = games


class GameQuery(Struct, frozen=True):
    """What to look for. `target` is a host's name or an address; None takes the only game."""

    role: ClientRole
    name: str
    target: str | None = None
    code: str | None = None
    bind: str | None = None
    wait: float | None = None
    # Seconds to wait for a server that we were linked to, and that has gone.
    patience: float | None = None

    @classmethod
    def of(
        cls,
        options: Options,
        role: ClientRole,
        target: str | None,
        code: str | None,
        wait: float | None,
    ) -> "GameQuery":
        addresses.check_bind(options.bind)
        code = None if code is None else wordlist.read_code(code)
        return cls(role, options.player_name(), target, code, options.bind, wait, options.patience)

    @property
    def address(self) -> Endpoint | None:
        return read_endpoint(self.target) if self.target else None

    @property
    def is_by_address(self) -> bool:
        """Whether the target cannot be a name, so that mDNS has nothing to add."""
        return self.address is not None and is_ip(self.address.host)

    def meant(self, games: list[Game]) -> list[Game]:
        """The games that the player may mean, whether or not they have a seat free."""
        games = list(filter(self.is_of_our_kind, games))
        if self.role == "teammate":
            return [game for game in games if game.is_advertised or self.address]
        games = [g for g in games if (g.is_hosted or g.is_party) and self._fits_target(g)]
        with_our_code = [g for g in games if self.code and g.channel == wordlist.channel(self.code)]
        return with_our_code or games

    def is_of_our_kind(self, game: Game) -> bool:
        return game.is_party == (self.role == "entrant")

    def mistake(self, games: list[Game]) -> NoGameError | None:
        """What to say if a party was found in place of a game, or a game in place of a party."""
        others = [g for g in games if not self.is_of_our_kind(g) and self._fits_target(g)]
        if not others or self.role == "teammate" or self.meant(games):
            return None
        return refusal("party" if others[0].is_party else "no_party")

    def open(self, games: list[Game]) -> list[Game]:
        return [g for g in self.meant(games) if self.role != "opponent" or g.state == "waiting"]

    def fits_name(self, name: str) -> bool:
        return not self.target or names.same(name, self.target)

    def _fits_target(self, game: Game) -> bool:
        return game.endpoint == self.address or self.fits_name(game.name)


# Seconds to wait after finding a game, in case a second one is advertised.
SETTLE_TIME = 0.08
# Seconds to look for a game with a free seat, before saying that the one we found is taken.
TAKEN_AFTER = 1.5
# Seconds before we try the addresses that worked in the past, and how many of them we try.
REMEMBERED_AFTER = 1.5
MAX_REMEMBERED = 8
# Seconds before we say that nothing has been found.
ADVICE_AFTER = 3.0

_GONE = N_("The other computer has been gone for {seconds} s. To wait longer, use --timeout.")


class Connector:
    """Keeps a client connected to the first server that admits it.

    `heads` gives the hashes of the latest entries that the client has. `stop` ends the client when
    its server has been gone for too long; by default the driver quits.
    """

    def __init__(
        self,
        driver: Driver[LinkedMachine],
        data_dir: DataDir,
        key: SigningKey,
        query: GameQuery,
        heads: Callable[[], Iterable[str]] = tuple,
        stop: Callable[[], None] | None = None,
    ) -> None:
        self._driver, self._data_dir, self._query = driver, data_dir, query
        self._key, self._heads, self._stop = key, heads, stop or driver.quit
        self._address = query.address
        self._last: Game | None = None
        self._channel: Channel | None = None
        # A party's refusal, while its organiser has yet to say yes or no to our name.
        self._unanswered: TorosnetError | None = None
        self._told: deque[events.Event] = deque(maxlen=20)

    async def run(self) -> None:
        try:
            await self._stay_linked()
        finally:
            # Our last messages may still be on their way.
            if self._channel:
                await self._channel.close()

    async def _stay_linked(self) -> None:
        wait = self._query.wait
        deadline = wait and asyncio.get_running_loop().time() + wait
        while not self._driver.is_finished:
            is_committed, patience = self._is_committed, self._patience
            try:
                async with (
                    asyncio.timeout(patience) if is_committed else asyncio.timeout_at(deadline)
                ):
                    channel, self._last = await self._connect()
            except TimeoutError:
                if is_committed:
                    self._driver.report(NoGameError("gone", _GONE, seconds=f"{patience:g}"))
                    self._stop()
                    return
                raise self._unanswered or NoGameError(
                    "no_game",
                    N_(
                        "No game was found. Check that the host is waiting on this network, "
                        "join by its address, or run: torosnet doctor"
                    ),
                ) from None
            self._channel = channel
            host, linked_at = Player(self._last.name, self._last.key), monotonic()
            key_changed = self._data_dir.known_players.familiarity(host) == "changed"
            try:
                await self._driver.use_link(
                    channel, host, str(self._last.endpoint), key_changed=key_changed
                )
            except PeerError as error:
                channel.send_refusal(error)
                raise
            # A host that hangs up at once must not be dialled in a tight loop.
            await asyncio.sleep(linked_at + 0.5 - monotonic())

    @property
    def _host_key(self) -> str | None:
        """The key of the host or captain that admitted us."""
        return self._last.key if self._last else None

    @property
    def _is_committed(self) -> bool:
        """Whether we may connect only to the host that we already have."""
        return self._last is not None

    @property
    def _patience(self) -> float | None:
        return self._query.patience

    def _hello(self) -> hello.ClientHello:
        query, heads = self._query, tuple(self._heads())
        ours = hello.ClientHello(key=self._key.public, name=query.name, role=query.role)
        if query.role == "entrant":
            ours = replace(ours, features=(hello.RACE,))
        return replace(ours, heads=heads) if heads else ours

    def _refused(self, error: TorosnetError) -> None:
        """Raise the error, unless we should keep looking."""
        if error.code == "name_asked":
            self._unanswered = error
            self._tell_once(events.Error.of(error))
        elif error.code != "not_ready":
            raise error

    async def _connect(self) -> tuple[Channel, Game]:
        started = monotonic()
        uses_mdns = self._host_key or not self._query.is_by_address
        async with GameBrowser(self._query.bind, self._is_wanted if uses_mdns else None) as browser:
            browser.try_at(
                filter(None, [self._address, self._last.endpoint if self._last else None])
            )
            while True:
                waited = monotonic() - started
                if self._host_key or (waited > REMEMBERED_AFTER and not self._address):
                    browser.try_at(self._remembered())
                for game in await self._candidates(browser, waited):
                    if connection := await self._dial(game):
                        return connection
                    browser.forget(game)
                if waited > ADVICE_AFTER and not (self._is_committed or self._unanswered):
                    self._advise(browser)
                await browser.change(0.5)

    async def _candidates(self, browser: GameBrowser, waited: float) -> list[Game]:
        query = self._query
        if self._host_key:
            ours = [game for game in browser.games if game.key == self._host_key]
            ours = list(filter(query.is_of_our_kind, ours))
            # If the host vanished before the match began, another game will do.
            if ours or self._is_committed or waited < ADVICE_AFTER:
                return ours
        if query.is_by_address and (mistake := query.mistake(browser.games)):
            raise mistake
        if query.meant(browser.games) and not self._address:
            await asyncio.sleep(SETTLE_TIME)
            await browser.settle(query.fits_name)
        games = query.open(browser.games)
        if len(games) > 1 and query.role != "teammate":
            raise SeveralGames(games)
        is_taken = {game.state for game in query.meant(browser.games)} == {"playing"}
        if not games and is_taken and (query.is_by_address or waited > TAKEN_AFTER):
            if query.target and not self._host_key:
                raise refusal("taken")
            self._tell_once(events.Error.of(refusal("taken")))
        return games

    def _is_wanted(self, advert: Advert) -> bool:
        if self._query.role == "teammate":
            return advert.text.get("team") == wordlist.channel(self._query.code or "")
        prefix = (self._host_key or "")[:KEY_PREFIX_LENGTH]
        return not self._is_committed or advert.text.get("key") == prefix

    def _remembered(self) -> list[Endpoint]:
        known = [
            each
            for each in self._data_dir.known_players.all()
            if self._host_key in (None, each.key)
        ]
        places = []
        for each in known:
            # The stored text may be damaged.
            with suppress(InputError):
                places.append(read_endpoint(each.address or ""))
        return list(filter(None, places))[:MAX_REMEMBERED]

    async def _dial(self, game: Game) -> tuple[Channel, Game] | None:
        query, ours = self._query, self._hello()
        expected = self._host_key if ours.match else None
        try:
            channel, theirs = await dial(
                game.endpoint,
                query.bind,
                self._key,
                ours,
                code=query.code,
                server_key=expected,
            )
        except OSError:
            return None
        except (NoGameError, PeerError) as error:
            self._refused(error)
            return None
        return channel, replace(game, name=theirs.name, key=theirs.key)

    def _advise(self, browser: GameBrowser) -> None:
        if any(game.state == "gathering" for game in self._query.meant(browser.games)):
            self._tell_once(events.Error.of(refusal("not_ready")))
        elif mistake := self._query.mistake(browser.games):
            self._tell_once(events.Error.of(mistake))
        elif browser.faults:
            for fault in browser.faults:
                self._tell_once(events.Error.of(fault))
        else:
            typed = (str(self._address),) if self._address else ()
            self._tell_once(events.Looking(browser.unreachable or typed))

    def _tell_once(self, event: events.Event) -> None:
        if event not in self._told:
            self._told.append(event)
            self._driver.announce(event)


class GuestConnector(Connector):
    """Keeps a guest connected. Until its match has begun, another host will do."""

    def __init__(
        self, driver: Driver[Side], data_dir: DataDir, key: SigningKey, query: GameQuery
    ) -> None:
        super().__init__(driver, data_dir, key, query)
        self._side = driver.machine
        self._resumed = self._side.referee.match

    async def run(self) -> None:
        await self._driver.until(lambda: self._side.is_ready)
        await super().run()

    @property
    def _host_key(self) -> str | None:
        referee = self._side.referee
        return referee.players["host"].key if referee.match else None

    @property
    def _is_committed(self) -> bool:
        match = self._side.referee.match
        return self._side.has_begun or (match is not None and match == self._resumed)

    @property
    def _patience(self) -> float | None:
        """Once the match has begun, the side times the wait itself."""
        return None if self._side.has_begun else super()._patience

    def _hello(self) -> hello.ClientHello:
        referee = self._side.referee
        offer = next(iter(referee.nodes)) if referee.match else None
        return replace(super()._hello(), match=referee.match, offer=offer)

    def _refused(self, error: TorosnetError) -> None:
        side = self._side
        if side.has_begun:
            # The match waits for its host, however long that takes.
            self._tell_once(events.Error.of(error))
        elif side.referee.match and error.code == "unknown_match" and not self._is_committed:
            side.start_over()
            self._driver.step()
        else:
            super()._refused(error)
