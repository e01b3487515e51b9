"""A link that is delivering is alive, and a transfer goes on from where it stopped."""

import asyncio
import socket
from contextlib import asynccontextmanager, suppress

import pytest
from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed

from tests.support.lan import needs_root
from tests.support.page_link import PageLink
from tests.support.peers import PATIENCE
from tests.support.sessions import LOOPBACK
from tests.support.simulation import World
from torosnet import actions, events
from torosnet.core.rules import Rules
from torosnet.engine import messages, sync
from torosnet.net import channel, http
from torosnet.net.noise import ServerKey
from torosnet.runtime import game_server, match_server

pytestmark = pytest.mark.slow


class Proxy:
    """Passes on a kilobyte of the server's bytes every `pause` seconds, and counts them."""

    def __init__(self, port, pause):
        self._far, self.pause = port, pause
        self.carried, self.connections, self.cut_at = 0, 0, None

    async def serve(self, reader, writer):
        self.connections += 1
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection(LOOPBACK, self._far)
            upwards = asyncio.create_task(self._up(reader, far_writer))
            try:
                await self._down(far_reader, writer)
            finally:
                upwards.cancel()
                far_writer.close()
        writer.close()

    async def _up(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def _down(self, reader, writer):
        while data := await reader.read(1024):
            writer.write(data)
            self.carried += len(data)
            if self.cut_at and self.carried > self.cut_at:
                self.cut_at = None
                return
            await asyncio.sleep(self.pause)


@asynccontextmanager
async def proxy_to(port, pause=0.001):
    proxy = Proxy(int(port), pause)
    async with await asyncio.start_server(proxy.serve, LOOPBACK, 0) as server:
        proxy.port = server.sockets[0].getsockname()[1]
        yield proxy


async def give_up_rounds(rounds, *players):
    for _ in range(rounds):
        for move in (actions.Secret(), actions.GiveUp()):
            await asyncio.gather(*(make(player, move) for player in players))


async def make(player, move):
    await asyncio.wait_for(player.driver.until(lambda: move.name in player.view.actions), PATIENCE)
    await player.seat.act(move)


async def long_match(sessions, **how):
    """Forty rounds have been played, and the next is the last."""
    host = await sessions.host(rules=Rules(rounds=41), **how)
    if "team_size" in how:
        host.opened = await host.expect(events.TeamOpen)
        await host.seat.act(actions.Start())
    guest = sessions.join(host.address)
    for number in range(1, 41):
        await give_up_rounds(1, host, guest)
        await host.expect(events.RoundOver, round=number)
        await guest.expect(events.RoundOver, round=number)
    return host, guest


def size_of(player):
    return sum(len(entry.line) for entry in player.driver.machine.referee.in_order())


@pytest.mark.parametrize("role", ["spectator", "teammate"])
async def test_a_transfer_that_is_cut_as_the_host_exits_goes_on_from_there(
    sessions, role, monkeypatch
):
    monkeypatch.setattr(game_server, "RETURN_TIME", 3)
    host, guest = await long_match(sessions, team_size=2)
    async with proxy_to(host.opened.port, pause=0.01) as proxy:
        proxy.cut_at = size_of(host) * 2 // 3
        if role == "spectator":
            visitor = sessions.watch(f"{LOOPBACK}:{proxy.port}")
        else:
            visitor = sessions.team(replace(host.opened, port=proxy.port), "bea")
        await visitor.expect(events.MatchStarted)
        await host.seat.act(actions.Resign())
        verdict = await visitor.verdict()
        assert (verdict.verdict, verdict) == ("verified", await guest.verdict())
        assert proxy.cut_at is None
        assert proxy.carried < size_of(host) * 1.5


async def test_a_teammate_who_is_far_behind_at_the_end_skips_to_the_verdict(sessions, monkeypatch):
    monkeypatch.setattr(match_server, "BACKLOG_TIME", 0)
    host = await sessions.host(rules=Rules(rounds=30), team_size=2)
    opened = await host.expect(events.TeamOpen)
    async with proxy_to(opened.port, pause=0.02) as proxy:
        mate = sessions.team(replace(opened, port=proxy.port), "bea")
        await mate.expect(events.Team)
        guest = sessions.join(host.address)
        for number in range(1, 31):
            await give_up_rounds(1, host, guest)
            await host.expect(events.RoundOver, round=number)
            await guest.expect(events.RoundOver, round=number)
        proxy.pause = 0.001
        assert (await mate.expect(events.MatchOver)).verdict == "verified"
    assert sum(isinstance(event, events.RoundOver) for event in mate.events) < 30


async def test_a_phone_that_only_answers_pings_gets_all_of_a_long_last_transfer(monkeypatch):
    """The transfer outlasts the time allowed for silence, and the server is closing meanwhile."""
    monkeypatch.setattr(http, "SILENCE_TIME", 2)
    monkeypatch.setattr(channel, "SILENCE_TIME", 2)
    pictures, has_sent = [b"%04d" % number * 1000 for number in range(70)], asyncio.Event()

    async def send_all(link):
        for picture in pictures:
            link.send(picture)
        has_sent.set()

    async def phone(address):
        link, received = await PageLink.open(address, key.public, ping_interval=None), []
        await link.send({})
        with suppress(ConnectionClosed):
            while True:
                received.append(await link.recv_bytes())
        return received

    key = ServerKey("seed")
    site = http.Site(b"", "", key)
    sock, errors = socket.create_server((LOOPBACK, 0)), []
    async with proxy_to(sock.getsockname()[1], pause=0.01) as proxy, asyncio.timeout(PATIENCE):
        async with http.serving(sock, site, lambda _, link: send_all(link), errors.append):
            reading = asyncio.create_task(phone(f"{LOOPBACK}:{proxy.port}"))
            await has_sent.wait()
        assert (await reading, errors) == (pictures, [])


def test_sides_whose_heads_differ_send_only_the_difference():
    world = World().begin().play("g1234 h1234 g5678 h5678")
    world.guest.act(actions.Guess("9012"))
    world.cut()
    world.host.act(actions.Resign())
    world.host.start()
    world.connect()
    for process in world.values():
        process.receive(process.inbox.popleft())
    sent = [messages.decode(data) for process in world.values() for data in process.inbox]
    kinds = [entry["body"]["type"] for each in sent for entry in each.get("entries", ())]
    assert sorted(kinds) == ["close", "guess"]


def test_a_side_that_is_catching_up_tells_the_sender_how_far_it_is(monkeypatch):
    monkeypatch.setattr(sync, "RECEIPT_EVERY", 5)
    world = World().begin().play("g1234 h1234 " * 20)
    world.cut()
    del world.guest.disk[4:]
    world.guest.start()
    world.connect()
    counts = []
    for _ in range(5):
        for process in world.values():
            process.receive(process.inbox.popleft()) if process.inbox else None
        counts.append(world.host.side._state.sync.their_count)
    assert len(set(counts)) > 2
    assert counts == sorted(counts)


@needs_root
def test_a_spectator_and_a_teammate_get_the_verdict_at_256_kbit(peers, lan):
    lan.run(1, *"tc qdisc add dev lan0 root tbf rate 256kbit burst 4kb latency 400ms".split())  # noqa: SIM905
    ana = peers.start(
        "ana", "host", "--rounds", 12, "--team-size", 2, "--bot", "medium", on=lan.on(1)
    )
    sol = peers.start("sol", "watch", ana.address, on=lan.on(2))
    ana.expect("watchers")
    code = (ana.named("team_open") or [ana.expect("team_open")])[0]["code"]
    bea = peers.start("bea", "team", code, ana.address, on=lan.on(3))
    eva = peers.start("eva", "join", ana.address, "--bot", "medium", on=lan.on(1))
    assert [peer.finish() for peer in (sol, bea, ana, eva)] == [0, 0, 0, 0]
    assert sol.record == bea.record == ana.record
    assert sol.named("paused") == bea.named("paused") == []
