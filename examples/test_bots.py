"""Tests of strategy.py and async_peer.py. With pytest-asyncio installed, run: pytest examples"""

import pytest
from async_peer import play
from strategy import freshest

import torosnet
from torosnet import actions, events, testing


@pytest.mark.parametrize("seed", range(5))
def test_the_strategy_cracks_a_secret_with_no_fault(seed: int) -> None:
    verdict = torosnet.duel(freshest, torosnet.bot("easy"), seed=seed, strict=True)
    assert verdict.rounds[0].host.state == "cracked"


def test_the_strategy_guesses_what_could_be_the_secret() -> None:
    clue = torosnet.score("4271", "1234")
    guess = freshest(torosnet.Board().after(clue.guess, clue.bulls, clue.cows))
    assert torosnet.score(guess, "1234") == clue


@pytest.mark.asyncio
async def test_the_peer_greets_its_opponent_and_plays_to_the_end() -> None:
    async with testing.seats(secrets=("0123", "4271"), host=freshest) as (host, guest):
        verdict = await play(guest)
        heard = [update.event async for update in host.updates()]
    assert (verdict.verdict, verdict.winner) == ("verified", "guest")
    assert [each.text for each in heard if isinstance(each, events.Chat)] == ["¡Suerte!"]


@pytest.mark.asyncio
async def test_the_peer_ends_when_its_opponent_resigns() -> None:
    async with testing.seats() as (host, guest):
        await host.act(actions.Resign())
        assert (await play(guest)).winner == "guest"
