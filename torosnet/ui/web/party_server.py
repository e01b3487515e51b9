"""Serves a party's page: one address for all the phones, and one for the television."""

import asyncio
from collections.abc import Awaitable
from contextlib import AsyncExitStack
from functools import cache

import msgspec

from torosnet.engine.rate_limit import RateLimit
from torosnet.engine.refusals import refusal
from torosnet.errors import N_, InputError, StorageError, TorosnetError
from torosnet.net.channel import Channel
from torosnet.party.views import PartyView
from torosnet.runtime.party.host import PartyHost
from torosnet.ui.present import i18n, messages, party
from torosnet.ui.present.i18n import _
from torosnet.ui.web import invitation
from torosnet.ui.web.connection import FAILED_ON_THE_COMPUTER, Connection, read_hello
from torosnet.ui.web.party_phone import PartyPhone
from torosnet.ui.web.site import Site, bad_token
from torosnet.ui.web.tokens import is_same_token, new_token

TELEVISION_EVERY = 0.3
MAX_TELEVISIONS = 16
# A television's address is typed with a remote control, so it is short: 40 bits.
_TELEVISION_TOKEN_LENGTH = 8
_outline = cache(invitation.outline)


class PartyWebServer:
    """Who a phone is follows from its browser's id, and never from what it sends afterwards."""

    def __init__(self, host: PartyHost, bind: str | None) -> None:
        self._host = host
        self.site = Site(bind, host.memory.web_port, dict(host.memory.tokens))
        self.phone_token = self.site.tokens.setdefault("phones", new_token())
        television_token = new_token(_TELEVISION_TOKEN_LENGTH)
        self.television_token = self.site.tokens.setdefault("television", television_token)
        self.is_open = asyncio.Event()
        # The address in the television's QR code.
        self.url = ""
        self._phones: dict[str, PartyPhone] = {}
        self._televisions: list[Connection] = []
        self._view: PartyView | None = None
        self._overviews: dict[str, msgspec.Raw] = {}

    async def run(self) -> None:
        host = self._host
        async with AsyncExitStack() as stack:
            self._tasks = await stack.enter_async_context(asyncio.TaskGroup())
            await self.site.open(stack, self._admit, host.report, is_named=True)
            self.url = self.site.urls(self.phone_token)[0]
            for key, member in host.party.members.items():
                if member.kind == "phone":
                    self._phone_of(key)
            self.is_open.set()
            try:
                await asyncio.Event().wait()
            finally:
                for television in self._televisions:
                    with i18n.speaking(television.language):
                        television.dismiss(self._for_the_television())

    def _admit(self, first: bytes, channel: Channel) -> Awaitable[None] | None:
        if not (hello := read_hello(first)) or self._host.is_closed:
            return None
        connection = Connection(channel, hello.language, self.site.proof_of)
        try:
            if is_same_token(hello.token, self.television_token):
                return self._show_on(connection)
            if not (hello.browser and is_same_token(hello.token, self.phone_token)):
                raise bad_token()
            if key := self._host.admit_phone(hello.phone):
                return self._phone_of(key).serve(connection)
            self._ask_for_a_name(connection, hello.browser)
        except StorageError as error:
            self._host.report(error)
            connection.turn_away(InputError("bad_name", FAILED_ON_THE_COMPUTER))
        except TorosnetError as refused:
            connection.turn_away(refused)
        return None

    def _ask_for_a_name(self, connection: Connection, browser: str) -> None:
        names = self._host.newcomers.used_by(browser)
        with i18n.speaking(connection.language):
            question = messages.error(InputError("name_needed", N_("What is your name?")))
            greeting = _("Hello again, {name}!", name=names[0]) if names else question
            champion = party.last_champion(self._host.memory.last_champions)
        connection.dismiss(
            {"refused": "name_needed", "message": greeting, "names": names[:4], "remark": champion}
        )

    def _phone_of(self, key: str) -> PartyPhone:
        if key not in self._phones:
            self._phones[key] = PartyPhone(self._host, key, self._overview)
            self._tasks.create_task(self._run(self._phones[key]))
        return self._phones[key]

    async def _run(self, phone: PartyPhone) -> None:
        try:
            await phone.run()
        except Exception as error:
            self._host.fail(error)

    async def _show_on(self, television: Connection) -> None:
        """Whatever a television sends is ignored."""
        if len(self._televisions) >= MAX_TELEVISIONS:
            return television.turn_away(refusal("busy"))
        self._televisions.append(television)
        showing = asyncio.create_task(
            television.keep_showing(self._for_the_television, TELEVISION_EVERY)
        )
        try:
            async for _message in television.messages(RateLimit(burst=10, per_second=1)):
                pass
        finally:
            showing.cancel()
            self._televisions.remove(television)

    def _for_the_television(self) -> object:
        """Once the party is over, its QR code is that of the evening's receipt."""
        size, outline = _outline(self.url)
        if self._host.party.phase == "over":
            proof = self.site.proof_of(str(self._host.folder.path))
            size, outline = proof.size, proof.outline
        return {"party": self._overview(), "invitation": {"size": size, "outline": outline}}

    def _overview(self) -> msgspec.Raw:
        """In the current language. It is worked out once for all the phones."""
        if self._view is not self._host.view:
            self._view, self._overviews = self._host.view, {}
        if (language := i18n.current()) not in self._overviews:
            self._overviews[language] = msgspec.Raw(msgspec.json.encode(party.overview(self._view)))
        return self._overviews[language]
