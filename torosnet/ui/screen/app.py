"""The application: its looks, its window, and the way from the front door to a table and back."""

from typing import TYPE_CHECKING, ClassVar

from textual.app import App
from textual.binding import Binding, BindingType

from torosnet.errors import TorosnetError
from torosnet.runtime.options import Options
from torosnet.store import preferences
from torosnet.store.data_dir import DataDir
from torosnet.ui.present.i18n import _, as_text
from torosnet.ui.screen import themes

if TYPE_CHECKING:
    from torosnet.runtime.factory import MakeSession
    from torosnet.runtime.session import Session

_KEEP_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b[23;0t"


class TorosApp(App[None]):
    """`first` is a table to open at, with the way to lay it again. Without it: the front door."""

    CSS_PATH = "screen.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", priority=True)]
    # Each screen gets the class of the last threshold that it reaches.
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (themes.MIN_WIDTH, "-usual"), (116, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-flat"), (themes.MIN_HEIGHT, "-low"), (32, "-tall")]  # noqa: RUF012

    def __init__(
        self,
        data_dir: DataDir,
        options: Options,
        first: "tuple[MakeSession, Session] | None",
    ) -> None:
        super().__init__(ansi_color=True if themes.is_colourless() else None)
        self.data_dir, self.options = data_dir, options
        self.session: Session | None = None
        self.failure: Exception | None = None
        self.was_interrupted = False
        self._first = first
        self._window_title = ""
        for theme in themes.THEMES:
            self.register_theme(theme)
        self.theme = themes.first_theme()

    def on_mount(self) -> None:
        self._tell_terminal(_KEEP_TITLE)
        self.name_window()
        if self._first:
            self.run_worker(self._play_and_exit(*self._first))
        else:
            from torosnet.ui.screen.menu.main_menu import MainMenu

            self.push_screen(MainMenu())

    def on_unmount(self) -> None:
        # A terminal that keeps no stack of titles is left with none, rather than with "Your turn".
        self._tell_terminal(f"\x1b]2;\x07{_RESTORE_TITLE}")

    def name_window(self, news: str | None = None) -> None:
        title = " · ".join(filter(None, [news, _("Toros y Vacas")]))
        if title != self._window_title:
            self._window_title = title
            self._tell_terminal(f"\x1b]2;{as_text(title)}\x07")

    def switch_theme(self) -> None:
        if not themes.is_colourless():
            self.theme = themes.other_theme(self.theme)
            try:
                preferences.remember("theme", self.theme)
            except TorosnetError:
                self.bell()

    def interrupt(self) -> None:
        self.was_interrupted = True
        self.exit()

    async def action_quit(self) -> None:
        """In mid-match, the first Ctrl-C asks what to do with the match."""
        if not getattr(self.screen, "asks_before_quitting", lambda: False)():
            self.interrupt()

    async def _play_and_exit(self, make: "MakeSession", session: "Session") -> None:
        from torosnet.ui.screen.menu.play import visit

        try:
            await visit(self, make, session)
        except TorosnetError as error:
            self.failure = error
        self.exit()

    def _tell_terminal(self, sequence: str) -> None:
        if self._driver:
            self._driver.write(sequence)

    def _handle_exception(self, error: Exception) -> None:
        # Textual's own report prints every local variable, and one of them may be the secret.
        self.failure = self.failure or getattr(error, "error", error)
        self.panic()
