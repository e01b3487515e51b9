"""The dialog that shows a proof: a QR code for a third person, and a file to keep."""

import asyncio
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll

from torosnet.errors import TorosnetError
from torosnet.store import files
from torosnet.ui.present import messages
from torosnet.ui.present.i18n import _
from torosnet.ui.receipt import page
from torosnet.ui.screen.widgets.basic import TextBlock, stacked, text
from torosnet.ui.screen.widgets.dialogs import Dialog
from torosnet.ui.web import invitation
from torosnet.ui.web.server import WebServer


class ProofDialog(Dialog[None]):
    """Saves the receipt beside a record or a party's folder, and serves it while it is open."""

    BINDINGS: ClassVar[list[BindingType]] = [("enter", "close")]
    DEFAULT_CLASSES = "with-code"

    def __init__(self, source: str, bind: str | None) -> None:
        super().__init__(_("The proof"))
        self._source, self._bind = source, bind
        self._code, self._about = TextBlock(id="code"), TextBlock(id="about")
        self._below = TextBlock()

    def body(self) -> ComposeResult:
        yield VerticalScroll(Horizontal(self._code, self._about), self._below)

    def keys(self) -> dict[str, str]:
        return {"enter": _("done")}

    def on_mount(self) -> None:
        self.run_worker(self._serve())

    async def _serve(self) -> None:
        try:
            saved = await asyncio.to_thread(self._save)
        except TorosnetError as error:
            saved = messages.error(error)
        # Nobody is playing on this server, so no warning of its own may cover the code.
        server = WebServer(self._bind, None, {}, lambda event: None)
        async with server.serving(is_named=False):
            url = server.url_of_proof(self._source)
            self._code.write(stacked(map(text, invitation.qr(url))))
            about = _("Anyone on this Wi-Fi can scan this, and check it on their own phone.")
            self._about.write(text(about))
            self._below.write(stacked([text(url), text(saved)]))
            await asyncio.Event().wait()

    def _save(self) -> str:
        path = Path(f"{self._source.removesuffix('.jsonl')}.html")
        files.write(path, page.of(self._source))
        return _("To keep or to send: {path}", path=path)
