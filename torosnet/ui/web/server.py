"""The one web server: it serves the page and the receipts, and lets each phone in by its token."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from ipaddress import ip_address

from torosnet.endpoint import Endpoint, needs_scope
from torosnet.errors import InputError, StorageError, TorosnetError
from torosnet.net import addresses, http
from torosnet.net.channel import Channel
from torosnet.net.limited_listener import Report
from torosnet.ui.web import invitation, page_files
from torosnet.ui.web.connection import (
    FAILED_ON_THE_COMPUTER,
    Connection,
    Hello,
    Screen,
    bad_token,
    read,
)
from torosnet.ui.web.invitation import ReceiptCode
from torosnet.ui.web.page_files import Receipts

PREFERRED_PORT = 4272
# A token is the random part of an address, which only those who are shown the address know. It has
# 100 bits, in characters that are not mistaken for each other when typed.
TOKEN_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789"
TOKEN_LENGTH = 20
# The random part of the `.local` name is stored among the tokens, under this name.
_LOCAL_NAME = "local name"

# Gives the screen for a new connection. To refuse, it raises an error, or dismisses the connection.
Admit = Callable[[Connection, Hello], Screen | None]


class WebServer:
    """Its `port` and `tokens` are kept from one run to the next by whoever owns it."""

    def __init__(
        self, bind: str | None, port: int | None, tokens: Mapping[str, str], report: Report
    ) -> None:
        self.tokens, self._bind, self._report = dict(tokens), bind, report
        self._socket = addresses.listen(bind, None, port or PREFERRED_PORT)
        self.port: int = self._socket.getsockname()[1]
        self._local_name: str | None = None
        self._offers: dict[str, Admit] = {}
        self._receipts = Receipts()
        self._proofs: dict[str, ReceiptCode] = {}

    def offer(self, name: str, admit: Admit, length: int = TOKEN_LENGTH) -> None:
        """Give `admit` each connection with the token of this name, which is made if need be."""
        self.tokens.setdefault(name, new_token(length))
        self._offers[name] = admit

    @asynccontextmanager
    async def serving(self, *, is_named: bool) -> AsyncIterator[None]:
        """Some browsers open no websocket to a bare address, so it can have a `.local` name too."""
        async with AsyncExitStack() as stack:
            if is_named and not ip_address(self._hosts[0]).is_loopback:
                from torosnet.net.mdns import LocalName

                label = self.tokens.setdefault(_LOCAL_NAME, new_token(5))
                local = LocalName(f"toros-{label}", self.port, self._bind)
                if await stack.enter_async_context(local.advertised()):
                    self._local_name = local.name
            files, make, name = page_files.load(), self._receipts.make, self._local_name
            async with http.serving(self._socket, files, make, self._admit, self._report, name):
                yield

    def urls(self, name: str) -> tuple[str, tuple[str, ...]]:
        """The best address for the token of this name, and the others."""
        best, *others = self._hosts
        hosts = [best, *filter(None, [self._local_name]), *others]
        token = self.tokens[name]
        first, *rest = (f"http://{Endpoint(host, self.port)}/#{token}" for host in hosts)
        return first, tuple(rest)

    def url_of(self, path: str) -> str:
        return f"http://{Endpoint(self._hosts[0], self.port)}{path}"

    def proof_of(self, source: str) -> ReceiptCode:
        """Serve the receipt of a record, or of a party's folder, that will not change again."""
        if source not in self._proofs:
            self._receipts.add(path := f"/{new_token(12)}.html", source)
            code = invitation.outline(self.url_of(path))
            self._proofs[source] = ReceiptCode(code.size, code.outline, path)
        return self._proofs[source]

    @property
    def _hosts(self) -> list[str]:
        # No browser opens a link-local IPv6 address.
        usable = [host for host in addresses.reachable_at(self._bind) if not needs_scope(host)]
        return usable or ["127.0.0.1"]

    def _admit(self, first: bytes, channel: Channel) -> Awaitable[None] | None:
        if not (hello := read(first, Hello)):
            return None
        connection = Connection(channel, hello.language)
        try:
            if screen := self._offer_for(hello.token)(connection, hello):
                return connection.serve(screen)
        except StorageError as error:
            self._report(error)
            connection.turn_away(InputError("bad_name", FAILED_ON_THE_COMPUTER))
        except TorosnetError as refusal:
            connection.turn_away(refusal)
        return None

    def _offer_for(self, token: str) -> Admit:
        for name, admit in self._offers.items():
            if secrets.compare_digest(token.encode(), self.tokens[name].encode()):
                return admit
        raise bad_token()


def new_token(length: int = TOKEN_LENGTH) -> str:
    return "".join(secrets.choice(TOKEN_ALPHABET) for _ in range(length))
