"""One side's attempts at the other's secret."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content

from torosnet.core.rules import OTHER, Attempt, SideName, score
from torosnet.engine.views import View
from torosnet.ui.present import situation
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.game import people
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    TORO,
    VACA,
    Words,
    entitle,
    stacked,
    text,
    with_answers_coloured,
)

_NOTED = {"no": f"strike {FAINT}", "yes": f"underline {TORO}"}


class Board(Vertical):
    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._heading = Words(classes="heading")
        self._rows = Words()
        self._scroller = VerticalScroll(self._rows, can_focus=False)
        self._latest: object = None

    def compose(self) -> ComposeResult:
        yield self._heading
        yield self._scroller

    def turn_page(self, step: int) -> None:
        rows = step * (self._scroller.size.height - 1)
        self._scroller.scroll_relative(y=rows, animate=False, immediate=True)

    def show(
        self, view: View, side: SideName, *, secret: str | None = None, what_if: str | None = None
    ) -> None:
        """`secret` is the one being cracked, if we may see it. `what_if` is tried against it."""
        sheet = _Sheet(view, side, is_roomy=self.screen.has_class("-wide"))
        name = people.names(view)[side]
        entitle(
            self, _("Your attempts") if side == view.side else _("Attempts of {name}", name=name)
        )
        self.set_class(situation.guesser(view) == side, "-to-move")
        self._heading.write(sheet.heading(secret, what_if))
        rows = list(sheet.rows(what_if))
        self._rows.write(stacked(rows))
        latest = (len(rows), what_if, view.phase, self.screen.size)
        if latest != self._latest:
            self._latest = latest
            if lie := min(sheet.lies, default=None):
                self.call_after_refresh(self._scroller.scroll_to, y=lie - 2, animate=False)
            else:
                self._scroller.scroll_end(animate=False)


class _Sheet:
    """What is written on a board."""

    def __init__(self, view: View, side: SideName, *, is_roomy: bool) -> None:
        assert view.rules
        self._view, self._side, self._is_roomy = view, side, is_roomy
        self._length = view.rules.digits
        self._round = situation.round_on_show(view)
        self._hand = self._round.hand(side)
        self._is_current = self._round == view.round and not view.verdict
        is_pencilled = side == view.side and self._is_current
        self._marks = {(str(n.digit), n.place): n.mark for n in view.notes if is_pencilled}
        self.lies = situation.lies_told_to(view, side, self._round)

    def heading(self, secret: str | None, what_if: str | None) -> Content:
        is_ours = OTHER[self._side] == self._view.side
        secret = self._round.hand(OTHER[self._side]).secret or secret
        label = _("your secret") if is_ours else _("secret")
        hidden = text(("•" if is_ours else "?") * self._length, FAINT)
        heading = Content.assemble(
            (label, FAINT), " ", text(secret, "bold $accent") if secret else hidden
        )
        if not what_if:
            return heading
        supposing = text(_("if {number}", number=what_if), "$primary")
        gap = self._row(1, Attempt("0" * self._length, 0, 0)).cell_length + 2 - heading.cell_length
        return Content.assemble(heading, " " * max(gap, 1), supposing)

    def rows(self, what_if: str | None) -> Iterator[Content]:
        for number, attempt in enumerate(self._hand.attempts, 1):
            row = self._row(number, attempt)
            if lie := self.lies.get(number):
                told = _("✗ it was {true}!", true=lie.true) if lie.true else _("✗ impossible")
                row = Content.assemble(row, "  ", text(told, "bold reverse $error"))
            elif what_if:
                supposed = score(what_if, attempt.guess)
                sign = ("✓", "$success") if supposed == attempt else ("✗", "$error")
                row = Content.assemble(row, "  ", (supposed.answer, FAINT), " ", sign)
            yield row
        yield from self._last_row()

    def _last_row(self) -> Iterator[Content]:
        is_ours = self._side == self._view.side
        endings = {
            "cracked": text(_("Cracked!"), TORO),
            "gave_up": text(_("You gave up.") if is_ours else _("Gave up."), FAINT),
            "out_of_attempts": text(_("Out of attempts."), FAINT),
        }
        if self._hand.state in endings:
            yield endings[self._hand.state].pad_left(4)
        elif self._is_current:
            number = f"{len(self._hand.attempts) + 1:>2}  "
            if waiting := situation.unanswered(self._view, self._side):
                yield Content.assemble((number, FAINT), self._guess(waiting), ("  …", FAINT))
            elif situation.guesser(self._view) == self._side:
                yield Content.assemble((number, FAINT), self._guess("_" * self._length))

    def _row(self, number: int, attempt: Attempt) -> Content:
        answer = with_answers_coloured(text(attempt.answer))
        row = Content.assemble((f"{number:>2}  ", FAINT), self._guess(attempt.guess), "  ", answer)
        if not self._is_roomy:
            return row
        blanks = " " * (self._length - attempt.bulls - attempt.cows)
        pegs = (("●" * attempt.bulls, TORO), ("○" * attempt.cows, VACA), blanks)
        return Content.assemble(row, "  ", *pegs)

    def _guess(self, guess: str) -> Content:
        return Content(" " if self._is_roomy else "").join(
            text(digit, _NOTED.get(self._marks.get((digit, place), ""), "bold"))
            for place, digit in enumerate(guess, 1)
        )
