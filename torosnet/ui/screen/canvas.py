"""The stream on which Textual draws."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class _Terminal(io.FileIO):
    """Textual waits for ever to exit if a write fails, as each does once the window is closed."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextmanager
def drawing_on_standard_output() -> Iterator[None]:
    """Except on Windows, Textual draws on `sys.__stderr__`, even if that is redirected."""
    if sys.platform == "win32":
        yield
        return
    usual = sys.__stderr__
    buffer = io.BufferedWriter(_Terminal(1, "w", closefd=False))
    with io.TextIOWrapper(buffer, sys.stdout.encoding, "replace") as terminal:
        vars(sys)["__stderr__"] = terminal
        try:
            yield
        finally:
            vars(sys)["__stderr__"] = usual
