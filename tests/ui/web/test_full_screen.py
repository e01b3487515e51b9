"""The QR codes on the full screen."""

from tests.ui.screen.screens import Screens
from tests.ui.web.phone import join_by_phone
from torosnet.core.rules import Rules
from torosnet.runtime import factory
from torosnet.ui.screen.game.invitation import Invitation


async def test_each_code_goes_away_once_its_phone_has_joined(sessions, monkeypatch):
    screens = Screens(sessions, monkeypatch)
    try:
        ana = screens.open("ana", factory.against, Rules(), factory.PHONE, options={"web": True})
        await ana.sees("Your opponent plays from a phone.")
        ours, theirs = (
            each._event.url for each in ana.app.screen_stack if isinstance(each, Invitation)
        )
        await join_by_phone(ours)
        await ana.sees("Your opponent plays from a phone.")
        await join_by_phone(theirs)
        await ana.loses_sight_of("Scan this with the phone")
        await ana.sees("Choose your secret")
    finally:
        await screens.close()
