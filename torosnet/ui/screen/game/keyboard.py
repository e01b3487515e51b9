"""What each key does in a match. Whatever reaches beyond the widgets is returned as a `Choice`.

Textual's bindings would be carried out later than digits, and so out of order for a fast typist.
"""

from textual.events import Key

from torosnet import actions
from torosnet.ui.present import situation
from torosnet.ui.present.presenter import Presenter
from torosnet.ui.screen.game import choices
from torosnet.ui.screen.game.chat import can_chat, teammates
from torosnet.ui.screen.game.choices import Choice
from torosnet.ui.screen.game.layout import Layout
from torosnet.ui.screen.widgets import pages
from torosnet.ui.screen.widgets.basic import text_of

_PAGES = {"pageup": -1, "pagedown": 1}


class Keyboard:
    """Sends each key to the chat, the notes or the draft, or turns it into a choice."""

    def __init__(self, presenter: Presenter, layout: Layout) -> None:
        self._presenter, self._layout = presenter, layout
        self._draft, self._chat, self._peek = presenter.draft, layout.chat, layout.peek

    def press(self, event: Key) -> Choice | None:
        """None if the key means nothing here, and is left to Textual."""
        view, key, typed = self._presenter.view, event.key.lower(), text_of(event)
        if self._chat.audience:
            return self._chat_key(key, typed)
        if "note" in view.actions and self._layout.notes.press(key, view):
            return "done"
        if control := choices.buttons(self._presenter).get(key):
            return choices.choice_for(control, self._presenter)
        return self._draft_key(key, typed) or self._other_key(key) or self._letter(typed)

    def type(self, typed: str) -> None:
        """Text that is typed or pasted. While a secret is asked for, no digit reaches the chat."""
        if self._draft.is_secret and any(map(str.isdecimal, typed)):
            self._chat.close()
        if self._chat.audience:
            self._chat.line.insert_text_at_cursor(typed)
        elif self._draft.is_wanted:
            self._draft.type(typed)

    def _chat_key(self, key: str, typed: str) -> Choice | None:
        chat = self._chat
        if key in ("enter", "escape"):
            if (written := chat.finish()) and key == "enter":
                return written
        elif key in ("tab", "shift+tab"):
            chat.open(self._presenter.view, to_all=chat.audience == "team")
        elif key in _PAGES:
            chat.turn_page(_PAGES[key])
        elif typed:
            self.type(typed)
        else:
            return None
        return "done"

    def _draft_key(self, key: str, typed: str) -> Choice | None:
        view, draft = self._presenter.view, self._draft
        if not draft.is_wanted:
            return None
        if typed.isdecimal():
            draft.type(typed)
        elif key == "backspace":
            draft.erase()
        elif key in ("delete", "ctrl+u"):
            draft.clear()
        elif key == "i" and draft.guess:
            draft.shows_what_if = not draft.shows_what_if
        elif key == "enter":
            if draft.is_secret:
                self._peek.hide()
            if not situation.is_guess_on_its_way(view):
                return draft.submit() or "done"
        elif (teammate := teammates(view).get(key)) and teammate.proposal:
            return actions.Propose(teammate.proposal)
        elif key == "p" and any(each.action == "guess" for each in self._presenter.controls):
            backed = None if draft.digits else situation.our_proposal(view)
            if guess := backed or draft.take():
                return actions.Guess(guess)
        else:
            return None
        return "done"

    def _other_key(self, key: str) -> Choice | None:
        view = self._presenter.view
        if key == "question_mark":
            return pages.keys_and_rules(has_team=situation.has_team(view))
        if key in ("escape", "q"):
            return "menu" if view.match else actions.Quit()
        if key == "s" and self._peek.is_on:
            self._peek.hide()
        elif key == "s" and (self._draft.is_secret or "peek" in view.actions):
            return actions.Peek()
        elif key == "h" and "hint" in view.actions:
            # Advice about a complete draft would be shown instead of the hint.
            if self._draft.what_if:
                self._draft.clear()
            return actions.Hint()
        elif key == "n" and "copy_hint" in view.actions:
            return actions.CopyHint()
        elif key == "c" and "correct" in view.actions:
            return choices.correction(view)
        elif key == "c" and can_chat(view):
            self._chat.open(view)
        elif key in _PAGES:
            for board in self._layout.boards:
                board.turn_page(_PAGES[key])
        # At the end, a second `r` must not open the chat.
        elif not (key == "r" and view.phase == "over"):
            return None
        return "done"

    def _letter(self, typed: str) -> Choice | None:
        """A letter that is no key starts a line of chat, unless a number is being typed."""
        if not (typed.isalpha() and can_chat(view := self._presenter.view)):
            return None
        # If the chat line began with an s, that key has uncovered the secret.
        self._peek.hide()
        if self._draft.digits or self._draft.is_secret:
            self._chat.say_how_to_chat()
        else:
            self._chat.open(view)
            self.type(typed)
        return "done"
