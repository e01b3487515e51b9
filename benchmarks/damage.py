"""Damage a real data folder in seeded ways, then use it: python -m benchmarks.damage [CASES [JOBS]]

It exits with 1 if an honest player is judged `cheated`, a record loses an entry, a command ends
in a traceback, or following the messages does not lead to a new match.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory

from tests.support.damage import FAULTS, run_cases

# Each batch of cases makes its own data folders, with new keys and new matches.
BATCH = 100


def run_batch(seeds):
    with TemporaryDirectory() as folder:
        return run_cases(folder, seeds)


def main(cases=2000, jobs=4):
    total = Counter(dict.fromkeys(FAULTS, 0))
    batches = [range(cases)[start : start + BATCH] for start in range(0, cases, BATCH)]
    # Not threads: two that wait on one fork server can lose a command's exit status.
    with ProcessPoolExecutor(jobs) as pool:
        for counts, failures in pool.map(run_batch, batches):
            total.update(counts)
            print(*failures, f"{total['cases']} of {cases} done", sep="\n", flush=True)
    for name, count in sorted(total.items()):
        print(f"{count:>6}  {name}")
    return any(total[fault] for fault in FAULTS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
