"""A party on the full screen: the organiser's, and a player's."""

import secrets

import pytest

from tests.support.parties import ScriptedPhone
from torosnet import events
from torosnet.ui.present.i18n import _
from torosnet.ui.web import invitation


async def throw_a_party(screens, who="casa", **options):
    organiser = screens.open(who, options=options)
    await organiser.choose(_("Throw a party, for everyone's phones…"))
    await organiser.sees(_("Everyone plays everyone"))
    organiser.press("enter")
    await organiser.sees(_("Nobody has come in yet."), "█▀▀▀▀▀█")
    organiser.press("i")
    url = await organiser.reads(r"http://\S+#\w{20}")
    organiser.press("enter")
    await organiser.loses_sight_of(url)
    return organiser, url


@pytest.mark.slow
async def test_the_warning_about_sleep_leaves_the_code_whole(screens):
    organiser, url = await throw_a_party(screens)
    organiser.app.screen._host.announce(events.MaySleep())
    await organiser.sees("This computer may go to sleep", *invitation.qr(url))


@pytest.mark.slow
async def test_an_evening_from_two_menus(screens, language):
    name = f"casa{secrets.token_hex(2)}"
    organiser, url = await throw_a_party(screens, name=name)
    ana = screens.open("ana")
    await ana.choose(_("Enter the party of {name}", name=name))
    await ana.sees(_("You are in. Your match will open when the party starts."))
    async with ScriptedPhone(url, "[b]Teo") as teo:
        await teo.in_the_lobby()
        await organiser.sees("[b]Teo")
        organiser.press("s")
        await ana.sees("•••")
        ana.enter("4271")
        await teo.asked_for("secret")
        await teo.act("secret", secret="9305")
        await teo.asked_for("propose")
        await teo.act("propose", guess="1234")
        await organiser.sees("1234", "1T2V")
        assert not organiser.shows("9305")
        await teo.act("resign")
        for screen in (organiser, ana):
            await screen.sees("1. ana")
        await teo.until(lambda state: state.get("party", {}).get("podium"))
        teo.hello["name"] = None
        organiser.press("a")
        await teo.asked_for("secret")
        await ana.sees("•••")
        organiser.press("e")
        await organiser.choose(_("End the party"))
        await organiser.sees(_("The party is over, with no results."))
        organiser.press("q")
        await organiser.sees(_("Create a game"))


@pytest.mark.slow
async def test_the_organiser_turns_a_league_into_a_race_and_ends_a_heat(screens):
    organiser, url = await throw_a_party(screens)
    async with ScriptedPhone(url, "Teo") as teo:
        await teo.in_the_lobby()
        await organiser.sees("Teo")
        organiser.press("g")
        await organiser.choose("A race of 3 heats")
        await organiser.sees("The fewest attempts over all heats wins.")
        organiser.press("s")
        await teo.asked_for("propose")
        await organiser.sees("Heat 1 of 3")
        organiser.press("h")
        await organiser.choose("End the heat")
        ended = await teo.until(lambda state: state.get("ending"))
        assert ended["boards"][0]["secret"]
        await organiser.sees("Teo did not crack it.")


@pytest.mark.slow
async def test_the_organiser_renames_answers_for_a_name_and_comes_back(screens):
    organiser, url = await throw_a_party(screens)
    async with ScriptedPhone(url, "Teo") as teo, ScriptedPhone(url, "teo") as other:
        await teo.in_the_lobby()
        await other.refusal()
        await organiser.sees("A phone says it is Teo, who is connected", "█▀▀▀▀▀█")
        organiser.press("n")
        await other.until(lambda state: state["refused"] == "name_denied")
        await organiser.sees("You said no", "undo")
        await organiser.choose("Teo")
        await organiser.choose("Rename…")
        await organiser.sees("What should Teo be called?")
        organiser.enter("Mateo")
        await teo.until(lambda state: "Mateo" in state["own"]["greeting"])
    organiser.press("q")
    await organiser.choose("Throw a party")
    await organiser.choose("Go on with the last party")
    await organiser.sees("Mateo", "left unfinished")


@pytest.mark.slow
async def test_the_organiser_plays_too_and_gets_up_to_run_the_party(screens):
    organiser, url = await throw_a_party(screens)
    organiser.press("r")
    await organiser.sees("This code is private")
    assert await organiser.reads(r"http://\S+#\w{20}\.\w{12}") != url
    organiser.press("enter")
    await organiser.loses_sight_of("This code is private")
    async with ScriptedPhone(url, "Teo") as teo:
        await teo.in_the_lobby()
        organiser.press("j")
        await organiser.sees("2 players are in.")
        organiser.press("s")
        await organiser.sees("Choose your secret")
        organiser.enter("4271")
        await teo.asked_for("secret")
        await organiser.sees("Teo is choosing")
        organiser.press("escape")
        await organiser.choose("Stop for now")
        await organiser.sees("back to my match")
        await teo.act("secret", secret="9305")
        organiser.press("j")
        await organiser.sees("menu")
        await teo.act("resign")
        await organiser.sees("wins the party!")
