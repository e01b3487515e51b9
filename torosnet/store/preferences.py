"""The name, language and theme that a person has chosen, a file each.

Even `--help` reads the language. So they go where click says, which costs no further import, and
reading does without pathlib.
"""

import os
from typing import Literal

from torosnet.store import location

Preference = Literal["name", "language", "theme"]


def recall(which: Preference) -> str | None:
    """The value, or None if there is none or its file is damaged."""
    try:
        return read(which)
    except (OSError, UnicodeError):
        return None


def read(which: Preference) -> str | None:
    """The value. A damaged file is a `UnicodeError`."""
    with open(file_of(which), encoding="utf-8-sig") as file:
        value = file.read(1024).strip()
    if any(character < " " for character in value):
        raise UnicodeError("control characters")
    return value or None


def remember(which: Preference, value: str) -> None:
    from pathlib import Path

    from torosnet.store import files

    path = Path(file_of(which))
    # It may be the data folder too.
    files.make_private_folder(path.parent)
    files.write(path, f"{value}\n".encode())


def file_of(which: Preference) -> str:
    import click

    return os.path.join(location.chosen() or click.get_app_dir("torosnet"), f"{which}.txt")
