"""The one way to wait for something to change, and the one way to run tasks side by side."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from typing import Any

Condition = Callable[[], object]
Task = Callable[[], Coroutine[Any, Any, object]]


class Changes:
    """Whoever changes the thing calls `notify`. Only the tasks whose wait is over are woken."""

    def __init__(self) -> None:
        self._count = 0
        self._waiting: dict[asyncio.Future[bool], Condition] = {}

    def notify(self) -> None:
        self._count += 1
        for future, condition in self._waiting.items():
            if not future.done() and condition():
                future.set_result(False)

    async def until(self, condition: Condition, seconds: float | None = None) -> bool:
        """Wait until the condition holds, or for this long. Say whether it holds."""
        loop = asyncio.get_running_loop()
        end = None if seconds is None else loop.time() + seconds
        is_late = False
        while not (holds := condition()) and not is_late:
            self._waiting[future := loop.create_future()] = condition
            timer = None if end is None else loop.call_at(end, _wake, future, True)
            try:
                is_late = await future
            finally:
                del self._waiting[future]
                if timer:
                    timer.cancel()
        return bool(holds)

    async def next(self, seconds: float | None = None) -> None:
        """Wait for the next change, or for this long."""
        count = self._count
        await self.until(lambda: self._count != count, seconds)


def _wake(future: asyncio.Future[bool], is_late: bool) -> None:
    if not future.done():
        future.set_result(is_late)


class Supervisor:
    """Runs tasks until its owner is finished, or until one of them fails, and then cancels them.

    A task's error is kept as `failure`, and is not raised, so that the others can still clean up.
    """

    def __init__(self) -> None:
        self.changes = Changes()
        self.failure: Exception | None = None
        self._group = asyncio.TaskGroup()
        self._running: set[asyncio.Task[None]] = set()
        self._is_running = False

    async def run(
        self, tasks: Iterable[Task], is_finished: Condition, close: Callable[[], None]
    ) -> None:
        """`close` is called however this ends, just before the tasks are cancelled."""
        async with self._group:
            self._is_running = True
            try:
                for task in tasks:
                    self.start(task)
                # Each task starts before it can be cancelled, so that it can clean up.
                await asyncio.sleep(0)
                await self.changes.until(lambda: self.failure or is_finished())
            finally:
                self._is_running = False
                close()
                for running in self._running:
                    running.cancel()

    def start(self, task: Task) -> None:
        """Run one more task, unless it is too late for that."""
        if self._is_running:
            self._running.add(running := self._group.create_task(self._guarded(task)))
            running.add_done_callback(self._running.discard)

    def fail(self, error: Exception) -> None:
        self.failure = self.failure or error
        self.changes.notify()

    async def _guarded(self, task: Task) -> None:
        try:
            await task()
        except Exception as error:
            self.fail(error)
