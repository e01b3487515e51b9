"""Damage real data folders in seeded ways, then use them.

    python -m benchmarks.damage matches|party [CASES [JOBS]]

It exits with 1 if any case has a fault. The faults are listed in the two modules that it uses.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from tempfile import TemporaryDirectory

from tests.support import damage, party_damage

MODULES = {"matches": damage, "party": party_damage}
# Each batch of cases makes its own data folders, with new keys and new matches.
BATCH = 100


def run_batch(which, seeds):
    with TemporaryDirectory() as folder:
        return MODULES[which].run_cases(folder, seeds)


def main(which, cases=2000, jobs=4):
    faults = MODULES[which].FAULTS
    total = Counter(dict.fromkeys(faults, 0))
    batches = [range(cases)[start : start + BATCH] for start in range(0, cases, BATCH)]
    # Not threads: two that wait on one fork server can lose a command's exit status.
    with ProcessPoolExecutor(jobs) as pool:
        for counts, failures in pool.map(partial(run_batch, which), batches):
            total.update(counts)
            print(*failures, f"{total['cases']} of {cases} done", sep="\n", flush=True)
    for name, count in sorted(total.items()):
        print(f"{count:>6}  {name}")
    return any(total[fault] for fault in faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], *map(int, sys.argv[2:])))
