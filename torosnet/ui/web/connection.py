"""One connection of the page: actions and drafts come up, and pictures go down."""

import asyncio
from collections import deque
from contextlib import suppress
from time import monotonic
from typing import Any

import msgspec
from msgspec import Struct

from torosnet.engine.rate_limit import RateLimit
from torosnet.engine.views import Update
from torosnet.errors import TorosnetError
from torosnet.events import MatchOver
from torosnet.net.channel import Channel
from torosnet.runtime.seat import Seat
from torosnet.ui.present import i18n, messages
from torosnet.ui.web import captions, page_state

# A script cannot see pings, so the page needs messages to know that its link is alive.
HEARTBEAT = b"{}"
HEARTBEAT_EVERY = 2.0
READ_TIME = 15.0
# Pictures are sent in batches, so that drawing them does not slow a match between bots.
DRAW_EVERY = 0.02
NEWS_KEPT = 20


class Hello(Struct, frozen=True):
    token: str
    language: str = ""
    name: str | None = None


class Phone:
    """Only the latest picture is ever sent, so a slow phone costs no memory and delays nobody."""

    def __init__(self, channel: Channel, language: str) -> None:
        self.is_gone = asyncio.Event()
        self._channel = channel
        self._language = language if language in i18n.LANGUAGES else i18n.current()
        self._news: deque[Update] = deque(maxlen=NEWS_KEPT)
        self._typed = ""
        self._is_behind = asyncio.Event()
        self._ending: MatchOver | None = None
        self._has_ended = False
        self._is_dismissed = False

    async def attend(self, seat: Seat, rate: RateLimit) -> None:
        self._is_behind.set()
        showing = asyncio.create_task(self._show(seat))
        try:
            async for message in self._channel:
                if self._is_dismissed or not rate.allows(monotonic()):
                    break
                await self._hear(_object_in(message), seat)
        finally:
            showing.cancel()
            self.is_gone.set()

    def tell(self, update: Update) -> None:
        if isinstance(update.event, MatchOver):
            self._ending = update.event
        self._news.append(update)
        self._is_behind.set()

    def tell_the_end(self) -> None:
        self._has_ended = True
        self._is_behind.set()

    def turn_away(self, refusal: TorosnetError) -> None:
        with i18n.speaking(self._language):
            said = {"refused": refusal.code, "message": messages.error(refusal)}
        self._channel.send(msgspec.json.encode(said))
        self.hang_up()

    def hang_up(self) -> None:
        self._is_dismissed = True
        self._channel.hang_up()

    async def _hear(self, message: dict[str, Any], seat: Seat) -> None:
        if isinstance(typed := message.get("draft"), str):
            self._typed = typed[: page_state.LONGEST_DRAFT]
            self._is_behind.set()
        else:
            await seat.act(message)

    async def _show(self, seat: Seat) -> None:
        with suppress(ConnectionError, TimeoutError):
            is_last = False
            while not is_last:
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_EVERY):
                        await self._is_behind.wait()
                is_last = self._has_ended
                message = self._draw(seat) if self._is_behind.is_set() else HEARTBEAT
                async with asyncio.timeout(READ_TIME):
                    await self._channel.send_in_turn(message)
                await asyncio.sleep(DRAW_EVERY)
        self.hang_up()

    def _draw(self, seat: Seat) -> bytes:
        with i18n.speaking(self._language):
            farewell = captions.farewell(self._ending, seat.view) if self._has_ended else None
            drawn = page_state.of(seat.view, self._news, self._typed, farewell)
        self._news.clear()
        self._is_behind.clear()
        return msgspec.json.encode(drawn)


def _object_in(message: bytes) -> dict[str, Any]:
    """Anything else counts as an empty object, which the seat refuses with advice."""
    try:
        return msgspec.json.decode(message, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return {}
