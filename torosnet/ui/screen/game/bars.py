"""The lines above and below the boards: the score and the clock, and the number being typed."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from torosnet.ui.present import pegs
from torosnet.ui.present.presenter import Presenter
from torosnet.ui.present.status import Advice, Status
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    TORO,
    VACA,
    TextBlock,
    clipped,
    set_title,
    stacked,
    text,
    with_answers_coloured,
    with_pegs_coloured,
)


class Header(Horizontal):
    """Draws the presenter's header and clock."""

    def __init__(self) -> None:
        super().__init__()
        self._score, self._link = TextBlock(id="score"), TextBlock(id="link")

    def compose(self) -> ComposeResult:
        yield TextBlock(Content.assemble(("Toros", TORO), " y ", ("Vacas", VACA)), id="brand")
        yield self._score
        yield self._link

    def show(self, presenter: Presenter) -> None:
        header, clock = presenter.header, presenter.clock
        if not header.scores:
            self._score.write(text(header.round))
            self._link.write(text(clock, "bold $accent"))
            return
        width = 20 if self.screen.has_class("-wide") else 10
        left, right = (clipped(score.name, width) for score in header.scores)
        points = " – ".join(score.points for score in header.scores)
        score = Content.assemble(left, (f" {points} ", "bold"), right)
        self._score.write(Content.assemble(score, "   ", text(header.round, FAINT)))
        sign, style = (
            ("○", "bold $warning") if presenter.status.tone == "paused" else ("●", "$success")
        )
        link = text(header.link and f"{sign} {header.link}", style)
        self._link.write(text(clock and f"{clock}  ", "bold $accent") + link)


_STYLES = {
    "asking": "bold $accent",
    "paused": "bold $warning",
    "usual": FAINT,
    "warning": "bold $warning",
    "error": "bold $error",
}


class Prompt(Horizontal):
    """Draws the presenter's draft, status and advice."""

    def __init__(self) -> None:
        super().__init__()
        self._boxes, self._status = TextBlock(id="boxes"), TextBlock(id="status")

    def compose(self) -> ComposeResult:
        yield self._boxes
        yield self._status

    def show(self, presenter: Presenter, *, shows_secret: bool) -> None:
        draft, status, advice = presenter.draft, presenter.status, presenter.advice
        digits = draft.digits if draft.answering else pegs.written(draft.digits, draft.rules)
        if draft.is_secret and not shows_secret:
            digits = "•" * len(digits)
        edge = "$accent" if status.tone == "asking" else FAINT
        self._boxes.display = draft.is_wanted
        labels = "TV" if draft.answering else " " * draft.length
        self._boxes.write(with_pegs_coloured(_boxes(digits, labels, edge)))
        said: list[Status | Advice] = [status] if advice.tone == "hint" else [status, advice]
        lines = (text(each.text, _STYLES.get(each.tone, "")) for each in said)
        self._status.write(with_pegs_coloured(stacked(lines)))


class HintPanel(TextBlock):
    """Draws the advice while it is a hint, under the name of its technique."""

    def show(self, advice: Advice) -> None:
        self.display = advice.tone == "hint"
        if self.display:
            set_title(self, advice.title)
            self.write(with_pegs_coloured(with_answers_coloured(text(advice.text))))


def _boxes(digits: str, labels: str, edge: str) -> Content:
    rows = [Content()] * 3
    for place, digit in enumerate(digits.ljust(len(labels))):
        is_next = place == len(digits)
        top, side, bottom = ("┏━━━┓", "┃", "┗━━━┛") if is_next else ("╭───╮", "│", "╰───╯")
        middle = Content.assemble((side, edge), (f" {digit}{labels[place]}", "bold"), (side, edge))
        box = (text(top, edge), middle, text(bottom, edge))
        rows = [row + part for row, part in zip(rows, box, strict=True)]
    return stacked(rows)
