"""Whether a stream is a terminal, and whether the terminal understands escape codes.

Even `--help` needs this, so it must load quickly.
"""

import os
import sys
from contextlib import suppress
from typing import TextIO

# These understand them, even where their terminfo entry is missing, as is common over ssh.
_FAMILIES = ("xterm", "screen", "tmux", "rxvt", "alacritty", "foot", "wezterm")


def is_terminal(stream: TextIO | None) -> bool:
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # Windows says that NUL is a terminal too, but only a console has a mode.
        handle, mode = msvcrt.get_osfhandle(stream.fileno()), ctypes.c_ulong()
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)))
    else:  # noqa: RET505
        return True


def is_dumb() -> bool:
    """Whether the terminal cannot move its cursor. An unknown terminal counts as dumb."""
    name = os.environ.get("TERM", "")
    if sys.platform == "win32":
        # Its consoles set no TERM.
        return name in ("dumb", "unknown")
    return not (name.startswith(_FAMILIES) or (name and _can_move_cursor(name)))


def _can_move_cursor(name: str) -> bool:
    with suppress(ImportError):
        import curses

        with suppress(curses.error, UnicodeError):
            curses.setupterm(name, 1)
            return bool(curses.tigetstr("cup"))
    return False
