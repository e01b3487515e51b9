"""The QR codes on the full screen."""

import pytest

from tests.support.parties import ScriptedPhone
from tests.ui.screen.screens import Screens
from tests.ui.web.phone import join_by_phone
from torosnet.core.rules import Rules
from torosnet.runtime import factory
from torosnet.ui.screen.game.dialogs import Invitation


@pytest.mark.slow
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


@pytest.mark.slow
async def test_a_known_players_name_needs_a_yes_and_a_no_can_be_undone(sessions, monkeypatch):
    screens = Screens(sessions, monkeypatch)
    sessions.data_dir("ana").local_players.named("Luis")
    try:
        ana = screens.open("ana", factory.against, Rules(), factory.PHONE)
        async with ScriptedPhone(await ana.reads(r"http://\S+#\w{20}"), "luis") as luis:
            assert await luis.refusal() == "name_asked"
            await ana.sees("A phone says it is Luis, a player of this computer.")
            luis.hello["name"] = None
            assert await luis.refusal() == "name_needed"
            await ana.loses_sight_of("A phone says it is Luis")
            luis.hello["name"] = "luis"
            assert await luis.refusal() == "name_asked"
            await ana.sees("A phone says it is Luis")
            ana.press("escape")
            await luis.until(lambda state: state["refused"] == "name_denied")
            await ana.sees("Scan this with the phone")
            ana.press("enter")
            await ana.loses_sight_of("Scan this with the phone")
            ana.press("escape")
            await ana.choose("Let that phone play as Luis")
            await luis.until(lambda state: "refused" not in state)
            await ana.sees("Choose your secret")
    finally:
        await screens.close()
