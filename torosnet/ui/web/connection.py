"""One connection of the page, which lasts for as long as its phone stays: through every match."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Annotated, Protocol, TypeVar

import msgspec
from msgspec import Meta, Struct

from torosnet.core.verdict import Verdict
from torosnet.engine.timing import RateLimit
from torosnet.engine.views import View
from torosnet.errors import N_, NoGameError, TorosnetError
from torosnet.net.channel import Channel
from torosnet.party.messages import OwnStatus
from torosnet.runtime.newcomers import Phone
from torosnet.ui.present import i18n, messages
from torosnet.ui.web.inputs import Input
from torosnet.ui.web.page_state import PageMessage, PageRefusal, ReviewText
from torosnet.waiting import Changes

# A script cannot see pings, so the page needs messages to know that its link is alive.
HEARTBEAT = b"{}"
HEARTBEAT_EVERY = 2.0
READ_TIME = 15.0
# States are sent in batches, so that drawing them does not slow a match between bots.
DRAW_EVERY = 0.02
ROUNDS_REVIEWED = 5
# A phone is told this in place of an error that names a file.
FAILED_ON_THE_COMPUTER = N_("Something failed on the computer. See its screen.")

Kind = TypeVar("Kind", bound=Struct)


class Hello(Struct, frozen=True):
    token: str
    language: str = ""
    name: str | None = None
    # A random id that the browser keeps, by which this computer knows it again.
    browser: Annotated[str, Meta(min_length=20, max_length=64)] | None = None
    # Whether someone has just sent the name, as opposed to the page repeating it by itself.
    insists: bool = False

    @property
    def phone(self) -> Phone:
        if not self.browser:
            raise bad_token()
        return Phone(self.browser, self.name, self.insists)


class Typing(Struct, frozen=True):
    """The keys that are in the page's draft, and the `Draft.purpose` they were typed for."""

    purpose: str = ""
    digits: Annotated[str, Meta(max_length=16)] = ""
    shows_what_if: bool = True


class Message(Struct, frozen=True):
    """From the page. `saw_end_of` names a match whose result the page has drawn."""

    draft: Typing | None = None
    input: Input | None = None
    saw_end_of: str | None = None
    # The match whose review is wanted. Between two matches of a party, the last is sent.
    review: str | None = None
    # Between two matches of a party.
    status: OwnStatus | None = None
    practise: bool = False


class Screen(Protocol):
    """What a connection shows: a seat at a match, a phone at a party, or a television."""

    @property
    def rate(self) -> RateLimit:
        """How fast the page may send. It outlasts any one connection."""

    @property
    def redraw_every(self) -> float | None:
        """Seconds, if the state can change without anyone calling `redraw`."""

    def state(self, connection: "Connection") -> PageMessage:
        """In the page's language, which is the current one during this call."""

    async def hear(self, connection: "Connection", message: Message | None) -> None:
        """None is a message that could not be read."""

    def disconnected(self, connection: "Connection") -> None: ...


class Connection:
    """Only the latest state is ever sent, so a slow phone costs no memory and delays nobody."""

    def __init__(self, channel: Channel, language: str) -> None:
        self.language = language if language in i18n.LANGUAGES else i18n.current()
        self._channel, self._changes = channel, Changes()
        self._is_behind = True
        self._is_dismissed = self._is_gone = False
        self._reviewing: dict[str | None, asyncio.Task[None]] = {}

    async def serve(self, screen: Screen) -> None:
        """Until the connection ends, or sends too much."""
        drawing = asyncio.create_task(self._keep_drawn(screen))
        try:
            async for data in self._channel:
                if self._is_dismissed or not screen.rate.allows(monotonic()):
                    break
                await screen.hear(self, read(data, Message))
                self.redraw()
        finally:
            drawing.cancel()
            self._is_gone = True
            self._changes.notify()
            screen.disconnected(self)

    def redraw(self) -> None:
        self._is_behind = True
        self._changes.notify()

    def send_review(self, played: Verdict | View) -> None:
        """Once it is worked out. Asking again meanwhile changes nothing."""

        async def send() -> None:
            with i18n.speaking(self.language):
                sections = await asyncio.to_thread(_review_of, played)
            self._send(ReviewText(sections, played.match))

        if played.match not in self._reviewing:
            self._reviewing[played.match] = task = asyncio.create_task(send())
            task.add_done_callback(lambda _: self._reviewing.pop(played.match))

    def turn_away(self, refusal: TorosnetError) -> None:
        with i18n.speaking(self.language):
            self.dismiss(PageRefusal(refusal.code, messages.error(refusal)))

    def dismiss(self, last_message: PageMessage) -> None:
        self._send(last_message)
        self.hang_up()

    def hang_up(self) -> None:
        self._is_dismissed = True
        self._channel.hang_up()

    async def close(self, seconds: float) -> None:
        """Give the page this long to take the last state and hang up."""
        await self._changes.until(lambda: self._is_gone, seconds)
        self.hang_up()

    def _send(self, message: PageMessage) -> None:
        if not self._is_dismissed:
            self._channel.send(msgspec.json.encode(message))

    async def _keep_drawn(self, screen: Screen) -> None:
        """Send the state whenever it changes, for as long as the page reads it."""
        shown, sent_at = b"", 0.0
        with suppress(ConnectionError, TimeoutError):
            while True:
                was_behind, self._is_behind, state = self._is_behind, False, shown
                if was_behind or screen.redraw_every:
                    with i18n.speaking(self.language):
                        state = msgspec.json.encode(screen.state(self))
                is_news = was_behind or state != shown
                if self._is_dismissed:
                    break
                if is_news or monotonic() - sent_at >= HEARTBEAT_EVERY:
                    async with asyncio.timeout(READ_TIME):
                        await self._channel.send_in_turn(state if is_news else HEARTBEAT)
                    shown, sent_at = state, monotonic()
                await asyncio.sleep(DRAW_EVERY)
                seconds = screen.redraw_every or HEARTBEAT_EVERY
                await self._changes.until(lambda: self._is_behind, seconds)
        self.hang_up()


def read(data: bytes, kind: type[Kind]) -> Kind | None:
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return msgspec.json.decode(data, type=kind)
    return None


def bad_token() -> NoGameError:
    said = N_("This address is old or incomplete. Scan the code on the computer again.")
    return NoGameError("bad_token", said)


def replaced() -> NoGameError:
    return NoGameError("replaced", N_("This seat was opened on another phone, or in another tab."))


def _review_of(played: Verdict | View) -> object:
    from torosnet.ui.reports import review  # It loads NumPy.

    return list(review.sections(played, last_rounds=ROUNDS_REVIEWED))
