"""The name, language and theme that a person has chosen, each in its own file.

Even `--help` reads the language, so this must load quickly. The files go in click's application
folder, which needs no further import, and reading does not import pathlib.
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
    # This may also be the data folder, which must be private.
    files.make_private_folder(path.parent)
    files.write(path, f"{value}\n".encode())


def file_of(which: Preference) -> str:
    import click

    return os.path.join(location.chosen() or click.get_app_dir("torosnet"), f"{which}.txt")
