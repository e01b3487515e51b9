"""The streams that Textual draws on and reads."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import ModuleType
from typing import Any


class _Terminal(io.FileIO):
    """Textual waits for ever to exit if a write fails, as each does once the window is closed."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextmanager
def lent_to_textual() -> Iterator[None]:
    """Except on Windows, Textual draws on `sys.__stderr__`, even if that is redirected, and it
    stops at the first byte of input that is not UTF-8."""
    if sys.platform == "win32":
        yield
        return
    from textual.drivers import linux_driver

    forgiving = partial(codecs.getincrementaldecoder(sys.stdin.encoding), "replace")
    buffer = io.BufferedWriter(_Terminal(1, "w", closefd=False))
    with (
        io.TextIOWrapper(buffer, sys.stdout.encoding, "replace") as terminal,
        _replaced(sys, "__stderr__", terminal),
        _replaced(linux_driver, "getincrementaldecoder", lambda encoding: forgiving),
    ):
        yield


@contextmanager
def _replaced(module: ModuleType, name: str, value: object) -> Iterator[None]:
    usual = getattr(module, name)
    setattr(module, name, value)
    try:
        yield
    finally:
        setattr(module, name, usual)
