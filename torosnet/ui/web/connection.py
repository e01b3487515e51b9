"""One connection of the page: drafts and inputs come up, and the page's state goes down."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from time import monotonic
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from torosnet.core.verdict import Verdict
from torosnet.engine.rate_limit import RateLimit
from torosnet.engine.views import Update, View
from torosnet.errors import N_, TorosnetError
from torosnet.events import Error, SecretShown
from torosnet.net.channel import Channel
from torosnet.party.messages import OwnStatus
from torosnet.runtime.newcomers import Phone
from torosnet.ui.present import i18n, messages
from torosnet.ui.present.i18n import _
from torosnet.ui.present.notices import Notice, notices
from torosnet.ui.present.presenter import Presenter
from torosnet.ui.web import page_state
from torosnet.ui.web.inputs import FINAL, Input, Inputs
from torosnet.ui.web.invitation import Proof
from torosnet.ui.web.site import bad_token

# A script cannot see pings, so the page needs messages to know that its link is alive.
HEARTBEAT = b"{}"
HEARTBEAT_EVERY = 2.0
CLOCK_EVERY = 0.5
READ_TIME = 15.0
# States are sent in batches, so that drawing them does not slow a match between bots.
DRAW_EVERY = 0.02
NOTICES_KEPT = 20
ROUNDS_REVIEWED = 5
# A phone is told this in place of an error that names a file.
FAILED_ON_THE_COMPUTER = N_("Something failed on the computer. See its screen.")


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


def read_hello(data: bytes) -> Hello | None:
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return msgspec.json.decode(data, type=Hello)
    return None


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


class Connection:
    """Only the latest state is ever sent, so a slow phone costs no memory and delays nobody."""

    def __init__(self, channel: Channel, language: str, proof_of: Callable[[str], Proof]) -> None:
        self.is_gone = asyncio.Event()
        self._channel, self.proof_of = channel, proof_of
        self.language = language if language in i18n.LANGUAGES else i18n.current()
        self._notices: deque[Notice] = deque(maxlen=NOTICES_KEPT)
        self._secret: str | None = None
        self._typing = Typing()
        # The inputs whose final receipt this connection is still owed.
        self._owed: set[str] = set()
        self._is_behind = asyncio.Event()
        self._is_dismissed = False
        self._reviewing: dict[str | None, asyncio.Task[None]] = {}

    async def messages(self, rate: RateLimit) -> AsyncIterator[Message]:
        """Until the connection ends, or sends too much."""
        async for data in self._channel:
            if self._is_dismissed or not rate.allows(monotonic()):
                break
            try:
                message = msgspec.json.decode(data, type=Message)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                with i18n.speaking(self.language):
                    self._add(Notice("error", _("That was not understood. Reload this page.")))
                continue
            self._typing = message.draft or self._typing
            if message.input:
                self._owed.add(message.input.id)
            yield message
            self.redraw()

    async def keep_drawn(self, presenter: Presenter, inputs: Inputs) -> None:
        """Send the state whenever it changes, for as long as the page reads it."""
        self.redraw()
        with suppress(ConnectionError, TimeoutError):
            while True:
                has_clock = presenter.seconds_left is not None
                with suppress(TimeoutError):
                    async with asyncio.timeout(CLOCK_EVERY if has_clock else HEARTBEAT_EVERY):
                        await self._is_behind.wait()
                is_due = has_clock or self._is_behind.is_set()
                message = self._state(presenter, inputs) if is_due else HEARTBEAT
                async with asyncio.timeout(READ_TIME):
                    await self._channel.send_in_turn(message)
                await asyncio.sleep(DRAW_EVERY)
        self.hang_up()

    async def keep_showing(self, state: Callable[[], object], every: float) -> None:
        """Like `keep_drawn`, for a state that is no match's. It is looked at `every` so often."""
        shown, sent_at = b"", 0.0
        with suppress(ConnectionError, TimeoutError):
            while True:
                self._is_behind.clear()
                with i18n.speaking(self.language):
                    message = msgspec.json.encode(state())
                if message != shown or monotonic() - sent_at >= HEARTBEAT_EVERY:
                    async with asyncio.timeout(READ_TIME):
                        await self._channel.send_in_turn(HEARTBEAT if message == shown else message)
                    shown, sent_at = message, monotonic()
                with suppress(TimeoutError):
                    async with asyncio.timeout(every):
                        await self._is_behind.wait()
        self.hang_up()

    def redraw(self) -> None:
        self._is_behind.set()

    def tell(self, update: Update, before: View) -> None:
        event = update.event
        if isinstance(event, SecretShown):
            self._secret = event.secret
        with i18n.speaking(self.language):
            if isinstance(event, Error) and "path" in event.details:
                self._add(Notice("error", _(FAILED_ON_THE_COMPUTER)))
            else:
                self._add(*notices(update, before))

    def send_review(self, played: Verdict | View) -> None:
        """Once it is worked out. Asking again meanwhile changes nothing."""

        async def send() -> None:
            with i18n.speaking(self.language):
                sections = await asyncio.to_thread(_review_of, played)
            if not self._is_dismissed:
                self._channel.send(msgspec.json.encode({"review": sections, "match": played.match}))

        if played.match not in self._reviewing:
            self._reviewing[played.match] = task = asyncio.create_task(send())
            task.add_done_callback(lambda _: self._reviewing.pop(played.match))

    def tell_refusal(self, error: TorosnetError) -> None:
        with i18n.speaking(self.language):
            self._add(Notice("error", messages.error(error)))

    def turn_away(self, refusal: TorosnetError) -> None:
        with i18n.speaking(self.language):
            self.dismiss({"refused": refusal.code, "message": messages.error(refusal)})

    def dismiss(self, last_message: object) -> None:
        if not self._is_dismissed:
            self._channel.send(msgspec.json.encode(last_message))
        self.hang_up()

    def hang_up(self) -> None:
        self._is_dismissed = True
        self._channel.hang_up()

    def _add(self, *news: Notice) -> None:
        self._notices.extend(news)
        self.redraw()

    def _state(self, presenter: Presenter, inputs: Inputs) -> bytes:
        draft, typing = presenter.draft, self._typing
        typed = typing.digits if typing.purpose == draft.purpose else ""
        draft.clear()
        draft.type(typed)
        draft.shows_what_if = typing.shows_what_if
        receipts = {id: inputs.receipts[id] for id in self._owed if id in inputs.receipts}
        with i18n.speaking(self.language):
            if draft.objection:
                self._add(Notice("objection", messages.error(draft.objection), is_shown=False))
            state = page_state.of(
                presenter,
                run=inputs.run,
                receipts=receipts,
                typed=typed,
                notices=list(self._notices),
                secret=self._secret,
                proof=self.proof_of(presenter.record) if presenter.record else None,
            )
        self._owed = {id for id, receipt in receipts.items() if receipt not in FINAL}
        self._secret = None
        self._notices.clear()
        self._is_behind.clear()
        return msgspec.json.encode(state)


def _review_of(played: Verdict | View) -> object:
    from torosnet.ui.reports import review  # It loads NumPy.

    return list(review.sections(played, last_rounds=ROUNDS_REVIEWED))
