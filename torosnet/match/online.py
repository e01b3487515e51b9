"""The public calls that play over the network."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent import futures
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing
from typing import Any

from torosnet.bots.levels import Strategy
from torosnet.bots.runner import FunctionBot
from torosnet.core.rules import Rules
from torosnet.core.verdict import Verdict
from torosnet.errors import N_, InputError
from torosnet.match import loop, tables
from torosnet.match.choices import Choices
from torosnet.match.seat import Seat
from torosnet.match.table import Table
from torosnet.side.side import Side
from torosnet.store.home import Home
from torosnet.threads import in_thread

Place = str | os.PathLike[str]


def host(
    rules: Rules | None = None,
    *,
    name: str | None = None,
    secret: str | None = None,
    code: bool = False,
    port: int | None = None,
    bind: str | None = None,
    advertise: bool = True,
    record: Place | None = None,
) -> AbstractAsyncContextManager[Seat]:
    """Offer a game. The `listening` event gives its port, its addresses and its code."""
    choices = Choices(name=name, secret=secret, bind=bind, record=_as_text(record))
    return _seated(
        lambda home: tables.host(
            home, choices, rules or Rules(), code=code, port=port, advertise=advertise
        )
    )


def join(
    game: str | None = None,
    *,
    name: str | None = None,
    secret: str | None = None,
    code: str | None = None,
    wait: float | None = None,
    bind: str | None = None,
    record: Place | None = None,
) -> AbstractAsyncContextManager[Seat]:
    """Join a game by its host's name or its address; or, given neither, the only one."""
    choices = Choices(name=name, secret=secret, bind=bind, record=_as_text(record))
    return _seated(lambda home: tables.join(home, choices, game, code=code, wait=wait))


def play(
    strategy: Strategy,
    *,
    join: str | None = None,
    host: Rules | None = None,
    name: str | None = None,
    secret: str | None = None,
    code: str | None = None,
    wait: float | None = None,
    port: int | None = None,
    bind: str | None = None,
    move_time: float | None = None,
    record: Place | None = None,
) -> Verdict:
    """Play one match with a strategy, and block until its verdict.

    It joins the game named by `join`, or the only game; or, given `host`, it offers those rules.
    """
    if host is not None and (not isinstance(host, Rules) or join or code):
        raise InputError("bad_call", N_("To host, give host=Rules(...), and no join or code."))
    choices = Choices(
        name=name,
        secret=secret,
        bind=bind,
        record=_as_text(record),
        bot=FunctionBot(strategy),
        move_time=move_time,
    )

    def lay(home: Home) -> Table[Side]:
        if host:
            return tables.host(home, choices, host, port=port)
        return tables.join(home, choices, join, code=code, wait=wait)

    async def play_to_the_end() -> Verdict:
        async with _seated(lay) as seat:
            async for _ in seat.updates():
                pass
        assert seat.view.verdict
        return seat.view.verdict

    return _block_on(play_to_the_end())


@asynccontextmanager
async def _seated(lay: Callable[[Home], Table[Side]]) -> AsyncIterator[Seat]:
    with closing(Home()) as home:
        table = lay(home)
        seat = table.sit()
        running = asyncio.create_task(table.run())
        try:
            yield seat
            if seat.view.verdict:
                # The other side may still need our last entry.
                await asyncio.shield(running)
        finally:
            table.quit()
            await asyncio.gather(running, return_exceptions=True)


def _block_on(work: Coroutine[Any, Any, Verdict]) -> Verdict:
    """Run in a thread with a loop of its own, since a notebook's thread already has one."""
    started: futures.Future[asyncio.Task[Verdict]] = futures.Future()

    async def run() -> Verdict:
        started.set_result(task := asyncio.create_task(work))
        return await task

    finished = in_thread(lambda: loop.run(run()))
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


def _as_text(place: Place | None) -> str | None:
    return None if place is None else os.fspath(place)
