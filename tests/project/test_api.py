import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

import torosnet
from torosnet import actions, events

LOCAL = {"bind": "127.0.0.1"}


def first_fit(board):
    return board.candidates[0]


def test_a_duel_goes_through_the_referee_and_prints_nothing(tmp_path, capfd):
    verdict = torosnet.duel(
        first_fit, torosnet.bot("optimal", seed=7), torosnet.Rules(rounds=3), record=tmp_path / "r"
    )
    assert (verdict.verdict, len(verdict.rounds)) == ("verified", 3)
    assert torosnet.verify(tmp_path / "r") == verdict
    assert capfd.readouterr() == ("", "")


def test_a_strategy_that_raises_gives_up_and_its_traceback_is_logged(caplog):
    assert torosnet.duel(first_fit, lambda board: 1 / 0).winner == "host"
    assert "ZeroDivisionError" in caplog.text


async def test_the_blocking_calls_work_inside_a_running_loop_and_print_nothing(capfd):
    name = secrets.token_hex(4)
    with ThreadPoolExecutor() as pool:
        hosting = pool.submit(
            torosnet.play, first_fit, host=torosnet.Rules(digits=3), name=name, port=0, **LOCAL
        )
        verdict = torosnet.play(first_fit, join=name, wait=30, **LOCAL)
    assert (verdict.verdict, verdict) == ("verified", hosting.result())
    assert capfd.readouterr() == ("", "")


async def test_an_async_host_and_guest():
    async def play(seat):
        async for update in seat.updates():
            if isinstance(update.event, events.NeedSecret):
                await seat.act({"do": "secret"})
            elif isinstance(update.event, events.YourTurn):
                await seat.act(actions.Guess(first_fit(update.view.board)))
        return seat.view.verdict

    async with torosnet.host(code=True, port=0, advertise=False, **LOCAL) as host:
        updates = host.updates()
        assert (await anext(updates)).view.phase == "waiting"
        offer = (await anext(updates)).event
        async with torosnet.join(f"127.0.0.1:{offer.port}", code=offer.code, **LOCAL) as guest:
            verdicts = await asyncio.gather(play(host), play(guest))
    assert verdicts[0] == verdicts[1] and verdicts[0].verdict == "verified"


def test_failures_are_our_own_errors():
    with pytest.raises(torosnet.TorosnetError, match="No game was found"):
        torosnet.play(first_fit, join="127.0.0.1:1", wait=0.1, **LOCAL)
    with pytest.raises(torosnet.TorosnetError, match="Cannot read"):
        torosnet.verify("nowhere.jsonl")
    with pytest.raises(torosnet.TorosnetError, match="not an address of this machine"):
        torosnet.play(first_fit, bind="kitchen")
