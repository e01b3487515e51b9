"""What it costs to find the optimal tree for 4 digits, on one core.

    python benchmarks/search.py

Exits with 1 if the tree is not the shipped one, or takes over 120 s of CPU or 400 MB.
"""

import resource
import sys
import time

from scripts.tree_builder import build
from torosnet.bots.solver import tree
from torosnet.core.rules import Rules


def main():
    start = time.process_time()
    built = build(Rules())
    seconds = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    same = tree.encode(built) == tree.path_of(Rules()).read_bytes()
    print(f"4-digit search: {seconds:.0f} s of CPU, {megabytes:.0f} MB")
    print("The tree is the shipped one." if same else "The tree differs from the shipped one.")
    return not same or seconds > 120 or megabytes > 400


if __name__ == "__main__":
    sys.exit(main())
