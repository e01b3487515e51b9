"""The menu leads back to an open match, and takes a team's code as well as a game's."""

import secrets

import pytest

from tests.ui.web.phone import join_by_phone
from torosnet import events
from torosnet.ui.present.i18n import _
from torosnet.ui.web import invitation

pytestmark = pytest.mark.slow


async def stopped_match(sessions, **how):
    """Give the host's name, which is unique since other tests may be advertising too."""
    name = f"ana{secrets.token_hex(2)}"
    host, guest = await sessions.under_way(who=name, **how)
    await guest.stop()
    await host.stop()
    return name


async def type_in_the_menu(screens, who, typed):
    user = screens.open(who)
    await user.choose("Type an address or a code…")
    await user.sees("Join a game")
    user.enter(typed)
    return user


async def test_the_next_day_enter_goes_on_with_the_match(screens, sessions, language):
    name = await stopped_match(sessions)
    ana = screens.open(name)
    await ana.sees(_("Your match with {name} is waiting to go on.", name="eva"))
    ana.press("enter")
    await ana.sees(_("Your secret") + " ••••")


async def test_a_host_who_is_back_is_not_offered_to_be_watched(screens, sessions):
    name = await stopped_match(sessions, advertise=True)
    sessions.resume(name)
    eva, sol = screens.open("eva"), screens.open("sol")
    await sol.offers(f"Watch the game of {name}")
    menu = await eva.offers(f"Continue with {name}  127.0.0.1")
    assert not any(f"Watch the game of {name}" in each.prompt.plain for each in menu.options)
    eva.press("enter")
    await eva.sees("Your turn.")


async def test_the_hosts_address_goes_on_with_the_match(screens, sessions):
    listening = await sessions.resume(await stopped_match(sessions)).expect(events.Listening)
    eva = await type_in_the_menu(screens, "eva", f"127.0.0.1:{listening.port}")
    await eva.sees("Your turn.")


@pytest.mark.parametrize("by_address", [False, True])
@pytest.mark.parametrize("captain", ["host", "host with a code", "guest"])
async def test_a_teams_code_joins_the_team(screens, sessions, captain, by_address):
    if captain == "guest":
        ana = sessions.join((await sessions.host("eva")).address, "ana", team_size=2)
    else:
        ana = await sessions.host(team_size=2, advertise=True, code=captain != "host")
    opened = await ana.expect(events.TeamOpen)
    address = f" 127.0.0.1:{opened.port}" if by_address else ""
    await type_in_the_menu(screens, "leo", opened.code + address)
    await ana.expect(events.Team, members=("ana", "leo"))


async def test_a_games_code_still_joins_as_the_opponent_of_a_team(screens, sessions):
    ana = await sessions.host(team_size=2, advertise=True, code=True)
    sessions.team(await ana.expect(events.TeamOpen), "leo")
    await ana.expect(events.Team)
    eva = await type_in_the_menu(screens, "eva", ana.code)
    await eva.sees("Choose your secret")


async def test_a_wrong_team_code_is_asked_for_again(screens, sessions):
    ana = await sessions.host(team_size=2)
    opened = await ana.expect(events.TeamOpen)
    leo = await type_in_the_menu(screens, "leo", f"1-toro-vaca-luna {ana.address}")
    await leo.sees("That code is wrong.")
    leo.enter(opened.code)
    await ana.expect(events.Team, members=("ana", "leo"))


async def test_a_code_that_nothing_asks_for_joins_nothing_and_names_no_flag(screens, sessions):
    ana = await sessions.host()
    leo = await type_in_the_menu(screens, "leo", f"1-toro-vaca-luna {ana.address}")
    await leo.sees("Nothing was found with that code.")
    assert not leo.shows("--code") and ana.view.match is None


async def test_a_captain_from_the_menu_has_a_code_for_a_teammates_phone(screens):
    ana = screens.open("ana")
    await ana.choose("Play in a team…")
    await ana.choose("team of two")
    await ana.sees("You captain a team of 2.")
    await ana.choose("Create a game")
    await ana.sees("A teammate can play from a phone.")
    url = ana.app.screen._event.url
    assert all(row in ana.text for row in invitation.qr(url))
    await join_by_phone(url)
    await ana.sees("Waiting for an opponent…", "Abuela …")
