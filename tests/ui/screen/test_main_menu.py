"""The front door, and each way out of it."""

import secrets

from tests.ui.screen.stage import hidden_host
from torosnet import actions, events
from torosnet.core.rules import Rules
from torosnet.runtime import factory
from torosnet.store import preferences
from torosnet.ui.present import messages
from torosnet.ui.present.i18n import _
from torosnet.ui.web import invitation


def unique(name):
    """Other tests may be advertising on loopback too."""
    return f"{name}{secrets.token_hex(2)}"


async def test_the_name_the_language_and_the_theme_are_remembered(stage):
    newcomer = stage.screen(None)
    await newcomer.sees("What is your name?")
    newcomer.enter("x" * 41)
    await newcomer.sees("Choose a name of 1 to 40 characters.")
    newcomer.press("ctrl+u")
    await newcomer.loses_sight_of("xxxx")
    newcomer.enter("Begoña")
    await newcomer.sees("Hello, Begoña.")
    newcomer.press("l", "t")
    await newcomer.sees("Hola, Begoña.", "Crear una partida", "l English")
    newcomer.press("q")
    assert await newcomer.status() == 0
    assert [*map(preferences.recall, ("name", "language", "theme"))] == ["Begoña", "es", "light"]

    again = stage.screen(None)
    await again.sees("Hola, Begoña.")
    assert not again.shows("¿Cómo te llamas?") and again.app.theme == "light"


async def test_playing_the_machine_stopping_continuing_and_looking_back(stage, language):
    ana = stage.screen("ana")
    await ana.choose(_("Past matches…"))
    await ana.sees(_("No match has ended yet."))
    ana.press("escape")
    await ana.choose(_("Play the machine…"))
    await ana.choose(_("Digits"))
    await ana.sees("‹ 5 ›")
    ana.press("left", "left")
    await ana.sees("‹ 3 ›")
    await ana.choose(_("Start"))
    await ana.sees(_("Choose your secret: {digits} different digits.", digits=3))
    ana.press("escape")
    await ana.choose(_("Stop for now, and keep the match for later"))

    machine = messages.local_opponent("medium")
    await ana.sees(_("The match is kept. To go on, choose “Continue with {name}”.", name=machine))
    assert ana.app.screen._menu.chosen != "continue"
    if language == "es":
        await ana.choose(_("Continue with {name}", name=machine))
    else:
        await ana.choose(_("Continue a match…"))
        await ana.choose(_("Against {name}: waiting to go on.", name=machine))
    await ana.sees(_("your secret") + " •••")
    ana.press("escape")
    await ana.choose(_("Resign: end the whole match now, and lose it…"))
    await ana.choose(_("Yes, resign"))
    await ana.click("q  " + _("Quit"))

    await ana.sees(_("Past matches…"))
    await ana.loses_sight_of(_("Continue with {name}", name=machine))
    await ana.choose(_("Past matches…"))
    await ana.sees("│ " + _("You lost to {name}.", name=machine))
    ana.press("enter")
    await ana.sees(_("Review"), {"en": "ana resigned", "es": "ana ha abandonado"}[language])


async def test_games_come_and_go_and_one_is_joined(stage, language):
    ana, name = stage.screen("ana"), unique("eva")
    offer = _("Play with {name}", name=name)
    eva = stage.rival(name, factory.host, Rules(digits=5), port=0)
    await ana.sees(offer, _("{count} digits", count=5))
    await eva.goes_away()
    await ana.loses_sight_of(offer)
    stage.rival(name, factory.host, Rules(), port=0, choices={"secret": "4271"})
    await ana.choose(offer)
    await ana.sees("••••")
    ana.press("enter")
    await ana.sees(_("Your turn."))


async def test_two_who_both_create_a_game_still_meet(stage):
    names = unique("ana"), unique("eva")
    ana, eva = (stage.screen(name) for name in names)
    for player in (ana, eva):
        await player.choose("Create a game")
    await eva.sees("Also waiting for an opponent", f"Play with {names[0]} 127")
    assert not eva.shows(f"Play with {names[1]} 127")
    await ana.choose(f"Play with {names[1]}")
    await ana.sees("Choose your secret")
    await eva.sees("Choose your secret")


async def test_a_typed_address_asks_for_its_code_until_it_is_right(stage):
    eva = stage.rival("eva", hidden_host, Rules(), code=True)
    ana = stage.screen("ana")
    await ana.choose("Type an address or a code…")
    await ana.sees("Join a game")
    ana.enter("127.0.0.1:99999")
    await ana.sees("Give a port from 1 to 65535")
    ana.press("ctrl+u")
    await ana.loses_sight_of("99999")
    ana.enter(await eva.address())
    await ana.sees("That game needs a code.")
    ana.enter("1 toro vaca luna")
    await ana.sees("That code is wrong.")
    ana.enter((await eva.hears(events.Listening)).code.upper())
    await ana.sees("Choose your secret")


async def test_a_refusal_is_shown_and_the_player_stays(stage):
    eva = stage.rival("eva", hidden_host, Rules())
    await stage.rival("leo", factory.join, await eva.address()).does(actions.Secret())
    ana = stage.screen("ana")
    await ana.choose("Type an address or a code…")
    await ana.sees("Join a game")
    ana.enter(await eva.address())
    await ana.sees("That game is taken.")
    ana.press("enter")
    await ana.loses_sight_of("That game is taken.")
    await ana.sees("Type an address or a code…")


async def test_a_captain_and_a_teammate_start_at_the_door(stage):
    ana, leo = stage.screen("ana"), stage.screen("leo")
    await ana.choose("Play in a team…")
    await ana.choose("team of two")
    await ana.sees("You captain a team of 2.")
    await ana.choose("Create a game")
    await leo.choose("Play in a team…")
    await leo.choose("Sit with my captain")
    await leo.sees("Type your team's code.")
    leo.enter(f"{await ana.code()} {await ana.address()}")
    await leo.sees("Waiting for an opponent…", "ana …", "leo …")


async def test_a_phone_is_invited_with_a_code_that_fits_the_screen(stage):
    ana = stage.screen("ana")
    await ana.choose(_("Play a phone…"))
    await ana.choose(_("Start"))
    await ana.sees(_("Scan this with the phone"), "http://127.0.0.1")
    assert all(row in ana.text for row in invitation.qr(ana.app.screen._event.url))
    ana.press("enter")
    await ana.sees(_("friendly match"), _("Notes"))
