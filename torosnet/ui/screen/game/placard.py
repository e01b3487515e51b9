"""A guess or an answer in type that can be read across a table."""

from textual.content import Content

from torosnet.core.rules import Rules
from torosnet.ui.present import pegs
from torosnet.ui.present.paper import Placard
from torosnet.ui.screen.widgets.basic import (
    TORO,
    VACA,
    TextBlock,
    stacked,
    text,
    with_pegs_coloured,
)

_LETTERS = "0123456789TV"
# Each letter is three dots wide, and is followed by a gap of one.
_FONT = (
    "###  #  ### ### # # ### ### ### ### ### ### # # ",
    "# # ##    #   # # # #   #     # # # # #  #  # # ",
    "# #  #  ### ### ### ### ###   # ### ###  #  # # ",
    "# #  #  #     #   #   # # #   # # #   #  #  # # ",
    "### ### ### ###   # ### ###   # ### ###  #   #  ",
)
_PITCH = 4


class LargeType(TextBlock):
    """Draws a `Placard` as large as the room allows: its answer, or its guess if it has none."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Placard | None, Rules] = (None, Rules())

    def show(self, placard: Placard | None, rules: Rules) -> None:
        self._shown = placard, rules
        lines = self._lines(placard, rules) if placard else []
        self.write(with_pegs_coloured(stacked([*lines, *map(text, pegs.keys(rules))])))

    def on_resize(self) -> None:
        self.show(*self._shown)

    def _lines(self, placard: Placard, rules: Rules) -> list[Content]:
        guess = pegs.written(placard.guess, rules)
        letters = placard.answer or guess
        styles = [TORO, TORO, VACA, VACA] if placard.answer else ["bold"] * len(letters)
        # A character is about twice as tall as it is wide.
        wide = max(1, (self.size.width + 1) // (_PITCH * len(letters)))
        tall = max(1, min((wide + 1) // 2, (self.size.height - 3) // len(_FONT)))
        wide = min(wide, 3 * tall)
        lines = [text(" ".join(guess), "bold"), Content()] if placard.answer else []
        for row in _FONT:
            dots = (
                text(_dots(each, row, wide), style)
                for each, style in zip(letters, styles, strict=True)
            )
            lines += [Content(" " * wide).join(dots)] * tall
        return lines


def _dots(letter: str, row: str, wide: int) -> str:
    """A peg is a block of its own shape."""
    if letter not in _LETTERS:
        return letter * wide * (_PITCH - 1)
    start = _LETTERS.index(letter) * _PITCH
    # A space at the end of a line would be dropped when the line is centred.
    return "".join(
        ("█" if dot == "#" else "\N{NO-BREAK SPACE}") * wide
        for dot in row[start : start + _PITCH - 1]
    )
