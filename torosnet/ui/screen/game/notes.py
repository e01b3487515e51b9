"""The pencil notes: for each digit, where it may be. Only players fill them in."""

from collections.abc import Callable

from textual import events
from textual.content import Content
from textual.message import Message
from textual.style import Style

from torosnet.actions import Mark, Note
from torosnet.core.rules import DIGITS
from torosnet.engine.views import View
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.widgets.basic import FAINT, Words, entitle, stacked, text

_SIGNS: dict[Mark, tuple[str, str]] = {
    "none": ("·", FAINT),
    "no": ("✗", "$error"),
    "maybe": ("?", "bold $warning"),
    "yes": ("✓", "bold $success"),
}
_NEXT: dict[Mark, Mark] = {"none": "no", "no": "maybe", "maybe": "yes", "yes": "none"}
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1), "tab": (0, 1)}


class Notes(Words):
    ALLOW_SELECT = False

    class Pencilled(Message):
        def __init__(self, notes: list[Note]) -> None:
            super().__init__()
            self.notes = notes

    def __init__(self) -> None:
        super().__init__()
        self._marks: dict[tuple[int, int], Mark] = {}
        self._seen: object = None
        self._round: object = None
        self._places = range(1, 1)
        self._cursor: tuple[int, int] | None = None
        self._undoing: list[list[Note]] = []

    def show(self, view: View) -> None:
        assert view.rules and view.round
        if self._round != (view.match, view.round.round):
            self._round = (view.match, view.round.round)
            self._places = range(1, view.rules.digits + 1)
            self._cursor, self._undoing, self._seen = None, [], None
        if self._seen != view.notes:
            self._seen = view.notes
            self._marks = {(note.digit, note.place): note.mark for note in view.notes}
        self._draw()

    def move(self, key: str) -> None:
        (digit, place), (down, right) = self._cursor or (0, 1), STEPS[key]
        if self._cursor:
            digit, place = (digit + down) % len(DIGITS), (place + right - 1) % len(self._places) + 1
        self._cursor = (digit, place)
        self._draw()

    def change_mark(self) -> None:
        digit, place = self._cursor = self._cursor or (0, 1)
        self._write([Note(digit, place, _NEXT[self._mark(digit, place)])])

    def cross_out(self) -> None:
        """Cross out the cursor's digit in every place, or bring it back."""
        digit, _place = self._cursor = self._cursor or (0, 1)
        mark: Mark = "none" if self._is_crossed_out(digit) else "no"
        self._write([Note(digit, place, mark) for place in self._places])

    def undo(self) -> None:
        if self._undoing:
            self._send(self._undoing.pop())

    def way_back(self) -> Callable[[], None]:
        """A function that puts everything back as it is now."""
        marks, undoing, cursor = dict(self._marks), list(self._undoing), self._cursor

        def go_back() -> None:
            self._undoing, self._cursor = undoing, cursor
            changed = [cell for cell, mark in self._marks.items() if mark != marks.get(cell)]
            self._send([Note(*cell, marks.get(cell, "none")) for cell in changed])

        return go_back

    def on_click(self, event: events.Click) -> None:
        if cell := event.style.meta.get("cell"):
            digit, place = cell
            self._cursor = (digit, place or 1)
            self.change_mark() if place else self.cross_out()

    def _write(self, notes: list[Note]) -> None:
        self._undoing.append([Note(n.digit, n.place, self._mark(n.digit, n.place)) for n in notes])
        self._send(notes)

    def _send(self, notes: list[Note]) -> None:
        # The next key may come before a teammate's captain has confirmed this mark.
        self._marks |= {(note.digit, note.place): note.mark for note in notes}
        self.post_message(self.Pencilled(notes))
        self._draw()

    def _mark(self, digit: int, place: int) -> Mark:
        return self._marks.get((digit, place), "none")

    def _is_crossed_out(self, digit: int) -> bool:
        return all(self._mark(digit, place) == "no" for place in self._places)

    def _draw(self) -> None:
        width = 4 if self.screen.has_class("-wide") else 3
        entitle(self, _("Notes"))
        if self.border_subtitle != (hint := _("Space") if self._cursor else "← ↑ ↓ →"):
            self.border_subtitle = hint
        places = "".join(_("#{place}", place=place).center(width) for place in self._places)
        rows = (self._row(digit, width) for digit in range(len(DIGITS)))
        self.write(stacked([text(f"  {places}", FAINT), *rows]))

    def _row(self, digit: int, width: int) -> Content:
        cells = [
            text(str(digit), f"strike {FAINT}" if self._is_crossed_out(digit) else "bold") + " "
        ]
        for place in self._places:
            sign, style = _SIGNS[self._mark(digit, place)]
            is_here = (digit, place) == self._cursor
            cells.append(text(sign.center(width), "bold reverse $primary" if is_here else style))
        return Content().join(
            cell.stylize(Style.from_meta({"cell": (digit, place)}))
            for place, cell in enumerate(cells)
        )
