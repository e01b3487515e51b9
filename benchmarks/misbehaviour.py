"""Parties with players who lie, withhold, vanish, stall and give up, and an organiser who rules.

python -m benchmarks.misbehaviour [PARTIES]
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from rich.progress import track

from tests.support.misbehaviour import run_party


def outcome_of(seed):
    try:
        return run_party(seed)
    except AssertionError as error:
        print(f"seed {seed}: {error}", flush=True)
        return Counter(failed=1)


if __name__ == "__main__":
    parties = int(sys.argv[1]) if sys.argv[1:] else 10_000
    with ProcessPoolExecutor() as pool:
        outcomes = pool.map(outcome_of, range(parties), chunksize=50)
        counts = sum(track(outcomes, "Simulating", parties, transient=True), Counter())
    print(*(f"{count:7,} {what}" for what, count in counts.most_common()), sep="\n")
    print(f"{counts['parties']:,} of {parties:,} parties kept every promise")
    sys.exit(bool(counts["failed"]))
