"""Headless peers end by themselves, and stop cleanly."""

import asyncio
import math
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future

import pytest

import torosnet
from tests.support.peers import PATIENCE
from tests.support.windows import posix_only
from torosnet import Rules, actions, events
from torosnet.bots.runner import load
from torosnet.net import limited_listener
from torosnet.runtime.options import Options
from torosnet.threads import in_thread

pytestmark = pytest.mark.system

LOCAL = {"bind": "127.0.0.1"}
HOSTING = {"port": 0, "advertise": False, **LOCAL}


def first_fit(board):
    return board.candidates[0]


async def next_of(seat, kind):
    async for update in seat.updates():
        if isinstance(update.event, kind):
            return update.event
    raise AssertionError(f"no {kind}")


def test_only_a_bot_stops_waiting_by_default():
    bot = load.load("easy")
    limits = [Options(), Options(timeout=9), Options(bot=bot), Options(bot=bot, timeout=math.inf)]
    assert [each.config("host", Rules()).absence for each in limits] == [None, 9, 300, None]


def test_a_host_that_nobody_joins_stops(peers):
    with pytest.raises(torosnet.NoGameError, match="Nobody joined"):
        torosnet.play(first_fit, host=Rules(), wait=0.1, port=0, **LOCAL)
    ana = peers.host("--wait", 0.1)
    assert (ana.finish(), ana.named("error")[0]["code"]) == (5, "no_guest")


@pytest.mark.slow
@pytest.mark.parametrize("gone", [0, 1])
def test_a_peer_whose_opponent_is_killed_keeps_the_match(peers, gone):
    pair = peers.pair(("--timeout", 1, "--secret", "4271"), ("--timeout", 1, "--secret", "9305"))
    pair[1].expect("your_turn")
    pair[gone].kill()
    left = pair[1 - gone]
    assert (left.finish(), left.outcome["reason"], left.outcome["resumable"]) == (
        3,
        "timeout",
        True,
    )
    again = peers.start(("eva", "ana")[gone], "resume", "--timeout", 0.2)
    assert (again.finish(), again.outcome["match"]) == (3, left.outcome["match"])


@pytest.mark.slow
def test_a_spectator_whose_host_is_killed_stops(peers):
    ana, _ = peers.pair()
    sol = peers.start("sol", "watch", ana.address, "--timeout", 0.3)
    sol.expect("match_started")
    ana.kill()
    assert (sol.finish(), sol.named("error")[-1]["code"]) == (3, "gone")


async def test_a_match_that_timed_out_is_resumed_and_watched():
    async with torosnet.host(timeout=1, strategy=first_fit, **HOSTING) as host:
        port = (await next_of(host, events.Listening)).port
        async with torosnet.join(f"127.0.0.1:{port}", player="Eva", **LOCAL) as guest:
            await next_of(guest, events.NeedSecret)
        kept = await host.result()
    assert (kept.verdict, await guest.result()) == ("unfinished", kept)

    async with torosnet.resume(
        kept.match, port=0, strategy=first_fit, player=host.view.name, **LOCAL
    ) as host:
        address = f"127.0.0.1:{(await next_of(host, events.Listening)).port}"
        async with torosnet.watch(address, **LOCAL) as spectator:
            await next_of(spectator, events.MatchStarted)
            async with torosnet.resume(
                address=address, strategy=first_fit, player="Eva", **LOCAL
            ) as guest:
                verdicts = [await seat.result() for seat in (host, guest, spectator)]
    assert {(each.verdict, each.match) for each in verdicts} == {("verified", kept.match)}


async def test_a_seat_that_never_had_a_match_has_no_result():
    async with torosnet.host(**HOSTING) as seat:
        await seat.act(actions.Quit())
        with pytest.raises(torosnet.NoGameError, match="before any match"):
            await seat.result()


async def test_an_actions_effect_is_in_the_view_when_act_returns():
    async with torosnet.host(strategy=first_fit, **HOSTING) as host:
        address = f"127.0.0.1:{(await next_of(host, events.Listening)).port}"
        async with torosnet.join(address, player="Eva", **LOCAL) as guest:
            await next_of(guest, events.NeedSecret)
            await guest.act(actions.Secret())
            assert "secret" not in guest.view.actions
    # An action after the block is dropped, as one after the match is.
    await guest.act(actions.Resign())


def test_play_tells_its_caller_the_port_and_the_code():
    offer = Future()

    def hear(event):
        if isinstance(event, events.Listening):
            offer.set_result(event)

    hosting = in_thread(
        lambda: torosnet.play(first_fit, host=Rules(3), code=True, port=0, on_event=hear, **LOCAL)
    )
    address, code = f"127.0.0.1:{offer.result(PATIENCE).port}", offer.result().code
    with pytest.raises(torosnet.TorosnetError, match="code"):
        torosnet.play(first_fit, join=address, player="Eva", **LOCAL)
    verdict = torosnet.play(first_fit, join=address, code=code, player="Eva", **LOCAL)
    assert (verdict.verdict, verdict) == ("verified", hosting.result(PATIENCE))


async def test_a_block_that_is_cancelled_leaves_no_thread_or_port():
    before = set(threading.enumerate())
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(None) as limit, torosnet.host(**HOSTING) as seat:
            port = (await next_of(seat, events.Listening)).port
            limit.reschedule(0)
            await seat.result()
    for thread in set(threading.enumerate()) - before:
        thread.join(PATIENCE)
        assert not thread.is_alive()
    with pytest.raises(ConnectionRefusedError):
        await asyncio.open_connection("127.0.0.1", port)


@pytest.mark.slow
async def test_strangers_are_limited_on_the_default_loop_of_any_system():
    async with torosnet.host(**HOSTING) as seat:
        where = "127.0.0.1", (await next_of(seat, events.Listening)).port
        idle = [
            await asyncio.open_connection(*where) for _ in range(limited_listener.MAX_PENDING + 5)
        ]
        assert await asyncio.wait_for(idle[0][0].read(), 3) == b""
        for _, writer in idle:
            writer.close()


INTERRUPTED = """
import sys, time, torosnet

def slow(board):
    print("thinking", flush=True)
    time.sleep(600)

try:
    torosnet.play(slow, join=sys.argv[1], bind="127.0.0.1")
except KeyboardInterrupt:
    print("interrupted")
"""


@posix_only("Ctrl-C cannot be sent to one process")
@pytest.mark.slow
def test_ctrl_c_stops_a_blocking_call_and_keeps_its_match(peers):
    ana = peers.host("--bot", "easy")
    command = [sys.executable, "-W", "default", "-c", INTERRUPTED, ana.address]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as eva:
        try:
            assert eva.stdout.readline() == "thinking\n"
            eva.send_signal(signal.SIGINT)
            assert eva.communicate(timeout=PATIENCE) == ("interrupted\n", "")
        finally:
            eva.kill()
    ana.expect("paused", reason="stopped")
    assert peers.run("home", "resume", "--bot", "easy", "--bind", "127.0.0.1").returncode == 0
