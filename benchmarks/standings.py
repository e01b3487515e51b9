"""Standings beside `verify`, and the menu's table as matches pile up.

python -m benchmarks.standings
"""

import asyncio
import os
import random
import secrets
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace
from textual.app import App

import torosnet
from benchmarks.common import COMMAND, seconds_for
from benchmarks.floors import compare
from torosnet import clock
from torosnet.store import tallies
from torosnet.store.data_dir import DataDir
from torosnet.ui.screen.menu.standings import StandingsPage

MEDIUM = torosnet.bot("medium")


def files(folder):
    for _ in range(2000):
        torosnet.duel(MEDIUM, MEDIUM, record=f"{folder}/")
    compare(
        "standings of 2,000 files / verify",
        *(lambda command=c: seconds_for(COMMAND, command, folder) for c in ("standings", "verify")),
        "1.15x",
        5,
    )


def keep_results(folder, count):
    """Real verdicts, given to eight players over three years."""
    chance = random.Random(count)
    players = [torosnet.Player(f"player {n}", secrets.token_hex(32)) for n in range(8)]
    verdicts = [torosnet.duel(MEDIUM, MEDIUM) for _ in range(20)]
    with closing(DataDir(folder)) as data_dir, data_dir.connection as connection:
        for _ in range(count):
            verdict = replace(
                chance.choice(verdicts),
                match=secrets.token_hex(32),
                players=dict(zip(("host", "guest"), chance.sample(players, 2), strict=True)),
                date=clock.utc_time(time.time() - chance.random() * 3 * 365 * 86400),
            )
            tallies.add(connection, verdict)


def query(folder):
    start = time.perf_counter()
    with closing(DataDir(folder)) as data_dir:
        assert len(data_dir.tallies.table()) == 8
        return time.perf_counter() - start


def on_screen(folder):
    """From opening the database until all three periods have been drawn."""

    async def look():
        app = App()
        async with app.run_test() as pilot:
            start = time.perf_counter()
            with closing(DataDir(folder)) as data_dir:
                await app.push_screen(page := StandingsPage(data_dir.tallies))
                for _ in range(2):
                    page.action_turn(1)
                await pilot.pause()
                return time.perf_counter() - start

    return asyncio.run(look())


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        os.environ["TOROSNET_HOME"] = f"{temporary}/home"
        folders = [Path(temporary, str(count)) for count in (10_000, 1000)]
        for folder in folders:
            keep_results(folder, int(folder.name))
        for name, job in (("the all-time table's query", query), ("the menu's tables", on_screen)):
            compare(
                f"{name}, 10,000 / 1,000 matches",
                *(lambda f=f, j=job: j(f) for f in folders),
                "3x",
                9,
            )
        files(Path(temporary, "records"))
