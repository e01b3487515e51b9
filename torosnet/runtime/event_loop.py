"""Runs a coroutine on the kind of event loop that our networking needs."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

Result = TypeVar("Result")


def _allow_more_files() -> None:
    """Raise the limit on open files. macOS allows 256, which a burst of connections would use."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 4096 if hard == resource.RLIM_INFINITY else min(4096, hard)
        if 0 < soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def run(work: Coroutine[Any, Any, Result]) -> Result:
    _allow_more_files()
    # Windows' default loop can stop reading UDP after an error, and never calls
    # `LimitedListener.accept`.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as loop:
        return loop.run(work)
