"""The party's speed, each figure beside another of the same run.

python -m benchmarks.party_speed [cpu | race | door | returning | restart]...

`door` needs a C compiler, with which it makes every sync take 20 ms.
"""

import asyncio
import json
import os
import random
import statistics
import subprocess
import sys
import time
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import psutil
from websockets.asyncio.client import connect

from benchmarks.common import MISSES, SECRET, megabytes
from tests.compat.releases import LAST_RELEASE, Release, unpack
from tests.support import party_vectors
from tests.support.page_link import PageLink, key_at
from tests.support.parties import ScriptedPhone
from tests.support.peers import ROOT
from torosnet.store.data_dir import DataDir

GUESSES = 15
SLOW_SYNC = """
#include <sys/syscall.h>
#include <unistd.h>
int fsync(int file) { usleep(20000); return syscall(SYS_fsync, file); }
int fdatasync(int file) { usleep(20000); return syscall(SYS_fdatasync, file); }
"""
# Six attempts for each side.
A_MATCH = "g1234 h1234 g5678 h5678 g9012 h9012 g3456 h3456 g7890 h7890 g4271 h9305"


class ReleasedLink(PageLink):
    """The last release's page had no encryption, was sent whole states, and sent no heartbeat."""

    @classmethod
    async def open(cls, place):
        link = cls(await connect(f"ws://{place}/seat", origin=f"http://{place}", proxy=None), None)
        link.is_frozen = True
        return link

    async def send(self, message):
        await self.socket.send(json.dumps(message))

    async def recv_bytes(self):
        return await self.socket.recv()

    async def recv(self):
        message = await super().recv()
        return message | {"controls": dict(enumerate(message.get("controls", ())))}


@contextmanager
def releases():
    """The last release, and this code."""
    with TemporaryDirectory() as made, ExitStack() as stack:
        folder = Path(made)
        old = Release(unpack(LAST_RELEASE, folder / "source"), folder / "old")
        yield folder, stack.enter_context(old), stack.enter_context(Release(ROOT, folder / "new"))


class Room(AsyncExitStack):
    """A party, and the phones that come to it."""

    def __init__(self, release, who, *flags):
        super().__init__()
        self.party = release.start(who, "party", "--port", 0, *flags)
        self.opened, self._is_released = self.party.expect("party_open"), release.source != ROOT
        self._key = None
        self.callback(self.party.kill)

    async def phone(self, name=None, url="url", browser=None):
        phone = await self.enter_async_context(ScriptedPhone(self.opened[url], name, browser))
        if self._is_released:
            phone.open_link = ReleasedLink.open
        else:
            self._key = self._key or await key_at(self.opened["url"].split("/")[2])
            phone.open_link = lambda place: PageLink.open(place, self._key)
        return phone

    async def watch(self):
        television = await self.phone(url="tv_url")
        self.callback(asyncio.create_task(television.until(lambda state: False, 600)).cancel)

    def cpu(self):
        return sum(psutil.Process(self.party.process.pid).cpu_times()[:2])


async def guess(phone, moments):
    """Guess at each of these moments, or at the turn after it. Gives the waits for the answers."""
    waits = []
    for moment in moments:
        if phone.state["status"]["tone"] != "asking":
            await phone.until(lambda state: state["status"]["tone"] == "asking")
        await asyncio.sleep(moment - time.perf_counter())
        tapped, count = time.perf_counter(), len(phone.state["boards"][0]["rows"])
        await phone.act("propose", guess=MISSES[count % 3])
        await phone.until(lambda state, n=count: state["ending"] or state["boards"][0]["rows"][n:])
        # A runner's secret is drawn, and may be one of these guesses.
        if phone.state["ending"] or phone.state["boards"][0]["rows"][-1]["bulls"] == 4:
            break
        waits.append(time.perf_counter() - tapped)
    return waits


def every(seconds, count, offset=None):
    start = time.perf_counter() + 1 + (random.uniform(0, seconds) if offset is None else offset)
    return [start + seconds * number for number in range(count)]


async def cpu():
    async def choose_a_secret(phone):
        await phone.asked_for("secret")
        await phone.act("secret", secret=SECRET)
        await phone.until(lambda state: not state["draft"]["is_secret"])

    async def for_a_guess(release, who, pace):
        async with Room(release, who, "--players", 64, "--matches", 1) as room:
            await room.watch()
            phones = [await room.phone(f"p{number}") for number in range(64)]
            await asyncio.gather(*map(choose_a_secret, phones))
            before = room.cpu()
            waits = await asyncio.gather(*(guess(each, every(pace, GUESSES)) for each in phones))
            return 1000 * (room.cpu() - before) / sum(map(len, waits))

    with releases() as (_, old, new):
        for pace in (1, 0):
            runs = [
                [await for_a_guess(each, f"casa{pace}{n}", pace) for each in (old, new)]
                for n in range(3)
            ]
            then, now = map(statistics.mean, zip(*runs, strict=True))
            print(f"CPU for a guess, with {pace} s between a phone's guesses: {now:.2f} ms,")
            print(f"and {then:.2f} ms in the release: {now / then:.2f}")


async def runners(room, names):
    phones = [await room.phone(name) for name in names]
    await asyncio.gather(*(phone.asked_for("propose") for phone in phones))
    return phones


async def race():
    async def slowest(release, count, guesses):
        flags = ("--race", 1, "--max-attempts", 100, "--players", count)
        async with Room(release, f"casa{count}", *flags) as room:
            await room.watch()
            phones = await runners(room, (f"p{number}" for number in range(count)))
            waits = await asyncio.gather(*(guess(each, every(2, guesses)) for each in phones))
            slow = statistics.quantiles([wait for each in waits for wait in each], n=20)[-1]
            return 1000 * slow, megabytes(room.party.process)

    with releases() as (_, _old, new):
        # Two runners need longer to give enough taps for a percentile.
        (few, _), (many, memory) = await slowest(new, 2, 60), await slowest(new, 200, GUESSES)
    print(f"tap to answer, 95th percentile: {many:.1f} ms with 200 runners, and {few:.1f} ms")
    print(f"with 2: {many / few:.2f}, in {memory:.0f} MB")


async def door():
    async def come_in(room, number):
        await asyncio.sleep(1 + number / 20)
        await runners(room, [f"late{number}"])
        return time.perf_counter()

    with releases() as (folder, _old, new):
        shim = folder / "slow_sync.so"
        compiler = ("cc", "-shared", "-fPIC", "-xc", "-", "-o", shim)
        subprocess.run(compiler, input=SLOW_SYNC, text=True, check=True)  # noqa: ASYNC221
        with mock.patch.dict(os.environ, LD_PRELOAD=str(shim)):
            room = Room(new, "casa", "--race", 1, "--max-attempts", 100, "--players", 2)
        async with room:
            await room.watch()
            early = await runners(room, "ab")
            usual = await asyncio.gather(*(guess(each, every(0.25, 20)) for each in early))
            guessing = asyncio.gather(*(guess(each, every(0.25, 44)) for each in early))
            start = time.perf_counter() + 1
            last = max(await asyncio.gather(*(come_in(room, number) for number in range(198))))
            worst, usual = max(map(max, await guessing)), statistics.median(usual[0] + usual[1])
    print(f"all are running {last - start:.1f} s after the first came. The slowest answer took")
    print(f"{1000 * worst:.0f} ms, and the usual one {1000 * usual:.0f} ms: {worst / usual:.1f}")


async def returning():
    async def comes_back(room, number):
        """From its page's first connection, by its greeting, to the lobby."""
        phone, start = await room.phone(browser=f"{number:028}"), time.perf_counter()
        phone.hello["name"] = (await phone.next())["names"][0]
        await phone.next()
        assert phone.state["own"], phone.state
        return time.perf_counter() - start

    waits = {5: [], 500: []}
    with releases() as (folder, _old, new):
        for count in waits:
            with closing(DataDir(folder / "new" / f"casa{count}")) as data_dir:
                players = data_dir.local_players
                for number in range(count):
                    key = players.key_of(players.named(f"p{number}")).public
                    players.give_to_browser(key, f"{number:028}")
        for count in [*waits] * 6:
            async with Room(new, f"casa{count}", "--new") as room:
                waits[count] += [await comes_back(room, number) for number in range(5)]
    few, many = (1000 * statistics.median(each) for each in waits.values())
    print(f"a returning phone: {many:.1f} ms among 500, and {few:.1f} among 5: {many / few:.2f}")


async def restart():
    names = [f"p{number}" for number in range(64)]
    log = party_vectors.Log(" ".join(names), v=1)
    for pair in list(combinations(names, 2))[:2000]:
        log.pair(*pair).begin(A_MATCH).decide()

    def seconds(release, home):
        start = time.perf_counter()
        party = release.start("casa", "party", "--port", 0, "--record", f"{home / 'party'}/")
        assert party.expect("party_open", 300)["resumed"]
        took = time.perf_counter() - start
        party.kill()
        return took

    with releases() as (folder, old, new):
        homes = {old: folder / "old" / "casa", new: folder / "new" / "casa"}
        for home in homes.values():
            (home / "party").mkdir(parents=True)
            (home / "identity.key").write_text(party_vectors.fixed("key of casa"))
            for name, data in log.files.items():
                (home / "party" / name).write_bytes(data)
        # The first start stores what a party would have stored as it was played.
        seconds(new, homes[new])
        runs = [[seconds(*each) for each in homes.items()] for _ in range(2)]
    then, now = map(statistics.mean, zip(*runs, strict=True))
    print(f"a restart: {now:.2f} s, and {then:.2f} s in the release: {now / then:.2f}")


if __name__ == "__main__":
    every_one = {each.__name__: each for each in (cpu, race, door, returning, restart)}
    for chosen in sys.argv[1:] or every_one:
        asyncio.run(every_one[chosen]())
