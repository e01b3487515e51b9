"""Seeded schedules of crashes, cuts, repeats and delays, against unbroken play.

python -m benchmarks.simulation [SCHEDULES]
"""

import sys
import time

from rich.progress import track

from tests.support.simulation import run_schedule

if __name__ == "__main__":
    schedules, failed = int(sys.argv[1]) if sys.argv[1:] else 100_000, []
    for seed in track(range(schedules), "Simulating", transient=True):
        try:
            run_schedule(seed)
        except AssertionError as error:
            print(f"seed {seed}: {error}", flush=True)
            failed.append(seed)
    print(f"{schedules - len(failed)} of {schedules} ended as unbroken play does", end="")
    print(f", in {time.process_time():.0f} s of CPU")
    sys.exit(bool(failed))
