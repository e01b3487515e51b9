"""The matches that two sides play in one sitting: who has won how many, and who wants another."""

from torosnet.core.rules import SIDES, SideName
from torosnet.side.play import Play


class Series:
    def __init__(self) -> None:
        self.asking: tuple[SideName, ...] = ()
        # To go back to, if the link is lost before a rematch has begun.
        self.previous: Play | None = None
        self._earlier_wins = dict.fromkeys(SIDES, 0)

    @property
    def is_agreed(self) -> bool:
        return len(self.asking) == len(SIDES)

    def ask(self, side: SideName) -> None:
        self.asking += (side,)

    def move_on_from(self, play: Play) -> None:
        self._earlier_wins, self.previous, self.asking = self.tally(play), play, ()

    def tally(self, play: Play) -> dict[SideName, int]:
        winner = play.verdict.winner if play.verdict and play is not self.previous else None
        if winner is None:
            return self._earlier_wins
        return self._earlier_wins | {winner: self._earlier_wins[winner] + 1}
