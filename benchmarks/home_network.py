"""On a private LAN, with the defaults: 100 fresh joins, then breaks of the link. Needs root.

python -m benchmarks.home_network
"""

import random
import time
from statistics import median

from benchmarks.common import fresh_peers
from tests.support.lan import Lan


def timed(peer, event, start=None, **fields):
    start = start or time.perf_counter()
    peer.expect(event, **fields)
    return time.perf_counter() - start


def report(what, times, target):
    print(
        f"{what}: {len(times)} runs, median {median(times):.2f} s, slowest {max(times):.2f} s; "
        f"target {target} s",
        flush=True,
    )


def fresh_join(lan):
    with fresh_peers() as peers:
        peers.start("ana", "host", on=lan.on(1)).expect("listening")
        start = time.perf_counter()
        return timed(peers.start("eva", "join", on=lan.on(2)), "need_secret", start)


def breaks(lan, chance):
    noticed, mended, moved, switched = [], [], [], []
    with fresh_peers() as peers:
        peers.start("ana", "host", on=lan.on(1))
        eva = peers.start("eva", "join", on=lan.on(2))
        eva.expect("need_secret")
        for number in range(10):
            time.sleep(chance.random())
            lan.cut(1)
            noticed.append(timed(eva, "paused"))
            time.sleep(chance.uniform(0, 12))
            if number % 2:
                lan.move(1, f"10.77.0.{100 + number}")
            lan.mend(1)
            (moved if number % 2 else mended).append(timed(eva, "resumed"))
        for number in range(6):
            time.sleep(1 + chance.random())
            lan.move(1 + number % 2, f"10.77.0.{200 + number}")
            switched.append(timed(eva, "resumed"))
    report("a cut cable is noticed", noticed, 10)
    report("play goes on when it is put back", mended, 5)
    report("the same, at another address", moved, 5)
    report("play goes on after a sudden change of address", switched, 5)


def firewall(lan):
    with fresh_peers() as peers:
        lan.drop(1, "tcp dport 4271")
        peers.start("ana", "host", on=lan.on(1)).expect("listening")
        start = time.perf_counter()
        eva = peers.start("eva", "join", on=lan.on(2))
        report(
            "a firewall is named", [timed(eva, "looking", start, unreachable=["10.77.0.1:4271"])], 5
        )


if __name__ == "__main__":
    with Lan() as made:
        report("join, to the first question", [fresh_join(made) for _ in range(100)], 1)
        breaks(made, random.Random(1))
    with Lan() as made:
        firewall(made)
