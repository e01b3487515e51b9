"""Sessions share nothing, so one process can run many, each as its own player."""

import asyncio

import pytest

from tests.support.sessions import PATIENCE
from torosnet import events
from torosnet.core.crypto import SigningKey
from torosnet.core.rules import Rules
from torosnet.errors import StorageError
from torosnet.runtime import factory


@pytest.mark.slow
async def test_one_folder_runs_many_matches_at_once_each_with_keys_of_its_own(sessions):
    folder = sessions.data_dir("house")

    async def play(number):
        host, guest = (
            sessions.options(f"{side} {number}", bot="medium", key=SigningKey())
            for side in ("host", "guest")
        )
        hosting = factory.host(folder, host, Rules(), port=0, advertise=False)
        async with hosting.running() as seat:
            async for update in seat.updates():
                if isinstance(update.event, events.Listening):
                    await factory.join(folder, guest, f"127.0.0.1:{update.event.port}").play()
        verdict = hosting.result()
        keys = [player.key for player in verdict.players.values()]
        return verdict.verdict, keys == [host.key.public, guest.key.public]

    async with asyncio.timeout(PATIENCE):
        assert await asyncio.gather(*map(play, range(8))) == [("verified", True)] * 8
    assert len(folder.matches.recent()) == 16


async def test_leaving_the_block_keeps_the_match_and_frees_it(sessions):
    options = sessions.options("ana", secret="4271")
    session = factory.against(sessions.data_dir("ana"), options, Rules(), "easy")
    async with session.running() as seat:
        async for update in seat.updates():
            if isinstance(update.event, events.YourTurn):
                break
    assert seat.last_ending.event.resumable and session.result().verdict == "unfinished"
    assert (await sessions.resume("ana", bot="medium").verdict()).verdict == "verified"


@pytest.mark.parametrize("good_saves", range(5))
async def test_an_error_in_saving_the_bots_side_is_reported(sessions, good_saves):
    options = sessions.options("ana", bot="medium")
    session = factory.against(sessions.data_dir("ana"), options, Rules(), "easy")
    writer = session.opponent.driver.writer
    saves = iter([writer._save] * good_saves)

    def fail(_):
        raise StorageError("damaged", "The disk is damaged.")

    writer._save = lambda save: next(saves, fail)(save)
    with pytest.raises(StorageError, match="The disk is damaged"):
        await session.play()
