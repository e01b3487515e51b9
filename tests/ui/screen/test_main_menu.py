"""The main menu, and each of its choices."""

import secrets
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.ui.web.phone import join_by_phone
from torosnet import actions, events
from torosnet.core.rules import Rules
from torosnet.store import preferences
from torosnet.ui.present import messages
from torosnet.ui.present.i18n import _
from torosnet.ui.web import invitation


def unique(name):
    """Other tests may be advertising on loopback too."""
    return f"{name}{secrets.token_hex(2)}"


async def test_the_name_the_language_and_the_theme_are_remembered(screens):
    newcomer = screens.open("ana", options={"name": None})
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

    again = screens.open("ana", options={"name": None})
    await again.sees("Hola, Begoña.")
    assert not again.shows("¿Cómo te llamas?") and again.app.theme == "light"


@pytest.mark.slow
async def test_playing_the_machine_stopping_continuing_and_looking_back(screens, language):
    ana = screens.open("ana")
    await ana.choose(_("Past matches…"))
    await ana.sees(_("No match has ended yet."))
    ana.press("escape")
    await ana.choose(_("Play the machine…"))
    await ana.choose(_("Digits"))
    await ana.sees("‹ 5 ›")
    ana.press("left", "left")
    await ana.sees("‹ 3 ›")
    await ana.choose(_("Start"))
    await ana.sees(_("Choose your secret: {form}.", form=_("{digits} different digits", digits=3)))
    ana.press("escape")
    await ana.choose(_("Stop for now, and keep the match for later"))

    machine = messages.local_opponent("medium")
    await ana.sees(_("The match is kept. To go on, choose “Continue with {name}”.", name=machine))
    assert ana.app.screen._menu.chosen != "continue"
    if language == "es":
        await ana.choose(_("Continue with {name}", name=machine))
    else:
        await ana.choose(_("Continue a match…"))
        await ana.choose(_("{one} against {other}: waiting to go on.", one="ana", other=machine))
    await ana.sees(_("Your secret") + " •••")
    ana.press("escape")
    await ana.choose(_("Resign the whole match"))
    await ana.confirm()
    await ana.click("q  " + _("Quit"))

    await ana.offers(_("Past matches…"))
    await ana.loses_sight_of(_("Continue with {name}", name=machine))
    await ana.choose(_("Past matches…"))
    await ana.sees("│ " + _("{winner} beat {loser}.", winner=machine, loser="ana"))
    ana.press("enter")
    await ana.sees(_("Review"), {"en": "ana resigned", "es": "ana ha abandonado"}[language])


@pytest.mark.slow
async def test_games_come_and_go_and_one_is_joined(screens, sessions, language):
    ana, name = screens.open("ana"), unique("eva")
    offer = _("Play with {name}", name=name)
    eva = await sessions.host(name, Rules(digits=5), advertise=True)
    await ana.sees(offer, _("{count} digits", count=5))
    await eva.stop()
    await ana.loses_sight_of(offer)
    await sessions.host(name, Rules(), advertise=True, secret="4271")
    await ana.choose(offer)
    await ana.sees("••••")
    ana.press("enter")
    await ana.sees(_("Your turn."))


@pytest.mark.slow
async def test_two_who_both_create_a_game_still_meet(screens):
    names = unique("ana"), unique("eva")
    ana, eva = (screens.open(name) for name in names)
    for player in (ana, eva):
        await player.choose("Create a game")
    await eva.sees("Also waiting for an opponent", f"Play with {names[0]} 127")
    assert not eva.shows(f"Play with {names[1]} 127")
    await ana.choose(f"Play with {names[1]}")
    await ana.sees("Choose your secret")
    await eva.sees("Choose your secret")


@pytest.mark.slow
async def test_a_typed_address_asks_for_its_code_until_it_is_right(screens, sessions):
    eva = await sessions.host("eva", code=True)
    ana = screens.open("ana")
    await ana.choose("Type an address or a code…")
    await ana.sees("Join a game")
    ana.enter("127.0.0.1:99999")
    await ana.sees("Give a port from 1 to 65535")
    ana.press("ctrl+u")
    await ana.loses_sight_of("99999")
    ana.enter(eva.address)
    await ana.sees("That game needs a code.")
    ana.enter("1 toro vaca luna")
    await ana.sees("That code is wrong.")
    ana.enter(eva.code.upper())
    await ana.sees("Choose your secret")


async def test_a_refusal_is_shown_and_the_player_stays(screens, sessions):
    eva = await sessions.host("eva")
    await sessions.join(eva.address, "leo").act(actions.Secret())
    ana = screens.open("ana")
    await ana.choose("Type an address or a code…")
    await ana.sees("Join a game")
    ana.enter(eva.address)
    await ana.sees("That game is taken.")
    ana.press("enter")
    await ana.loses_sight_of("That game is taken.")
    await ana.sees("Type an address or a code…")


@pytest.mark.slow
async def test_a_captain_and_a_teammate_start_in_the_main_menu(screens):
    ana, leo = screens.open("ana"), screens.open("leo")
    await ana.choose("Play in a team…")
    await ana.choose("team of two")
    await ana.sees("You captain a team of 2.")
    await ana.choose("Create a game")
    await ana.sees("A teammate can play from a phone.")
    ana.press("enter")
    await leo.choose("Play in a team…")
    await leo.choose("Join my captain")
    await leo.sees("Type your team's code.")
    leo.enter(f"{await ana.code()} {await ana.address()}")
    await leo.sees("Waiting for an opponent…", "ana …", "leo …")


@pytest.mark.slow
async def test_a_phone_is_invited_with_a_code_that_fits_the_screen(screens):
    ana = screens.open("ana")
    await ana.choose(_("Play a phone…"))
    await ana.choose(_("Start"))
    await ana.sees(_("Scan this with the phone"), "http://127.0.0.1")
    url = ana.app.screen._event.url
    assert all(row in ana.text for row in invitation.qr(url))
    ana.press("enter")
    await ana.sees(_("Waiting for an opponent…"), url)
    await join_by_phone(url)
    await ana.sees(_("friendly match"), _("Notes"), "Abuela")


def ruin_the_file(path):
    path.write_bytes(b"no database" + path.read_bytes()[11:])


def ruin_the_entries(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE entries SET line = x'00' WHERE place = 3")


@pytest.mark.parametrize("ruin", [ruin_the_file, ruin_the_entries])
@pytest.mark.slow
async def test_damage_is_repaired_if_the_player_agrees_and_play_goes_on(screens, sessions, ruin):
    host, guest = await sessions.under_way()
    await guest.guess("1234")
    await host.expect(events.YourTurn)
    await host.stop()
    data_dir = sessions.data_dir("ana")
    data_dir.close()
    ruin(data_dir.database_path)

    ana = screens.open("ana")
    for answer in ("Not now", "Repair it now"):
        assert not list(data_dir.path.glob("damaged-*"))
        await ana.choose("Continue a match…")
        if ruin is ruin_the_entries:
            await ana.choose("ana against eva")
        await ana.choose(answer)
    await ana.sees("The database is rebuilt, with 1 match.")
    ana.press("enter")
    await ana.choose("ana against eva")
    await ana.sees("1 1234 1T2V", "Your turn.")


def test_the_menu_opens_without_loading_what_plays_a_match():
    script = "import sys, torosnet.cli.menu, torosnet.ui.screen.main; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "torosnet.ui.screen.menu.main_menu" in loaded
    assert not loaded & {"torosnet.party", "torosnet.engine.side", "websockets", "zeroconf"}
