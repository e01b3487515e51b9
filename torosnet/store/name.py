"""What this installation's player is called, when no name is given."""

import getpass

from torosnet.core.entries import MAX_NAME
from torosnet.store import preferences


def usual_name() -> str:
    """The remembered name, or else the login name."""
    try:
        return (preferences.recall("name") or getpass.getuser())[:MAX_NAME]
    except (KeyError, OSError):
        return "torosnet"
