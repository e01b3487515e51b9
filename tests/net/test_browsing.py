"""Looking for games is quiet, and still notices what comes, goes and is blocked."""

import asyncio
import secrets
import socket
from contextlib import asynccontextmanager

import pytest
from zeroconf import DNSIncoming, Zeroconf

from tests.support.peers import PATIENCE
from tests.support.sessions import LOOPBACK
from tests.support.windows import skip_if_wine_still_holds
from torosnet.net import discovery as lookouts
from torosnet.net import mdns

pytestmark = pytest.mark.system


@pytest.fixture
def name():
    """Other tests advertise on loopback too."""
    return secrets.token_hex(8)


@pytest.fixture
def sent(monkeypatch, name):
    """The packets that this process sends from port 5353, as they are on the wire."""
    packets, send, forget = [], Zeroconf.async_send, mdns.Browser._forget

    def record(zeroconf, out, *rest):
        if not zeroconf.unicast:
            packets.extend(map(DNSIncoming, out.packets()))
        send(zeroconf, out, *rest)

    monkeypatch.setattr(Zeroconf, "async_send", record)
    # The goodbyes of other tests' hosts must not add queries.
    monkeypatch.setattr(mdns.Browser, "_forget", lambda b, game: game == name and forget(b, game))
    return packets


def queries(packets):
    return [packet for packet in packets if packet.is_query()]


def named(name):
    return lookouts.GameBrowser(LOOPBACK, lambda advert: advert.text.get("name") == name)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@asynccontextmanager
async def blocked_host(name):
    """An advertisement of a port that takes no connections."""
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        advertiser = mdns.Advertiser(name, closed.getsockname()[1], LOOPBACK)
        await advertiser.show({"name": name})
        try:
            yield advertiser
        finally:
            await advertiser.withdraw()


@pytest.fixture
def one_query(monkeypatch):
    """The browser asks once, as if its next query were an hour away."""

    async def ask_once(browser):
        browser.ask()

    monkeypatch.setattr(mdns.Browser, "_keep_asking", ask_once)


async def test_the_wait_between_queries_doubles_up_to_an_hour(sent, monkeypatch):
    waits, sleep = [], asyncio.sleep

    async def skip(seconds):
        if asyncio.current_task() is not browser._asking:
            return await sleep(seconds)
        waits.append(seconds)
        return await sleep(0 if len(waits) < 14 else seconds)

    browser = mdns.Browser(LOOPBACK, lambda advert: None)
    monkeypatch.setattr(asyncio, "sleep", skip)
    await browser.follow_network()
    await until(lambda: len(waits) == 14)
    await browser.follow_network()
    await browser.close()
    assert waits == [2**power for power in range(12)] + [3600, 3600]
    assert len(queries(sent)) == 14


async def test_a_query_lists_the_games_already_heard(sent, name):
    def known_answers():
        answers = (answer for query in queries(sent) for answer in query.answers())
        return [answer for answer in answers if answer.alias == f"{name}.{mdns.SERVICE}"]

    async with blocked_host(name), named(name):
        await until(known_answers)
    assert mdns.TTL / 2 < known_answers()[0].ttl <= mdns.TTL


async def test_a_late_host_is_found_with_no_query_and_dropped_when_it_withdraws(
    one_query, sent, name
):
    async with named(name) as browser:
        await until(lambda: queries(sent))
        async with blocked_host(name):
            await until(lambda: browser.unreachable)
            assert len(queries(sent)) == 1
        await until(lambda: not browser.unreachable)


async def test_a_host_announces_itself_eight_times(sent, name, monkeypatch):
    monkeypatch.setattr(mdns, "REANNOUNCE_AFTER", [wait / 50 for wait in mdns.REANNOUNCE_AFTER])
    async with blocked_host(name) as advertiser:
        monkeypatch.setattr(advertiser._zeroconfs[0].zeroconf.registry, "has_entries", False)
        await advertiser._announcing
        await until(lambda: len(sent) >= 8)
        assert len(sent) == 8


@pytest.mark.slow
async def test_a_blocked_host_is_asked_for_again_and_forgotten_if_it_has_died(
    one_query, sent, name, monkeypatch
):
    monkeypatch.setattr(lookouts, "PROBE_EVERY", 0.05)
    monkeypatch.setattr(mdns, "TTL", 2)
    async with named(name) as browser, blocked_host(name) as advertiser:
        await until(lambda: browser.unreachable)
        advertiser._zeroconfs[0].zeroconf.async_send = lambda *_: None
        await until(lambda: not browser.unreachable)
    assert len(queries(sent)) > 1


async def test_a_host_that_is_killed_is_not_taken_for_a_firewall(peers, name):
    host = peers.start(name, "host", "--port", 0)
    port = host.expect("listening")["port"]
    async with named(name) as browser:
        await until(lambda: browser.games)
        host.kill()
        await until(lambda: not browser.games)
        skip_if_wine_still_holds(port)
        assert browser.unreachable == ()


async def test_a_machine_that_wakes_asks_again(one_query, sent, monkeypatch):
    browser = mdns.Browser(LOOPBACK, lambda advert: None)
    await browser.follow_network()
    await until(lambda: queries(sent))
    monkeypatch.setattr(mdns, "SLEEP_GAP", 0)
    await browser.follow_network()
    await until(lambda: len(queries(sent)) > 1)
    await browser.close()
    assert len(queries(sent)) == 2
