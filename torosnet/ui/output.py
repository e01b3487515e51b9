"""Lines on standard output."""

import json
import shutil
import sys
import textwrap
from typing import TextIO

import msgspec


def say(*lines: str, file: TextIO | None = None) -> None:
    """Print lines, folded at spaces if they go to a terminal that is too narrow."""
    file = file or sys.stdout
    width = shutil.get_terminal_size().columns if file.isatty() else sys.maxsize
    for line in lines:
        indent = line[: len(line) - len(line.lstrip())]
        if len(line) >= width:
            line = textwrap.fill(
                line,
                width - 1,
                subsequent_indent=indent,
                break_long_words=False,
                break_on_hyphens=False,
            )
        print(line, file=file)
    file.flush()


def print_json(value: object) -> None:
    """In ASCII, so that no code page and no terminal can misread it."""
    print(json.dumps(msgspec.to_builtins(value), separators=(",", ":")), flush=True)
