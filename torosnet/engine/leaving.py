"""What it would mean to leave a match now. Nobody may escape a loss by ending the match."""

from typing import Literal

from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, SideName

# Seconds that the opponent must keep us waiting, or be gone, before leaving costs us nothing.
PATIENCE = 60.0

# What leaving would mean. With "resign" we lose. With "win" the opponent can no longer catch up, so
# we win. With "early" no guess has been answered yet, so nobody loses. The other values are reasons
# that our close would state.
Leaving = Literal[
    "resign", "win", "early", "claim", "waited", "disconnected", "quit", "secret_lost"
]


def while_linked(referee: Referee, side: SideName, waited: float) -> Leaving:
    """What it would mean to leave while the two sides are connected.

    `waited` is the number of seconds for which the next move has been due.
    """
    position, other = referee.position, OTHER[side]
    if position.is_beaten(other):
        return "win"
    if not (position.past or any(position.round.hand(each).attempts for each in SIDES)):
        return "early"
    is_their_move = position.turn is not None and position.turn.side == other
    return "waited" if is_their_move and waited >= PATIENCE else "resign"


def while_apart(
    referee: Referee, side: SideName, gone: float | None, *, has_moved: bool
) -> Leaving:
    """What it would mean to leave while the two sides are not connected.

    `gone` is the number of seconds since the link was lost, or None if it was we who stopped.
    `has_moved` means that we have chosen our move, and are only waiting for the link to send it.
    """
    position, other = referee.position, OTHER[side]
    if position.is_beaten(other):
        return "win"
    if gone is None:
        return "quit"
    if gone < PATIENCE:
        return "disconnected"
    is_their_move = has_moved or (position.turn is not None and position.turn.side == other)
    return "claim" if is_their_move and position.is_behind(other) else "waited"


class Absence:
    """How long the opponent has been gone. `since` is a Unix time, so that it can be stored."""

    def __init__(self, since: float | None, unix_time: float) -> None:
        self.since = since
        # The seconds that had passed before this program started.
        self._earlier = None if since is None else max(0.0, unix_time - since)
        self._noticed_at: float | None = None

    def notice(self, now: float, unix_time: float) -> None:
        """Call it whenever the opponent is not there."""
        if self._noticed_at is None:
            self._noticed_at = now
            self.since = unix_time if self.since is None else self.since

    def end(self) -> None:
        self.since = self._earlier = self._noticed_at = None

    def seconds(self, now: float) -> float | None:
        if self._noticed_at is None:
            return self._earlier
        return (self._earlier or 0.0) + now - self._noticed_at
