"""Practice, hints and house rules, on the full screen."""

import pytest

from tests.ui.screen.screens import until
from torosnet import actions
from torosnet.core.rules import Rules
from torosnet.ui.present.i18n import _


@pytest.mark.slow
async def test_a_newcomer_is_walked_through_one_puzzle_and_only_once(screens, language):
    ana = screens.open("ana")
    await ana.choose(_("Learn, or practise alone…"))
    await ana.choose(_("Crack a secret, with hints"))
    await ana.sees(_("Your first puzzle"))
    advice = r"(?<=Try )\d{3}|(?<=Prueba )\d{3}|\d{3}(?=\W+(fits|encaja))"
    for attempt in range(1, 8):
        guess = await ana.reads(advice)
        ana.enter(guess)
        answer = await ana.reads(rf"{attempt}  {guess}  \dT")
        if answer.endswith("3T"):
            break
        await ana.sees(guess + {"en": " got", "es": " dio"}[language], "(T)", "(V)")
    await ana.sees(_("You found it!"), _("Another puzzle"))
    ana.press("v")
    await ana.sees(_("Review"), "120")
    ana.press("escape")
    await ana.sees(_("Another puzzle"))
    ana.press("q")
    await ana.choose(_("Learn, or practise alone…"))
    await ana.choose(_("Crack a secret, with hints"))
    await ana.sees(_("{digits} different digits", digits=4), _("Practice"))


async def test_a_hint_comes_in_three_steps_and_the_opponents_are_seen(screens):
    ana, eva = await screens.match(Rules(hints=True))
    ana.enter("9035")
    await ana.sees("Your turn.")
    ana.enter("3568")
    await eva.guess("1234")
    await ana.sees("1 3568 0T0V", "1 1234")
    for said in ("Look at attempt 1.", "3568 got 0T0V. So there is no 3.", "fits every answer"):
        ana.press("h")
        await ana.sees(said)
    await eva.act(actions.Hint())
    await ana.sees("eva takes a hint (1 so far).")


@pytest.mark.slow
async def test_the_menu_has_mastermind_and_says_why_a_game_cannot_be(screens):
    ana = screens.open("ana")
    await ana.choose("Play the machine…")
    await ana.choose("Game  ")
    await ana.sees("for small children")
    ana.press("right")
    await ana.sees("Mastermind")
    for label in ("May repeat", "Digits", "Digits", *["Symbols"] * 5):
        shown = ana.text
        await ana.choose(label)
        await until(lambda shown=shown: ana.text != shown, lambda: ana.text)
    await ana.sees("your own", "4 symbols cannot fill 6 places")
    await ana.choose("Game  ")
    await ana.sees("‹ Toros y Vacas ›")
    ana.press("right", "right")
    await ana.sees("Mastermind")
    await ana.choose("Start")
    await ana.sees("Choose your secret: 4 pegs, which may repeat.")
    ana.enter("1123")
    await ana.sees("Your turn.")
    ana.enter("0055")
    await ana.sees("1 ● ● ✚ ✚", "5✚")
    assert not ana.shows("6▼")
