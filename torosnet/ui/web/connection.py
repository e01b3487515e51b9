"""One connection of the page, which lasts for as long as its phone stays: through every match."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import aclosing, suppress
from time import monotonic
from typing import Annotated, Any, Protocol, TypeVar

import msgspec
from msgspec import Meta, Struct

from torosnet.core.verdict import Verdict
from torosnet.engine.timing import RateLimit
from torosnet.engine.views import View
from torosnet.errors import N_, NoGameError, TorosnetError
from torosnet.net.noise import EncryptedChannel
from torosnet.party.actions import PartyAction
from torosnet.party.messages import OwnStatus
from torosnet.party.organiser import MAX_PLAYERS
from torosnet.runtime.newcomers import Phone
from torosnet.runtime.party.synced_link import Synced
from torosnet.ui.present import i18n, messages
from torosnet.ui.web import patches
from torosnet.ui.web.downloads import Downloads, Wanted
from torosnet.ui.web.inputs import Input
from torosnet.ui.web.page_state import PageRefusal, ReviewText, State
from torosnet.waiting import Changes

# A script cannot see pings, and a browser answers them even for a page that it has frozen. So each
# end needs messages to know that the other is alive. The page answers ours, if it has been silent.
HEARTBEAT = b"{}"
HEARTBEAT_EVERY = 2.0
SILENCE_TIME = 10.0
READ_TIME = 15.0
# Seconds that a phone still counts as here, so that a reload does not show as an absence.
AWAY_AFTER = 3.0
# States are sent in batches, so that drawing them does not slow a match between bots.
DRAW_EVERY = 0.02
# A state that is about to change is sent only if it lasts this long.
SETTLING_TIME = 0.25
ROUNDS_REVIEWED = 5
# A phone is told this in place of an error that names a file.
FAILED_ON_THE_COMPUTER = N_("Something failed on the computer. See its screen.")

Kind = TypeVar("Kind", bound=Struct)


class Hello(Struct, frozen=True):
    # The address's fragment: a token, a party's PIN, or nothing.
    token: str
    language: str = ""
    name: str | None = None
    # A random id that the browser keeps, by which this computer knows it again.
    browser: Annotated[str, Meta(min_length=20, max_length=64)] | None = None
    # Whether someone has just sent the name, as opposed to the page repeating it by itself.
    insists: bool = False
    is_television: bool = False
    # The code of a party's remote; and whether its owner would rather not play.
    remote: str = ""
    only_runs: bool = False

    @property
    def phone(self) -> Phone:
        if not self.browser:
            raise bad_token()
        return Phone(self.browser, self.name, self.insists)


class Typing(Struct, frozen=True):
    """The `Draft.purpose` for which the page's next `digits` are typed."""

    purpose: str = ""
    shows_what_if: bool = True


class Message(Struct, frozen=True):
    """From the page. `saw_end_of` names a match or a party whose end the page has drawn."""

    # The phone is locked, or shows something else.
    hidden: bool | None = None
    download: Wanted | None = None
    draft: Typing | None = None
    digits: Annotated[str, Meta(max_length=16)] | None = None
    input: Input | None = None
    saw_end_of: str | None = None
    # The match whose review is wanted. Between two matches of a party, the last is sent.
    review: str | None = None
    # Between two matches of a party.
    status: OwnStatus | None = None
    practise: bool = False
    # The team to join, in a party's lobby.
    team: int | None = None
    # From a party's remote: what to do, and then the path of the menu to show, or false for none.
    orders: Annotated[list[PartyAction], Meta(max_length=MAX_PLAYERS)] = []
    menu: str | bool | None = None


class Screen(Protocol):
    """What a connection shows: a seat at a match, a phone at a party, or a television."""

    @property
    def rate(self) -> RateLimit:
        """How fast the page may send. It outlasts any one connection."""

    @property
    def redraw_every(self) -> float | None:
        """Seconds, if the state can change without anyone calling `redraw`."""

    @property
    def is_about_to_change(self) -> bool:
        """Whether the state is one that should last only a moment, as when an answer is due."""

    def state(self, connection: "Connection") -> State | None:
        """In the page's language, which is the current one during this call.

        None if the connection has just been dismissed.
        """

    async def hear(self, connection: "Connection", message: Message | None) -> None:
        """None is a message that could not be read."""

    def disconnected(self, connection: "Connection") -> None: ...


class Connection:
    """Only the latest state is ever sent, so a slow phone costs no memory and delays nobody.

    It is sent as a patch to the state before it, alone in an array, once `synced` has returned.
    """

    def __init__(
        self, channel: EncryptedChannel, language: str, downloads: Downloads, synced: Synced | None
    ) -> None:
        self.language = language if language in i18n.LANGUAGES else i18n.current()
        # A page connects only while it is in sight.
        self.is_hidden = False
        self._channel, self._downloads, self._changes = channel, downloads, Changes()
        self._shown: object = None
        self._synced = synced
        self._is_behind = True
        self._is_dismissed = self._is_gone = False
        self._heard_at = monotonic()
        self._sending: dict[object, asyncio.Task[None]] = {}

    async def serve(self, screen: Screen) -> None:
        """Until the connection ends, or sends too much or too little."""
        drawing = asyncio.create_task(self._keep_drawn(screen))
        try:
            async for data in self._channel:
                self._heard_at = monotonic()
                if self._is_dismissed or not screen.rate.allows(self._heard_at):
                    break
                if message := read(data, Message):
                    self._hear(message)
                await screen.hear(self, message)
                if data != HEARTBEAT:
                    self.redraw()
        finally:
            for task in (drawing, *self._sending.values()):
                task.cancel()
            self._is_gone = True
            self._changes.notify()
            screen.disconnected(self)

    def redraw(self) -> None:
        self._is_behind = True
        self._changes.notify()

    def send_review(self, played: Verdict | View) -> None:
        async def send() -> None:
            with i18n.speaking(self.language):
                sections = await asyncio.to_thread(_review_of, played)
            self._send(ReviewText(sections, played.match))

        if (sending := self._sending.get(played.match)) is None or sending.done():
            self._start_sending(played.match, send)

    def turn_away(self, refusal: TorosnetError) -> None:
        with i18n.speaking(self.language):
            self.dismiss(PageRefusal(refusal.code, messages.error(refusal)))

    def dismiss(self, refusal: PageRefusal) -> None:
        self._send(refusal)
        self.hang_up()

    def show_last(self, screen: Screen) -> None:
        """Send the whole state now, and hang up."""
        self._shown = None
        self._send([self._patch_for(screen)])
        self.hang_up()

    def hang_up(self) -> None:
        self._is_dismissed = True
        self._channel.hang_up()

    async def close(self, seconds: float) -> None:
        """Give the page this long to take the last state and hang up."""
        await self._changes.until(lambda: self._is_gone, seconds)
        await self._downloads.finished()
        self.hang_up()

    def _hear(self, message: Message) -> None:
        """Take what is the same for every screen."""
        if message.hidden is not None:
            self.is_hidden = message.hidden
        if (wanted := message.download) and wanted.id in self._downloads:
            self._start_sending(wanted.id, lambda: self._send_download(wanted))

    def _start_sending(self, what: object, send: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """A request takes the place of any earlier one for the same thing."""
        if earlier := self._sending.get(what):
            earlier.cancel()
        self._sending[what] = asyncio.create_task(send())

    async def _send_download(self, wanted: Wanted) -> None:
        with suppress(ConnectionError):
            async with aclosing(self._downloads.parts(wanted, self.language)) as parts:
                async for part in parts:
                    await self._channel.send_in_turn(msgspec.json.encode(part))

    def _send(self, message: object) -> None:
        if not self._is_dismissed:
            self._channel.send(msgspec.json.encode(message))

    def _patch_for(self, screen: Screen) -> object:
        with i18n.speaking(self.language):
            before, self._shown = self._shown, screen.state(self)
        return patches.between(before, self._shown)

    async def _keep_drawn(self, screen: Screen) -> None:
        """Send the state whenever it changes, for as long as the page reads it and answers."""
        sent_at = monotonic()
        with suppress(ConnectionError, TimeoutError):
            while monotonic() - self._heard_at < SILENCE_TIME or self._is_our_own_delay(sent_at):
                await self._changes.until(lambda: not screen.is_about_to_change, SETTLING_TIME)
                was_behind, self._is_behind = self._is_behind, False
                patch = self._patch_for(screen) if was_behind or screen.redraw_every else None
                if self._is_dismissed:
                    break
                # Even an empty patch is news, since a state may repeat the last one's notices.
                is_news = was_behind or patch
                if is_news or monotonic() - sent_at >= HEARTBEAT_EVERY:
                    message = msgspec.json.encode([patch]) if is_news else HEARTBEAT
                    if self._synced and is_news:
                        await self._synced()
                    if self._is_dismissed:
                        break
                    async with asyncio.timeout(READ_TIME):
                        await self._channel.send_in_turn(message)
                    sent_at = monotonic()
                drawn_at, seconds = monotonic(), screen.redraw_every or HEARTBEAT_EVERY
                await self._changes.until(lambda: self._is_behind, seconds)
                if (early := drawn_at + DRAW_EVERY - monotonic()) > 0:
                    await asyncio.sleep(early)
        self.hang_up()

    def _is_our_own_delay(self, sent_at: float) -> bool:
        """If this computer was busy or asleep, the page has had nothing to answer."""
        if is_late := monotonic() - sent_at > 2 * HEARTBEAT_EVERY:
            self._heard_at = monotonic()
        return is_late


class Presence:
    """Whether someone can see a page. `tell` hears of a return at once, and of an absence later."""

    def __init__(self, tell: Callable[[bool], None], delay: float | None = None) -> None:
        self._tell, self._delay = tell, AWAY_AFTER if delay is None else delay
        self._is_in_sight = True
        self._timer: asyncio.TimerHandle | None = None

    def follow(self, connection: Connection | None) -> None:
        is_in_sight = connection is not None and not connection.is_hidden
        if is_in_sight != self._is_in_sight:
            self._is_in_sight = is_in_sight
            self.stop()
            if is_in_sight:
                self._tell(True)
            else:
                self._timer = asyncio.get_running_loop().call_later(self._delay, self._tell, False)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()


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
