"""Teams and spectators at the screen."""

import pytest

from tests.ui.screen.screens import hidden_host
from torosnet import actions, events
from torosnet.core.rules import Rules
from torosnet.runtime import factory
from torosnet.ui.present.i18n import _


@pytest.mark.slow
async def test_a_team_confers(screens, sessions, language):
    ana = screens.open("ana", hidden_host, Rules(), options={"team_size": 3, "secret": "9035"})
    await ana.sees(_("Waiting for the rest of the team…"))
    address = await ana.address()
    leo = screens.open("leo", factory.team, f"{await ana.code()} {address}")
    await ana.sees("leo …", _("(free seat)"))
    ana.press("enter")
    await ana.sees(_("Waiting for an opponent…"))
    eva = sessions.join(address, "eva", secret="4271")
    await eva.guess("5678")

    await leo.sees(_("Your team's turn."), _("Your team"))
    assert not leo.shows(_("see secret")) and not leo.shows(_("Play now").lower())
    leo.enter("1234")
    await ana.sees("leo 1234 a " + _("back it"))
    assert not eva.seat.view.round.host.attempts
    ana.press("a")
    await leo.sees("1 1234 1T2V")

    leo.press("down", "x", "c")
    leo.enter("sin ceros")
    await ana.sees("0 ✗ ✗ ✗ ✗", _("{name}, to the team: {text}", name="leo", text="sin ceros"))
    leo.press("c", "tab")
    leo.enter("hola")
    await eva.expect(events.Chat, text="hola")
    assert [line.text for line in eva.seat.view.chat] == ["hola"]

    await eva.guess("1234")
    await ana.sees(_("Your team's turn."))
    ana.press(*"4271", "p")
    await eva.guess("9035")
    await leo.sees(_("You won!"), _("Your secret") + " 9035")
    assert not leo.shows(_("Rematch"))
    leo.press("q")
    assert await leo.status() == 0


@pytest.mark.slow
async def test_a_late_spectator_sees_both_boards_and_no_secret(screens, sessions, language):
    eva = await sessions.host("eva", secret="4271")
    ana = sessions.join(eva.address, "ana", secret="9035")
    await ana.guess("1234")
    await eva.guess("5678")
    tio = screens.open("tío", factory.watch, eva.address)
    await tio.sees(_("{name}'s attempts", name="ana"), "1 1234 1T2V", "1 5678 0T1V")
    assert tio.text.count("????") == 2
    assert not tio.shows(_("Notes")) and not tio.shows("c " + _("chat"))
    tio.press(*"4271", "enter", "s", "c", "space")
    await ana.act(actions.Resign())
    await tio.sees(
        _("{name} won", name="eva"),
        _("{name}'s secret", name="eva") + " 4271",
        _("{name}'s secret", name="ana") + " 9035",
    )
    tio.press("q")
    assert await tio.status() == 0


async def test_the_players_see_who_is_watching(screens, sessions):
    ana, eva = await screens.match()
    sessions.watch(eva.address, "abuela")
    await ana.sees("1 watching", "Watching: abuela.")


@pytest.mark.slow
async def test_chat_stays_in_the_team_when_the_teammates_drop(screens, sessions):
    ana = screens.open("ana", hidden_host, Rules(), options={"team_size": 2, "secret": "9035"})
    address = await ana.address()
    leo = sessions.team(events.TeamOpen(await ana.code(), int(address.split(":")[1]), ()), "leo")
    await ana.sees("Waiting for an opponent…")
    eva = sessions.join(address, "eva", secret="4271")
    await ana.sees("eva is thinking…")
    ana.press("c", *"begun ")
    await ana.sees("Chat: to your team alone")
    await leo.stop()
    await ana.sees("(free seat)")
    ana.enter("before")
    ana.press("c")
    ana.enter("begun after")
    ana.press("c", "tab", "tab")
    ana.enter("there and back")
    await ana.sees("to the team: begun before", "to the team: begun after", "team: there and back")
    ana.press("c", "tab")
    ana.enter("hola")
    await eva.expect(events.Chat, text="hola")
    assert [line.text for line in eva.seat.view.chat] == ["hola"]
