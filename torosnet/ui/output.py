"""Lines on standard output. If they cannot be written, a match still goes on to its end."""

import errno
import json
import os
import shutil
import sys
import textwrap
from typing import TextIO

import msgspec

# Why standard output could not be written. A reader that has left is no failure.
failure: OSError | None = None

_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def say(*lines: str, file: TextIO | None = None) -> None:
    """Print lines, folded at spaces if they go to a terminal that is too narrow."""
    file = file or sys.stdout
    width = shutil.get_terminal_size().columns if file.isatty() else sys.maxsize
    write("".join(f"{_folded(line, width)}\n" for line in lines), file)


def print_json(value: object) -> None:
    """In ASCII, so that no code page and no terminal can misread it."""
    write(_as_json(msgspec.to_builtins(value)) + "\n")


def write(text: str, file: TextIO | None = None) -> None:
    global failure
    file = file or sys.stdout
    try:
        file.write(text)
        file.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), file.fileno())
        if file is sys.stdout and not _is_closed_pipe(error):
            failure = error


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a pipe that has no reader as an invalid argument."""
    is_windows = sys.platform == "win32"
    return isinstance(error, BrokenPipeError) or (is_windows and error.errno == errno.EINVAL)


def _folded(line: str, width: int) -> str:
    if len(line) < width:
        return line
    indent = line[: len(line) - len(line.lstrip())]
    return textwrap.fill(
        line, width - 1, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
