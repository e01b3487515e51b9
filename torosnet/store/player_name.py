"""What this installation's player is called, when no name is given."""

import getpass
from contextlib import suppress
from functools import partial

from torosnet.core.entries import MAX_NAME
from torosnet.core.names import can_be_seen, tidy_text
from torosnet.errors import N_, StorageError
from torosnet.store import preferences


def usual_name() -> str:
    """The remembered name, or else the login name. One that cannot be seen is passed over."""
    with suppress(KeyError, OSError):
        for source in (partial(preferences.recall, "name"), getpass.getuser):
            if can_be_seen(name := tidy_text(source() or "")[:MAX_NAME]):
                return name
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
