"""Runs the network on a loop of its own, and passes what happens there to the caller's loop.

Our listeners and mDNS need a selector loop, which is not Windows' default. With a thread to itself,
a link also stays alive while the caller's code blocks.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent import futures
from contextlib import asynccontextmanager
from typing import Any, Generic, TypeVar

from torosnet import clock
from torosnet.loop_thread import LoopThread, call_on
from torosnet.runtime import event_loop
from torosnet.runtime.seat import Inbox, InterfaceSeat, Seat

Handle = TypeVar("Handle")
Item = TypeVar("Item")


class Bridge(Generic[Handle]):
    """`work` runs on the network's loop, and gives the caller a handle with `hand_over`."""

    def __init__(self, work: "Work[Handle]") -> None:
        self.callers_loop = asyncio.get_running_loop()
        self._handle: asyncio.Future[Handle] = self.callers_loop.create_future()
        self._has_left = asyncio.Event()
        self._thread = LoopThread(work(self))
        self._ended = asyncio.Event()
        self._thread.finished.add_done_callback(lambda _: self.to_caller(self._ended.set))

    def to_caller(self, work: Callable[..., object], *given: object) -> None:
        call_on(self.callers_loop, work, *given)

    def to_network(self, work: Callable[..., object], *given: object) -> None:
        call_on(self._thread.loop, work, *given)

    async def hand_over(self, handle: Handle) -> None:
        """Wait until the caller's block has ended. If that raised, this wait is cancelled."""
        self.to_caller(self._handle.set_result, handle)
        await self._has_left.wait()

    async def caught_up(self) -> None:
        """Wait until the network has taken all that it was sent, and we have its replies."""
        replied = self.callers_loop.create_future()
        # One more turn of its loop lets the tasks that were woken pass their news on.
        self.to_network(self._thread.loop.call_soon, self.to_caller, replied.set_result, None)
        await self._unless_ended(replied)

    def mirror(self, seat: InterfaceSeat) -> tuple[Seat, "asyncio.Task[None]"]:
        """The caller's copy of a seat, and the task that keeps it up to date until play stops."""
        inbox = Inbox(plays=seat.plays)
        inbox.view = seat.view

        async def follow() -> None:
            failure = None
            try:
                async for update in seat.updates():
                    self.to_caller(inbox.tell, update)
            except Exception as error:
                failure = error
            finally:
                self.to_caller(inbox.close, failure)

        copy = Seat(inbox, lambda action: self.to_network(seat.submit, action), self.caught_up)
        return copy, asyncio.create_task(follow())

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Handle]:
        """However the block ends, all is saved and closed by then."""
        try:
            await self._unless_ended(self._handle)
            if self._handle.done():
                yield self._handle.result()
                self.to_network(self._has_left.set)
            await self._ended.wait()
        except BaseException:
            self._thread.cancel()
            await self._ended.wait()
            raise
        self._thread.finished.result()

    async def _unless_ended(self, wanted: "asyncio.Future[Any]") -> None:
        ending = asyncio.ensure_future(self._ended.wait())
        try:
            await asyncio.wait([wanted, ending], return_when=asyncio.FIRST_COMPLETED)
        finally:
            ending.cancel()


Work = Callable[[Bridge[Handle]], Coroutine[Any, Any, None]]


@asynccontextmanager
async def across(work: Work[Handle]) -> AsyncIterator[Handle]:
    """The handle that `work` gives, for the length of a block."""
    event_loop.allow_more_files()
    async with Bridge(work).opened() as handle:
        yield handle


class Feed(Generic[Item]):
    """Items for one reader on the caller's loop. A failure is raised after the last of them."""

    def __init__(self) -> None:
        self._unread: asyncio.Queue[Item | None] = asyncio.Queue()
        self._failure: Exception | None = None
        self._is_closed = asyncio.Event()

    def put(self, item: Item) -> None:
        self._unread.put_nowait(item)

    def close(self, failure: Exception | None) -> None:
        self._failure = failure
        self._is_closed.set()
        self._unread.put_nowait(None)

    async def closed(self) -> None:
        await self._is_closed.wait()
        if self._failure:
            raise self._failure

    async def __aiter__(self) -> AsyncIterator[Item]:
        while (item := await self._unread.get()) is not None:
            yield item
        self._unread.put_nowait(None)
        await self.closed()


def block_on(work: Coroutine[Any, Any, Item]) -> Item:
    """Run in a thread with a loop of its own, since a notebook's thread already has one.

    Ctrl-C is raised once all is saved and closed, or at once if it is pressed again.
    """
    thread = LoopThread(work)

    def wait() -> None:
        # On Windows, Ctrl-C cannot interrupt a wait, only come between two.
        while not thread.finished.done():
            futures.wait([thread.finished], timeout=clock.TICK)

    try:
        wait()
    except BaseException:
        thread.cancel()
        wait()
        raise
    return thread.finished.result()
