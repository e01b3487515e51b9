"""Small questions over a screen. Each gives None when it is closed with Esc."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static
from textual.widgets.option_list import Option

from torosnet.errors import TorosnetError
from torosnet.ui.present import messages
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.widgets.basic import (
    KeyBar,
    LineInput,
    Menu,
    TextBlock,
    TooSmall,
    stacked,
    text,
)

Result = TypeVar("Result")


class Dialog(ModalScreen[Result | None]):
    """A titled box over a screen. A subclass gives its `body`."""

    # Textual would look for a relative path beside each subclass.
    CSS_PATH = Path(__file__).with_name("dialogs.tcss")
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "close")]

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def body(self) -> ComposeResult:
        yield from ()

    def keys(self) -> dict[str, str]:
        return {"enter": _("choose"), "escape": _("back")}

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = text(self._heading)
            yield from self.body()
            yield KeyBar()
        yield TooSmall()

    def on_mount(self) -> None:
        self.query_one(KeyBar).show(self.keys())

    def answer(self, result: Result | None) -> None:
        # A key that is held down would answer twice.
        if self.is_active:
            self.dismiss(result)

    def action_close(self) -> None:
        self.answer(None)


class Choose(Dialog[Result]):
    """A list of labels, each with its result, under any lines of explanation."""

    def __init__(
        self, heading: str, choices: Iterable[tuple[str, Result]], above: Sequence[Content] = ()
    ) -> None:
        super().__init__(heading)
        self._choices, self._above = list(choices), above

    def body(self) -> ComposeResult:
        if self._above:
            yield Static(stacked([*self._above, Content()]))
        yield Menu(*(Option(text(label)) for label, _result in self._choices))

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        self.answer(self._choices[event.option_index][1])


class Ask(Dialog[Result]):
    """A question with a typed answer. `read` makes it the result, or raises an objection."""

    def __init__(
        self, heading: str, question: str, read: Callable[[str], Result], start: str = ""
    ) -> None:
        super().__init__(heading)
        self._question, self._read, self._start = question, read, start

    def body(self) -> ComposeResult:
        yield Static(text(self._question))
        yield LineInput(self._start, most=200)
        yield Static(classes="objection")

    def keys(self) -> dict[str, str]:
        return {"enter": _("accept"), "escape": _("back")}

    def on_input_submitted(self, event: LineInput.Submitted) -> None:
        try:
            if event.value.strip():
                self.answer(self._read(event.value))
        except TorosnetError as error:
            self.query_one(".objection", Static).update(text(messages.error(error)))


class Notice(Dialog[None]):
    """Something to read, which scrolls if it is long."""

    BINDINGS: ClassVar[list[BindingType]] = [("enter", "close")]

    def __init__(self, heading: str, lines: Sequence[Content]) -> None:
        super().__init__(heading)
        self._text = TextBlock(stacked(lines))

    def body(self) -> ComposeResult:
        yield VerticalScroll(self._text)

    def keys(self) -> dict[str, str]:
        return {"escape": _("back")}


class Page(Notice):
    """A notice that takes the whole width."""

    def keys(self) -> dict[str, str]:
        return {"↑↓": _("scroll"), "escape": _("back")}
