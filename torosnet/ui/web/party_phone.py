"""One phone's player at a party. Their matches go on here while the phone is locked or away."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from torosnet.core.names import shown
from torosnet.core.verdict import Verdict
from torosnet.engine.rate_limit import RateLimit
from torosnet.engine.refusals import refusal
from torosnet.errors import InputError, NoGameError, TorosnetError
from torosnet.party.actions import Remove
from torosnet.runtime.options import Options
from torosnet.runtime.party import local_entrants
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.practice import practice
from torosnet.runtime.session import Session
from torosnet.ui.present import party, situation
from torosnet.ui.web.connection import Connection
from torosnet.ui.web.web_seat import WebSeat, replaced

# A connection shows either the lobby or one match. This has the page open the next at once.
REDIAL = {"redial": True}
# Seconds that a match's result stays on show, and then the table.
ENDING_TIME = 6.0
REST_TIME = 4.0
# Seconds between two updates of the lobby.
LOBBY_EVERY = 1.0
# Seconds that a phone still counts as here, so that a reload does not show as an absence.
KEPT_FOR = 3.0


class PartyPhone:
    """`overview` gives what the lobby shows everyone."""

    def __init__(self, host: PartyHost, key: str, overview: Callable[[], object]) -> None:
        self._host, self._key, self._overview = host, key, overview
        self._connection: Connection | None = None
        self._seat: WebSeat | None = None
        self._practice: asyncio.Task[None] | None = None
        self._departure: asyncio.TimerHandle | None = None
        self._rate = RateLimit(burst=30, per_second=1)

    async def run(self) -> None:
        try:
            entrant = local_entrants.entrant(self._host, self._key, rest=REST_TIME)
        except InputError as error:
            self._host.report(error)
            self._host.act(Remove(self._key))
            return
        # The page has no button to quit. If a phone asks to anyway, its match is opened again.
        try:
            while await entrant.run(self._play) == "quit":  # noqa: ASYNC110
                await asyncio.sleep(1)
        finally:
            await self._stop_practising()

    async def serve(self, connection: Connection) -> None:
        """Give the player to this connection, in place of any other."""
        if self._connection:
            self._connection.turn_away(replaced())
        if self._departure:
            self._departure.cancel()
        self._connection = connection
        try:
            if self._seat:
                await self._seat.connect(connection, None)
            else:
                await self._serve_lobby(connection)
        finally:
            if self._connection is connection:
                self._connection = None
                self._departure = asyncio.get_running_loop().call_later(KEPT_FOR, self._depart)

    def _depart(self) -> None:
        if not self._host.is_closed:
            self._host.depart(self._key)

    async def _serve_lobby(self, connection: Connection) -> None:
        def state() -> object:
            place = self._host.place_of(self._key)
            assert place
            if place.status == "removed":
                connection.turn_away(refusal("removed"))
            if place.phase == "over":
                self._host.have_seen_the_end.add(self._key)
            source, verdict = self._latest_to_prove(), self._last_verdict
            return {
                "party": self._overview(),
                "own": party.own(place),
                "key": situation.my_key(self._key),
                "proof": source and connection.proof_of(str(source)),
                "last_match": verdict and verdict.match,
                "can_practise": self._can_practise,
            }

        showing = asyncio.create_task(connection.keep_showing(state, LOBBY_EVERY))
        try:
            async for message in connection.messages(self._rate):
                try:
                    if message.status:
                        self._host.set_status(self._key, message.status)
                except NoGameError as error:
                    connection.turn_away(error)
                if message.review and self._last_verdict:
                    connection.send_review(self._last_verdict)
                if message.practise and self._can_practise:
                    self._practice = asyncio.create_task(self._practise())
        finally:
            showing.cancel()

    @property
    def _last_verdict(self) -> Verdict | None:
        ended = self._host.party.last_ended.get(self._key)
        return ended.verdict if ended else None

    @property
    def _can_practise(self) -> bool:
        is_free = not self._seat and (not self._practice or self._practice.done())
        return is_free and self._host.party.phase != "over"

    async def _practise(self) -> None:
        """Until the player has had enough, their next match begins, or the party is over."""
        host = self._host
        try:
            key = host.data_dir.local_players.key_for(self._key)
            options = Options(name=shown(host.party.members[self._key].name), key=key, rematch=True)
            rules = host.party.opened.rules
            await self._seat_at(practice(host.data_dir, options, rules, in_party=True))
        except TorosnetError as error:
            host.report(error)

    async def _stop_practising(self) -> None:
        if self._practice:
            self._practice.cancel()
            await asyncio.wait([self._practice])

    def _latest_to_prove(self) -> Path | None:
        """The evening, once it is over. Until then, our last match."""
        folder, ended = self._host.folder, self._host.party.last_ended.get(self._key)
        if self._host.party.phase == "over":
            return folder.path
        return folder.record_path(ended.match) if ended and ended.match else None

    async def _play(self, session: Session) -> None:
        await self._stop_practising()
        await self._seat_at(session)

    async def _seat_at(self, session: Session) -> None:
        seat = WebSeat(session, "captain", self._key, lambda seat: None)
        try:
            async with session.running() as own:
                seat.open()
                self._show(seat)
                # Nobody reads the session's own seat, but its updates must not pile up.
                async for _update in own.updates():
                    pass
            if own.view.verdict and self._connection:
                await self._leave_the_result_on_show()
        finally:
            self._show(None)
            seat.stop_following()

    async def _leave_the_result_on_show(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(ENDING_TIME):
                await self._host.changes.until(lambda: self._host.is_stopping)
                await asyncio.sleep(ENDING_TIME / 4)

    def _show(self, seat: WebSeat | None) -> None:
        self._seat = seat
        if self._connection and not self._host.is_closed:
            self._connection.dismiss(REDIAL)
