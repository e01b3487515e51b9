"""A turn with 30 spectators, one of them stalled, against a turn with none.

python -m benchmarks.spectators

The spectators complete the handshake and read every message, but do not check the signatures:
at home they would do that on machines of their own.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from threading import Event

from benchmarks.common import fresh_peers, long_match
from tests.support.sessions import Sessions

ROUNDS = 20


async def watch(folder, address, count, connected):
    async def read(channel):
        return sum([data.count(b'"sig"') async for data in channel])

    sessions = Sessions(folder)
    stalled, *reading = [await sessions.dial(address, "sol", "spectator") for _ in range(count)]
    stalled._connection.transport.pause_reading()
    connected.set()
    assert set(await asyncio.gather(*map(read, reading))) == {2 + 204 * ROUNDS}
    await sessions.close()


def attempt(count):
    with fresh_peers() as peers, ThreadPoolExecutor() as pool:
        watching, connected = [], Event()

        def connect_them(address):
            if count:
                watching.append(
                    pool.submit(asyncio.run, watch(peers.folder, address, count, connected))
                )
                assert connected.wait(60)

        seconds, _ = long_match(peers, ROUNDS, connect_them)
        for each in watching:
            each.result()
        return seconds


if __name__ == "__main__":
    watched, alone = map(median, zip(*[(attempt(30), attempt(0)) for _ in range(3)], strict=True))
    print(
        f"{watched * 1000:.2f} ms an attempt, against {alone * 1000:.2f}: "
        f"{watched / alone:.2f}x; target 2x"
    )
