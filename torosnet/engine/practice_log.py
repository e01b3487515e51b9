"""What is kept of one player's practice: the lesson, the daily puzzles, and the streaks."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from torosnet.core.entries import Count
from torosnet.core.rules import MAX_ATTEMPTS

_PUZZLES_KEPT = 10


class DailyPuzzle(Struct, frozen=True):
    """How far one day's puzzle has got."""

    guesses: Annotated[tuple[str, ...], Meta(max_length=MAX_ATTEMPTS)] = ()
    hints: Count = 0
    gave_up: bool = False


class PracticeLog(Struct, frozen=True):
    """Days are numbered as by `date.toordinal`. A wrong clock can give them in any order."""

    has_had_lesson: bool = False
    # The first and the last day of each run of solved puzzles.
    streaks: tuple[tuple[Count, Count], ...] = ()
    # The puzzles that were played most recently, by day.
    puzzles: dict[Count, DailyPuzzle] = {}

    def streak_on(self, day: int) -> int:
        """How many days in a row were solved, up to this one."""
        return next((day - first + 1 for first, last in self.streaks if first <= day <= last), 0)

    def with_puzzle(self, day: int, puzzle: DailyPuzzle) -> "PracticeLog":
        others = [each for each in self.puzzles.items() if each[0] != day]
        return replace(self, puzzles=dict([*others, (day, puzzle)][-_PUZZLES_KEPT:]))

    def with_solved(self, first: int, last: int) -> "PracticeLog":
        """With these days solved too. Runs that then touch become one."""
        apart = {run for run in self.streaks if run[1] < first - 1 or run[0] > last + 1}
        days = [first, last, *(day for run in self.streaks if run not in apart for day in run)]
        return replace(self, streaks=tuple(sorted([*apart, (min(days), max(days))])))

    def merged(self, other: "PracticeLog") -> "PracticeLog":
        """A log with the progress of both logs.

        Several windows may be open, each with its own copy of the log. Merging keeps one window's
        save from undoing another's.
        """
        log = replace(self, has_had_lesson=self.has_had_lesson or other.has_had_lesson)
        for day, puzzle in other.puzzles.items():
            ours = self.puzzles.get(day, DailyPuzzle())
            is_over = (ours.guesses and self.streak_on(day)) or ours.gave_up
            is_further = len(puzzle.guesses) >= len(ours.guesses) or other.streak_on(day)
            if puzzle != ours and is_further and not is_over:
                log = log.with_puzzle(day, puzzle)
        for first, last in set(other.streaks).difference(self.streaks):
            log = log.with_solved(first, last)
        return log
