"""A player who does only what the hints say, on 1,000 usual puzzles.

python -m benchmarks.hints
"""

import random
import sys
import time
from collections import Counter

from tests.support.hinted import hinted
from torosnet.core.rules import Rules

PUZZLES = 1000
MOST_IN_THE_MEAN = 7


def main():
    rules, chance = Rules(), random.Random(1)
    attempts, techniques, endings, slowest = [], Counter(), Counter(), 0.0
    for _ in range(PUZZLES):
        # The first hint is any guess at all, which is drawn here so that a run can be repeated.
        secret, first = rules.draw(chance), rules.draw(chance)
        last, count, question, start = first, 1, "first", time.process_time()
        for _board, hint in hinted(rules, secret, opening=[first]):
            slowest = max(slowest, time.process_time() - start)
            if hint.deduction:
                techniques[hint.deduction.technique] += 1
            elif hint.guess:
                last, count, question = hint.guess, count + 1, hint.purpose.question
            start = time.process_time()
        if last == secret:
            attempts.append(count)
            endings[question] += 1
    mean = sum(attempts) / len(attempts)
    print(f"Solved {len(attempts)} of {PUZZLES}, in a mean of {mean:.2f} attempts (at most 7).")
    print(f"The longest took {max(attempts)}. The slowest step took {1000 * slowest:.0f} ms.")
    print(f"{techniques.total() / PUZZLES:.1f} steps a puzzle: {dict(techniques.most_common())}")
    print(f"The winning guess: {dict(endings.most_common())}")
    return len(attempts) < PUZZLES or mean > MOST_IN_THE_MEAN


if __name__ == "__main__":
    sys.exit(main())
