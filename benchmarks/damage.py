"""Damage a real data folder in seeded ways, then use it: python -m benchmarks.damage [CASES [JOBS]]

It exits with 1 if an honest player is judged `cheated`, a record loses an entry, a command ends
in a traceback, or following the messages does not lead to a new match.
"""

import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

from tests.support.damage import FAULTS, run_cases


def run_share(seeds):
    with TemporaryDirectory() as folder:
        return run_cases(folder, seeds)


def main(cases=2000, jobs=4):
    total = Counter(dict.fromkeys(FAULTS, 0))
    with ThreadPoolExecutor(jobs) as pool:
        for counts, failures in pool.map(run_share, (range(n, cases, jobs) for n in range(jobs))):
            total.update(counts)
            print(*failures, sep="\n", end="\n" if failures else "")
    for name, count in sorted(total.items()):
        print(f"{count:>6}  {name}")
    return any(total[fault] for fault in FAULTS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
