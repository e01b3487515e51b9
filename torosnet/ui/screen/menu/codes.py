"""Finds out whether a typed code is a game's or a team's, since the two look the same."""

import asyncio
from contextlib import suppress
from typing import Literal

from torosnet.core import wordlist
from torosnet.endpoint import read_endpoint
from torosnet.errors import TorosnetError
from torosnet.net import dial, mdns
from torosnet.net.discovery import GameBrowser
from torosnet.net.hello import PARTY, ServerHello

Kind = Literal["game", "team"]

# Seconds to wait for an answer, after which a code is taken to be a game's.
LOOK_TIME = 3.0


async def greeting_at(address: str | None, bind: str | None) -> ServerHello | None:
    """What the game at a typed address says of itself, if it answers."""
    with suppress(OSError, TorosnetError):
        if address and (endpoint := read_endpoint(address)):
            async with asyncio.timeout(LOOK_TIME):
                return await dial.probe(endpoint, bind)
    return None


def kinds_at(greeting: ServerHello | None) -> list[Kind]:
    """What a code may be for at one address, the likelier first: a wrong try is counted there."""
    if greeting is None or PARTY in greeting.features:
        return ["game"]
    if not greeting.code:
        return ["team"]
    return ["game", "team"] if greeting.state == "waiting" else ["team", "game"]


async def kinds_advertised(code: str, bind: str | None) -> list[Kind]:
    """What a code may be for, by the number that starts it, which is advertised."""
    channel = wordlist.channel(wordlist.read_code(code))
    fields: dict[Kind, str] = {"team": "team", "game": "code"}
    heard: dict[str, list[Kind]] = {}

    def fits(advert: mdns.Advert) -> bool:
        kinds = [kind for kind, field in fields.items() if advert.text.get(field) == channel]
        heard[advert.game] = kinds
        return bool(kinds)

    async with GameBrowser(bind, fits) as browser:
        with suppress(TimeoutError):
            async with asyncio.timeout(LOOK_TIME):
                while not browser.games:
                    await browser.change()
        found = {kind for game in browser.games for kind in heard.get(game.id, ())}
    return [kind for kind in fields if kind in found] or ["game"]
