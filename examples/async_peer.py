"""A peer that plays and chats, on the async API.

python examples/async_peer.py [GAME | ADDRESS] [--bind ADDRESS]
"""

import argparse
import asyncio
import sys

import torosnet
from torosnet import actions, events


async def play(game: str | None, bind: str | None) -> int:
    async with torosnet.join(game, name="async peer", bind=bind) as seat:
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
                case events.MatchOver(verdict=verdict, winner=winner):
                    print(f"{verdict}; winner: {winner}")
    return seat.view.verdict.exit_code


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("game", nargs="?")
    parser.add_argument("--bind")
    try:
        sys.exit(asyncio.run(play(**vars(parser.parse_args()))))
    except torosnet.TorosnetError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
