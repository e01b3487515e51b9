"""The organiser's remote: the one way in which a page can run a party."""

import secrets
from collections.abc import Callable

from torosnet.errors import StorageError, TorosnetError
from torosnet.runtime.party.host import PartyHost
from torosnet.ui.present import i18n, messages
from torosnet.ui.present.i18n import _
from torosnet.ui.present.organiser_menu import Menus
from torosnet.ui.web.connection import FAILED_ON_THE_COMPUTER, Connection, Message
from torosnet.ui.web.page_state import RemoteState


class Remote:
    """For one connection, which gave `code`. It is a remote while that is the `present` one."""

    def __init__(self, host: PartyHost, code: str, present: Callable[[], str]) -> None:
        self._host, self._code, self._present = host, code, present
        self._path: str | None = None
        self._refusal = ""

    @property
    def is_valid(self) -> bool:
        return secrets.compare_digest(self._code.encode(errors="replace"), self._present().encode())

    def state(self) -> RemoteState | None:
        if not self.is_valid:
            return None
        questions = self._host.newcomers.questions
        menus = Menus(self._host.party, self._host.view, questions)
        menu = None if self._path is None else menus.at(self._path)
        waiting = len(questions.having("open"))
        return RemoteState(menus.next_step(), waiting, self._path, menu, self._refusal)

    def hear(self, connection: Connection, message: Message | None) -> None:
        """If an order is refused, the menu stays open and says why."""
        if not (message and self.is_valid and (message.orders or message.menu is not None)):
            return
        self._refusal = ""
        try:
            for order in message.orders:
                # One of them may have replaced the code.
                if self.is_valid:
                    self._host.act(order)
        except TorosnetError as error:
            is_ours = isinstance(error, StorageError)
            if is_ours:
                self._host.report(error)
            with i18n.speaking(connection.language):
                self._refusal = _(FAILED_ON_THE_COMPUTER) if is_ours else messages.error(error)
            self._path = self._path or ""
        else:
            self._path = message.menu if isinstance(message.menu, str) else None
