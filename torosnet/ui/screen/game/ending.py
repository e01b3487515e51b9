"""The end of a match: the verdict, and what to do next."""

from collections.abc import Iterator

from textual.content import Content

from torosnet import events
from torosnet.engine.views import Update, View
from torosnet.ui.present import messages, verdicts
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.game import people
from torosnet.ui.screen.widgets.basic import FAINT, Clickable, entitle, pressing, stacked, text

DETAILS_SHOWN = 2


class Ending(Clickable):
    def __init__(self) -> None:
        super().__init__()
        self.is_table_closed = False
        self._over: events.MatchOver | None = None
        self._could_rematch = False

    @property
    def is_final(self) -> bool:
        return not (self._over and self._over.resumable)

    def hear(self, update: Update) -> None:
        if isinstance(update.event, events.MatchOver):
            self._over, self._could_rematch = update.event, False
        self._could_rematch |= "rematch" in update.view.actions

    def show(self, view: View, choices: dict[str, str]) -> None:
        assert view.verdict
        winner = view.verdict.winner
        entitle(self, _cheer(view))
        self.set_class(winner is not None and winner == view.side, "-won")
        self.set_class(view.verdict.cheater is not None, "-foul")
        buttons = Content("   ").join(
            pressing(key, text(f" {key}  {does} ", "bold reverse $primary"))
            for key, does in choices.items()
        )
        headline = text(verdicts.headline(view.verdict), "bold")
        self.write(stacked([headline, *self._remarks(view), Content(), buttons]))

    def _remarks(self, view: View) -> Iterator[Content]:
        assert view.verdict
        if self._over and self._over.reason == "timeout":
            yield text(messages.took_too_long(view))
        details = list(verdicts.details(view.verdict))
        yield from map(text, details[:DETAILS_SHOWN])
        if len(details) > DETAILS_SHOWN:
            yield text(_("There is more in the review."))
        if not self.is_final:
            yield text(_("Nothing is lost: this match can be continued."))
        if sum(view.tally.values()) > 1:
            yield text(messages.tally(view), FAINT)
        if self.is_table_closed and self._could_rematch:
            gone = _("{name} has gone, so there is no rematch.", name=people.rival(view))
            yield text(gone, "$accent")
        elif view.rematch and "rematch" in view.actions:
            yield text(messages.rematch(view), "bold $accent")
        elif view.side in view.rematch and view.actions:
            yield text(messages.rematch(view), "$accent")


def _cheer(view: View) -> str:
    assert view.verdict
    if view.side and view.verdict.winner == view.side:
        return _("★ You win! ★")
    if view.verdict.verdict == "verified" and not view.verdict.winner:
        return _("A draw")
    return _("End of the match")
