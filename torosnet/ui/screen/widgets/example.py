"""The game in one worked guess, to be read while nothing else is going on."""

from textual.content import Content

from torosnet.ui.present.i18n import _
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    TORO,
    VACA,
    TextBlock,
    set_title,
    stacked,
    text,
    with_answers_coloured,
)


class Example(TextBlock):
    """A secret, a guess and its answer, with what T and V mean."""

    def on_mount(self) -> None:
        self.show()

    def show(self) -> None:
        set_title(self, _("How to play"))
        self.write(_example())


def _example() -> Content:
    styles = (VACA, TORO, "", VACA)
    rows = {
        _("secret"): text("4 2 7 1"),
        _("your guess"): Content(" ").join(map(text, "1234", styles)),
        "": Content(" ").join(map(text, "VT V", styles)),
        _("answer"): with_answers_coloured(text("1T2V")),
    }
    return stacked(
        [
            *(Content.assemble((f"{label:<12}", FAINT), row) for label, row in rows.items()),
            Content(),
            text(_("T, a toro: a right digit in the right place.")).stylize(TORO, 0, 1),
            Content(),
            text(_("V, a vaca: a right digit in a wrong place.")).stylize(VACA, 0, 1),
        ]
    )
