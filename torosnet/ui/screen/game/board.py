"""One side's attempts at the other's secret."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content

from torosnet.core.rules import Rules
from torosnet.ui.present import pegs
from torosnet.ui.present.boards import BoardRow, BoardView
from torosnet.ui.present.draft import Draft
from torosnet.ui.present.i18n import _
from torosnet.ui.present.notes import NoteGrid
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    TORO,
    VACA,
    TextBlock,
    set_title,
    stacked,
    text,
    with_answers_coloured,
    with_pegs_coloured,
)

_NOTED = {"no": f"strike {FAINT}", "yes": f"underline {TORO}"}
_MARKED = {"n": "bold reverse", "k": "bold underline"}


class Board(Vertical):
    """Draws a `BoardView`: the secret that it aims at, and under it the rows, which scroll."""

    def __init__(self) -> None:
        super().__init__()
        self._label, self._secret = TextBlock(classes="label"), TextBlock(classes="secret")
        self._rows = TextBlock()
        self._scroller = VerticalScroll(self._rows, can_focus=False)
        self._scrolled_for: object = None
        self._rules = Rules()

    def compose(self) -> ComposeResult:
        yield Horizontal(self._label, self._secret)
        yield self._scroller

    def turn_page(self, step: int) -> None:
        rows = step * (self._scroller.size.height - 1)
        self._scroller.scroll_relative(y=rows, animate=False, immediate=True)

    def show(self, board: BoardView, draft: Draft, notes: NoteGrid, masked: str) -> None:
        """`masked` stands in for the secret until it is revealed."""
        self._rules = draft.rules
        set_title(self, " · ".join(filter(None, [board.title, board.count])))
        self.set_class(board.is_on_turn, "-on-turn")
        what_if = draft.what_if if board.is_ours else None
        if what_if:
            # Line the heading up with the column of answers that the draft would have had.
            digits = len(what_if)
            width = 2 * digits - 1 if self._is_spaced else digits
            if self._has_dots:
                width += digits + 2
            self._label.write(Content(" " * (11 + width)))
            self._secret.write(self._written(_("if {number}", number=what_if), "$primary"))
        else:
            secret = board.secret or masked
            self._label.write(text(board.secret_label, FAINT))
            self._secret.write(
                self._written(secret, "bold $accent" if secret.isdecimal() else FAINT)
            )
        marks = notes if board.is_ours and board.is_in_play else None
        rows = list(self._lines(board, marks, draft.rules.digits))
        self._rows.write(stacked(rows))
        first = next((row.number for row in board.rows if row.lie or row.marks), None)
        state = (len(rows), what_if, first, board.is_in_play, self.screen.size)
        if state != self._scrolled_for:
            self._scrolled_for = state
            if first:
                self.call_after_refresh(self._scroller.scroll_to, y=first - 2, animate=False)
            else:
                self._scroller.scroll_end(animate=False)

    @property
    def _is_spaced(self) -> bool:
        return self.screen.has_class("-wide") or self._rules.colours

    @property
    def _has_dots(self) -> bool:
        """The dots of an answer would look like pegs."""
        return self.screen.has_class("-wide") and not self._rules.colours

    def _written(self, number: str, style: str) -> Content:
        written = text(pegs.written(number, self._rules), style)
        return with_pegs_coloured(written) if self._rules.colours else written

    def _lines(self, board: BoardView, notes: NoteGrid | None, digits: int) -> Iterator[Content]:
        for row in board.rows:
            guess = self._guess(row.number, row.guess, notes, row.marks)
            yield Content("  ").join([guess, *self._score(row)])
        number = len(board.rows) + 1
        if board.pending:
            yield self._guess(number, board.pending, notes) + text("  …", FAINT)
        if board.result:
            yield text(board.result, TORO if board.is_cracked else FAINT).pad_left(4)
        elif board.is_on_turn and not board.pending:
            yield self._guess(number, "_" * digits, None)

    def _guess(self, number: int, guess: str, notes: NoteGrid | None, marks: str = "") -> Content:
        def style(digit: str, place: int) -> str:
            noted = _NOTED.get(notes.mark(int(digit), place) if notes else "", "bold")
            return _MARKED.get(marks[place - 1 : place], noted)

        digits = (self._written(each, style(each, place)) for place, each in enumerate(guess, 1))
        label = text(f"{number:>2}▸ ", "bold $primary") if marks else text(f"{number:>2}  ", FAINT)
        return label + Content(" " if self._is_spaced else "").join(digits)

    def _score(self, row: BoardRow) -> Iterator[Content]:
        yield with_answers_coloured(text(row.answer))
        if self._has_dots:
            blanks = " " * (len(row.guess) - row.bulls - row.cows)
            yield Content.assemble(("●" * row.bulls, TORO), ("○" * row.cows, VACA), blanks)
        if row.lie:
            yield text(row.lie, "bold reverse $error")
        elif row.supposed:
            sign = ("✓", "$success") if row.fits else ("✗", "$error")
            yield Content.assemble((row.supposed, FAINT), " ", sign)
