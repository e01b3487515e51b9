"""The checks behind `doctor`."""

import asyncio
import secrets
import ssl
from contextlib import suppress
from typing import Literal

from torosnet.endpoint import DEFAULT_PORT, Endpoint
from torosnet.errors import InputError, NoGameError, TorosnetError
from torosnet.net import addresses, dial, mdns
from torosnet.net.discovery import Game, GameBrowser, offers_a_game

Reach = Literal["game", "refused", "silent", "unreachable", "other_program"]


def is_default_port_free(bind: str | None) -> bool:
    with suppress(InputError), addresses.listen(bind, DEFAULT_PORT):
        return True
    return False


async def does_multicast_work(bind: str | None) -> bool:
    """Whether this machine hears an advertisement of its own. The router is not tested."""
    name, heard = secrets.token_hex(8), asyncio.Event()
    advertiser = mdns.Advertiser(name, 1, bind)
    browser = mdns.Browser(bind, lambda advert: heard.set() if advert.game == name else None)
    try:
        await browser.follow_network()
        await advertiser.show({"state": "doctor"})
        with suppress(TimeoutError):
            await asyncio.wait_for(heard.wait(), 2)
    finally:
        await asyncio.gather(advertiser.withdraw(), browser.close())
    return heard.is_set()


async def find_games(bind: str | None, seconds: float) -> tuple[list[Game], list[NoGameError]]:
    """The games and parties on this network, and why any other host cannot be joined."""
    async with GameBrowser(bind, offers_a_game) as browser:
        await asyncio.sleep(seconds)
        await browser.settle()
        return [g for g in browser.games if g.is_hosted or g.is_party], browser.problems


async def reach(endpoint: Endpoint, bind: str | None) -> Reach:
    try:
        await dial.probe(endpoint, bind)
    except ConnectionRefusedError:
        return "refused"
    except TimeoutError:
        return "silent"
    except (ConnectionError, ssl.SSLError, TorosnetError):
        return "other_program"
    except (OSError, UnicodeError):
        return "unreachable"
    return "game"
