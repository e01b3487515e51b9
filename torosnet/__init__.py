"""Toros y Vacas (Bulls and Cows) between machines on a home network.

The names in `__all__` are the whole public API. Each is imported on first use, so that a command
loads only what it needs.
"""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from torosnet.bots.levels import Strategy, bot
    from torosnet.core.board import Board
    from torosnet.core.rules import Attempt, Rules
    from torosnet.core.verdict import Verdict
    from torosnet.errors import TorosnetError
    from torosnet.match.offline import duel, verify
    from torosnet.match.online import host, join, play
    from torosnet.match.seat import Seat
    from torosnet.side import actions, events
    from torosnet.side.views import Update, View

__all__ = [
    "Attempt",
    "Board",
    "Rules",
    "Seat",
    "Strategy",
    "TorosnetError",
    "Update",
    "Verdict",
    "View",
    "actions",
    "bot",
    "duel",
    "events",
    "host",
    "join",
    "play",
    "verify",
]

_HOMES = {
    "bots.levels": ("Strategy", "bot"),
    "core.board": ("Board",),
    "core.rules": ("Attempt", "Rules"),
    "core.verdict": ("Verdict",),
    "errors": ("TorosnetError",),
    "match.offline": ("duel", "verify"),
    "match.online": ("host", "join", "play"),
    "match.seat": ("Seat",),
    "side.views": ("Update", "View"),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name in ("actions", "events"):
            return import_module(f"torosnet.side.{name}")
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"torosnet.{module}"), name)
        raise AttributeError(f"module 'torosnet' has no attribute {name!r}")

    def __dir__():
        return __all__
