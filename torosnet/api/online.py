"""The public calls that find games, and take a seat at one, over the network."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, closing, nullcontext
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from torosnet.api import arguments
from torosnet.api.arguments import FilePath
from torosnet.api.bridge import Bridge, across, block_on
from torosnet.api.strategies import as_bot
from torosnet.bots.runner.bot import AnyStrategy
from torosnet.core.entries import MAX_CLOCK
from torosnet.core.rules import Rules
from torosnet.endpoint import Endpoint
from torosnet.net import addresses, diagnostics, discovery
from torosnet.runtime import factory
from torosnet.runtime.options import Options
from torosnet.runtime.seat import Seat
from torosnet.runtime.session import Session
from torosnet.store.data_dir import DataDir


class Game(Struct, frozen=True):
    """A game on offer or in play, or a party.

    The first of `addresses` is the one that answered. `code` says whether joining needs a code.
    """

    name: str
    addresses: tuple[str, ...]
    port: int
    state: str
    rules: Rules | None
    code: bool

    @property
    def address(self) -> str:
        """ADDRESS:PORT, for `join`, `watch`, `enter` and `play`."""
        return str(Endpoint(self.addresses[0], self.port))


def listed(game: discovery.Game) -> Game:
    addresses = tuple(dict.fromkeys([game.endpoint.host, *game.addresses]))
    return Game(game.name, addresses, game.endpoint.port, game.state, game.rules, game.needs_code)


def games(*, wait: float = 1.5, bind: str | None = None) -> list[Game]:
    """Look for `wait` seconds, and give the games on this network, as `torosnet list` shows them.

    A host that is seen but cannot be joined is a warning to the logger.
    """
    return [listed(game) for game in _found(wait, bind) if game.is_hosted]


def parties(*, wait: float = 1.5, bind: str | None = None) -> list[Game]:
    """As `games`, for the parties on this network."""
    return [listed(game) for game in _found(wait, bind) if game.is_party]


def host(
    rules: Rules | None = None,
    *,
    code: bool = False,
    port: int | None = None,
    advertise: bool = True,
    clock: int | None = None,
    wait: float | None = None,
    strategy: AnyStrategy | None = None,
    player: str | None = None,
    name: str | None = None,
    secret: str | None = None,
    move_time: float | None = None,
    timeout: float | None = None,
    bind: str | None = None,
    record: FilePath | None = None,
) -> AbstractAsyncContextManager[Seat]:
    """Offer a game. The `listening` event gives its port, its addresses and its code."""
    arguments.check_whole("clock", clock, MAX_CLOCK)
    arguments.check_port(port)
    arguments.check_seconds(wait=wait)
    options = replace(
        options_of(player, name, secret, move_time, timeout, bind, record), clock=clock
    )
    rules = arguments.read_rules(rules)
    make = partial(factory.host, rules=rules, code=code, port=port, advertise=advertise, wait=wait)
    return _seat(make, options, strategy)


def join(
    game: str | None = None,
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
) -> AbstractAsyncContextManager[Seat]:
    """Join a game by its host's name or its address; or, given neither, the only one."""
    arguments.check_seconds(wait=wait)
    options = options_of(player, name, secret, move_time, timeout, bind, record)
    return _seat(partial(factory.join, game=game, code=code, wait=wait), options, strategy)


def resume(
    match: str | None = None,
    *,
    address: str | None = None,
    port: int | None = None,
    strategy: AnyStrategy | None = None,
    player: str | None = None,
    move_time: float | None = None,
    timeout: float | None = None,
    bind: str | None = None,
    record: FilePath | None = None,
) -> AbstractAsyncContextManager[Seat]:
    """Carry on with the match whose id starts with `match`, or else the latest open one."""
    arguments.check_port(port)
    options = options_of(player, None, None, move_time, timeout, bind, record)
    make = partial(factory.resume, wanted=match, address=address, port=port)
    return _seat(make, options, strategy)


def watch(
    game: str | None = None,
    *,
    code: str | None = None,
    wait: float | None = None,
    player: str | None = None,
    name: str | None = None,
    timeout: float | None = None,
    bind: str | None = None,
    record: FilePath | None = None,
) -> AbstractAsyncContextManager[Seat]:
    """Look on at a game, which is found as by `join`."""
    arguments.check_seconds(wait=wait)
    options = options_of(player, name, None, None, timeout, bind, record)
    return _seat(partial(factory.watch, game=game, code=code, wait=wait), options, None)


def options_of(
    player: str | None,
    name: str | None,
    secret: str | None,
    move_time: float | None,
    timeout: float | None,
    bind: str | None,
    record: FilePath | None,
) -> Options:
    arguments.check_seconds(move_time=move_time, timeout=timeout)
    return Options(
        player=player,
        name=name,
        secret=secret,
        move_time=move_time,
        timeout=timeout,
        bind=bind,
        record=arguments.as_text(record),
    )


def _found(wait: float, bind: str | None) -> list[discovery.Game]:
    addresses.check_bind(bind)
    found, problems = block_on(diagnostics.find_games(bind, wait))
    for problem in problems:
        logging.getLogger("torosnet").warning("%s", problem)
    return found


def _seat(
    make_session: Callable[[DataDir, Options], Session],
    options: Options,
    strategy: AnyStrategy | None,
) -> AbstractAsyncContextManager[Seat]:
    async def work(bridge: Bridge[Seat]) -> None:
        bot = None if strategy is None else as_bot(strategy, loop=bridge.callers_loop)
        with closing(bot) if bot else nullcontext(), closing(DataDir()) as data_dir:
            session, following = make_session(data_dir, replace(options, bot=bot)), []
            try:
                async with session.running() as seat:
                    copy, follow = bridge.mirror(seat)
                    following.append(follow)
                    await bridge.hand_over(copy)
                    if seat.view.verdict:
                        # The other side may still need our last entry.
                        await session.finished()
                        session.result()
            finally:
                await asyncio.gather(*following)

    return across(work)
