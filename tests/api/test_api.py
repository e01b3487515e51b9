import asyncio
import inspect
import os
import secrets
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, get_args, get_origin, get_type_hints

import pytest

import torosnet
from torosnet import actions, errors, events

pytestmark = pytest.mark.system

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


def types_behind(value, found):
    """Add our classes and named literals that a public value's annotations lead to."""
    if isinstance(value, list):
        parts = value
    elif get_origin(value):
        parts = get_args(value)
    elif inspect.isfunction(value):
        parts = get_type_hints(value).values()
    elif inspect.isclass(value) and value.__module__.startswith("torosnet") and value not in found:
        found.add(value)
        members = [each for name, each in vars(value).items() if name[0] != "_"]
        parts = [hint for name, hint in get_type_hints(value).items() if name[0] != "_"]
        parts += [getattr(each, "fget", None) or getattr(each, "func", each) for each in members]
    else:
        return
    if get_origin(value) is Literal and is_named(value):
        found.add(value)
    for part in parts:
        types_behind(part, found)


def is_named(literal):
    layers = ("torosnet.core.", "torosnet.engine.", "torosnet.actions", "torosnet.events")
    ours = (module for name, module in sys.modules.items() if name.startswith(layers))
    return any(each is literal for module in ours for each in vars(module).values())


def test_every_type_that_the_api_hands_out_can_be_imported():
    public = [getattr(torosnet, name) for name in torosnet.__all__]
    for module in filter(inspect.ismodule, list(public)):
        public += [value for name, value in vars(module).items() if name[0] != "_"]
    # A party's modules also hold functions and imports that the API never hands out.
    roots = [getattr(torosnet, name) for name in torosnet.__all__]
    roots += [actions.Action, events.Event, torosnet.testing.seats]
    found = {kind for _, kind in inspect.getmembers(errors, inspect.isclass)}
    found = {kind for kind in found if issubclass(kind, errors.TorosnetError)}
    types_behind(roots, found)
    assert {torosnet.Hand, torosnet.Turn, torosnet.Phase, actions.Guess} < found
    assert [kind for kind in found if kind not in public] == []


def test_importing_the_package_loads_nothing_else():
    script = (
        "import sys, torosnet; print(*(m for m in sys.modules if m.startswith('torosnet')));"
        "from torosnet.actions import Guess; import torosnet.events;"
        "print(Guess is torosnet.actions.Guess, torosnet.events.Chat.__name__)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == ["torosnet", "True Chat"]


def test_a_bot_is_anything_that_the_command_line_takes(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("def play(board):\n    return board.candidates[-1]\n")
    assert torosnet.bot(file)(torosnet.Board()) == "9876"
    verdict = torosnet.duel(torosnet.bot(f"{file}:play"), torosnet.bot("easy"))
    assert verdict.rounds[0].host.attempts[0].guess == "9876"
    with pytest.raises(torosnet.BotError, match="no function other"):
        torosnet.bot(f"{file}:other")


@pytest.mark.slow
def test_games_gives_what_list_shows(peers):
    name = f"kitchen {os.getpid()}"
    host = peers.start(name, "host", "--port", 0, "--digits", 5)
    address = host.address
    for wait in (1.5, 5, 20):
        if found := [g for g in torosnet.games(wait=wait, bind="127.0.0.1") if g.name == name]:
            break
    assert [(game.address, game.rules.digits) for game in found] == [(address, 5)]
