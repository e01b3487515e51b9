import asyncio
import secrets
import socket
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from zeroconf.asyncio import AsyncServiceInfo

from tests.support.peers import PATIENCE
from tests.support.sessions import LOOPBACK
from torosnet import events
from torosnet.core.verdict import Player
from torosnet.endpoint import Endpoint, read_endpoint
from torosnet.errors import InputError
from torosnet.net import addresses, dial, mdns
from torosnet.net.discovery import GameBrowser
from torosnet.runtime import client


def unique(text=""):
    """Other tests advertise on loopback too."""
    return secrets.token_hex(4) + text


def named(name):
    return GameBrowser(LOOPBACK, lambda advert: advert.text.get("name") == name)


async def until(browser, condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await browser.change()


@pytest.mark.parametrize(
    ("typed", "endpoint"),
    [
        ("192.168.1.20", Endpoint("192.168.1.20", 4271)),
        (" 192.168.1.20:5000 ", Endpoint("192.168.1.20", 5000)),
        ("[fd00::1]:5000", Endpoint("fd00::1", 5000)),
        ("fe80::1%eth0", Endpoint("fe80::1%eth0", 4271)),
        ("kitchen.local", Endpoint("kitchen.local", 4271)),
        ("localhost:9", Endpoint("localhost", 9)),
        *((name, None) for name in ("kitchen", "J. R.", "ana: la buena", "7-toro-azul-luna")),
    ],
)
def test_an_address_is_told_from_a_name(typed, endpoint):
    assert read_endpoint(typed) == endpoint


@pytest.mark.parametrize("typed", ["10.0.0.1:0", "10.0.0.1:65536", "10.0.0.1:", "10.0.0.1:x"])
def test_a_bad_port_is_explained(typed):
    with pytest.raises(InputError, match="port"):
        read_endpoint(typed)


def test_a_preferred_port_that_is_taken_gives_way_but_a_chosen_one_does_not():
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        with addresses.listen(LOOPBACK, None, preferred=port) as other:
            assert other.getsockname()[1] != port
        with pytest.raises(InputError, match=f"port {port}"):
            addresses.listen(LOOPBACK, port)


async def test_any_name_of_forty_characters_works_twice_on_one_network(sessions):
    name = unique("J. R.=\x1b/\\" + "🐂" * 23)
    hosts = [await sessions.host(who, name=name, advertise=True) for who in ("ana", "bea")]
    async with named(name) as browser:
        await until(browser, lambda: len(browser.games) == 2)
        assert {str(game.endpoint) for game in browser.games} == {host.address for host in hosts}
        hosts[0].driver.quit()
        await until(browser, lambda: len(browser.games) == 1)


@pytest.mark.slow
async def test_twins_are_a_question_and_a_code_settles_it(sessions, monkeypatch):
    monkeypatch.setattr(client, "SETTLE_TIME", 2)
    codes = iter(["1-toro-azul-luna", "2-vaca-rojo-sol"])
    monkeypatch.setattr("torosnet.core.wordlist.new_code", lambda: next(codes))
    name = unique("Íñigo")
    hosts = [
        await sessions.host(who, name=name, advertise=True, code=True) for who in ("ana", "bea")
    ]
    asked, sure = (
        sessions.join(name),
        sessions.join(name.upper().replace("Í", "I"), "sol", code=hosts[1].code),
    )
    assert (await sure.expect(events.MatchStarted)).match == hosts[1].view.match
    assert await asked.refusal() == "several_games"


def delay_probes(monkeypatch, address, seconds):
    probe = dial.probe

    async def slowly(endpoint, bind):
        if str(endpoint) == address:
            await asyncio.sleep(seconds)
        return await probe(endpoint, bind)

    monkeypatch.setattr(dial, "probe", slowly)
    monkeypatch.setattr(dial, "CONNECT_TIME", seconds + 30)


@pytest.mark.slow
async def test_a_second_game_that_is_slow_to_answer_is_still_offered(sessions, monkeypatch):
    name = unique()
    _, slow = [await sessions.host(who, name=name, advertise=True) for who in ("ana", "bea")]
    delay_probes(monkeypatch, slow.address, 1)
    assert await sessions.join(name).refusal() == "several_games"


@pytest.mark.slow
async def test_a_slow_game_with_a_free_seat_is_not_reported_as_taken(sessions, monkeypatch):
    name = unique()
    await sessions.under_way(name=name, advertise=True)
    slow = await sessions.host("bea", name=name, advertise=True)
    delay_probes(monkeypatch, slow.address, client.TAKEN_AFTER + 1)
    assert (await sessions.join(name, "sol").expect(events.MatchStarted)).match == slow.view.match


async def test_a_game_that_has_answered_is_not_awaited_at_its_old_address(sessions, monkeypatch):
    name, old_port = unique(), 9
    host = await sessions.host(name=name, advertise=True)
    delay_probes(monkeypatch, f"{LOOPBACK}:{old_port}", 3600)
    async with named(name) as browser, asyncio.timeout(PATIENCE):
        await until(browser, lambda: browser.games)
        browser._heard(mdns.Advert(browser.games[0].id, (LOOPBACK,), old_port, {"name": name}))
        await browser.settle()
        assert [str(game.endpoint) for game in browser.games] == [host.address]


async def test_joining_by_name_does_not_wait_for_a_silent_game_of_another_name(
    sessions, monkeypatch
):
    name = unique()
    silent = await sessions.host("bea", name=unique(), advertise=True)
    host = await sessions.host(name=name, advertise=True)
    delay_probes(monkeypatch, silent.address, 3600)
    assert (await sessions.join(name).expect(events.MatchStarted)).match == host.view.match


async def test_an_advertisement_holds_nothing_secret(sessions):
    name, heard = unique(), []
    host = await sessions.host(name=name, advertise=True, code=True, secret="4271")
    async with GameBrowser(
        LOOPBACK, lambda ad: ad.text.get("name") == name and not heard.append(ad)
    ) as browser:
        await until(browser, lambda: heard)
    assert heard[0].text == {
        "v": "1",
        "name": name,
        "state": "waiting",
        "key": sessions.data_dir("ana").key.public[:16],
        "digits": "4",
        "rounds": "1",
        "turns": "alternate",
        "max_attempts": "50",
        "leading_zero": "1",
        "code": host.code.partition("-")[0],
    }


async def test_a_stale_record_or_one_that_leads_to_another_game_is_not_listed(sessions):
    name, other = unique(), await sessions.host()
    stale = mdns.Advertiser(unique(), int(other.address.partition(":")[2]), LOOPBACK)
    await stale.show({"name": name})
    async with named(name) as browser:
        await until(browser, lambda: browser.unreachable)
        assert (browser.games, browser.unreachable) == ([], (other.address,))
    await stale.withdraw()


async def test_play_by_address_works_when_mdns_cannot_start(sessions, monkeypatch):
    def refused(*_):
        raise OSError("port 5353 is refused")

    monkeypatch.setattr(mdns, "AsyncZeroconf", refused)
    await sessions.finish(*await sessions.under_way(advertise=True))


@pytest.mark.slow
async def test_the_address_that_worked_last_time_is_tried_when_mdns_finds_nothing(sessions):
    name = unique()
    host = await sessions.host(name=name, bot="medium")
    sessions.data_dir("eva").known_players.played(
        Player(name, sessions.data_dir("ana").key.public), host.address
    )
    assert (await sessions.join(name, bot="medium").verdict()).verdict == "verified"


async def test_a_joiner_that_finds_nothing_gives_advice_and_keeps_looking(sessions, monkeypatch):
    monkeypatch.setattr(client, "ADVICE_AFTER", 0.1)
    guest = sessions.join(name := unique(), secret="9305")
    await guest.expect(events.Looking)
    await sessions.finish(await sessions.host(name=name, advertise=True, secret="4271"), guest)
    assert await sessions.join(unique(), wait=0.2).refusal() == "no_game"


@pytest.mark.parametrize("vanishes_at", ["connected", "receive"])
@pytest.mark.slow
async def test_a_joiner_whose_host_vanishes_before_the_start_goes_back_to_looking(
    sessions, monkeypatch, vanishes_at
):
    monkeypatch.setattr(client, "ADVICE_AFTER", 0.1)
    first = await sessions.host("bea", name=(name := unique()), advertise=True)
    side, receive = first.driver.machine, first.driver.machine.receive
    if vanishes_at == "connected":
        side.connected = lambda *_, **__: side.quit()
    else:
        side.receive = lambda data, now: side.quit() if b'"accept"' in data else receive(data, now)
    guest = sessions.join(name, secret="9305")
    assert await first.verdict() is None
    await sessions.finish(await sessions.host(name=name, advertise=True, secret="4271"), guest)
    assert [held.verdict for held in sessions.data_dir("eva").matches.recent()] == ["verified"]


class CacheOf:
    """Stands in for the cache alone: the TXT bytes go through zeroconf's own parser."""

    def __init__(self, text):
        self.text = text

    def __call__(self, service, name):
        info = AsyncServiceInfo(service, name, 1, properties=self.text, parsed_addresses=[LOOPBACK])
        return type(
            "Loaded",
            (),
            {"load_from_cache": lambda *_: True, "__getattr__": lambda _, n: getattr(info, n)},
        )()


@given(
    st.binary(max_size=60)
    | st.binary(max_size=20).map(lambda tail: b"\x09name=\xff\xfe\x00\x1b" + tail)
)
def test_any_txt_record_is_read_as_text(text):
    heard = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mdns, "AsyncServiceInfo", CacheOf(text))
        mdns.Browser(None, heard.append)._look_up(None, f"game.{mdns.SERVICE}")
    assert all(isinstance(part, str) for pair in heard[0].text.items() for part in pair)


@pytest.mark.slow
def test_a_name_look_up_that_hangs_does_not_outlast_the_wait():
    program = (
        "import socket, sys, time; from torosnet.cli.main import main\n"
        "socket.gethostbyname = lambda host: (print('asked', flush=True), time.sleep(600))\n"
        "main()"
    )
    call = ("join", "kitchen.local:4271", "--wait", "2", "--bind", LOOPBACK)
    done = subprocess.run(
        [sys.executable, "-c", program, *call], capture_output=True, timeout=PATIENCE
    )
    assert (done.returncode, b"asked" in done.stdout) == (5, True)


async def test_a_machine_is_reached_by_its_name(sessions):
    host = await sessions.host(bot="medium")
    guest = sessions.join(host.address.replace(LOOPBACK, "localhost"), bot="medium")
    assert (await guest.verdict()).verdict == "verified"


@pytest.mark.parametrize("host", ["10.0.0.7", "fd00::7", "fe80::7%2", "fe80::7%wlan0", "a.local"])
def test_an_address_that_we_show_is_read_back_the_same(host):
    assert read_endpoint(str(Endpoint(host, 38311))) == Endpoint(host, 38311)
    assert read_endpoint(host) == Endpoint(host, 4271)


def test_a_free_port_is_one_that_no_outgoing_connection_can_take_during_a_restart():
    with addresses.listen(LOOPBACK, 0) as first:
        port = first.getsockname()[1]
        with addresses.listen(LOOPBACK, None, preferred=port) as second:
            assert max(port, second.getsockname()[1]) < 32_768
