"""Teams and spectators at the screen."""

from tests.ui.screen.stage import hidden_host
from torosnet import actions, events
from torosnet.core.rules import Rules
from torosnet.runtime import factory
from torosnet.ui.present.i18n import _


async def test_a_team_confers(stage, language):
    ana = stage.screen("ana", hidden_host, Rules(), choices={"team_size": 3, "secret": "9035"})
    await ana.sees(_("Waiting for the rest of the team…"))
    address = await ana.address()
    leo = stage.screen("leo", factory.team, f"{await ana.code()} {address}")
    await ana.sees("leo …", _("(free seat)"))
    ana.press("enter")
    await ana.sees(_("Waiting for an opponent…"))
    eva = stage.rival("eva", factory.join, address, choices={"secret": "4271"})
    await eva.guesses("5678")

    await leo.sees(_("Your team's turn."), _("Your team"))
    assert not leo.shows(_("see secret")) and not leo.shows(_("play now"))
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
    await eva.hears(events.Chat, text="hola")
    assert [line.text for line in eva.seat.view.chat] == ["hola"]

    await eva.guesses("1234")
    await ana.sees(_("Your team's turn."))
    ana.press(*"4271", "p")
    await eva.guesses("9035")
    await leo.sees(_("★ You win! ★"), _("your secret") + " 9035")
    assert not leo.shows(_("Rematch"))
    leo.press("q")
    assert await leo.status() == 0


async def test_a_late_spectator_sees_both_boards_and_no_secret(stage, language):
    eva = stage.rival("eva", hidden_host, Rules(), choices={"secret": "4271"})
    ana = stage.rival("ana", factory.join, await eva.address(), choices={"secret": "9035"})
    await ana.guesses("1234")
    await eva.guesses("5678")
    tio = stage.screen("tío", factory.watch, await eva.address())
    await tio.sees(_("Attempts of {name}", name="ana"), "1 1234 1T2V", "1 5678 0T1V")
    assert tio.text.count("????") == 2
    assert not tio.shows(_("Notes")) and not tio.shows("c " + _("chat"))
    tio.press(*"4271", "enter", "s", "c", "space")
    await ana.does(actions.Resign())
    await tio.sees(_("End of the match"), _("secret") + " 4271", _("secret") + " 9035")
    tio.press("q")
    assert await tio.status() == 0


async def test_the_players_see_who_is_watching(stage):
    ana, eva = await stage.match()
    stage.rival("abuela", factory.watch, await eva.address())
    await ana.sees("1 watching", "Watching: abuela.")


async def test_chat_stays_in_the_team_when_the_teammates_drop(stage):
    ana = stage.screen("ana", hidden_host, Rules(), choices={"team_size": 2, "secret": "9035"})
    address = await ana.address()
    leo = stage.rival("leo", factory.team, f"{await ana.code()} {address}")
    await ana.sees("Waiting for an opponent…")
    eva = stage.rival("eva", factory.join, address, choices={"secret": "4271"})
    await ana.sees("eva is thinking…")
    ana.press("c", *"begun ")
    await ana.sees("Chat: to your team alone")
    await leo.goes_away()
    await ana.sees("(free seat)")
    ana.enter("before")
    ana.press("c")
    ana.enter("begun after")
    ana.press("c", "tab", "tab")
    ana.enter("there and back")
    await ana.sees("to the team: begun before", "to the team: begun after", "team: there and back")
    ana.press("c", "tab")
    ana.enter("hola")
    await eva.hears(events.Chat, text="hola")
    assert [line.text for line in eva.seat.view.chat] == ["hola"]
