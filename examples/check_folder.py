"""Checks every record in a folder, and fails unless all are verified.

python examples/check_folder.py FOLDER
"""

import sys
from collections import Counter
from pathlib import Path

import torosnet

if len(sys.argv) != 2:
    sys.exit(__doc__)

outcomes = Counter[str]()
for record in sorted(Path(sys.argv[1]).glob("*.jsonl")):
    verdict = torosnet.verify(record)
    outcomes[verdict.verdict] += 1
    if verdict.cheater:
        print(f"{record.name}: {verdict.players[verdict.cheater].name!r} cheated")
print(dict(outcomes))
sys.exit(set(outcomes) != {"verified"})
