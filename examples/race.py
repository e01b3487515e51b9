"""Holds a race for bots, goes on if one of them vanishes, and writes the table to race.csv."""

import argparse
import asyncio
import csv
from pathlib import Path

from torosnet import host_party, party_actions, party_events


async def hold(players: int, bots: list[str], bind: str | None) -> party_events.PartyOver:
    race = host_party(race=3, players=players, bots=bots, clock=10, new=True, bind=bind)
    async with race as party:
        async for event in party.events():
            match event:
                case party_events.PartyOpen(addresses=addresses, port=port):
                    print(f"torosnet enter {addresses[0]}:{port} --bot FILE", flush=True)
                case party_events.Connection(name=name, key=key, connected=False):
                    print(f"{name} has vanished, and the race goes on.")
                    await party.act(party_actions.Remove(key))
        return await party.result()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("players", type=int, help="how many bots race, in all")
parser.add_argument("bots", nargs="*", help="those of them that run on this computer")
parser.add_argument("--bind")
over = asyncio.run(hold(**vars(parser.parse_args())))
with Path("race.csv").open("w", newline="", encoding="utf-8") as file:
    # The apostrophe keeps a spreadsheet from running a name such as =A1 as a formula.
    rows = [(r.rank, "'" * (r.name[0] in "=+-@") + r.name, r.attempts) for r in over.standings]
    csv.writer(file).writerows([("rank", "name", "attempts"), *rows])
