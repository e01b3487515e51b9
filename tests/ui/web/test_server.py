"""The server's guards, and what a phone is told, without a browser."""

import asyncio
import json
import secrets
import socket
from contextlib import AsyncExitStack, closing, suppress
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support import page_link
from tests.support.page_link import PageLink
from torosnet import actions, events
from torosnet.bots.runner import load
from torosnet.core.rules import Rules
from torosnet.core.verdict import Player
from torosnet.errors import StorageError
from torosnet.net import addresses, http
from torosnet.runtime import factory
from torosnet.runtime.options import Options
from torosnet.store.data_dir import DataDir
from torosnet.ui.web import connection, match_pages, seat_screen
from torosnet.ui.web.match_pages import MatchPages

LOOPBACK = "127.0.0.1"


class Computer:
    """A running session whose seats are open to phones."""

    def __init__(self, session, stack, ours):
        opponent = None if session.opponent.has_bot else session.opponent
        self.seat = session.start(MatchPages(session, LOOPBACK, ours, opponent).run)
        self.session, self.driver, self._stack = session, session.driver, stack
        self.running = asyncio.create_task(self._run())
        self.offers = []

    async def _run(self):
        await self.session.finished()
        return self.session.result()

    async def hear_offers(self, count):
        async for update in self.seat.updates():
            if isinstance(update.event, events.WebOpen):
                self.offers.append(update.event)
                if len(self.offers) == count:
                    break
        self.host = urlsplit(self.offers[0].url).netloc
        self.port = urlsplit(self.offers[0].url).port

    async def dial(self, **how):
        link = await PageLink.open(self.host, **{"close_timeout": 0} | how)
        self._stack.push_async_callback(link.close)
        return link

    async def phone(self, offer=0, how=None, **hello):
        link = await self.dial(**how or {})
        usual = {"token": urlsplit(self.offers[offer].url).fragment, "browser": "b" * 28}
        await link.send(json.dumps(usual | hello))
        return link

    async def get(self, path, host=None):
        return await page_link.get(self.host, path, f"Host: {host or self.host}")

    async def stop(self):
        self.session.stop()
        await asyncio.wait([self.running])


@pytest.fixture
async def computer(tmp_path):
    async with AsyncExitStack() as stack:
        data_dir = stack.enter_context(closing(DataDir(tmp_path)))

        async def start(against="easy", *, offers=1, ours=True, rounds=1, **chosen):
            options = Options(name="ana", bind=LOOPBACK, **chosen)
            driver = factory.against(data_dir, options, Rules(rounds=rounds), against)
            started = Computer(driver, stack, ours)
            stack.push_async_callback(started.stop)
            await started.hear_offers(offers)
            return started

        yield start


async def state(link, is_wanted=lambda _: True):
    async for told in link:
        if is_wanted(told):
            return told
    raise AssertionError("the computer hung up")


async def rest_of(link):
    return [message async for message in link]


async def refusal_for(here, **hello):
    return (await (await here.phone(**hello)).recv())["refused"]


def can(action):
    return lambda told: action in [control["action"] for control in told["controls"].values()]


def is_asked(told):
    return told["status"]["tone"] == "asking"


def entered(told, *actions, id=None, **rest):
    """The message with which a page that shows this state enters these actions."""
    made = {"id": id or secrets.token_hex(4), "run": told["run"], "step": told["step"]}
    return json.dumps({"input": made | {"actions": actions} | rest})


def has_notice(told):
    return any(notice["event"] == "error" for notice in told["notices"])


async def test_the_page_comes_with_a_strict_policy(computer):
    here = await computer()
    page = await here.get("/?from=camera")
    assert page.startswith("HTTP/1.1 200")
    assert "default-src 'none'; script-src 'sha256-" in page
    assert f"connect-src 'self' ws://{here.host}\r" in page
    assert "unsafe" not in page.partition("\r\n\r\n")[0]
    assert urlsplit(here.offers[0].url).fragment not in page


async def test_only_the_pages_files_are_served_and_only_by_address(computer):
    here = await computer()
    for path in ("/../server.py", "/main.js", "/%2e%2e/server.py"):
        assert (await here.get(path)).startswith("HTTP/1.1 404")
    for host in (
        "example.test",
        "toros-abcde.local",
        "127.0.0.1.example.test",
        f"{here.host}; script-src *",
    ):
        assert (await here.get("/", host)).startswith("HTTP/1.1 421")
    assert (await here.get("/", f"[::1]:{here.port}")).startswith("HTTP/1.1 200")


@pytest.mark.parametrize("origin", [None, "null", "http://example.test", "http://127.0.0.1:1"])
async def test_only_our_page_may_open_the_socket(computer, origin):
    with pytest.raises(InvalidStatus, match="403"):
        await (await computer()).dial(origin=origin)


async def test_a_stranger_learns_nothing(computer, monkeypatch):
    here = await computer()
    for hello in ("[]", '{"token":7}', '{"token":"\\ud800"}', b'{"token":"\xff"}', "[" * 8000):
        await (link := await here.dial()).send(hello)
        assert await rest_of(link) == []
    (refusal,) = await rest_of(await here.phone(token="ñ", language="es"))
    assert "Vuelve a escanear" in refusal["message"]
    monkeypatch.setattr(http, "HELLO_TIME", 0.01)
    # On a busy computer the time may run out during the handshake.
    with suppress(ConnectionClosed):
        assert await rest_of(await here.dial()) == []


async def test_without_web_only_the_opponent_is_offered_a_seat(computer):
    here = await computer(factory.PHONE, ours=False, secret="9087")
    assert here.offers[0].seat == "opponent"
    link = await here.phone(name="Abuela")
    told = await state(link, can("secret"))
    await link.send(entered(told, {"do": "secret", "secret": "4271"}))
    await link.send(entered(told, {"do": "peek"}))
    assert (await state(link, lambda told: told["secret"]))["secret"] == "4271"


async def test_a_phone_plays_as_the_player_that_it_names(computer, tmp_path):
    with closing(DataDir(tmp_path)) as data_dir:
        players = data_dir.local_players
        key = players.key_of(players.named("Raúl")).public
        us = players.first.name
    here = await computer(factory.PHONE, ours=False, secret="9087")
    for name, refused in [(None, "name_needed"), (" ", "bad_name"), (us, "same_player")]:
        assert (await (await here.phone(name=name)).recv())["refused"] == refused
    assert await refusal_for(here, name="RAUL") == "name_asked"
    await here.seat.act(actions.Allow("Raúl"))
    await state(await here.phone(name="RAUL"), can("secret"))
    assert here.driver.machine.referee.players["host"] == Player("Raúl", key)
    # The name is asked for only once.
    await state(await here.phone(), can("secret"))


@pytest.mark.slow
async def test_a_browser_that_made_a_player_is_not_asked_about_them_again(computer):
    for _ in range(2):
        here = await computer(factory.PHONE, ours=False, secret="9087")
        assert "refused" not in await state(await here.phone(name="Raúl"))
        await here.stop()


async def test_another_browser_takes_the_opponents_seat_only_with_a_yes_here(computer):
    here = await computer(factory.PHONE, offers=2, secret="9087")
    first, other = await here.phone(1, name="Raúl"), {"offer": 1, "browser": "c" * 28}
    told = await state(first, can("secret"))
    refusals = [await refusal_for(here, name=name, **other) for name in (None, "Eva", "raul")]
    assert refusals == ["name_needed", "other_player", "name_asked"]
    # No phone can answer, not even that of the computer's own side.
    for link in (first, own := await here.phone(0)):
        told = await state(own) if link is own else told
        await link.send(entered(told, {"do": "allow", "player": "Raúl"}))
        await state(link, lambda told: "Nobody is asking" in str(told["notices"]))
    assert await refusal_for(here, name="raul", **other) == "name_asked"
    await here.seat.act(actions.Allow("Raúl"))
    await state(await here.phone(name="raul", **other), can("secret"))
    assert await refusal_for(here, offer=1) == "name_needed"


async def test_a_damaged_key_is_named_to_the_computer_and_not_to_the_phone(computer, tmp_path):
    with closing(DataDir(tmp_path)) as data_dir:
        (tmp_path / "players" / f"{data_dir.local_players.named('Raúl').id}.key").write_text("00")
    here = await computer(factory.PHONE, ours=False, secret="9087")
    refusal = await (await here.phone(name="Raúl")).recv()
    assert refusal["message"] == "Something failed on the computer. See its screen."
    async for update in here.seat.updates():
        if isinstance(update.event, events.Error):
            break
    assert update.event.code == "bad_identity"
    await state(await here.phone(name="Bea"), can("secret"))


async def test_the_code_holds_the_likeliest_address(computer, monkeypatch):
    found = ("192.168.1.20", "2001:db8::7", "fe80::1", "172.17.0.1")
    monkeypatch.setattr(addresses, "reachable_at", lambda bind: found)
    (offer,) = (await computer()).offers
    urls = [urlsplit(url) for url in (offer.url, *offer.others)]
    hosts = [url.hostname for url in urls if not url.hostname.endswith(".local")]
    assert hosts == ["192.168.1.20", "2001:db8::7", "172.17.0.1"]
    assert len({url.fragment for url in urls}) == 1


async def test_bad_input_gets_advice_and_costs_nothing(computer):
    link = await (await computer(secret="9087")).phone()
    told = await state(link, is_asked)
    bad = [{"do": "guess", "guess": "1111"}, {"do": "chat", "text": " "}, {"do": "fly"}]
    for message in ("", "[" * 8000, b"\xff", '{"draft":7}', *(entered(told, each) for each in bad)):
        await link.send(message)
        told = await state(link, has_notice)
        assert is_asked(told)
        assert told["boards"][0]["rows"] == []


async def test_a_guess_is_good_only_for_its_own_attempt(computer):
    here = await computer(factory.PHONE, offers=2, secret="9087")
    ana, rival = await here.phone(0), await here.phone(1, name="Abuela")
    await rival.send(entered(await state(rival, can("secret")), {"do": "secret", "secret": "4271"}))
    guess, first = {"do": "guess", "guess": "1234"}, await state(ana, is_asked)
    await ana.send(entered(first, guess, id="a"))
    theirs = await state(rival, lambda told: is_asked(told) and told["boards"][1]["rows"])
    await rival.send(entered(theirs, guess))
    await state(ana, lambda told: is_asked(told) and told["boards"][1]["rows"])
    for id, typed, receipt in [
        ("a", "1234", "done"),
        ("b", "1234", "done"),
        ("c", "5678", "returned"),
    ]:
        await ana.send(entered(first, guess | {"guess": typed}, id=id))
        told = await state(ana, lambda told, id=id: id in told["deliveries"])
        assert told["deliveries"][id] == receipt
        assert [row["guess"] for row in told["boards"][0]["rows"]] == ["1234"]


async def test_a_button_pressed_before_a_restart_is_not_pressed_again(computer):
    link = await (await computer(secret="9087")).phone()
    await link.send(entered(await state(link, is_asked), {"do": "quit"}, id="a", run="earlier"))
    told = await state(link, lambda told: told["deliveries"])
    assert (told["deliveries"], told["ending"]) == ({"a": "done"}, None)


@pytest.mark.slow
async def test_chat_that_is_too_fast_is_delivered_late_and_in_order(computer):
    here = await computer(secret="9087")
    link = await here.phone()
    told, lines = await state(link, is_asked), [str(number) for number in range(12)]
    for text in lines:
        await link.send(entered(told, {"do": "chat", "text": text}))
    told = await state(link, lambda told: "11" in told["chat"])
    assert [line["text"] for line in told["chat"].values()] == lines


@pytest.mark.parametrize("how", ["stop", "quit", "timeout"])
@pytest.mark.slow
async def test_the_wait_for_a_sleeping_phone_has_an_end(computer, monkeypatch, capsys, how):
    monkeypatch.setattr(match_pages, "WAKING_TIME", 0 if how == "timeout" else 3600)
    here = await computer(secret="9087")
    await state(await here.phone(), is_asked)
    await here.seat.act(actions.Quit() if how == "quit" else actions.Resign())
    if how == "stop":
        here.session.stop()
    await asyncio.wait_for(here.running, 60)
    assert ("Waiting up to" in capsys.readouterr().err) == (how == "timeout")


@pytest.mark.parametrize("flood", [["x" * 9000], ['{"digits":"1"}'] * 2000], ids=["size", "rate"])
async def test_a_flood_is_cut_off_and_the_seat_is_kept(computer, flood):
    here = await computer(secret="9087")
    link = await here.phone()
    with pytest.raises(ConnectionClosed):
        for message in flood:
            await link.send(message)
        while True:
            await link.recv()
    assert await state(await here.phone(), is_asked)


async def test_a_teammate_gives_a_name_and_leaves_after_a_while(computer, monkeypatch):
    monkeypatch.setattr(seat_screen.TeammateWebSeat, "kept_for", 0)
    here = await computer(offers=3, team_size=3)
    team = here.driver.machine._team
    assert [offer.seat for offer in here.offers] == ["captain", "teammate", "teammate"]
    assert (await state(await here.phone(1)))["refused"] == "name_needed"
    assert (await state(await here.phone(1, name=" ")))["refused"] == "bad_name"
    first, second = await here.phone(1, name="luis"), await here.phone(2, name="luis")
    await state(first, lambda told: "Your team: ana, luis, luis 2." in told["facts"])
    assert team.names == ("ana", "luis", "luis 2")
    await second.close()
    await here.driver.until(lambda: len(team.names) == 2)

    team.size = 2
    assert (await state(await here.phone(2)))["refused"] == "team_full"
    team.size = 3
    assert (await state(await here.phone(2)))["role"] == "teammate"


async def test_beside_a_bot_a_phone_only_looks_on(computer):
    here = await computer(factory.PHONE, offers=2, bot=load.load("easy"))
    await here.phone(1, name="Abuela")
    told = await state(await here.phone(0), lambda told: told["boards"])
    assert told["can_chat"]
    assert not any(can(move)(told) for move in ("secret", "guess", "propose"))


async def test_a_phone_is_not_told_where_files_are(computer):
    here = await computer()
    link = await here.phone()
    await state(link, can("secret"))
    trouble = StorageError("storage", "Cannot use {path}.", path="/home/ana/matches")
    here.driver.machine._state.news.append(events.Error.of(trouble))
    here.driver.step()
    here.driver.fail(trouble)
    told = str(messages := await rest_of(link))
    assert "Something failed on the computer." in told
    assert "torosnet resume --web" in messages[-1]["farewell"]
    assert "/home/ana" not in told
    with pytest.raises(StorageError):
        await here.running


async def test_the_last_state_arrives_before_the_port_closes(computer):
    here = await computer(secret="9087")
    link = await here.phone()
    await state(link, is_asked)
    await here.stop()
    last = (await rest_of(link))[-1]
    assert last["farewell"].startswith("To carry on")
    assert (last["ending"]["result"], last["controls"], last["may_return"]) == ("kept", {}, True)
    with pytest.raises(ConnectionRefusedError):
        await here.get("/")


@pytest.mark.slow
async def test_a_phone_that_stops_reading_delays_nobody(computer, monkeypatch):
    listen = addresses.listen

    def with_little_room(*where):
        sock = listen(*where)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1)
        return sock

    monkeypatch.setattr(addresses, "listen", with_little_room)
    monkeypatch.setattr(connection, "READ_TIME", 3600)
    monkeypatch.setattr(match_pages, "WAKING_TIME", 0)
    here = await computer(secret="9087")
    sock = socket.socket()
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    sock.connect((LOOPBACK, here.port))
    link = await here.phone(how={"sock": sock})
    await state(link, is_asked)
    link.socket.transport.pause_reading()
    # Each line makes a message of 2 kB, and the buffers hold about twenty.
    for number in range(60):
        here.driver.machine._peer.chat._ours.clear()
        await here.seat.act(actions.Chat(f"{number}{'🐂' * 490}"))
        await asyncio.sleep(connection.DRAW_EVERY)
    await here.seat.act(actions.Resign())
    assert (await here.running).winner == "host"
    link.socket.transport.resume_reading()
    assert "has ended on the computer" not in str(await rest_of(link))
