"""What is only read: a worked example, the rules, the keys and a review."""

import asyncio
from collections.abc import Iterator

from textual.content import Content

from torosnet.core.verdict import Verdict
from torosnet.engine.views import View
from torosnet.ui.present import messages, verdicts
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
    with_pegs_coloured,
)
from torosnet.ui.screen.widgets.dialogs import Page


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


def rules() -> Page:
    return Page(_("How to play"), list(_rules()))


def keys_and_rules(*, has_team: bool) -> Page:
    keys = {
        "0-9": _("type a guess or a secret, even while you wait"),
        _("Enter"): _("play it; out of turn, it waits for your turn"),
        "i": _("show or hide what your attempts would have scored if it were the secret"),
        "h": _("get a hint, where they are allowed; press it again for more"),
        "n": _("copy what the hint has found into the notes"),
        "s": _("see your secret for a moment"),
        "← ↑ ↓ →": _("move over the notes, which only you fill in"),
        _("Space"): _("change a mark: ✗ not here, ? maybe, ✓ here"),
        "x": _("cross out the cursor's digit in every place"),
        "u": _("undo your last mark, while the cursor shows"),
        "c": _("chat; a letter that is no key opens it too"),
        _("PgUp PgDn"): _("scroll the boards; with the chat open, the chat"),
        "Esc": _("open the menu, to give up, resign or stop for now"),
    }
    if has_team:
        keys |= {
            _("Enter"): _("propose it; it is played when everyone backs it"),
            "a b": _("back a teammate's proposal"),
            "p": _("as the captain, play without waiting for agreement"),
        }
    rows = [Content.assemble((f"{key:>11}  ", "bold $accent"), does) for key, does in keys.items()]
    return Page(_("How to play"), [*rows, Content(), *_rules()])


class Review(Page):
    """A verdict, and then the coach's review of each attempt, once it is computed."""

    def __init__(self, played: Verdict | View) -> None:
        """A view is that of a puzzle, which has no verdict."""
        self._played = played
        self._opening: list[Content] = []
        if isinstance(played, Verdict):
            headline, details = verdicts.headline(played), verdicts.details(played)
            self._opening = [text(headline, "bold"), *map(text, details), Content()]
        super().__init__(_("Review"), [*self._opening, text(_("Thinking it over…"))])

    def on_mount(self) -> None:
        self.run_worker(self._fill())

    async def _fill(self) -> None:
        lines = await asyncio.to_thread(_review_of, self._played)
        self._text.write(stacked([*self._opening, *map(_coloured, lines)]))


def _review_of(played: Verdict | View) -> list[str]:
    from torosnet.ui.reports import review  # It loads NumPy.

    return list(review.lines(played))


def _rules() -> Iterator[Content]:
    return map(_coloured, "\n\n".join(messages.how_to_play()).splitlines())


def _coloured(line: str) -> Content:
    return with_pegs_coloured(with_answers_coloured(text(line)))
