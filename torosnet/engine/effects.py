"""What a state machine asks of the world. Effects are carried out in order, writes first."""

from typing import Literal

from msgspec import Struct, field

from torosnet.core.entries import Entry, Opening
from torosnet.core.referee import Referee
from torosnet.core.verdict import Player, Verdict
from torosnet.engine.notes import SideNotes
from torosnet.engine.practice_log import PracticeLog
from torosnet.engine.views import Update

# "undelivered" means that the match is over for us, but the other side has not yet shown that it
# holds our last entry.
Completion = Literal["open", "undelivered", "done"]


class SavedMatch(Struct, frozen=True):
    """Everything that is loaded from the store to resume a match.

    `openings` holds our secrets with their salts, keyed by their commitments.
    """

    referee: Referee = field(default_factory=Referee)
    openings: dict[str, Opening] = {}
    notes: SideNotes = SideNotes()
    standing: Completion = "open"


class Write(Struct, frozen=True):
    """An effect on the disk. If it fails, no later effect is carried out."""


class Save(Write, frozen=True):
    """Add these to the stored match. Either all of them are saved, or none is."""

    referee: Referee
    entries: tuple[Entry, ...] = ()
    openings: dict[str, Opening] = {}
    notes: SideNotes | None = None


class Conclude(Write, frozen=True):
    """Write the record, and note how the match stands."""

    referee: Referee
    verdict: Verdict
    standing: Completion


class Discard(Write, frozen=True):
    """Forget a match whose accept never reached the host."""


class RememberOpponent(Write, frozen=True):
    """Remember that we have played this opponent. `is_trusted` accepts a key that has changed."""

    opponent: Player
    is_trusted: bool = False


class SavePractice(Write, frozen=True):
    """Add this to what is kept of the player's practice."""

    log: PracticeLog


class Send(Struct, frozen=True):
    """Send a message on the link with this number. A machine that has only one link calls it 0."""

    message: bytes
    link: int = 0
    # A later message will take its place, so it is dropped if the link is behind.
    is_optional: bool = False


class Hangup(Struct, frozen=True):
    """Close a link. The machine already counts it as lost."""

    link: int = 0


class Announce(Struct, frozen=True):
    """Tell whoever is at this computer."""

    event: Struct


class Notify(Struct, frozen=True):
    """Give an update to the seat with this number."""

    seat: int
    update: Update


Effect = Write | Send | Hangup | Notify | Announce
