"""Stopping in good order when the system asks."""

import asyncio
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def stopping_on_signals(stop: Callable[[], None]) -> Iterator[list[int]]:
    """`signal.signal` works on every system; the loop's own handlers do not."""
    loop = asyncio.get_running_loop()
    received: list[int] = []

    def handle(number: int, frame: object) -> None:
        # Stopping may wait for a slow link. A second Ctrl-C does not, and all is saved by then.
        if number == signal.SIGINT and number in received:
            raise KeyboardInterrupt
        received.append(number)
        loop.call_soon_threadsafe(stop)

    wanted = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    # Under nohup, SIGHUP is ignored on purpose.
    wanted = [s for s in wanted if s.name != "SIGHUP" or signal.getsignal(s) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, handle) for number in wanted}
    try:
        yield received
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
