"""The public calls that play over the network."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent import futures
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing
from typing import Any, TypeVar

from msgspec import Struct

from torosnet.api.offline import as_bot
from torosnet.bots.levels import Strategy
from torosnet.core.entries import MAX_CLOCK
from torosnet.core.rules import Rules
from torosnet.core.verdict import Verdict
from torosnet.endpoint import Endpoint
from torosnet.errors import N_, InputError
from torosnet.net import addresses, diagnostics, discovery
from torosnet.runtime import event_loop, factory
from torosnet.runtime.options import Options
from torosnet.runtime.seat import Seat
from torosnet.runtime.session import Session
from torosnet.store.data_dir import DataDir
from torosnet.threads import in_thread


class Game(Struct, frozen=True):
    """A game on offer or in play.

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
        """ADDRESS:PORT, for `join` and `play`."""
        return str(Endpoint(self.addresses[0], self.port))


def listed(game: discovery.Game) -> Game:
    addresses = tuple(dict.fromkeys([game.endpoint.host, *game.addresses]))
    return Game(game.name, addresses, game.endpoint.port, game.state, game.rules, game.needs_code)


FilePath = str | os.PathLike[str]
Result = TypeVar("Result")


def host(
    rules: Rules | None = None,
    *,
    player: str | None = None,
    name: str | None = None,
    secret: str | None = None,
    code: bool = False,
    port: int | None = None,
    bind: str | None = None,
    advertise: bool = True,
    record: FilePath | None = None,
    clock: int | None = None,
) -> AbstractAsyncContextManager[Seat]:
    """Offer a game. The `listening` event gives its port, its addresses and its code."""
    if clock is not None and (type(clock) is not int or not 1 <= clock <= MAX_CLOCK):
        raise InputError("bad_call", N_("Give the clock in whole seconds, from 1 to 3600."))
    options = Options(
        player=player, name=name, secret=secret, bind=bind, record=_as_text(record), clock=clock
    )
    return _open_seat(
        lambda data_dir: factory.host(
            data_dir, options, rules or Rules(), code=code, port=port, advertise=advertise
        )
    )


def join(
    game: str | None = None,
    *,
    player: str | None = None,
    name: str | None = None,
    secret: str | None = None,
    code: str | None = None,
    wait: float | None = None,
    bind: str | None = None,
    record: FilePath | None = None,
) -> AbstractAsyncContextManager[Seat]:
    """Join a game by its host's name or its address; or, given neither, the only one."""
    options = Options(player=player, name=name, secret=secret, bind=bind, record=_as_text(record))
    return _open_seat(lambda data_dir: factory.join(data_dir, options, game, code=code, wait=wait))


def play(
    strategy: Strategy,
    *,
    join: str | None = None,
    host: Rules | None = None,
    player: str | None = None,
    name: str | None = None,
    secret: str | None = None,
    code: str | None = None,
    wait: float | None = None,
    port: int | None = None,
    bind: str | None = None,
    move_time: float | None = None,
    record: FilePath | None = None,
) -> Verdict:
    """Play one match with a strategy, and block until its verdict.

    It joins the game named by `join`, or the only game; or, given `host`, it offers those rules.
    """
    if host is not None and (not isinstance(host, Rules) or join or code):
        raise InputError("bad_call", N_("To host, give host=Rules(...), and no join or code."))
    bot = as_bot(strategy)
    options = Options(
        player=player,
        name=name,
        secret=secret,
        bind=bind,
        record=_as_text(record),
        bot=bot,
        move_time=move_time,
    )

    def make_session(data_dir: DataDir) -> Session:
        if host:
            return factory.host(data_dir, options, host, port=port)
        return factory.join(data_dir, options, join, code=code, wait=wait)

    async def play_to_the_end() -> Verdict:
        async with _open_seat(make_session) as seat:
            async for _ in seat.updates():
                pass
        assert seat.view.verdict
        return seat.view.verdict

    with closing(bot):
        return _block_on(play_to_the_end())


def games(*, wait: float = 1.5, bind: str | None = None) -> list[Game]:
    """Look for `wait` seconds, and give the games on this network, as `torosnet list` shows them.

    A host that is seen but cannot be joined is a warning to the logger.
    """
    addresses.check_bind(bind)
    found, problems = _block_on(diagnostics.find_games(bind, wait))
    for problem in problems:
        logging.getLogger("torosnet").warning("%s", problem)
    return [listed(game) for game in found if game.is_hosted]


@asynccontextmanager
async def _open_seat(make_session: Callable[[DataDir], Session]) -> AsyncIterator[Seat]:
    with closing(DataDir()) as data_dir:
        session = make_session(data_dir)
        async with session.running() as seat:
            yield seat
            if seat.view.verdict:
                # The other side may still need our last entry.
                await session.finished()
                session.result()


def _block_on(work: Coroutine[Any, Any, Result]) -> Result:
    """Run in a thread with a loop of its own, since a notebook's thread already has one."""
    started: futures.Future[asyncio.Task[Result]] = futures.Future()

    async def run() -> Result:
        started.set_result(task := asyncio.create_task(work))
        return await task

    finished = in_thread(lambda: event_loop.run(run()))
    try:
        # On Windows, Ctrl-C cannot interrupt a wait, only come between two.
        while not finished.done():
            futures.wait([finished], timeout=0.2)
        return finished.result()
    except KeyboardInterrupt:
        task = started.result()
        task.get_loop().call_soon_threadsafe(task.cancel)
        finished.exception()
        raise


def _as_text(path: FilePath | None) -> str | None:
    return None if path is None else os.fspath(path)
