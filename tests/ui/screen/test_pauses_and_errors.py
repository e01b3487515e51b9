"""Hostile text, small windows, and failures."""

import pytest
from rich.cells import cell_len

from tests.ui.screen.screens import hidden_host
from torosnet import actions
from torosnet.core import wordlist
from torosnet.core.rules import Rules
from torosnet.errors import InputError, NoGameError
from torosnet.runtime import factory
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.game.board import Board
from torosnet.ui.screen.game.lobby import Lobby


def frames(lines):
    """The columns at which each row of the boards has a frame."""
    rows = lines[2:14]
    return {tuple(cell_len(row[:at]) for at, sign in enumerate(row) if sign == "│") for row in rows}


@pytest.mark.parametrize(
    "name", ["x[/]\x1b[2J\x1b]2;x\x07\n\u202e[b]$a", "牛" * 40], ids=["codes", "wide"]
)
@pytest.mark.slow
async def test_hostile_names_and_chat_stay_text(screens, name):
    ana, eva = await screens.match(names=("[red]ana", name))
    await eva.act(actions.Chat(f"[@click=app.quit]{name}[/]"))
    await ana.sees("[red]ana 0 – 0", "[@click=app.quit]")
    assert len(frames(ana.lines)) == 1
    assert {cell_len(line) for line in ana.lines} == {80}
    assert all(line.isprintable() for line in ana.lines)
    await eva.act(actions.Resign())
    await ana.sees("★ You won! ★")
    assert all(line.isprintable() for line in ana.lines)


@pytest.mark.slow
async def test_a_small_window_says_so_and_keeps_the_match(screens, language):
    ana, _eva = await screens.match()
    ana.enter("9035")
    await ana.sees(_("Your turn."))
    ana.press(*"12")
    for size in ((40, 30), (100, 8)):
        ana.resize(*size)
        await ana.sees("78×23")
        assert not ana.shows(_("Notes"))
        ana.resize(78, 23)
        await ana.sees(_("Your turn."), "9 · · · ·", "Esc " + _("menu"))
    ana.resize(140, 40)
    ana.enter("34")
    await ana.sees("1 2 3 4 1T2V ●○○")


@pytest.mark.slow
async def test_an_error_in_the_screen_keeps_the_match_and_the_secret(screens, monkeypatch, capsys):
    ana, eva = await screens.match()
    ana.enter("9035")
    await ana.sees("Your turn.")
    with monkeypatch.context() as broken:
        broken.setattr(Board, "show", lambda *_, **__: 1 / 0)
        ana.press("s")
        assert await ana.status() == 3
    said = capsys.readouterr()
    assert "The screen failed (ZeroDivisionError" in said.err and "Traceback" not in said.err
    assert "torosnet resume" in said.out and "9035" not in said.err

    again = screens.open("ana", factory.resume, address=eva.address)
    await again.sees("Your turn.")
    again.enter("1234")
    await again.sees("1 1234 1T2V")


async def test_a_wrong_call_fails_before_the_terminal_is_taken(screens):
    ana = screens.open("ana", hidden_host, Rules(), options={"secret": "1123"})
    with pytest.raises(InputError, match="repeated"):
        await ana.status()
    assert ana.app is None


async def test_a_refusal_is_raised_after_the_terminal_is_given_back(screens, sessions):
    eva = await sessions.host("eva", code=True)
    ana = screens.open("ana", factory.join, eva.address)
    with pytest.raises(NoGameError, match="needs a code"):
        await ana.status()
    assert not ana.app.is_running


async def test_ctrl_c_before_a_match_is_an_interruption(screens):
    ana = screens.open("ana", hidden_host, Rules())
    await ana.sees("Waiting for an opponent…", "run torosnet and type")
    assert not [worker for worker in ana.app.workers if isinstance(worker.node, Lobby)]
    ana.press("ctrl+c")
    assert await ana.status() == 130


@pytest.mark.slow
async def test_of_several_games_the_player_picks_one(screens, sessions):
    for digits in (3, 6):
        await sessions.host("twin", Rules(digits=digits), advertise=True)
    ana = screens.open("ana", factory.join, "twin")
    await ana.sees("Which game?")
    await ana.choose("6 digits")
    await ana.sees("Choose your secret: 6 different digits.")


@pytest.mark.slow
async def test_a_known_name_with_a_new_key_is_a_warning(screens, sessions):
    ana, eva = await screens.match()
    await eva.act(actions.Resign())
    await ana.sees("★ You won! ★")
    ana.press("q")
    await ana.status()
    other = await sessions.host("other", name="eva")
    again = screens.open("ana", factory.join, other.address)
    await again.sees(
        "you know eva by another key", wordlist.key_words(sessions.data_dir("other").key.public)
    )
    assert not again.shows("torosnet")
    again.press("enter")
    await again.loses_sight_of("another key")
    again.press("escape")
    await again.choose("My key")
    await again.sees(wordlist.key_words(sessions.data_dir("ana").key.public))
    again.press("escape")
    await again.loses_sight_of("My key")
    again.press("escape")
    await again.choose("Accept the new key")
    await again.sees("another key")
    await again.confirm()
    await again.loses_sight_of("another key")
    again.press("escape")
    await again.sees("My key")
    assert not again.shows("new key")


@pytest.mark.slow
async def test_a_lost_link_is_said_and_a_guess_typed_meanwhile_is_played_after_it(
    screens, sessions
):
    ana, eva = await screens.match()
    ana.enter("9035")
    await ana.sees("Your turn.")
    eva.driver.machine._peer.quit = lambda: None
    await eva.stop()
    await ana.sees("No link to eva. Nothing is lost", "○ paused")
    ana.enter("1234")
    sessions.resume("eva")
    await ana.sees("1 1234 1T2V", "● connected")
