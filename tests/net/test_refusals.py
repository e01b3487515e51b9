"""A refusal names the field or the rule, and both ends show it."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager

import pytest

from tests.net.test_handshake import HELLO, last_words
from tests.support.forge import Forge
from tests.support.peers import PATIENCE
from tests.support.sessions import LOOPBACK
from torosnet import events
from torosnet.core.crypto import SigningKey
from torosnet.engine import messages
from torosnet.engine.messages import refusal
from torosnet.errors import MAX_DETAIL, PeerError, TorosnetError
from torosnet.net import accept, hello
from torosnet.net.discovery import GameBrowser
from torosnet.runtime import client


def without(field):
    return messages.write({key: value for key, value in HELLO.items() if key != field})


@pytest.mark.parametrize(
    ("sent", "named"),
    [
        (json.dumps(HELLO).encode(), "canonical JSON at byte 11"),
        (b'{"n":1.5,"type":"hello"}', "integers"),
        (without("nonce"), "`nonce`"),
        (without("type"), "`type`"),
        (messages.write(HELLO | {"type": "heads"}), "must be hello"),
        (messages.write(HELLO | {"key": "abc"}), "$.key"),
        (messages.write(HELLO | {"versions": [2]}), "`versions`"),
        (messages.write(HELLO | {"binding": "none"}), "`binding`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_both_ends_learn_what_is_wrong_with_a_hello(sessions, sent, named):
    host = await sessions.host()
    assert named in (await last_words(host.address, sent))["detail"]
    shown = await host.expect(events.Error, code="visitor_refused")
    assert named in shown.message
    assert LOOPBACK in shown.message


async def test_strangers_cannot_flood_the_hosts_screen(sessions):
    host, guest = await sessions.under_way()
    for _ in range(25):
        assert (await last_words(host.address, b"{ }"))["reason"] == "bad_message"
    await sessions.finish(host, guest)
    await host.expect(events.MatchOver)
    assert 5 <= sum(isinstance(event, events.Error) for event in host.events) < 10


class OtherHost:
    """A host of another make, which sends one offer and keeps what it hears."""

    def __init__(self, greeting=(), **offer):
        self._forge, self._changes = Forge(offer=offer), dict(greeting)
        self.key = SigningKey(self._forge.seeds["host"])
        self.heard = asyncio.Queue()

    def greet(self, visitor):
        fields = {"key": self.key.public, "name": "ana", "role": "host", "game": "1"}
        fields |= {"state": "waiting", "rules": None, "code": False} | self._changes
        return hello.ServerHello(**fields), None

    async def serve(self, visitor, channel):
        offer = json.loads(self._forge.lines[0])
        channel.send(accept.WELCOME)
        channel.send(messages.write(messages.Entries([offer])))
        async for data in channel:
            if (message := messages.decode(data))["type"] == "refused":
                self.heard.put_nowait(message["detail"])
                return

    def report(self, error):
        self.heard.put_nowait(error)

    def report_refusal(self, address, detail):
        self.heard.put_nowait(detail)

    @asynccontextmanager
    async def listening(self):
        sock = socket.create_server((LOOPBACK, 0))
        address = f"{LOOPBACK}:{sock.getsockname()[1]}"
        async with accept.listening(sock, self.key, self), asyncio.timeout(PATIENCE):
            yield address


@pytest.mark.parametrize(
    ("other", "named"),
    [
        ({"requires": ["repeats"]}, "`requires`"),
        ({"rules": {"digits": 4}}, "field `rounds`"),
        ({"colour": "red"}, "`colour`"),
        ({"name": "not ana"}, "`name` of the hello"),
        ({"greeting": {"versions": (2,)}}, "`versions`"),
    ],
    ids=str,
)
async def test_a_guest_that_rejects_a_host_tells_it_why(sessions, other, named):
    host = OtherHost(**other)
    async with host.listening() as address:
        with pytest.raises(TorosnetError) as raised:
            await sessions.join(address).verdict()
        assert await host.heard.get() == raised.value.detail
    assert named in raised.value.detail


@pytest.mark.slow
async def test_a_host_with_a_malformed_hello_is_not_taken_for_a_firewall(sessions):
    async with OtherHost(greeting={"key": "abc"}).listening() as address:
        guest = sessions.join(address)
        shown = await guest.expect(events.Error, code="bad_hello")
    assert "$.key" in shown.message and address in shown.message
    assert not any(isinstance(event, events.Looking) for event in guest.events)


async def test_a_guest_whose_secret_does_not_fit_declines_without_telling_it(sessions):
    host = await sessions.host(secret="4271")
    with pytest.raises(TorosnetError):
        await sessions.join(host.address, secret="93058").verdict()
    shown = (await host.expect(events.Error)).message
    assert "does not fit" in shown
    assert "93058" not in shown
    await sessions.finish(host, sessions.join(host.address, secret="9305"))


async def test_in_a_match_the_peers_refusal_is_shown_as_its_own(sessions):
    host, guest = await sessions.under_way()
    guest.driver.link.send(messages.write(messages.Refused("bad_message", "`count` is wrong")))
    shown = (await host.expect(events.Error, code="bad_message")).message
    assert "refused the connection (bad_message: `count` is wrong)" in shown


@pytest.mark.parametrize("detail", ["\x1b[2J\n\u202e{reason}" * 5000, {"a": 1}, 7, None])
def test_a_peers_detail_is_untrusted(detail):
    said = str(refusal("bad_message", detail))
    assert said.isprintable()
    assert said.count("bad_message") == 1
    assert len(said) < MAX_DETAIL + 100


def test_a_field_name_of_the_peers_choosing_is_untrusted_too():
    entry = json.loads(Forge(offer={"\x1b[2J" * 500: 1}).lines[0])
    with pytest.raises(PeerError) as raised:
        messages.Entries([entry]).deliver(print)
    assert str(raised.value).isprintable()
    assert len(raised.value.detail) <= MAX_DETAIL


@pytest.mark.parametrize("by_name", [False, True])
@pytest.mark.slow
async def test_a_game_in_play_that_answers_first_is_not_reported(sessions, monkeypatch, by_name):
    """Its advertisement is the only one for the joiner's first look."""
    monkeypatch.setattr(client, "TAKEN_AFTER", 30)
    monkeypatch.setattr(client, "SETTLE_TIME", 0)
    playing, _ = await sessions.under_way(name="casa")
    waiting = [await sessions.host(who, name="casa") for who in ("bea", "leo")]
    places = [client.read_endpoint(host.address) for host in (playing, *waiting)]
    async with GameBrowser(LOOPBACK, None) as browser, asyncio.timeout(PATIENCE):
        browser.try_at(places)
        while len(games := browser.games) < 3:
            await browser.change()
    in_play, looks = [game for game in games if game.state == "playing"], iter(range(10))
    in_sight = property(lambda _: in_play if next(looks, None) is not None else games)
    monkeypatch.setattr(GameBrowser, "games", in_sight)
    monkeypatch.setattr(GameBrowser, "try_at", lambda *_: None)
    guest = sessions.join("casa" if by_name else None, "sol")
    with pytest.raises(TorosnetError, match="several games"):
        await guest.expect(events.Error)
