"""Settings of the whole process, without which it could not serve 200 phones."""

import asyncio
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from torosnet.party import timetable

# Each runner takes a socket and two locks. A Mac allows a program only 256 files unless it asks.
MOST_OPEN_FILES = 4096
# Python looks for garbage among the young objects, and then the middle-aged ones, and then all. The
# last holds up every phone for a tenth of a second, and by default comes several times while a
# crowd arrives. With these thresholds it comes once for half a million objects that are kept, and
# the other two come often enough to be short.
COLLECT_AFTER = (200, 1, 900)


@contextmanager
def room_for_a_crowd() -> Iterator[None]:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < MOST_OPEN_FILES:
            wanted = MOST_OPEN_FILES if hard < 0 else min(MOST_OPEN_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    before = gc.get_threshold()
    gc.set_threshold(*COLLECT_AFTER)
    try:
        yield
    finally:
        gc.set_threshold(*before)


async def collect_in_the_rest() -> None:
    """Free a heat's runs shortly before the next heat, while nobody waits for an answer."""
    await asyncio.sleep(0.8 * timetable.REST_TIME)
    gc.collect()
