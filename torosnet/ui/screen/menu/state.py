"""What the application keeps from one screen to the next."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from torosnet.errors import TorosnetError
from torosnet.runtime.options import Options
from torosnet.store.data_dir import DataDir
from torosnet.store.local_players import FIRST, LocalPlayer
from torosnet.store.matches import Matches, MatchSummary

if TYPE_CHECKING:
    from torosnet.runtime.session import Session
    from torosnet.ui.screen.widgets.dialogs import Dialog


@dataclass
class AppState:
    """The data folder, the options as the menu has changed them, and the latest session."""

    data_dir: DataDir
    options: Options
    session: "Session | None" = None
    # The task that runs the latest party, or the latest stay at one.
    party: "asyncio.Task[object] | None" = None

    @property
    def player(self) -> LocalPlayer:
        return self.data_dir.local_players.named(self.options.player)

    @property
    def matches(self) -> Matches:
        return self.data_dir.matches_of(self.player)

    def open_matches(self) -> list[MatchSummary]:
        """This creates no database. A damaged one is reported by the first choice that needs it."""
        with suppress(TorosnetError, OSError):
            if self.data_dir.database_path.exists():
                return self.matches.recent(only_open=True)
        return []

    def proof_of(self, source: str) -> "Dialog[None]":
        from torosnet.ui.screen.proof import ProofDialog  # It loads the web server.

        return ProofDialog(source, self.options.bind)

    def play_as(self, player: LocalPlayer) -> None:
        """The player is looked up again, since it may have just been renamed."""
        names = {each.id: each.name for each in self.data_dir.local_players.people()}
        name = None if player.id == FIRST else names[player.id]
        self.options = replace(self.options, player=name, name=None)
