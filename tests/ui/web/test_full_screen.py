"""The QR codes on the full screen."""

import json
from urllib.parse import urlsplit

from websockets.asyncio.client import connect

from tests.ui.screen.screens import Screens
from torosnet.core.rules import Rules
from torosnet.runtime import factory
from torosnet.ui.screen.game.invitation import Invitation


async def join(url):
    address = urlsplit(url)
    how = {"origin": f"http://{address.netloc}", "proxy": None}
    async with connect(f"ws://{address.netloc}/seat", **how) as link:
        await link.send(json.dumps({"token": address.fragment, "name": "Abuela"}))
        await link.recv()


async def test_each_code_goes_away_once_its_phone_has_joined(sessions, monkeypatch):
    screens = Screens(sessions, monkeypatch)
    try:
        ana = screens.open("ana", factory.against, Rules(), factory.PHONE, options={"web": True})
        await ana.sees("Your opponent plays from a phone.")
        ours, theirs = (
            each._event.url for each in ana.app.screen_stack if isinstance(each, Invitation)
        )
        await join(ours)
        await ana.sees("Your opponent plays from a phone.")
        await join(theirs)
        await ana.loses_sight_of("Scan this with the phone")
        await ana.sees("Choose your secret")
    finally:
        await screens.close()
