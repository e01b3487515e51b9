"""A peer that plays and chats, on the async API. Its tests are in test_bots.py.

python examples/async_peer.py [GAME | ADDRESS] [--bind ADDRESS]
"""

import argparse
import asyncio
import sys

import torosnet
from torosnet import actions, events


async def play(seat: torosnet.Seat) -> torosnet.Verdict:
    """It takes any seat: one that has joined a game, one at a party, or one in a test."""
    async for update in seat.updates():
        match update.event:
            case events.MatchStarted():
                await seat.act(actions.Chat("¡Suerte!"))
            case events.NeedSecret():
                await seat.act(actions.Secret())
            case events.YourTurn():
                await seat.act(actions.Guess(update.view.board.candidates[0]))
            case events.Answer(guesser=guesser, guess=guess, bulls=bulls, cows=cows):
                print(f"{guesser:5} {guess} {bulls}T{cows}V")
    return await seat.result()


async def main(game: str | None, bind: str | None) -> int:
    async with torosnet.join(game, name="async peer", timeout=60, bind=bind) as seat:
        verdict = await play(seat)
    print(f"{verdict.verdict}; winner: {verdict.winner}")
    return verdict.exit_code


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("game", nargs="?")
    parser.add_argument("--bind")
    try:
        sys.exit(asyncio.run(main(**vars(parser.parse_args()))))
    except torosnet.TorosnetError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
