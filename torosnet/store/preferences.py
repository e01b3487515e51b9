"""The name, language and theme that a person has chosen, a file each.

Even `--help` reads the language. So they go where click says, which costs no further import, and
reading does without pathlib.
"""

import os
from typing import Literal

from torosnet.store import folder

Preference = Literal["name", "language", "theme"]


def recall(which: Preference) -> str | None:
    try:
        with open(_file(which), encoding="utf-8-sig", errors="replace") as file:
            return file.read().strip() or None
    except OSError:
        return None


def remember(which: Preference, value: str) -> None:
    from pathlib import Path

    from torosnet.store import files

    path = Path(_file(which))
    # It may be the data folder too.
    files.make_private_folder(path.parent)
    files.write(path, f"{value}\n".encode())


def _file(which: Preference) -> str:
    import click

    return os.path.join(folder.chosen() or click.get_app_dir("torosnet"), f"{which}.txt")
