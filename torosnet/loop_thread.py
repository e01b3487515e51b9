"""An event loop in a thread of its own, for a caller whose loop will not do, or who has none."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, Generic, TypeVar

from torosnet.threads import in_thread

Result = TypeVar("Result")


class LoopThread(Generic[Result]):
    """Runs `work` on a selector loop, which lasts until `work` has ended. `finished` says how."""

    def __init__(self, work: Coroutine[Any, Any, Result]) -> None:
        self.loop = asyncio.SelectorEventLoop()
        self._task = self.loop.create_task(work)
        self.finished = in_thread(self._run)

    def cancel(self) -> None:
        call_on(self.loop, self._task.cancel)

    def _run(self) -> Result:
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            return runner.get_loop().run_until_complete(self._task)


def call_on(loop: asyncio.AbstractEventLoop, work: Callable[..., object], *given: object) -> None:
    """From any thread, have the loop call this soon, unless the loop is closed."""
    with suppress(RuntimeError):
        loop.call_soon_threadsafe(work, *given)
