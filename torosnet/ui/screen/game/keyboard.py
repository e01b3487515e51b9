"""What each key does at a table. Whatever reaches beyond the widgets is given back as a `Choice`.

Textual's bindings would be carried out later than digits, and so out of order for a fast typist.
"""

from textual.events import Key

from torosnet import actions
from torosnet.engine.views import View
from torosnet.ui.present import situation
from torosnet.ui.screen.game import menus, people
from torosnet.ui.screen.game.draft import is_secret, is_wanted
from torosnet.ui.screen.game.layout import Layout
from torosnet.ui.screen.game.menus import Choice
from torosnet.ui.screen.game.notes import STEPS
from torosnet.ui.screen.game.prose import Prose
from torosnet.ui.screen.widgets.basic import text_of

_PAGES = {"pageup": -1, "pagedown": 1}
_AT_THE_END: dict[str, Choice] = {"r": actions.Rematch(), "v": "review", "q": "get_up"}


class Keyboard:
    def __init__(self, table: Layout) -> None:
        self.prose = Prose()
        self._table, self._draft = table, table.draft

    def press(self, event: Key, view: View) -> Choice | None:
        """None if the key means nothing now, and "stay" if there is nothing more to do."""
        self._draft.follow(view)
        key, character = event.key.lower(), event.character or ""
        if self._table.talk.audience:
            return self._chat_key(event, view)
        if self.prose.takes(event, has_digits=bool(self._draft.digits)):
            return "stay"
        return (
            self._draft_key(key, character, view)
            or self._notes_key(key, view)
            or self._ending_key(key, view)
            or self._table_key(key, view)
            or self._stray_key(character, view)
        )

    def _draft_key(self, key: str, character: str, view: View) -> Choice | None:
        if not is_wanted(view):
            return None
        teammate = people.teammates(view).get(key)
        if character.isdecimal():
            self._draft.type(character, view)
        elif key == "backspace":
            self._draft.rub_out()
        elif key in ("delete", "ctrl+u"):
            self._draft.clear()
        elif key == "enter":
            return self._enter(view) or "stay"
        elif teammate and teammate.proposal:
            return actions.Propose(teammate.proposal)
        elif key == "p" and situation.is_conferring(view) and "guess" in view.actions:
            backed = None if self._draft.digits else situation.our_proposal(view)
            if guess := backed or self._draft.take(view):
                return actions.Guess(guess)
        else:
            return None
        return "stay"

    def _enter(self, view: View) -> actions.Action | None:
        if is_secret(view):
            self._table.glimpse.hide()
            if not self._draft.digits:
                return actions.Secret()
        if situation.is_guess_on_its_way(view) or not (number := self._draft.take(view)):
            return None
        # A lone player is a team of one, whose proposal is played as soon as it may be.
        return actions.Secret(number) if is_secret(view) else actions.Propose(number)

    def _notes_key(self, key: str, view: View) -> Choice | None:
        notes = self._table.notes
        pencil = {"space": notes.change_mark, "x": notes.cross_out, "u": notes.undo}
        if "note" not in view.actions or key not in (*STEPS, *pencil):
            return None
        notes.show(view)
        if len(key) == 1:
            self.prose.may_have_begun(notes.way_back())
        notes.move(key) if key in STEPS else pencil[key]()
        return "stay"

    def _ending_key(self, key: str, view: View) -> Choice | None:
        offered = menus.ending_keys(view, is_final=self._table.ending.is_final)
        return _AT_THE_END[key] if view.verdict and key in offered else None

    def _table_key(self, key: str, view: View) -> Choice | None:
        table = self._table
        if key == "enter" and "start" in view.actions:
            return actions.Start()
        if key == "question_mark":
            return "help"
        if key in ("escape", "q"):
            return "menu" if view.match else "get_up"
        if key == "s":
            return self._show_or_hide_the_secret(view)
        if key == "i" and self._draft.is_whole_guess(view):
            table.shows_what_if = not table.shows_what_if
        elif key == "c" and menus.can_chat(view):
            table.talk.open("team" if situation.has_team(view) else "all")
        elif key in _PAGES:
            for board in table.boards:
                board.turn_page(_PAGES[key])
        else:
            return None
        return "stay"

    def _show_or_hide_the_secret(self, view: View) -> Choice:
        glimpse = self._table.glimpse
        if glimpse.secret is not None:
            glimpse.hide()
        elif is_secret(view):
            glimpse.show("")
        else:
            return actions.Peek()
        return "stay"

    def _stray_key(self, character: str, view: View) -> Choice | None:
        if not (character.isalpha() and view.match and view.side and view.actions):
            return None
        self.prose.begin()
        # The sentence may have begun with an s.
        self._table.glimpse.hide()
        if menus.can_chat(view):
            self._table.talk.say_how_to_chat()
        return "stay"

    def _chat_key(self, event: Key, view: View) -> Choice | None:
        talk = self._table.talk
        if event.key in ("enter", "escape"):
            if (written := talk.close()) and event.key == "enter":
                return written
        elif event.key in ("tab", "shift+tab"):
            talk.open("team" if talk.audience == "all" and situation.has_team(view) else "all")
        elif event.key in _PAGES:
            talk.turn_page(_PAGES[event.key])
        elif typed := text_of(event):
            talk.line.insert_text_at_cursor(typed)
        else:
            return None
        return "stay"
