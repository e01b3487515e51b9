"""The end of a match: the verdict, and what to do next."""

from textual.content import Content

from torosnet.ui.present.ending import Ending
from torosnet.ui.present.i18n import _
from torosnet.ui.present.status import Status
from torosnet.ui.screen.widgets.basic import FAINT, Clickable, set_title, stacked, text

DETAILS_SHOWN = 2


class EndingPanel(Clickable):
    """Draws an `Ending`, with any word on a rematch, and the buttons."""

    def show(self, ending: Ending, status: Status, buttons: Content) -> None:
        set_title(self, f"★ {ending.title} ★" if ending.result == "won" else ending.title)
        self.set_class(ending.result == "won", "-won")
        self.set_class(ending.has_cheater, "-cheated")
        lines = [text(ending.headline, "bold"), *map(text, ending.details[:DETAILS_SHOWN])]
        if len(ending.details) > DETAILS_SHOWN:
            lines.append(text(_("There is more in the review.")))
        lines += (text(remark, FAINT) for remark in ending.remarks)
        if status.text:
            lines.append(
                text(status.text, "bold $accent" if status.tone == "asking" else "$accent")
            )
        self.write(stacked([*lines, Content(), buttons]))
