"""The pencil notes: for each digit, where it may be. Only players fill them in."""

from textual import events
from textual.content import Content
from textual.message import Message
from textual.style import Style

from torosnet.actions import Mark, Note
from torosnet.engine.views import View
from torosnet.ui.present import paper, pegs
from torosnet.ui.present.i18n import _
from torosnet.ui.present.notes import SIGNS, NoteGrid
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    TextBlock,
    set_title,
    stacked,
    text,
    with_pegs_coloured,
)

_STYLES: dict[Mark, str] = {
    "none": FAINT,
    "no": "$error",
    "maybe": "bold $warning",
    "yes": "bold $success",
}
_STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1), "tab": (0, 1)}


class Notes(TextBlock):
    """Draws a `NoteGrid`, with a cursor that shows only while the player works on it."""

    ALLOW_SELECT = False

    class Changed(Message):
        def __init__(self, notes: list[Note]) -> None:
            super().__init__()
            self.notes = notes

    def __init__(self, view: View) -> None:
        super().__init__()
        self.grid, self._view = NoteGrid(view), view
        self._cursor, self._is_active = (0, 1), False
        self._undo: list[list[Note]] = []

    def show(self, view: View) -> None:
        is_new_round = _round_of(view) != _round_of(self._view)
        if is_new_round:
            self._cursor, self._is_active, self._undo = (0, 1), False, []
        if is_new_round or view.notes != self._view.notes:
            self.grid = NoteGrid(view)
        self._view = view
        self.display = view.side is not None and view.phase != "over" and not paper.is_paper(view)
        self._draw()

    def press(self, key: str, view: View) -> bool:
        """Return whether the key was for the notes. Any other key hides the cursor."""
        self.show(view)
        (digit, place), was_active = self._cursor, self._is_active
        self._is_active = key in (*_STEPS, "space") or (was_active and key in ("x", "u"))
        if was_active and key in _STEPS:
            (down, right), places = _STEPS[key], len(self.grid.places)
            self._cursor = (
                (digit + down) % len(self.grid.digits),
                (place + right - 1) % places + 1,
            )
        elif was_active and key in ("space", "x"):
            self._change(digit, place if key == "space" else None)
        elif was_active and key == "u" and self._undo:
            self._send(self._undo.pop())
        self._draw()
        return self._is_active

    def on_click(self, event: events.Click) -> None:
        if cell := event.style.meta.get("cell"):
            digit, place = cell
            self._cursor, self._is_active = (digit, place or 1), True
            self._change(digit, place)

    def _change(self, digit: int, place: int | None) -> None:
        notes = self.grid.changed(digit, place)
        self._undo.append([Note(digit, n.place, self.grid.mark(digit, n.place)) for n in notes])
        self._send(notes)

    def _send(self, notes: list[Note]) -> None:
        # The next key may come before a teammate's captain has confirmed this mark.
        self.grid.apply(notes)
        self.post_message(self.Changed(notes))

    def _draw(self) -> None:
        width = 4 if self.screen.has_class("-wide") else 3
        set_title(self, _("Notes"))
        if self.border_subtitle != (hint := _("Space") if self._is_active else "← ↑ ↓ →"):
            self.border_subtitle = hint
        places = "".join(_("#{place}", place=place).center(width) for place in self.grid.places)
        rows = (self._row(digit, width) for digit in self.grid.digits)
        self.write(stacked([text(f"  {places}", FAINT), *rows]))

    def _row(self, digit: int, width: int) -> Content:
        # With colours, this is also the list of which digit to type for each peg.
        rules = self._view.rules
        peg = pegs.SHAPES[digit] if rules and rules.colours else " "
        style = f"strike {FAINT}" if self.grid.is_crossed_out(digit) else "bold"
        cells = [text(str(digit), style) + with_pegs_coloured(text(peg))]
        for place in self.grid.places:
            mark = self.grid.mark(digit, place)
            is_cursor = self._is_active and (digit, place) == self._cursor
            style = "bold reverse $primary" if is_cursor else _STYLES[mark]
            cells.append(text(SIGNS[mark].center(width), style))
        return Content().join(
            cell.stylize(Style.from_meta({"cell": (digit, place)}))
            for place, cell in enumerate(cells)
        )


def _round_of(view: View) -> object:
    return view.match, view.side, view.round and view.round.round
