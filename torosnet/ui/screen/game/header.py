"""The top line: the score, the round and the state of the link."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from torosnet.engine.views import View
from torosnet.ui.present import situation
from torosnet.ui.present.i18n import _, ngettext
from torosnet.ui.screen.game import people
from torosnet.ui.screen.widgets.basic import FAINT, TORO, VACA, Words, text


class Header(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self._score = Words(id="score")
        self._link = Words(id="link")

    def compose(self) -> ComposeResult:
        yield Words(Content.assemble(("Toros", TORO), " y ", ("Vacas", VACA)), id="brand")
        yield self._score
        yield self._link

    def show(self, view: View) -> None:
        if not (view.match and view.rules):
            return
        left, right = situation.sides(view)
        is_wide = self.screen.has_class("-wide")
        names = people.names(view, 20 if is_wide else 10)
        wins = f" {view.wins.get(left, 0)} – {view.wins.get(right, 0)} "
        parts = [Content.assemble(text(names[left]), (wins, "bold"), text(names[right]))]
        if view.rules.rounds > 1:
            number, rounds = situation.round_on_show(view).round, view.rules.rounds
            parts.append(text(_("round {round} of {rounds}", round=number, rounds=rounds), FAINT))
        self._score.write(Content("   ").join(parts))
        self._link.write(_link(view))


def _link(view: View) -> Content:
    if view.phase == "over":
        return Content()
    if view.phase == "paused":
        return text(_("○ paused"), "bold $warning")
    if view.friendly:
        return text(_("friendly match"), FAINT)
    if view.watchers:
        watching = ngettext("● {count} watching", "● {count} watching", len(view.watchers))
        return text(watching, "$success")
    return text(_("● connected"), "$success")
