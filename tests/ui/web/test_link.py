"""The parts of a page's link that need no browser: patches, the PIN, downloads, staying awake."""

import asyncio
import json
import threading

import pytest
import wakepy
from hypothesis import given
from hypothesis import strategies as st

from tests.support import vectors
from tests.support.page_link import PageLink, get, patched
from tests.support.parties import ScriptedPhone, open_party
from torosnet import events
from torosnet.errors import InputError
from torosnet.net import limited_listener
from torosnet.net.noise import PIECE_BYTES, ServerKey
from torosnet.ui.receipt import page
from torosnet.ui.web import downloads, keep_awake, patches
from torosnet.ui.web.pin import Pin
from torosnet.ui.web.server import WebServer

RECORD = str(vectors.FOLDER / "clean-play.three-rounds.jsonl")
VALUES = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from(["", "a"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "0", "length"]), inner)
    ),
    max_leaves=12,
)


@given(VALUES, VALUES)
def test_a_patch_turns_the_old_value_into_the_new(old, new):
    assert patched(old, json.loads(json.dumps(patches.between(old, new)))) == new


def test_a_patch_holds_only_what_has_changed():
    old = {"notes": [1, 2], "rows": [{"guess": "1234"}], "clock": "0:10"}
    new = old | {"rows": [{"guess": "1234"}, {"guess": "5678"}]}
    assert patches.between(old, new) == {"rows": {1: [{"guess": "5678"}]}}


def refusal(pin, typed, address, now=1000):
    with pytest.raises(InputError) as refused:
        pin.check(typed, address, now)
    return str(refused.value)


def test_wrong_pins_cost_only_their_own_address_its_tries():
    pin = Pin("123456")
    for _ in range(20):
        pin.check("123456", "10.0.0.2", 1000)
        assert refusal(pin, "", "10.0.0.2").startswith("Type the PIN")
    for _ in range(5):
        for address in ("10.0.0.2", "fd00::2"):
            assert refusal(pin, "000000", address).startswith("That is not")
    for address in ("10.0.0.2", "fd00::2"):
        assert refusal(pin, "123456", address).startswith("Too many")
    pin.check("123456", "10.0.0.3", 1000)
    pin.check("123456", "fd00::3", 1000)
    flood = [refusal(pin, "000000", f"fd00::1:{number}") for number in range(101)]
    assert flood[-1].startswith("Too many")
    pin.check("123456", "fd00::3", 1000)
    pin.check("123456", "10.0.0.2", 1061)


async def test_a_typed_address_works_in_any_case_and_after_a_restart(peers):
    party, opened = open_party(peers)
    bare, place = opened["url"].partition("#")[0], opened["url"].split("/")[2]
    for path in ("/tv", "/TV/", "/abcd2345"):
        assert "<h1>Toros y Vacas" in await get(place, path)
    party.kill()
    assert open_party(peers)[1]["pin"] == opened["pin"]
    async with (
        ScriptedPhone(bare, "Ana") as without,
        ScriptedPhone(f"{bare}#{opened['pin']}", "Eva") as typed,
        ScriptedPhone(opened["url"].upper(), "Teo") as shouted,
        ScriptedPhone(opened["tv_url"]) as television,
    ):
        assert await without.refusal() == "pin_needed"
        assert (await typed.next())["own"] and (await shouted.next())["own"]
        assert (await television.next())["typed"] == [place, f"PIN: {opened['pin']}"]


async def test_a_page_that_knows_another_key_is_told_nothing():
    server = WebServer("127.0.0.1", None, {}, pytest.fail)
    async with server.serving(is_named=False):
        with pytest.raises(ConnectionError, match="another key"):
            await PageLink.open(server.address, ServerKey("another").public)


@pytest.mark.slow
async def test_a_moving_download_outlasts_every_limit_and_the_server(monkeypatch):
    monkeypatch.setattr(limited_listener, "OPEN_TIME", 1)
    monkeypatch.setattr(page, "ending", lambda text="ñ" * 2_000_000: text)
    # Each part then takes several pieces of the encryption.
    monkeypatch.setattr(downloads, "PART_CHARACTERS", PIECE_BYTES)
    server, texts = WebServer("127.0.0.1", None, {}, pytest.fail), []

    async def read_slowly(link):
        async for message in link:
            texts.append(message.get("text", ""))
            await asyncio.sleep(0.05)

    async with server.serving(is_named=False):
        link = await PageLink.open(server.address, max_queue=1)
        await link.send({"token": server.proof_of(RECORD).id})
        await link.send({"download": {"id": "ending", "held": 5}})
        while "download" not in (first := await link.recv()):
            pass
        reading = asyncio.create_task(read_slowly(link))
    await reading
    assert first["text"] + "".join(texts) == page.ending()[5:]


async def test_a_receipt_is_named_after_its_match_and_a_lost_one_says_so(tmp_path):
    offered = downloads.Downloads()
    offered.add("names", vectors.FOLDER / "clean-play.names-of-any-text.jsonl")
    offered.add("lost", tmp_path / "none.jsonl")
    named, *_ = [part async for part in offered.parts(downloads.Wanted("names"), "es")]
    (lost,) = [part async for part in offered.parts(downloads.Wanted("lost"), "en")]
    assert "contra" in named.file_name and named.file_name.replace("-", "").isalnum()
    assert "cannot read the record" in lost.failure


def test_a_long_evening_is_too_large_to_fetch_unasked(tmp_path):
    for number in range(30):
        assert downloads.is_small(tmp_path) == (number <= 21)
        (tmp_path / f"{number}.jsonl").write_bytes(bytes(12_000))


async def eventually(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_the_computer_is_kept_awake_for_as_long_as_it_serves():
    async with WebServer("127.0.0.1", None, {}, pytest.fail).serving(is_named=False):
        await eventually(
            lambda: [mode.name for mode in wakepy.global_modes()] == ["keep.presenting"]
        )
    await eventually(lambda: not wakepy.global_modes())


async def test_a_computer_that_cannot_stay_awake_says_so_once(monkeypatch):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    monkeypatch.setattr(keep_awake, "_has_said_that_it_cannot", threading.Event())
    told = []
    for _ in range(2):
        async with WebServer("127.0.0.1", None, {}, told.append).serving(is_named=False):
            await eventually(lambda: told and wakepy.global_modes())
            await asyncio.sleep(0.05)
    assert told == [events.MaySleep()]
