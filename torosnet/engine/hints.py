"""The steps of a hint: where to look, each thing that follows, and last a guess."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from torosnet.actions import Mark, Note
from torosnet.core.board import Board
from torosnet.core.deduction import Fact, Knowledge
from torosnet.core.next_guess import suggest
from torosnet.core.rules import Attempt, Rules
from torosnet.core.techniques import EASIEST, TECHNIQUES, deductions
from torosnet.engine.timing import RateLimit
from torosnet.errors import N_, InputError
from torosnet.events import Hint


class Hints:
    """Gives one step at a time. It is shown only a board, so it cannot read the secret.

    A lesson uses only the easiest techniques, and explains them without first asking.
    """

    def __init__(self, *, is_lesson: bool = False) -> None:
        self._is_lesson = is_lesson
        self._board: Board | None = None
        # The facts that this round's hints have shown.
        self._shown: list[Fact] = []
        self._steps: Iterator[Hint] = iter(())
        self._latest: Hint | None = None
        self._rate = RateLimit(burst=60, per_second=5)

    def on_show(self, round: int, attempts: tuple[Attempt, ...]) -> Hint | None:
        """The hint to keep showing: the latest step, or None once another attempt is answered."""
        board = self._board
        return self._latest if board and (board.round, board.history) == (round, attempts) else None

    def take(self, board: Board, now: float) -> Hint:
        if not self._rate.allows(now):
            raise InputError("too_fast", N_("That is a lot of hints. Wait a moment."))
        return self.next_step(board)

    def next_step(self, board: Board) -> Hint:
        """After the guess, the steps for this board come round again."""
        if board != self._board:
            if not self._board or board.round != self._board.round:
                self._shown = []
            self._board, self._steps = board, cycle(self._steps_for(board))
        self._latest = next(self._steps)
        return self._latest

    def _steps_for(self, board: Board) -> Iterator[Hint]:
        techniques = EASIEST if self._is_lesson else TECHNIQUES
        for number, found in enumerate(deductions(board, self._shown, techniques)):
            if not (number or self._is_lesson):
                yield Hint(1, found.attempts)
            self._shown += found.facts
            clues = tuple(board.history[attempt - 1] for attempt in found.attempts)
            fact = next((each for each in found.facts if each.kind != "at_most"), None)
            yield Hint(2, found.attempts, clues, fact, deduction=found)
        guess, purpose = suggest(board, Knowledge(board.rules, self._shown), techniques)
        yield Hint(3, tuple(filter(None, [purpose.attempt])), guess=guess, purpose=purpose)


def notes_for(hint: Hint | None, notes: Sequence[Note], rules: Rules) -> list[Note]:
    """The marks that would copy a hint's facts into these notes, and are not there yet."""
    if not (hint and hint.deduction):
        return []
    known = Knowledge(rules, hint.deduction.facts)
    marks = {(str(note.digit), note.place): note.mark for note in notes}
    wanted: dict[tuple[str, int], Mark] = {
        (digit, place): "maybe"
        for digit, _copy in known.held.true
        for place in known.places
        if (digit, place) not in marks
    }
    wanted |= dict.fromkeys(known.placed.false, "no")
    wanted |= dict.fromkeys(known.placed.true, "yes")
    return [
        Note(int(digit), place, mark)
        for (digit, place), mark in wanted.items()
        if marks.get((digit, place)) != mark
    ]


def nothing_to_copy() -> InputError:
    return InputError("not_now", N_("No hint on show has anything new for the notes."))
