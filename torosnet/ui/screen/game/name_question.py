"""Asks whether a phone may have the name that it gave."""

from torosnet import actions, events
from torosnet.ui.present import name_questions
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.widgets.basic import text
from torosnet.ui.screen.widgets.dialogs import Choose


class NameQuestion(Choose[actions.Allow | actions.Deny]):
    """No comes first, since an Enter may be meant for something else. Esc is a no too."""

    def __init__(self, asked: events.NameAsked) -> None:
        self.player = asked.player
        choices: list[tuple[str, actions.Allow | actions.Deny]] = [
            (_("No"), actions.Deny(self.player)),
            (allowing(self.player), actions.Allow(self.player)),
        ]
        said = [*map(text, name_questions.question(asked))]
        super().__init__(_("Do you agree?"), choices, said)
        self._is_withdrawn = False

    def action_close(self) -> None:
        self.answer(actions.Deny(self.player))

    def withdraw(self) -> None:
        """If another dialog is over this one, it closes when it comes to the top."""
        self._is_withdrawn = True
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        if self._is_withdrawn:
            self.answer(None)


def allowing(name: str) -> str:
    return _("Let that phone play as {name}", name=name)
