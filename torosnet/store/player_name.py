"""What this installation's player is called, when no name is given."""

import getpass
from contextlib import suppress

from torosnet.core.entries import MAX_NAME
from torosnet.errors import N_, StorageError
from torosnet.store import preferences


def usual_name() -> str:
    """The remembered name, or else the login name."""
    try:
        return (preferences.recall("name") or getpass.getuser())[:MAX_NAME]
    except (KeyError, OSError):
        return "torosnet"


def damage() -> StorageError | None:
    """Why the remembered name is not used, if its file is damaged."""
    try:
        with suppress(OSError):
            preferences.read("name")
    except UnicodeError:
        return StorageError(
            "damaged_name",
            N_(
                "Your name in {path} is damaged, so {name} is used. "
                "Choose it again with: torosnet whoami --name NAME"
            ),
            path=preferences.file_of("name"),
            name=usual_name(),
        )
    return None
