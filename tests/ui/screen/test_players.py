"""Several people at one computer, from the menu alone."""

import pytest

from tests.ui.screen.screens import until
from torosnet.store import preferences
from torosnet.ui.present import i18n
from torosnet.ui.screen.widgets.basic import LineInput


async def replace_text(user, typed):
    user.app.screen.query_one(LineInput).value = ""
    user.enter(typed)


async def pick(user, *labels):
    """Each choice opens another dialog, which may offer the same label."""
    for label in labels:
        before = user.app.screen
        await user.choose(label)
        await until(lambda was=before: user.app.screen is not was, lambda: user.text)
        await user.sees("Esc back")


async def hand_over(user, name):
    await user.sees(f"Pásale el teclado a {name}.")
    hidden = user.text
    user.press("enter")
    await user.loses_sight_of("Pásale")
    return hidden


@pytest.mark.slow
async def test_two_people_play_at_one_keyboard_and_the_next_start_shows_who_leads(
    screens, sessions
):
    i18n.use("es")
    user = screens.open("home", options={"name": None})
    await user.sees("¿Cómo te llamas?")
    await replace_text(user, "Ana")
    await user.choose("Jugar con alguien en este teclado…")
    await user.choose("Otra persona…")
    await user.sees("¿Cómo se llama?")
    user.enter("Begoña")
    await user.choose("Empezar")
    await user.sees("Elige tu secreto")
    user.enter("9305")
    await hand_over(user, "Begoña")
    user.enter("4271")
    await hand_over(user, "Ana")
    user.press("down", "space")
    await user.sees("✗")
    user.enter("1234")
    hidden = await hand_over(user, "Begoña")
    assert "1234  1T2V" in hidden and "✗" not in hidden + user.text
    user.press("s")
    await user.sees("4271")
    user.enter("9305")
    assert "4271" not in await hand_over(user, "Ana") + user.text
    await user.sees("✗")
    user.enter("4271")
    await user.sees("Gana Begoña")
    user.press("q")
    await user.sees("Begoña va en cabeza, con 2 puntos.")
    user.press("q")
    await user.status()

    user = screens.open("home", options={"name": None})
    await user.sees("¿Quién juega?", "Begoña va en cabeza")
    await user.choose("Begoña")
    await user.choose("Partidas anteriores")
    await user.sees("Partidas de Begoña", "Begoña ganó a Ana.")
    user.press("escape")
    await user.choose("Clasificación…")
    await user.reads(r"1 +Begoña +2 +1 +1-0-0 +1,00")
    user.press("left", "enter")
    await user.sees("Victorias seguidas: 1 ahora", "Mejor ronda: 1 intento.")


@pytest.mark.slow
async def test_a_player_is_renamed_and_hidden_and_keeps_the_key(screens, sessions):
    players = sessions.data_dir("home").local_players
    preferences.remember("name", "Ana")
    key = players.key_of(players.named("Luis")).public
    user = screens.open("home", options={"name": None})
    await user.sees("Who is playing?")
    await pick(user, "Rename or hide", "Luis", "Rename…")
    await user.sees("What is the new name?")
    await replace_text(user, "ana")
    await user.sees("Ana is another player")
    await replace_text(user, "Lucho")
    await user.sees("Who is playing?")
    await pick(user, "Rename or hide", "Lucho", "Hide;")
    await user.sees("Who is playing?")
    await user.loses_sight_of("Lucho")
    assert players.by_key()[key].name == "Lucho" and players.by_key()[key].hidden
