"""Toros y Vacas (Bulls and Cows) between machines on a home network.

The names in `__all__` are the whole public API. Each is imported on first use, so that a command
loads only what it needs.
"""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from torosnet import actions, events, testing
    from torosnet.api.blocking import play
    from torosnet.api.offline import DuelVerdict, Fault, duel, score, standings, verify
    from torosnet.api.online import Game, games, host, join, parties, resume, watch
    from torosnet.api.parties import EnteredParty, HostedParty, enter, host_party
    from torosnet.api.strategies import bot
    from torosnet.api.tournaments import arena
    from torosnet.bots.levels import Strategy
    from torosnet.core.board import Board
    from torosnet.core.deduction import Fact, FactKind
    from torosnet.core.entries import Cause, StatedWhy
    from torosnet.core.position import Due, Turn
    from torosnet.core.rules import Attempt, Rules, SideName, Turns
    from torosnet.core.standings import Standing
    from torosnet.core.verdict import (
        Debt,
        Finding,
        Hand,
        Outcome,
        Player,
        Proof,
        Remark,
        Round,
        Verdict,
    )
    from torosnet.engine.leaving import Leaving
    from torosnet.engine.views import Member, Phase, Puzzle, Role, Update, View
    from torosnet.errors import (
        BotError,
        InputError,
        NoGameError,
        PeerError,
        StorageError,
        TorosnetError,
        WorkerError,
    )
    from torosnet.modes.arena.ranking import ArenaRow
    from torosnet.party import actions as party_actions
    from torosnet.party import events as party_events
    from torosnet.runtime.seat import Seat

__all__ = [
    "ArenaRow",
    "Attempt",
    "Board",
    "BotError",
    "Cause",
    "Debt",
    "Due",
    "DuelVerdict",
    "EnteredParty",
    "Fact",
    "FactKind",
    "Fault",
    "Finding",
    "Game",
    "Hand",
    "HostedParty",
    "InputError",
    "Leaving",
    "Member",
    "NoGameError",
    "Outcome",
    "PeerError",
    "Phase",
    "Player",
    "Proof",
    "Puzzle",
    "Remark",
    "Role",
    "Round",
    "Rules",
    "Seat",
    "SideName",
    "Standing",
    "StatedWhy",
    "StorageError",
    "Strategy",
    "TorosnetError",
    "Turn",
    "Turns",
    "Update",
    "Verdict",
    "View",
    "WorkerError",
    "actions",
    "arena",
    "bot",
    "duel",
    "enter",
    "events",
    "games",
    "host",
    "host_party",
    "join",
    "parties",
    "party_actions",
    "party_events",
    "play",
    "resume",
    "score",
    "standings",
    "testing",
    "verify",
    "watch",
]

_MODULES = {
    "bots.levels": ("Strategy",),
    "core.board": ("Board",),
    "core.deduction": ("Fact", "FactKind"),
    "core.entries": ("Cause", "StatedWhy"),
    "core.position": ("Due", "Turn"),
    "core.rules": ("Attempt", "Rules", "SideName", "Turns"),
    "core.standings": ("Standing",),
    "core.verdict": (
        "Debt",
        "Finding",
        "Hand",
        "Outcome",
        "Player",
        "Proof",
        "Remark",
        "Round",
        "Verdict",
    ),
    "errors": (
        "BotError",
        "InputError",
        "NoGameError",
        "PeerError",
        "StorageError",
        "TorosnetError",
        "WorkerError",
    ),
    "api.blocking": ("play",),
    "api.offline": ("DuelVerdict", "Fault", "duel", "score", "standings", "verify"),
    "api.parties": ("EnteredParty", "HostedParty", "enter", "host_party"),
    "api.strategies": ("bot",),
    "api.tournaments": ("arena",),
    "modes.arena.ranking": ("ArenaRow",),
    "api.online": ("Game", "games", "host", "join", "parties", "resume", "watch"),
    "runtime.seat": ("Seat",),
    "engine.leaving": ("Leaving",),
    "engine.views": ("Member", "Phase", "Puzzle", "Role", "Update", "View"),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name in ("actions", "events", "party_actions", "party_events", "testing"):
            return import_module(f"torosnet.{name.replace('_', '.')}")
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"torosnet.{module}"), name)
        raise AttributeError(f"module 'torosnet' has no attribute {name!r}")

    def __dir__():
        return __all__
