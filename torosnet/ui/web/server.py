"""The one web server: it serves the page, and lets each phone in by its token."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from time import monotonic

from torosnet import events
from torosnet.endpoint import Endpoint, needs_scope
from torosnet.errors import InputError, StorageError, TorosnetError
from torosnet.net import addresses, http
from torosnet.net.noise import EncryptedChannel, ServerKey
from torosnet.runtime.party.synced_link import Synced
from torosnet.ui.web import downloads, invitation, keep_awake, page_files, pin
from torosnet.ui.web.connection import (
    FAILED_ON_THE_COMPUTER,
    Connection,
    Hello,
    Screen,
    bad_token,
    read,
)
from torosnet.ui.web.invitation import ReceiptCode
from torosnet.ui.web.onlookers import Onlookers
from torosnet.ui.web.page_state import ProofState

PREFERRED_PORT = 4272
# A token is the random part of an address, which only those who are shown the address know. It has
# 100 bits, in characters that are not mistaken for each other when typed.
TOKEN_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789"
TOKEN_LENGTH = 20
# These are stored among the tokens: the random part of the `.local` name, the seed of the key that
# the page knows us by, and a party's PIN.
_LOCAL_NAME, _KEY, _PIN = "local name", "link key", "pin"
# The most pages that may be open on receipts' QR codes at once.
MAX_CHECKERS = 64

# Gives the screen for a new connection. To refuse, it raises an error, or dismisses the connection.
Admit = Callable[[Connection, Hello], Screen | None]
Announce = Callable[[events.Error | events.MaySleep], None]


class WebServer:
    """Its `port` and `tokens` are kept from one run to the next by whoever owns it."""

    def __init__(
        self,
        bind: str | None,
        port: int | None,
        tokens: Mapping[str, str],
        announce: Announce,
        synced: Synced | None = None,
    ) -> None:
        self.tokens, self._bind, self._announce = dict(tokens), bind, announce
        self._synced = synced
        self.tokens.setdefault(_KEY, secrets.token_hex())
        self._socket = addresses.listen(bind, None, port or PREFERRED_PORT)
        self.port: int = self._socket.getsockname()[1]
        self._hosts = self._find_hosts()
        self._local_name: str | None = None
        self._offers: dict[str, Admit] = {}
        self._by_pin: tuple[pin.Pin, Admit] | None = None
        self._downloads = downloads.Downloads()
        # The id of each receipt and whether it is small, by its source.
        self._proofs: dict[str, tuple[str, bool]] = {}
        self._checkers = Onlookers(MAX_CHECKERS)

    @property
    def address(self) -> str:
        """The likeliest one, as people type it."""
        return str(Endpoint(self._hosts[0], self.port))

    @property
    def pin(self) -> str:
        return self.tokens[_PIN]

    def offer(self, name: str, admit: Admit, *, by_pin: bool = False) -> None:
        """Give `admit` each connection with the token of this name, which is made if need be."""
        self.tokens.setdefault(name, new_token())
        self._offers[name] = admit
        if by_pin:
            self._by_pin = pin.Pin(self.tokens.setdefault(_PIN, pin.new())), admit

    @asynccontextmanager
    async def serving(self, *, is_named: bool) -> AsyncIterator[None]:
        """With a `.local` name, pages find us at a new address, or where the address fails."""
        async with AsyncExitStack() as stack:
            if is_named and not ip_address(self._hosts[0]).is_loopback:
                from torosnet.net.mdns import LocalName

                label = self.tokens.setdefault(_LOCAL_NAME, new_token(5))
                local = LocalName(f"toros-{label}", self.port, self._bind)
                if await stack.enter_async_context(local.advertised()):
                    self._local_name = local.name
            site = page_files.site(ServerKey(self.tokens[_KEY]), self._local_name)
            async with (
                keep_awake.during_the_block(lambda: self._announce(events.MaySleep())),
                http.serving(self._socket, site, self._admit, self._report),
            ):
                try:
                    yield
                finally:
                    await self._downloads.close()

    def urls(self, name: str) -> tuple[str, tuple[str, ...]]:
        """The best address for the token of this name, and the others, as they are now."""
        best, *others = self._hosts = self._find_hosts()
        hosts = [best, *filter(None, [self._local_name]), *others]
        token = self.tokens[name]
        first, *rest = (f"http://{Endpoint(host, self.port)}/#{token}" for host in hosts)
        return first, tuple(rest)

    def url_of_proof(self, source: str) -> str:
        """Serve the receipt of a record, or of a party's folder, that will not change again."""
        if source not in self._proofs:
            self._proofs[source] = (id := new_token(12)), downloads.is_small(Path(source))
            self._downloads.add(id, Path(source))
        return f"http://{self.address}/#{self._proofs[source][0]}"

    def proof_of(self, source: str) -> ReceiptCode:
        code = invitation.outline(self.url_of_proof(source))
        return ReceiptCode(code.size, code.outline, *self._proofs[source])

    def _find_hosts(self) -> list[str]:
        # No browser opens a link-local IPv6 address.
        usable = [host for host in addresses.reachable_at(self._bind) if not needs_scope(host)]
        return usable or ["127.0.0.1"]

    def _report(self, error: TorosnetError) -> None:
        self._announce(events.Error.of(error))

    def _admit(self, first: bytes, channel: EncryptedChannel) -> Awaitable[None] | None:
        if not (hello := read(first, Hello)):
            return None
        connection = Connection(channel, hello.language, self._downloads, self._synced)
        try:
            admit = self._offer_for(hello.token.lower(), channel.remote_host or "")
            if screen := admit(connection, hello):
                return connection.serve(screen)
        except StorageError as error:
            self._report(error)
            connection.turn_away(InputError("bad_name", FAILED_ON_THE_COMPUTER))
        except TorosnetError as refused:
            connection.turn_away(refused)
        return None

    def _offer_for(self, token: str, address: str) -> Admit:
        for name, admit in self._offers.items():
            if secrets.compare_digest(token.encode(), self.tokens[name].encode()):
                return admit
        for source, (id, _is_small) in self._proofs.items():
            if secrets.compare_digest(token.encode(), id.encode()):
                return partial(self._admit_checker, source)
        if not self._by_pin:
            raise bad_token()
        self._by_pin[0].check(token, address, monotonic())
        return self._by_pin[1]

    def _admit_checker(self, source: str, connection: Connection, hello: Hello) -> Screen:
        return self._checkers.admit(connection, lambda: ProofState(self.proof_of(source)))


def new_token(length: int = TOKEN_LENGTH) -> str:
    return "".join(secrets.choice(TOKEN_ALPHABET) for _ in range(length))
