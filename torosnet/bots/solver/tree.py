"""A decision tree: the guess to play after each run of answers.

Runs that leave one or two secrets are left out, since any of those is then the best guess. In a
file, each node is four bytes: its depth, the bulls and cows that lead to it, and its guess, read
together as one decimal number. A node comes before its children.
"""

import struct
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from torosnet.core.rules import Rules

Answers = tuple[tuple[int, int], ...]
Tree = Mapping[Answers, str]

_NODE = struct.Struct(">I")


def path_of(rules: Rules) -> Path:
    name = f"{rules.digits}.bin" if rules.leading_zero else f"{rules.digits}-no-leading-zero.bin"
    return Path(__file__).parent / "trees" / name


def shipped(rules: Rules) -> Tree:
    return _shipped(Rules(rules.digits, leading_zero=rules.leading_zero))


@cache
def _shipped(rules: Rules) -> Tree:
    return decode(path_of(rules).read_bytes(), rules.digits)


def encode(tree: Tree) -> bytes:
    nodes = []
    for answers, guess in sorted(tree.items()):
        bulls, cows = answers[-1] if answers else (0, 0)
        nodes.append(_NODE.pack(int(f"{len(answers)}{bulls}{cows}{guess}")))
    return b"".join(nodes)


def decode(data: bytes, digits: int) -> Tree:
    tree = {}
    answers: Answers = ()
    for (node,) in _NODE.iter_unpack(data):
        text = str(node).zfill(3 + digits)
        depth, bulls, cows = map(int, text[:3])
        answers = (*answers[: depth - 1], (bulls, cows)) if depth else ()
        tree[answers] = text[3:]
    return tree
