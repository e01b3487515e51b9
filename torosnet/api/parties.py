"""The public calls that host a party, and that enter one."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, closing, nullcontext
from functools import partial
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import asdict, replace

from torosnet.actions import as_one_of
from torosnet.api import arguments
from torosnet.api.arguments import FilePath
from torosnet.api.bridge import Bridge, Feed, across
from torosnet.api.online import options_of
from torosnet.api.strategies import as_bot
from torosnet.bots.runner.bot import AnyStrategy
from torosnet.core.entries import MAX_CLOCK
from torosnet.core.rules import Rules
from torosnet.core.verdict import EXIT_CODES
from torosnet.errors import N_, InputError, NoGameError, TorosnetError
from torosnet.events import Error, Event
from torosnet.modes import party_bots
from torosnet.party import actions, games
from torosnet.party.events import EntrantEvent, FinalTable, PartyEvent, PartyOver, Table
from torosnet.party.log import MAX_HEATS, MAX_SWISS_ROUNDS
from torosnet.runtime.options import Options
from torosnet.runtime.party.entrant import RemoteEntrant
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.party.opening import Settings
from torosnet.runtime.seat import Seat
from torosnet.runtime.session import Session
from torosnet.store.data_dir import DataDir
from torosnet.ui.web.party_pages import PartyPages


class HostedParty:
    """The organiser's end of a party: its `events`, `act`, and its `result`."""

    def __init__(self, bridge: Bridge["HostedParty"], act: Callable[[object], None]) -> None:
        self._bridge, self._act = bridge, act
        self._feed: Feed[PartyEvent] = Feed()
        self._end: PartyOver | None = None
        self._has_ended = asyncio.Event()

    def events(self) -> AsyncIterator[PartyEvent]:
        """`PartyOpen`, then each event, until the party has closed. One reader at a time."""
        return aiter(self._feed)

    async def act(self, action: actions.PartyAction | Mapping[str, Any]) -> None:
        """Take an action, or its JSON form. One that is refused comes back as an `Error` event."""
        self._bridge.to_network(self._act, action)
        await self._bridge.caught_up()

    async def result(self) -> PartyOver:
        """Wait for the last table. It reads no event."""
        await self._has_ended.wait()
        if not self._end:
            await self._feed.closed()
            raise _not_over()
        return self._end

    def _hear(self, event: PartyEvent) -> None:
        self._feed.put(event)
        if isinstance(event, PartyOver):
            self._end = event
            self._has_ended.set()

    def _close(self, failure: Exception | None) -> None:
        self._feed.close(failure)
        self._has_ended.set()


class EnteredParty:
    """A member's end of a party: a seat at each of its `matches`, the `table`, and the `result`."""

    def __init__(self, bridge: Bridge["EnteredParty"], entrant: RemoteEntrant) -> None:
        self._bridge, self._entrant = bridge, entrant
        self._feed: Feed[Seat | Event | EntrantEvent] = Feed()
        self._table = Table((), None)
        self._end: FinalTable | None = None

    @property
    def table(self) -> Table:
        """The latest, which a party sends only between our matches. At first it has no rows."""
        return self._table

    async def matches(self) -> AsyncIterator[Seat]:
        """A seat for each match or run, until the party is over. One reader at a time."""
        async for item in self._feed:
            if isinstance(item, Seat):
                yield item

    async def act(self, action: actions.EntrantAction | Mapping[str, Any]) -> None:
        """Take a break, come back or leave. Anything else is an `InputError`."""
        checked = as_one_of(get_args(actions.EntrantAction), _as_json(action))
        self._bridge.to_network(self._entrant.act, checked)
        await self._bridge.caught_up()

    async def result(self) -> FinalTable:
        """Wait for the last table. It makes no move."""
        await self._feed.closed()
        if not self._end:
            raise _not_over()
        return self._end

    def _hear(self, event: Event | EntrantEvent) -> None:
        self._feed.put(event)
        if isinstance(event, Table):
            self._table = event
        elif isinstance(event, FinalTable):
            self._end = event
        elif isinstance(event, Error):
            logging.getLogger("torosnet").warning("%s", event.message)


async def every_event(party: EnteredParty) -> AsyncIterator[Event | EntrantEvent]:
    """The events of a member's matches and of the time between them, as `enter --json` has them."""
    async for item in party._feed:
        if isinstance(item, Seat):
            async for update in item.updates():
                yield update.event
        else:
            yield item


def host_party(
    rules: Rules | None = None,
    *,
    race: int | None = None,
    matches: int | None = None,
    minutes: int | None = None,
    players: int | None = None,
    team_size: int | None = None,
    bots: FilePath | Iterable[FilePath] = (),
    clock: int | None = None,
    code: bool = False,
    new: bool = False,
    name: str | None = None,
    port: int | None = None,
    bind: str | None = None,
    record: FilePath | None = None,
) -> AbstractAsyncContextManager[HostedParty]:
    """Run a party, as `torosnet party` does with the flags of these names.

    `rules` are played as they are given. Without them, a run of a race has 12 attempts.
    `bots` are what `--add-bot` takes. One in a folder that cannot play is a warning to the logger.
    """
    arguments.check_whole("race", race, MAX_HEATS)
    arguments.check_whole("matches", matches, MAX_SWISS_ROUNDS)
    arguments.check_whole("minutes", minutes, 24 * 60)
    arguments.check_whole("players", players, 200)
    arguments.check_whole("team_size", team_size, 3)
    arguments.check_whole("clock", clock, MAX_CLOCK)
    arguments.check_port(port)
    usual = Rules(max_attempts=games.usual_attempts(race))
    settings = Settings(
        name=Options(name=name).player_name(),
        rules=usual if rules is None else arguments.read_rules(rules),
        is_limit_chosen=rules is not None,
        clock=clock,
        swiss_rounds=matches,
        heats=race,
        minutes=minutes,
        wanted=players,
        team_size=None if team_size == 1 else team_size,
        code=code,
        record=arguments.as_text(record),
        is_new=new,
    )
    spellings = [*map(_spelling_of, [bots] if isinstance(bots, str | os.PathLike) else bots)]

    async def work(bridge: Bridge[HostedParty]) -> None:
        def act(action: object) -> None:
            try:
                host.act(actions.parse(_as_json(action)))
            except TorosnetError as error:
                host.report(error)

        async def organise() -> None:
            failure = None
            try:
                async with host.running(PartyPages(host)):
                    async for event in host.news(for_a_program=True):
                        bridge.to_caller(party._hear, event)
            except Exception as error:
                failure = error
                raise
            finally:
                bridge.to_caller(party._close, failure)

        seated = tuple(party_bots.wanted(spellings, _warn_left_out))
        with closing(DataDir()) as data_dir:
            host = PartyHost(data_dir, replace(settings, bots=seated), bind, port)
            party, organising = HostedParty(bridge, act), asyncio.create_task(organise())
            try:
                await host.changes.next()
                await bridge.hand_over(party)
                if host.party.phase == "over":
                    # The players may still need the end.
                    await asyncio.wait([organising])
            finally:
                host.stop()
                await organising

    return across(work)


def enter(
    party: str | None = None,
    *,
    code: str | None = None,
    wait: float | None = None,
    strategy: AnyStrategy | None = None,
    player: str | None = None,
    name: str | None = None,
    secret: str | None = None,
    move_time: float | None = None,
    timeout: float | None = None,
    bind: str | None = None,
    record: FilePath | None = None,
) -> AbstractAsyncContextManager[EnteredParty]:
    """Enter a party by its organiser's name or its address; or, given neither, the only one."""
    arguments.check_seconds(wait=wait)
    options = options_of(player, name, secret, move_time, timeout, bind, record)

    async def work(bridge: Bridge[EnteredParty]) -> None:
        async def play(session: Session) -> None:
            async with session.running() as seat:
                copy, following = bridge.mirror(seat)
                bridge.to_caller(entered._feed.put, copy)
                await asyncio.wait([following])

        async def attend() -> None:
            failure = None
            try:
                await entrant.run(play)
            except Exception as error:
                failure = error
                raise
            finally:
                bridge.to_caller(entered._feed.close, failure)

        loop = bridge.callers_loop
        new_bot = None if strategy is None else partial(as_bot, strategy, loop=loop)
        # Each match has a bot of its own. This one only shows that it can be made.
        with closing(new_bot()) if new_bot else nullcontext() as bot:
            chosen = replace(options, bot=bot)
        with closing(DataDir()) as data_dir:
            entrant = RemoteEntrant(data_dir, chosen, party, code=code, wait=wait, new_bot=new_bot)
            entered = EnteredParty(bridge, entrant)
            entrant.driver.listeners.append(partial(bridge.to_caller, entered._hear))
            attending = asyncio.create_task(attend())
            try:
                await bridge.hand_over(entered)
            finally:
                entrant.stop()
                await attending

    return across(work)


def _as_json(action: object) -> object:
    """So that an action's fields are checked as those of a line are."""
    if not isinstance(action, Struct):
        return action
    return {"do": action.__struct_config__.tag} | asdict(action)


def _spelling_of(bot: object) -> str:
    if not isinstance(bot, str | os.PathLike):
        said = N_(
            "Give bots as --add-bot takes them. A function comes in with enter(strategy=...)."
        )
        raise InputError("bad_call", said)
    return str(bot)


def _warn_left_out(error: TorosnetError, name: str | None) -> None:
    logging.getLogger("torosnet").warning("%s%s", f"{name} did not load. " if name else "", error)


def _not_over() -> NoGameError:
    error = NoGameError(
        "not_over", N_("We stopped before the party was over, so there is no last table.")
    )
    error.exit_code = EXIT_CODES["unfinished"]
    return error
