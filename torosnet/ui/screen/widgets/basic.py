"""What every screen is made of. Text goes in as `Content`, so it is never read as markup."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Input, Static
from textual.widgets.option_list import Option

from torosnet.ui.present import pegs
from torosnet.ui.present.i18n import _, as_name, as_text
from torosnet.ui.screen import themes
from torosnet.ui.screen.textual_patches import PatchedOptionList

FAINT = "$secondary"
TORO, VACA = "bold $success", "bold $warning"
# Middle tones, which show on a light and on a dark background.
_PEG_TONES = "#e5484d #3e8ef7 #30a46c #c99a06 #a367e0 #f07a2b #12a5b8 #e457ad #8d8d8d #ad7f58"
_PEG_COLOURS = dict(zip(pegs.SHAPES, _PEG_TONES.split(), strict=True))
_NO_CONTROLS = r"[^\x00-\x1f\x7f-\x9f]*"


class SwitchTheme(Message):
    """Asks the application to switch between light and dark."""


@dataclass
class SetWindowTitle(Message):
    """Asks the application to put this before its name, in the title of the terminal's window."""

    news: str = ""


def text(words: str, style: str = "") -> Content:
    return Content.styled(as_text(words), style) if style else Content(as_text(words))


def text_of(event: events.Key) -> str:
    """What a key types. Textual's `is_printable` leaves out joiners and the newest emoji."""
    character = event.character or ""
    return character if re.fullmatch(_NO_CONTROLS, character) else ""


def stacked(lines: Iterable[Content]) -> Content:
    return Content("\n").join(lines)


def clipped(name: str, width: int) -> str:
    return text(as_name(name)).truncate(width, ellipsis=True).plain


def with_answers_coloured(line: Content) -> Content:
    for found in re.finditer(r"\b(\dT)(\dV)\b", line.plain):
        for part, style in ((1, TORO), (2, VACA)):
            line = line.stylize(FAINT if found[part][0] == "0" else style, *found.span(part))
    return line


def with_pegs_coloured(line: Content) -> Content:
    for at, character in enumerate(line.plain):
        if colour := _PEG_COLOURS.get(character):
            line = line.stylize(colour, at, at + 1)
    return line


def key_hint(key: str, does: str) -> Content:
    """A key and what it does. In a `Clickable`, a click on it presses the key."""
    label = Content.assemble((_key_name(key), "bold $accent"), " ", text(does))
    return label.stylize(Style.from_meta({"key": key}))


def button(key: str, does: str) -> Content:
    """Like `key_hint`, but it stands out."""
    label = text(f" {_key_name(key)}  {does} ", "bold reverse $primary")
    return label.stylize(Style.from_meta({"key": key}))


def _key_name(key: str) -> str:
    names = {"enter": _("Enter"), "escape": "Esc", "question_mark": "?", "plus": "+", "tab": "Tab"}
    return names.get(key, key)


class TextBlock(Static):
    """Text that is laid out and painted again only when it has changed."""

    def write(self, content: Content) -> None:
        if not (isinstance(self.content, Content) and content.is_same(self.content)):
            self.update(content)
            if self.styles.auto_dimensions:
                # Textual keeps the old size if text changes again before its layout is finished.
                self.call_after_refresh(self.refresh, layout=True)


def set_title(widget: Widget, title: str) -> None:
    """Setting a title repaints the whole widget, even if it is the same title."""
    if widget.border_title != text(title).markup:
        widget.border_title = text(title)


class Clickable(TextBlock):
    """Text in which a click on a key's label presses that key."""

    ALLOW_SELECT = False

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            event.stop()
            self.app.simulate_key(key)


class KeyBar(Clickable):
    """The bottom line: the keys that do something now."""

    def show(self, keys: dict[str, str]) -> None:
        self.write(Content("   ").join(key_hint(*each) for each in keys.items()))


class Menu(PatchedOptionList):
    """A list of choices that can change under the cursor."""

    @property
    def chosen(self) -> str | None:
        return self.highlighted_option.id if self.highlighted_option else None

    def offer(self, options: Iterable[Option | None], cursor: str | None = None) -> None:
        self.set_options(options)
        enabled = [option.id for option in self.options if not option.disabled]
        if target := (cursor if cursor in enabled else next(iter(enabled), None)):
            self.highlighted = self.get_option_index(target)


class LineInput(Input):
    """A line to type in, which takes no control character, even pasted."""

    def __init__(self, value: str = "", *, most: int) -> None:
        super().__init__(value, max_length=most, restrict=_NO_CONTROLS)
        self.cursor_blink = False

    def on_key(self, event: events.Key) -> None:
        if not event.is_printable and (typed := text_of(event)):
            self.insert_text_at_cursor(typed)


class TooSmall(Static):
    """Covers its screen while the window is too small. The stylesheet decides when."""

    def render(self) -> Content:
        return text(
            _(
                "This window is too small. Make it at least {width}×{height}. Nothing is lost.",
                width=themes.MIN_WIDTH,
                height=themes.MIN_HEIGHT,
            )
        )
