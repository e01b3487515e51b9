"""How much faster the arena is on two cores than on one. Run it on an idle machine.

    python benchmarks/arena.py [ROUNDS]

Exits with 1 if the two outputs differ, or if the ratio is below 1.7.
"""

import subprocess
import sys
import time

BOTS = ("easy", "medium", "hard", "optimal")


def run(rounds, jobs):
    command = [sys.executable, "-m", "torosnet", "arena", *BOTS, "--json", "--seed", "1"]
    start = time.perf_counter()
    output = subprocess.check_output([*command, "--rounds", str(rounds), "--jobs", str(jobs)])
    seconds = time.perf_counter() - start
    print(f"--jobs {jobs}: {seconds:.1f} s for {rounds} rounds a pair")
    return seconds, output


def main(rounds=400):
    (alone, first), (shared, second) = run(rounds, 1), run(rounds, 2)
    outputs = "the same" if first == second else "different"
    print(f"Two cores are {alone / shared:.2f} times as fast as one. The outputs are {outputs}.")
    return first != second or alone / shared < 1.7


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:2])))
