"""Two real peers on loopback, each with a data folder that is thrown away afterwards."""

import asyncio
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from torosnet import events
from torosnet.bots.runner import load
from torosnet.core.rules import Attempt, Rules, score
from torosnet.core.verdict import Verdict
from torosnet.engine.config import Scorer
from torosnet.engine.views import Update
from torosnet.runtime import factory
from torosnet.runtime.options import Options
from torosnet.store.data_dir import DataDir
from torosnet.verifier.files import verify_files

LOOPBACK = "127.0.0.1"


def lying_once() -> Scorer:
    """A scorer whose first answer is false but plausible."""
    has_lied = False

    def scorer(secret: str, guess: str) -> Attempt:
        nonlocal has_lied
        true = score(secret, guess)
        if has_lied:
            return true
        has_lied = True
        return Attempt(guess, 0, 3 if (true.bulls, true.cows) == (0, 2) else 2)

    return scorer


async def play(guest_scorer: Scorer, show: Callable[[Update], None]) -> Verdict:
    """Show the match from the host's seat, then judge the record that the host wrote."""
    with (
        TemporaryDirectory() as folder,
        closing(DataDir(Path(folder, "host"))) as host_data,
        closing(DataDir(Path(folder, "guest"))) as guest_data,
    ):
        record = Path(folder, "record.jsonl")
        ours = Options(name="ana", bind=LOOPBACK, bot=load.load("medium"), record=str(record))
        theirs = Options(name="eva", bind=LOOPBACK, bot=load.load("medium"), scorer=guest_scorer)
        host = factory.host(host_data, ours, Rules(), port=0, advertise=False)
        async with host.running() as seat, asyncio.TaskGroup() as group:
            async for update in seat.updates():
                if isinstance(update.event, events.Listening):
                    address = f"{LOOPBACK}:{update.event.port}"
                    guest = factory.join(guest_data, theirs, address, wait=30)
                    group.create_task(guest.play()).add_done_callback(lambda _: host.stop())
                else:
                    show(update)
        return verify_files([record])
