"""A party's page: one address for all the phones, the remote and the television."""

import asyncio
import webbrowser
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from torosnet.core.verdict import Player
from torosnet.errors import N_, InputError, StorageError, TorosnetError
from torosnet.party.events import PartyOpen
from torosnet.party.views import PartyView
from torosnet.runtime.party.entrant import ENDING_TIME
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.session import Session
from torosnet.threads import in_thread
from torosnet.ui.present import i18n, messages, party
from torosnet.ui.present.i18n import _
from torosnet.ui.web import invitation
from torosnet.ui.web.connection import Connection, Hello, Screen
from torosnet.ui.web.onlookers import Onlookers
from torosnet.ui.web.page_state import LobbyState, PageRefusal, TelevisionState
from torosnet.ui.web.party_phone import LOBBY_EVERY, PartyPhone
from torosnet.ui.web.remote import Remote
from torosnet.ui.web.server import WebServer, new_token

# Seconds between two updates of a television.
TELEVISION_EVERY = 0.3
MAX_TELEVISIONS, MAX_REMOTES = 16, 4
# The remote's code is kept among the tokens, under this name. It has 60 bits.
_REMOTE, _REMOTE_LENGTH = "remote", 12

_NO_BROWSER = N_("No browser could be opened here. Open one yourself, at: {address}")


class PartyPages:
    """Who a phone is follows from its browser's id, and never from what it sends afterwards."""

    def __init__(self, host: PartyHost) -> None:
        memory = host.writer.memory
        self.host = host
        self.server = WebServer(
            host.bind, memory.web_port, memory.tokens, host.announce, host.synced
        )
        self.server.offer("phones", self._admit, by_pin=True)
        self.server.tokens.setdefault(_REMOTE, new_token(_REMOTE_LENGTH))
        # The address in the television's QR code.
        self._url = ""
        self._televisions = Onlookers(MAX_TELEVISIONS, TELEVISION_EVERY)
        self._remotes = Onlookers(MAX_REMOTES, LOBBY_EVERY)
        self._phones: dict[str, PartyPhone] = {}
        self._view: PartyView | None = None
        self._overviews: dict[str, party.Overview] = {}

    async def serve(self, opened: Callable[[], None]) -> None:
        async with self.server.serving(is_named=True):
            self._remember()
            self._url = self.server.urls("phones")[0]
            opened()
            try:
                await asyncio.Event().wait()
            finally:
                self._televisions.show_last()
                self._remotes.show_last()

    def invite(self, invitation: PartyOpen) -> PartyOpen:
        server = self.server
        self._url, others = server.urls("phones")
        return replace(
            invitation,
            url=self._url,
            tv_url=self._tv_url,
            remote_url=f"{self._url}.{server.tokens[_REMOTE]}",
            others=others,
            pin=server.pin,
        )

    def replace_the_remote(self) -> None:
        self.server.tokens[_REMOTE] = new_token(_REMOTE_LENGTH)
        self._remember()

    async def open_the_television(self) -> None:
        if not await asyncio.wrap_future(in_thread(partial(webbrowser.open, self._tv_url))):
            self.host.report(InputError("no_browser", _NO_BROWSER, address=self._tv_url))

    async def play(self, people: list[Player], session: Session) -> None:
        """Run a match to its end, whether its phones are there or not."""
        phones, host = [self._phone_of(each.key) for each in people], self.host
        try:
            async with session.running() as own:
                for phone, player in zip(phones, people, strict=True):
                    phone.sit_at(session, player.name)
                # Nobody reads the session's own seat, but its updates must not pile up.
                async for _update in own.updates():
                    pass
            if own.view.verdict and any(phone.is_connected for phone in phones):
                await host.changes.until(lambda: host.is_stopping, ENDING_TIME * 3 / 4)
                await asyncio.sleep(ENDING_TIME / 4)
        finally:
            for phone in phones:
                phone.get_up_from(session)

    def overview(self) -> party.Overview:
        """In the current language. It is worked out once for all the phones."""
        if self._view is not self.host.view:
            self._view, self._overviews = self.host.view, {}
        if (language := i18n.current()) not in self._overviews:
            self._overviews[language] = party.overview(self._view)
        return self._overviews[language]

    @property
    def _tv_url(self) -> str:
        return f"http://{self.server.address}/tv#{self.server.pin}"

    def _remember(self) -> None:
        self.host.writer.remember(web_port=self.server.port, tokens={**self.server.tokens})

    def _admit(self, connection: Connection, hello: Hello) -> Screen | None:
        if hello.is_television:
            return self._televisions.admit(connection, self._television)
        if self.host.is_closed:
            return None
        remote = Remote(self.host, hello.remote, lambda: self.server.tokens[_REMOTE])
        if hello.only_runs and remote.is_valid:
            state = partial(self._only_the_remote, connection, remote)
            return self._remotes.admit(connection, state, remote.hear)
        try:
            if key := self.host.admit_phone(replace(hello.phone, is_the_remote=remote.is_valid)):
                return self._phone_of(key).connect(connection, remote)
        except TorosnetError as refused:
            if isinstance(refused, StorageError) or not remote.is_valid:
                raise
            with i18n.speaking(connection.language):
                said = messages.error(refused)
            connection.dismiss(PageRefusal(refused.code, said, may_only_run=True))
            return None
        names = self.host.newcomers.used_by(hello.phone.browser)
        with i18n.speaking(connection.language):
            greeting = (
                _("Hello again, {name}!", name=names[0]) if names else _("What is your name?")
            )
            champion = party.last_champion(self.host.view.last_champions)
        refusal = PageRefusal("name_needed", greeting, names[:4], champion, remote.is_valid)
        connection.dismiss(refusal)
        return None

    def _only_the_remote(self, connection: Connection, remote: Remote) -> LobbyState:
        """Once its code is replaced, the page redials, and is greeted as any guest is."""
        if not remote.is_valid:
            connection.hang_up()
        return LobbyState(self.overview(), remote=remote.state())

    def _television(self) -> TelevisionState:
        """Once the party is over, its QR code is that of the evening's receipt."""
        server, view = self.server, self.host.view
        if view.phase == "over":
            url = server.url_of_proof(str(self.host.writer.folder.path))
            return TelevisionState(self.overview(), invitation.outline(url), [])
        typed = [server.address, _("PIN: {pin}", pin=server.pin)]
        door = party.about_the_door(view.door) if view.door == "locked" else ""
        return TelevisionState(self.overview(), invitation.outline(self._url), typed, door)

    def _phone_of(self, key: str) -> PartyPhone:
        if key not in self._phones:
            self._phones[key] = PartyPhone(self.host, self.server, self.overview, key)
        return self._phones[key]
