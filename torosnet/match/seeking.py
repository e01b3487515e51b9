"""A table that dials: it finds a host or a captain, and again whenever the link is lost."""

import asyncio
from time import monotonic
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from torosnet.core import spoken
from torosnet.core.verdict import Player
from torosnet.errors import N_, NoGameError, PeerError
from torosnet.match.table import Table
from torosnet.match.venue import KEY_HINT
from torosnet.net import addresses, hello
from torosnet.net.channel import Channel
from torosnet.net.dial import dial
from torosnet.net.lookout import Game, Lookout
from torosnet.net.mdns import Advert
from torosnet.side import events
from torosnet.side.machine import Machine
from torosnet.side.refusals import refusal
from torosnet.side.side import Side
from torosnet.store.home import Home
from torosnet.store.players import label

Role = Literal["opponent", "teammate", "spectator"]

# Seconds: for a second game to show itself, before trying the addresses that worked in the past,
# and before saying that nothing has turned up.
SETTLE_TIME = 0.08
MEMORY_AFTER = 1.5
ADVICE_AFTER = 3.0
REMEMBERED_TRIED = 8


class SeveralGames(NoGameError):
    def __init__(self, games: list[Game]) -> None:
        super().__init__(
            "several_games",
            N_("There are several games: {games}. Give the name or the address of one."),
            games=", ".join(f"{game.name} ({game.endpoint})" for game in games),
        )
        self.games = games


class Quest(Struct, frozen=True):
    """What to look for. `target` is a host's name or an address; None takes the only game."""

    role: Role
    name: str
    target: str | None = None
    code: str | None = None
    bind: str | None = None
    wait: float | None = None


class Seeker:
    def __init__(self, table: Table[Machine], home: Home, quest: Quest) -> None:
        self._table, self._home, self._quest = table, home, quest
        self._side = table.machine if isinstance(table.machine, Side) else None
        self._address = addresses.read_endpoint(quest.target) if quest.target else None
        self._last: Game | None = None
        self._told: list[events.Event] = []

    async def run(self) -> None:
        await self._table.until(lambda: not self._side or self._side.is_ready)
        while not self._table.is_finished:
            try:
                async with asyncio.timeout(None if self._is_under_way else self._quest.wait):
                    channel, game = await self._connect()
            except TimeoutError:
                raise NoGameError(
                    "no_game",
                    N_(
                        "No game was found. Check that the host is waiting on this network, "
                        "join by its address, or run: torosnet doctor"
                    ),
                ) from None
            self._last, host = game, Player(game.name, game.key)
            key_changed = bool(self._side) and self._home.players.familiarity(host) == "changed"
            linked_at = monotonic()
            try:
                await self._table.attend(channel, host, str(game.endpoint), key_changed=key_changed)
            finally:
                await channel.close()
            # A host that hangs up at once must not be dialled in a tight loop.
            await asyncio.sleep(linked_at + 0.5 - monotonic())

    @property
    def _is_under_way(self) -> bool:
        return self._side.play.has_begun if self._side else self._last is not None

    @property
    def _host(self) -> Player | None:
        """Whom we have already sat down with."""
        if self._side:
            return self._side.referee.players.get("host") if self._side.referee.match else None
        return Player(self._last.name, self._last.key) if self._last else None

    async def _connect(self) -> tuple[Channel, Game]:
        started = monotonic()
        is_direct = self._quest.target and addresses.is_ip(
            self._address.host if self._address else ""
        )
        uses_mdns = self._host or not is_direct
        async with Lookout(self._quest.bind, self._is_wanted if uses_mdns else None) as lookout:
            lookout.try_at(
                filter(None, [self._address, self._last.endpoint if self._last else None])
            )
            while True:
                waited = monotonic() - started
                if self._host or (waited > MEMORY_AFTER and not self._address):
                    lookout.try_at(self._remembered())
                for game in await self._candidates(lookout, waited):
                    if connection := await self._dial(game):
                        return connection
                    lookout.forget(game)
                if waited > ADVICE_AFTER and not self._is_under_way:
                    self._advise(lookout)
                await lookout.change(0.5)

    async def _candidates(self, lookout: Lookout, waited: float) -> list[Game]:
        host = self._host
        if host:
            ours = [game for game in lookout.games if game.key == host.key]
            # If the host vanished before the match began, another game will do.
            if ours or self._is_under_way or waited < ADVICE_AFTER:
                return ours
        if self._open_games(lookout) and not self._address:
            await asyncio.sleep(SETTLE_TIME)
        games = self._open_games(lookout)
        if len(games) > 1 and self._quest.role != "teammate":
            raise SeveralGames(games)
        return games

    def _open_games(self, lookout: Lookout) -> list[Game]:
        quest = self._quest
        if quest.role == "teammate":
            return [game for game in lookout.games if game.is_advertised or self._address]
        games = [game for game in lookout.games if game.state != "team" and self._is_named(game)]
        if quest.code:
            games = [g for g in games if g.channel == spoken.channel(quest.code)] or games
        if quest.role == "spectator":
            return games
        waiting = [game for game in games if game.state == "waiting"]
        if games and all(game.state == "playing" for game in games):
            if quest.target and not self._host:
                raise refusal("taken")
            self._tell_once(events.Error.of(refusal("taken")))
        return waiting

    def _is_named(self, game: Game) -> bool:
        target = self._quest.target
        if not target or (self._address and game.endpoint == self._address):
            return True
        return label(game.name) == label(target)

    def _is_wanted(self, advert: Advert) -> bool:
        if self._quest.role == "teammate":
            return advert.text.get("team") == spoken.channel(self._quest.code or "")
        host = self._host
        return not (host and self._is_under_way) or advert.text.get("key") == host.key[:KEY_HINT]

    def _remembered(self) -> list[addresses.Endpoint]:
        host = self._host
        known = [each for each in self._home.players.all() if not host or each.key == host.key]
        places = [addresses.read_endpoint(each.address) for each in known if each.address]
        return list(filter(None, places))[:REMEMBERED_TRIED]

    async def _dial(self, game: Game) -> tuple[Channel, Game] | None:
        quest, side = self._quest, self._side
        match = side.referee.match if side else None
        offer = next(iter(side.referee.nodes)) if side and match else None
        ours = hello.ClientHello(
            key=self._home.key.public, name=quest.name, role=quest.role, match=match, offer=offer
        )
        expected = self._host.key if match and self._host else None
        try:
            channel, theirs = await dial(
                game.endpoint,
                quest.bind,
                self._home.key,
                ours,
                code=quest.code,
                server_key=expected,
            )
        except OSError:
            return None
        except (NoGameError, PeerError) as error:
            if side and match and not side.play.has_begun and error.code == "unknown_match":
                side.start_over()
                self._table.step()
            elif not (side and self._is_under_way) and error.code != "not_ready":
                raise
            return None
        return channel, replace(game, name=theirs.name, key=theirs.key)

    def _advise(self, lookout: Lookout) -> None:
        if not any(game.state == "gathering" for game in lookout.games):
            typed = (str(self._address),) if self._address else ()
            self._tell_once(events.Looking(lookout.unreachable or typed))
        else:
            self._tell_once(events.Error.of(refusal("not_ready")))

    def _tell_once(self, event: events.Event) -> None:
        if event not in self._told[-20:]:
            self._told = [*self._told[-20:], event]
            self._table.announce(event)
