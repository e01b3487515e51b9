"""What the lines and the full screen share around a session: phones, signals, the exit status."""

import asyncio
import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from typing import TYPE_CHECKING

from torosnet.core.verdict import EXIT_CODES
from torosnet.errors import INTERRUPTED
from torosnet.runtime.options import Options

if TYPE_CHECKING:
    from torosnet.runtime.seat import InterfaceSeat
    from torosnet.runtime.session import Session


def started(session: "Session", options: Options) -> "AbstractAsyncContextManager[InterfaceSeat]":
    """Run a session, with a web server if a phone may take our seats or the opponent's."""
    opponent = session.opponent if session.opponent and session.opponent.phone_opponent else None
    if not (options.web or opponent):
        return session.running()
    from torosnet.ui.web.match_pages import MatchPages

    bind = options.bind or session.stored_options.bind
    return session.running(MatchPages(session, bind, options.web, opponent).run)


def exit_status(session: "Session", *, was_interrupted: bool) -> int:
    if verdict := session.result():
        return verdict.exit_code
    if session.seat and session.seat.view.puzzle and session.seat.last_ending:
        return 0
    return INTERRUPTED if was_interrupted else EXIT_CODES["unfinished"]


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
