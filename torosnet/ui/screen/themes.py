"""The colours, and the smallest window in which the game fits."""

import os

from textual.theme import Theme

from torosnet.store import preferences

MIN_WIDTH, MIN_HEIGHT = 78, 23

# A toro is `success`, a vaca is `warning`, and `secondary` is for what may be overlooked.
DARK = Theme(
    name="dark",
    primary="#7cb7ff",
    secondary="#8f98ab",
    accent="#ff9e64",
    success="#7fd88f",
    warning="#f5cf65",
    error="#ff7b86",
    foreground="#e6e9f0",
    background="#171a22",
    surface="#171a22",
    panel="#454d61",
)
LIGHT = Theme(
    name="light",
    dark=False,
    primary="#1a5bb8",
    secondary="#646a76",
    accent="#b5470b",
    success="#15702f",
    warning="#8a5f00",
    error="#bd1f30",
    foreground="#20232b",
    background="#fbf8f1",
    surface="#fbf8f1",
    panel="#bdb8aa",
)
THEMES = (DARK, LIGHT)


def is_colourless() -> bool:
    return "NO_COLOR" in os.environ


def first_theme() -> str:
    """The remembered theme, or else the one that matches the terminal, if it says what it is."""
    if is_colourless():
        return "ansi-dark"
    if (remembered := preferences.recall("theme")) in (DARK.name, LIGHT.name):
        return str(remembered)
    background = os.environ.get("COLORFGBG", "").rpartition(";")[2]
    return LIGHT.name if background in ("7", "15") else DARK.name


def other_theme(name: str) -> str:
    return LIGHT.name if name == DARK.name else DARK.name
