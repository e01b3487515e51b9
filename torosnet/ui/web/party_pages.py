"""A party's page: one address for all the phones and the television."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from torosnet.core.names import shown
from torosnet.core.verdict import Verdict
from torosnet.engine.messages import refusal
from torosnet.engine.timing import RateLimit
from torosnet.errors import NoGameError, TorosnetError
from torosnet.party.events import PartyOpen
from torosnet.party.views import PartyView, place_of
from torosnet.runtime.options import Options
from torosnet.runtime.party.entrant import ENDING_TIME
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.practice import practice
from torosnet.runtime.session import Session
from torosnet.ui.present import i18n, party, situation
from torosnet.ui.present.i18n import _
from torosnet.ui.web import invitation
from torosnet.ui.web.connection import Connection, Hello, Message, Presence, Screen, replaced
from torosnet.ui.web.onlookers import Onlookers
from torosnet.ui.web.page_state import LobbyState, PageRefusal, State, TelevisionState
from torosnet.ui.web.seat_screen import WebSeat
from torosnet.ui.web.server import WebServer

# Seconds between two updates of a phone's lobby, and of a television.
LOBBY_EVERY = 1.0
TELEVISION_EVERY = 0.3
MAX_TELEVISIONS = 16


class PartyPages:
    """Who a phone is follows from its browser's id, and never from what it sends afterwards."""

    def __init__(self, host: PartyHost) -> None:
        memory = host.writer.memory
        self.host = host
        self.server = WebServer(
            host.bind, memory.web_port, memory.tokens, host.announce, host.synced
        )
        self.server.offer("phones", self._admit, by_pin=True)
        # The address in the television's QR code.
        self._url = ""
        self._televisions = Onlookers(MAX_TELEVISIONS, TELEVISION_EVERY)
        self._phones: dict[str, _Phone] = {}
        self._view: PartyView | None = None
        self._overviews: dict[str, party.Overview] = {}

    async def serve(self, opened: Callable[[], None]) -> None:
        async with self.server.serving(is_named=True):
            self.host.writer.remember(web_port=self.server.port, tokens={**self.server.tokens})
            self._url = self.server.urls("phones")[0]
            opened()
            try:
                await asyncio.Event().wait()
            finally:
                self._televisions.show_last()

    def invite(self, invitation: PartyOpen) -> PartyOpen:
        server = self.server
        self._url, others = server.urls("phones")
        tv_url = f"http://{server.address}/tv#{server.pin}"
        return replace(invitation, url=self._url, tv_url=tv_url, others=others, pin=server.pin)

    async def play(self, key: str, session: Session) -> None:
        await self._phone_of(key).play(session)

    def overview(self) -> party.Overview:
        """In the current language. It is worked out once for all the phones."""
        if self._view is not self.host.view:
            self._view, self._overviews = self.host.view, {}
        if (language := i18n.current()) not in self._overviews:
            self._overviews[language] = party.overview(self._view)
        return self._overviews[language]

    def _admit(self, connection: Connection, hello: Hello) -> Screen | None:
        if hello.is_television:
            return self._televisions.admit(connection, self._television)
        if self.host.is_closed:
            return None
        if key := self.host.admit_phone(hello.phone):
            return self._phone_of(key).connect(connection)
        names = self.host.newcomers.used_by(hello.phone.browser)
        with i18n.speaking(connection.language):
            greeting = (
                _("Hello again, {name}!", name=names[0]) if names else _("What is your name?")
            )
            champion = party.last_champion(self.host.view.last_champions)
        connection.dismiss(PageRefusal("name_needed", greeting, names[:4], champion))
        return None

    def _television(self) -> TelevisionState:
        """Once the party is over, its QR code is that of the evening's receipt."""
        server = self.server
        if self.host.party.phase == "over":
            url = server.url_of_proof(str(self.host.writer.folder.path))
            return TelevisionState(self.overview(), invitation.outline(url), [])
        typed = [server.address, _("PIN: {pin}", pin=server.pin)]
        return TelevisionState(self.overview(), invitation.outline(self._url), typed)

    def _phone_of(self, key: str) -> "_Phone":
        if key not in self._phones:
            self._phones[key] = _Phone(self, key)
        return self._phones[key]


class _Phone:
    """One player's screen: their seat while they have a match or a puzzle, and else the lobby."""

    def __init__(self, pages: PartyPages, key: str) -> None:
        self._pages, self._host, self._key = pages, pages.host, key
        self._connection: Connection | None = None
        self._seat: WebSeat | None = None
        self._practice: Session | None = None
        self._presence = Presence(partial(self._host.set_presence, key))
        self._lobby_rate = RateLimit(burst=30, per_second=2)

    @property
    def rate(self) -> RateLimit:
        return self._seat.rate if self._seat else self._lobby_rate

    @property
    def redraw_every(self) -> float | None:
        return self._seat.redraw_every if self._seat else LOBBY_EVERY

    @property
    def is_about_to_change(self) -> bool:
        return self._seat is not None and self._seat.is_about_to_change

    def connect(self, connection: Connection) -> "_Phone":
        """Give the player to this connection, in place of any other."""
        if self._connection:
            self._connection.turn_away(replaced())
        self._connection = connection
        self._presence.follow(connection)
        if self._seat:
            self._seat.connect(connection, None)
        return self

    def disconnected(self, connection: Connection) -> None:
        if self._seat:
            self._seat.disconnected(connection)
        if self._connection is connection:
            self._connection = None
            self._presence.follow(None)

    def state(self, connection: Connection) -> State | None:
        if self._seat:
            return self._seat.state(connection)
        place = place_of(self._host.party, self._key)
        if not place:
            # Another party has begun without this player, whose page is greeted when it redials.
            connection.hang_up()
            return None
        if place.status == "removed":
            connection.turn_away(refusal("removed"))
        if place.phase == "over" and not (self._host.is_exiting or connection.is_hidden):
            self._host.saw_the_end(self._key)
        source, verdict = self._latest_to_prove(), self._last_verdict
        return LobbyState(
            party=self._pages.overview(),
            own=party.own(place),
            key=situation.my_key(self._key),
            proof=self._pages.server.proof_of(str(source)) if source else None,
            last_match=verdict.match if verdict else None,
            can_practise=self._can_practise,
            closing=place.party if self._host.is_exiting else None,
        )

    async def hear(self, connection: Connection, message: Message | None) -> None:
        self._presence.follow(connection)
        if self._seat:
            await self._seat.hear(connection, message)
        elif message and message.saw_end_of == self._host.party.id and self._host.is_exiting:
            self._host.saw_the_end(self._key)
        elif message and message.status:
            try:
                self._host.set_status(self._key, message.status)
            except NoGameError as error:
                connection.turn_away(error)
        elif message and message.review and self._last_verdict:
            connection.send_review(self._last_verdict)
        elif message and message.practise and self._can_practise:
            self._practise()

    async def play(self, session: Session) -> None:
        """Run a match or a puzzle to its end, whether the phone is there or not."""
        if self._practice and self._practice is not session:
            self._practice.stop()
        seat = WebSeat(session, "captain", self._key, self._pages.server)
        # A seat with a name expects its phone, and tells the opponent if it is away.
        seat.name = self._key
        try:
            async with session.running() as own:
                seat.open()
                self._show(seat)
                # Nobody reads the session's own seat, but its updates must not pile up.
                async for _update in own.updates():
                    pass
            if own.view.verdict and self._connection:
                host = self._host
                await host.changes.until(lambda: host.is_stopping, ENDING_TIME * 3 / 4)
                await asyncio.sleep(ENDING_TIME / 4)
        finally:
            seat.stop_following()
            if self._seat is seat:
                self._show(None)

    @property
    def _last_verdict(self) -> Verdict | None:
        ended = self._host.party.last_ended.get(self._key)
        return ended.verdict if ended else None

    @property
    def _can_practise(self) -> bool:
        is_a_member = self._key in self._host.party.members
        return is_a_member and not (
            self._seat or self._practice or self._host.party.phase == "over"
        )

    def _practise(self) -> None:
        """Until the player has had enough, their next match begins, or the party is over."""
        host = self._host

        async def until_the_party_is_over(session: Session) -> None:
            await host.changes.until(
                lambda: host.party.phase == "over" or session.driver.is_finished
            )
            session.stop()

        async def run(session: Session) -> None:
            host.start(lambda: until_the_party_is_over(session))
            try:
                # A match may have begun in the meantime.
                if not session.stopped.is_set():
                    await self.play(session)
            finally:
                self._practice = None

        try:
            key = host.data_dir.local_players.key_for(self._key)
            options = Options(name=shown(host.party.members[self._key].name), key=key, rematch=True)
            session = practice(host.data_dir, options, host.party.opened.rules, in_party=True)
        except TorosnetError as error:
            host.report(error)
        else:
            self._practice = session
            host.start(lambda: run(session))

    def _latest_to_prove(self) -> Path | None:
        """The evening, once it is over. Until then, our last match."""
        folder, ended = self._host.writer.folder, self._host.party.last_ended.get(self._key)
        if self._host.party.phase == "over":
            return folder.path
        return folder.record_path(ended.match) if ended and ended.match else None

    def _show(self, seat: WebSeat | None) -> None:
        left, self._seat = self._seat, seat
        if connection := self._connection:
            if left:
                left.disconnected(connection)
            if seat:
                seat.connect(connection, None)
            if not self._host.is_closed:
                connection.redraw()
