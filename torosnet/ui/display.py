"""Whether the terminal understands escape codes."""

import os
import sys
from contextlib import suppress

# These can, even on a machine that lacks their terminfo entry, as is common over ssh.
_FAMILIES = ("xterm", "screen", "tmux", "rxvt", "alacritty", "foot", "wezterm")


def is_dumb() -> bool:
    """It cannot move its cursor, or nothing says that it can."""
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
