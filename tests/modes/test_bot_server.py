import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.support.peers import PATIENCE
from torosnet import actions, events
from torosnet.bots.runner import bot as runner
from torosnet.bots.runner import load
from torosnet.core.rules import Rules
from torosnet.modes.bot_server import BotServer


@asynccontextmanager
async def bot_server(
    sessions, new_bot=lambda: load.load("medium"), port=0, code=False, max_matches=100, **options
):
    options = sessions.options("casa", record=str(sessions.folder / "records"), **options)
    host = BotServer(
        sessions.data_dir("casa"),
        options,
        Rules(),
        new_bot,
        port=port,
        code=code,
        advertise=False,
        max_matches=max_matches,
    )
    host.address, host.told = f"127.0.0.1:{host.port}", asyncio.Queue()
    running = asyncio.create_task(host.run(lambda update: host.told.put_nowait(update.event)))
    yield host
    host.stop()
    await running


async def told(host, kind):
    async with asyncio.timeout(PATIENCE):
        while not isinstance(event := await host.told.get(), kind):
            pass
    return event


@pytest.mark.slow
async def test_many_guests_play_at_once_and_each_gets_a_record(sessions):
    async with bot_server(sessions) as host:
        guests = [sessions.join(host.address, name=f"../{n}", bot="medium") for n in range(12)]
        verdicts = [await guest.verdict() for guest in guests]
    assert {verdict.verdict for verdict in verdicts} == {"verified"}
    assert {path.stem for path in (sessions.folder / "records").iterdir()} == {
        v.match[:16] for v in verdicts
    }


@pytest.mark.slow
async def test_a_full_host_says_so_and_an_idle_guest_makes_room(sessions, monkeypatch):
    monkeypatch.setattr("torosnet.runtime.options.GRACE", 0)
    async with bot_server(sessions, max_matches=1, move_time=3) as host:
        await sessions.join(host.address, "idle").expect(events.NeedSecret)
        assert await sessions.join(host.address).refusal() == "busy"
        assert (await told(host, events.MatchOver)).reason == "timeout"


async def test_a_bot_that_fails_gives_up_and_the_host_goes_on(sessions):
    async with bot_server(sessions, lambda: runner.FunctionBot(lambda board: "1111")) as host:
        for _ in range(2):
            assert (await sessions.join(host.address, bot="medium").verdict()).winner == "guest"
        assert (await told(host, events.Error)).code == "bot_illegal"


async def test_a_guest_gets_its_match_back_from_a_host_that_was_restarted(sessions):
    async with bot_server(sessions, code=True) as host:
        guest = sessions.join(
            host.address, secret="9305", code=(await told(host, events.Listening)).code
        )
        await guest.expect(events.YourTurn)
    await guest.expect(events.Paused)
    async with bot_server(sessions, port=host.port, code=True):
        await guest.expect(events.Resumed)
        await guest.seat.act(actions.GiveUp())
        assert (await guest.verdict()).winner == "host"


async def test_the_standings_rank_those_who_have_played(sessions):
    async with bot_server(sessions, lambda: runner.FunctionBot(lambda board: "1111")) as host:
        for who in ("ana", "eva", "eva"):
            await sessions.join(host.address, who, bot="medium").verdict()
    *_, last = (host.told.get_nowait() for _ in range(host.told.qsize()))
    assert [(row.rank, row.name, row.wins) for row in last.standings] == [
        (1, "eva", 2),
        (2, "ana", 1),
    ]
