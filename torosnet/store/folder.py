"""Where the data folder and the preferences are.

Even `--help` reads the remembered language. So preferences go where click says, which costs no
further import, and this module does without pathlib.
"""

import os
from typing import Literal

DATABASE = "torosnet.sqlite"

Preference = Literal["name", "language", "theme"]


def location() -> str:
    if chosen := _chosen():
        return chosen
    import platformdirs

    return platformdirs.user_data_dir("torosnet", appauthor=False)


def preference_file(which: Preference) -> str:
    import click

    return os.path.join(_chosen() or click.get_app_dir("torosnet"), f"{which}.txt")


def preference(which: Preference) -> str | None:
    try:
        with open(preference_file(which), encoding="utf-8-sig", errors="replace") as file:
            return file.read().strip() or None
    except OSError:
        return None


def _chosen() -> str | None:
    chosen = os.environ.get("TOROSNET_HOME")
    return chosen and os.path.abspath(os.path.expanduser(chosen))
