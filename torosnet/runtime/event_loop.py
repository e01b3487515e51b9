"""Runs a coroutine on the kind of event loop that our networking needs."""

import asyncio
import signal
import socket
import sys
import threading
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

Result = TypeVar("Result")


def allow_more_files() -> None:
    """Raise the limit on open files. macOS allows 256, which a burst of connections would use."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 4096 if hard == resource.RLIM_INFINITY else min(4096, hard)
        if 0 < soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


@contextmanager
def _waking_on_signals(loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    """Windows gives Ctrl-C to another thread, so an idle loop would not wake to run the handler."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        loop.add_reader(reader, reader.recv, 4096)
        earlier = signal.set_wakeup_fd(writer.fileno())
        try:
            yield
        finally:
            signal.set_wakeup_fd(earlier)
            loop.remove_reader(reader)


def run(work: Coroutine[Any, Any, Result]) -> Result:
    allow_more_files()
    # Windows' default loop can stop reading UDP after an error, and never calls
    # `LimitedListener.accept`.
    runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
    with runner, _waking_on_signals(runner.get_loop()):
        return runner.run(work)
