import asyncio
import gc
import socket
import ssl
from asyncio.sslproto import SSLProtocol
from contextlib import ExitStack, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.server import ServerProtocol

from tests.support.inputs import json_values, mutated, mutated_bytes
from tests.support.peers import PATIENCE
from tests.support.windows import posix_only
from torosnet import events
from torosnet.core import canonical
from torosnet.endpoint import Endpoint
from torosnet.engine import messages
from torosnet.errors import NoGameError, PeerError, TorosnetError
from torosnet.net import dial, handshake, hello, limited_listener
from torosnet.net.channel import Channel
from torosnet.net.dial import probe
from torosnet.net.join_code import MAX_WRONG_CODES

pytestmark = pytest.mark.system

HELLO = canonical.decode(messages.write(hello.ClientHello(key="1" * 64, name="x", role="opponent")))


def raw(address, **options):
    options = {
        "ssl": handshake.client_context(),
        "subprotocols": [hello.SUBPROTOCOL],
        "proxy": None,
    } | options
    return connect(f"wss://{address}", **options)


async def last_words(address, *sent):
    """The last thing that the host says before it hangs up."""
    said = None
    async with raw(address) as connection:
        with suppress(ConnectionClosed):
            for message in sent:
                await connection.send(message, text=True)
            async for said in connection:  # noqa: B007
                pass
    return said and canonical.decode(said.encode())


async def test_a_client_turns_off_nagles_algorithm_before_tls_begins(sessions, monkeypatch):
    no_delay = []

    def connect_and_look(uri, sock, **options):
        no_delay.append(sock.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))
        return connect(uri, sock=sock, **options)

    host = await sessions.host()
    monkeypatch.setattr(dial, "connect", connect_and_look)
    await sessions.dial(host.address, "sol", "spectator")
    assert no_delay and all(no_delay)


async def test_a_code_is_typed_as_it_is_said(sessions):
    host = await sessions.host(code=True, bot="medium")
    said = host.code.upper().replace("-", " ").replace("A", "Á")
    assert (
        await sessions.join(host.address, code=said, bot="medium").verdict()
    ).verdict == "verified"


async def test_a_wrong_or_missing_code_is_refused_and_the_game_stays_open(sessions):
    host = await sessions.host(code=True, secret="4271")
    assert await sessions.join(host.address, code="7-toro-azul-luna").refusal() == "wrong_code"
    assert await sessions.join(host.address).refusal() == "code_needed"
    assert await sessions.watch(host.address).refusal() == "code_needed"
    await sessions.finish(host, sessions.join(host.address, code=host.code, secret="9305"))


async def test_a_guest_with_a_code_refuses_a_host_that_asks_for_none(sessions):
    host = await sessions.host()
    assert await sessions.join(host.address, code="7-toro-azul-luna").refusal() == "code_not_asked"


async def test_many_wrong_codes_withdraw_it_and_the_host_is_told(sessions):
    host = await sessions.host(code=True)
    for _ in range(MAX_WRONG_CODES):
        with pytest.raises(NoGameError, match="wrong"):
            await sessions.dial(host.address, "mal", "opponent", code="1-a-b-c")
    assert await host.refusal() == "code_withdrawn"


async def test_a_withdrawn_code_admits_nobody_new_but_the_opponent_comes_back(sessions):
    host, guest = await sessions.under_way(code=True)
    for code in ["1-a-b-c"] * MAX_WRONG_CODES + [host.code]:
        with pytest.raises(NoGameError) as refused:
            await sessions.dial(host.address, "mal", "spectator", code=code)
    assert refused.value.code == (await host.expect(events.Error)).code == "code_withdrawn"
    guest.driver.link.hang_up()
    await guest.expect(events.Resumed)
    await sessions.finish(host, guest)


async def test_a_relay_with_its_own_certificate_is_refused(sessions):
    host = await sessions.host()

    async def pump(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def relay(reader, writer):
        far = await asyncio.open_connection(
            *host.address.split(":"), ssl=handshake.client_context()
        )
        await asyncio.gather(pump(reader, far[1]), pump(far[0], writer))

    async with await asyncio.start_server(
        relay, "127.0.0.1", 0, ssl=handshake.server_context()[0]
    ) as server:
        port = server.sockets[0].getsockname()[1]
        assert await sessions.join(f"127.0.0.1:{port}").refusal() == "bad_proof"
    assert host.view.phase == "waiting"


async def test_a_replayed_hello_and_proof_are_refused(sessions, monkeypatch):
    host, sent, send = await sessions.host(), [], Channel.send
    with monkeypatch.context() as patch:
        patch.setattr(
            Channel, "send", lambda self, message: (sent.append(message), send(self, message))
        )
        await sessions.dial(host.address, "sol", "spectator")
    their_hello, _, their_proof, *_ = sent
    assert (await last_words(host.address, their_hello, their_proof))["reason"] == "bad_proof"


async def test_a_stranger_cannot_resume_our_match(sessions):
    host, guest = await sessions.under_way()
    with pytest.raises(NoGameError, match="not playing this match"):
        await sessions.dial(host.address, "mal", "opponent", match=host.view.match)
    await sessions.finish(host, guest)


async def test_a_new_connection_of_the_opponent_replaces_a_half_open_one(sessions):
    host, guest = await sessions.under_way()
    half_open = host.driver.link
    await sessions.dial(host.address, "eva", "opponent", match=host.view.match)
    await host.driver.until(lambda: host.driver.link not in (half_open, None))
    await guest.expect(events.Resumed)
    await sessions.finish(host, guest)


async def test_of_two_guests_at_once_one_plays_and_the_other_is_told(sessions):
    host = await sessions.host()
    guests = [sessions.join(host.address, who) for who in ("eva", "bea")]
    (told,), _ = await asyncio.wait(
        [g.running for g in guests], timeout=PATIENCE, return_when="FIRST_COMPLETED"
    )
    assert told.exception().code == "taken"
    (playing,) = (guest for guest in guests if guest.running is not told)
    assert (await playing.expect(events.MatchStarted)).match == host.view.match


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"versions": [2]}, "version"),
        ({"binding": "none"}, "version"),
        ({"name": ""}, "bad_message"),
        ({"role": "teammate"}, "no_team"),
    ],
    ids=str,
)
async def test_a_hello_that_we_cannot_take_is_refused_with_the_reason(sessions, change, reason):
    host = await sessions.host()
    assert (await last_words(host.address, messages.write(HELLO | change)))["reason"] == reason


async def test_unknown_hello_fields_features_and_versions_are_ignored(sessions):
    host = await sessions.host()
    newer = HELLO | {"role": "probe", "versions": [1, 2], "features": ["jazz"], "mood": "good"}
    assert (await last_words(host.address, messages.write(newer)))["state"] == "waiting"


async def test_a_bad_spake2_point_is_our_own_error(sessions):
    host = await sessions.host(code=True)
    pake = messages.write(hello.Pake("41" + "ff" * 32))
    assert (await last_words(host.address, messages.write(HELLO), pake))["reason"] == "bad_message"


async def test_browsers_and_older_tls_are_turned_away(sessions):
    host = await sessions.host()
    with pytest.raises(InvalidStatus, match="403"):
        await raw(host.address, origin="https://example.com")
    older = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    older.check_hostname, older.verify_mode, older.maximum_version = (
        False,
        ssl.CERT_NONE,
        ssl.TLSVersion.TLSv1_2,
    )
    with pytest.raises(OSError):
        await raw(host.address, ssl=older)


async def test_a_proxy_in_the_environment_is_not_used(sessions, monkeypatch):
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:9")
    monkeypatch.setenv("no_proxy", "")
    await sessions.finish(*await sessions.under_way())


@posix_only("Windows' default event loop, which these tests use, accepts without asking us")
@pytest.mark.slow
async def test_strangers_are_dropped_and_the_match_is_undisturbed(sessions):
    host, guest = await sessions.under_way()
    where = host.address.split(":")
    idle = [await asyncio.open_connection(*where) for _ in range(limited_listener.MAX_PENDING + 20)]
    assert await asyncio.wait_for(idle[0][0].read(), 3) == b""
    reader, writer = await asyncio.open_connection(*where)
    writer.write(b"GET / HTTP/1.1\r\n\r\n")
    assert b"HTTP" not in await reader.read()
    assert await last_words(host.address, b"x" * (messages.MAX_MESSAGE_BYTES + 1)) is None
    assert (await last_words(host.address, b"[" * 60_000))["reason"] == "bad_message"
    await sessions.finish(host, guest)
    await guest.expect(events.MatchOver)
    assert events.Paused() not in guest.events
    for _, each in [*idle, (reader, writer)]:
        each.close()


async def test_a_handshake_that_stalls_is_dropped(sessions, monkeypatch):
    monkeypatch.setattr("torosnet.net.accept.HANDSHAKE_TIME", 0.2)
    host = await sessions.host()
    assert (await last_words(host.address, messages.write(HELLO)))["type"] == "hello"


SAMPLES = [
    HELLO,
    {"type": "heads", "heads": ["a" * 64], "count": 1},
    {"type": "chat", "name": "eva", "text": "hola"},
    {"type": "entries", "entries": [{"body": {"type": "offer", "v": 1}, "sig": ""}]},
    {"type": "refused", "reason": "taken"},
]


def encodable(value):
    with suppress(UnicodeError, OverflowError):
        return messages.write(value)
    return b""


@given(
    (st.sampled_from(SAMPLES).flatmap(mutated) | json_values).map(encodable)
    | st.sampled_from(SAMPLES).map(messages.write).flatmap(mutated_bytes)
)
def test_reading_a_message_raises_only_our_own_errors(data):
    with suppress(TorosnetError):
        assert hello.read(data, hello.ClientHello).name
    with suppress(PeerError):
        message = messages.read(data, messages.FROM_HOST)
        assert message is None or isinstance(message, messages.FROM_HOST)
        if isinstance(message, messages.Entries):
            message.deliver(lambda entry: None)


async def test_a_connection_that_ends_as_it_opens_is_an_ordinary_failure_of_the_network():
    """After packet loss, the end of a connection can arrive together with its beginning."""

    def upgrade_and_leave(listening):
        with handshake.server_context()[0].wrap_socket(
            listening.accept()[0], server_side=True
        ) as stream:
            server = ServerProtocol(subprotocols=[hello.SUBPROTOCOL])
            server.receive_data(stream.recv(4096))
            server.send_response(server.accept(server.events_received()[0]))
            server.send_close(1011)
            stream.sendall(b"".join(server.data_to_send()))
            stream.setblocking(False)
            with suppress(OSError):
                stream.unwrap()

    with socket.create_server(("127.0.0.1", 0)) as listening:
        for _ in range(5):
            serving = asyncio.create_task(asyncio.to_thread(upgrade_and_leave, listening))
            with pytest.raises(OSError):
                await probe(Endpoint(*listening.getsockname()), "127.0.0.1")
            await serving


async def test_the_buffers_of_strangers_who_have_gone_do_not_pile_up(sessions):
    host = await sessions.host()
    gc.disable()
    try:
        for _ in range(3 * limited_listener.COLLECT_EVERY):
            reader, writer = await asyncio.open_connection(*host.address.split(":"))
            writer.write(b"no TLS here\r\n")
            await reader.read()
            writer.close()
        held = sum(type(thing) is SSLProtocol for thing in gc.get_objects())
    finally:
        gc.enable()
    assert held <= limited_listener.COLLECT_EVERY


async def test_neither_end_holds_small_messages_back(sessions):
    for player in await sessions.under_way():
        sock = player.driver.link._connection.transport.get_extra_info("socket")
        assert sock.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


async def test_a_disk_that_fails_as_a_guest_arrives_stops_the_host_with_the_cause(sessions):
    host = await sessions.host()
    sessions.data_dir("ana").connection.execute("DROP TABLE players")
    sessions.join(host.address)
    assert await host.refusal() == "damaged_database"


async def test_an_unforeseen_error_in_a_visit_is_shown_and_the_match_goes_on(sessions):
    host, guest = await sessions.under_way()
    receive = host.driver.machine._peer.receive

    def fail_once(data, now):
        host.driver.machine._peer.receive = receive
        raise KeyError("unforeseen")

    host.driver.machine._peer.receive = fail_once
    await guest.guess("1234")
    assert "unforeseen" in (await host.expect(events.Error, code="connection_failed")).message
    await guest.expect(events.Answer, guess="1234")


async def test_a_server_that_redirects_twice_over_is_no_game():
    async def redirect(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 302 Found\r\nLocation: /a\r\nLocation: /b\r\n\r\n")
        writer.close()

    context = handshake.server_context()[0]
    async with await asyncio.start_server(redirect, "127.0.0.1", 0, ssl=context) as server:
        with pytest.raises(ConnectionError):
            await probe(Endpoint(*server.sockets[0].getsockname()), None)


def test_strangers_who_linger_after_being_dropped_are_bounded_too(monkeypatch):
    monkeypatch.setattr(limited_listener, "MAX_PENDING", 3)
    with ExitStack() as stack:
        admission = stack.enter_context(
            limited_listener.LimitedListener(socket.create_server(("127.0.0.1", 0)))
        )
        taken = []
        for _ in range(10):
            stack.enter_context(socket.create_connection(admission.getsockname()))
            with suppress(BlockingIOError):
                taken.append(stack.enter_context(admission.accept()[0]))
        assert len(taken) == 6
