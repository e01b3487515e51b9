"""The standings of this computer's matches: today, this month and of all time."""

import asyncio
from datetime import date
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets.option_list import Option

from torosnet import dates
from torosnet.core.standings import champions
from torosnet.store.data_dir import DataDir
from torosnet.store.tallies import Tallies
from torosnet.ui.present.i18n import _, ngettext
from torosnet.ui.reports import standings
from torosnet.ui.screen.widgets.basic import FAINT, Menu, TextBlock, stacked, text
from torosnet.ui.screen.widgets.dialogs import Dialog, Notice
from torosnet.verifier.standings import score_some_earlier_matches

NAME_WIDTH = 16


async def results_of(data_dir: DataDir) -> Tallies:
    """Matches that have no stored result are verified first, in batches so that keys still work."""
    while score_some_earlier_matches(data_dir):  # noqa: ASYNC110
        await asyncio.sleep(0)
    return data_dir.tallies


def leader(results: Tallies) -> str | None:
    rows = results.table()
    if not (best := champions(rows)):
        return None
    names = standings.names(rows, NAME_WIDTH)
    if len(best) > 1:
        return _("Level at the top: {names}.", names=", ".join(names[row.key] for row in best[:3]))
    return ngettext(
        "{name} leads, with {count} point.",
        "{name} leads, with {count} points.",
        best[0].points,
        name=names[best[0].key],
    )


class StandingsPage(Dialog[None]):
    """The arrows change the period, and Enter opens a player's streaks and head-to-head."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", priority=True),
        Binding("right,tab", "turn(1)", priority=True),
    ]

    def __init__(self, results: Tallies) -> None:
        super().__init__(_("Standings"))
        today = date.today()
        self._periods = [
            (_("All time"), None),
            (_("This month"), dates.start_of(today.replace(day=1))),
            (_("Today"), dates.start_of(today)),
        ]
        self._results, self._period = results, 0
        self._top, self._menu = TextBlock(), Menu()

    def body(self) -> ComposeResult:
        yield from (self._top, self._menu)

    def keys(self) -> dict[str, str]:
        return {"←→": _("period"), "enter": _("see the player"), "escape": _("back")}

    def on_mount(self) -> None:
        self.action_turn(0)

    def action_turn(self, step: int) -> None:
        self._period = (self._period + step) % len(self._periods)
        rows = self._results.table(self._periods[self._period][1])
        heading, *lines = standings.lines(rows, NAME_WIDTH)
        tabs = Content("  ").join(
            text(f" {label} ", "bold reverse $primary" if number == self._period else FAINT)
            for number, (label, _since) in enumerate(self._periods)
        )
        self._top.write(stacked([tabs, Content(), text(f" {heading}", FAINT)]))
        self._menu.offer(Option(text(line), row.key) for line, row in zip(lines, rows, strict=True))

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        assert event.option_id
        rows = self._results.table()
        lines = standings.career(self._results.career(event.option_id), rows)
        self.app.push_screen(Notice(standings.names(rows)[event.option_id], [*map(text, lines)]))
