"""Where the data folder is, and the preferences in it. Every command loads this, so it is light."""

import os
from pathlib import Path
from typing import Literal

DATABASE = "torosnet.sqlite"

Preference = Literal["name", "language", "theme"]


def location() -> Path:
    if chosen := os.environ.get("TOROSNET_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("torosnet", appauthor=False)


def preference(which: Preference) -> str | None:
    try:
        return (location() / f"{which}.txt").read_text("utf-8-sig", "replace").strip() or None
    except OSError:
        return None
