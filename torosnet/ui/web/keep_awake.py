"""Keeps this computer awake. Its idle timer counts keys and the mouse, and not the phones."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from torosnet.threads import in_thread

# Seconds to wait for the system to take note that we have let go. Exiting lets go in any case.
RELEASE_TIME = 1.0

_has_said_that_it_cannot = threading.Event()


@asynccontextmanager
async def during_the_block(cannot: Callable[[], None]) -> AsyncIterator[None]:
    """If the computer may sleep all the same, `cannot` is called, once for the whole program."""
    loop, is_over = asyncio.get_running_loop(), threading.Event()

    def say_that_it_cannot() -> None:
        if not (is_over.is_set() or _has_said_that_it_cannot.is_set()):
            _has_said_that_it_cannot.set()
            cannot()

    def on_fail(cause: object) -> None:
        loop.call_soon_threadsafe(say_that_it_cannot)

    def hold() -> None:
        # A desktop can take seconds to answer, so this runs in a thread of its own.
        try:
            from wakepy import keep

            with keep.presenting(on_fail=on_fail):
                is_over.wait()
        except Exception as error:
            on_fail(error)

    holding = asyncio.wrap_future(in_thread(hold))
    try:
        yield
    finally:
        is_over.set()
        with suppress(Exception):
            await asyncio.wait_for(holding, RELEASE_TIME)
