"""Every place where we reach into Textual's internals. Check each when its version changes."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import ModuleType
from typing import Any

from textual.app import App
from textual.style import Style
from textual.widgets import OptionList


class PatchedApp(App[None]):
    """An app that can write to its terminal, and that keeps a crash in `failure`."""

    failure: Exception | None = None

    def write_to_terminal(self, sequence: str) -> None:
        if self._driver:
            self._driver.write(sequence)

    def _handle_exception(self, error: Exception) -> None:
        # Textual's own report prints every local variable, and one of them may be the secret.
        self.failure = self.failure or getattr(error, "error", error)
        self.panic()


class PatchedOptionList(OptionList):
    """Without colour the cursor is reversed, which a stylesheet cannot ask of an option."""

    def get_visual_style(self, *component_classes: str, partial: bool = False) -> Style:
        style = super().get_visual_style(*component_classes, partial=partial)
        is_reversed = self.app.no_color and "option-list--option-highlighted" in component_classes
        return style + Style(reverse=True) if is_reversed else style


class _Terminal(io.FileIO):
    """Textual waits for ever to exit if a write fails, as each does once the window is closed."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextmanager
def patched_streams() -> Iterator[None]:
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
