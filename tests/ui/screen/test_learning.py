"""Practice, hints and house rules, on the full screen."""

import re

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
    for attempt in range(1, 12):
        for _step in range(30):
            await ana.reads(r"Try \d|Prueba \d|Play \d|Juega \d|h go on|h sigue")
            if found := re.search(r"(?:Try|Prueba|Play|Juega) (\d{3})", shown := ana.text):
                break
            ana.press("h")
            await until(lambda shown=shown: ana.text != shown, lambda: ana.text)
        ana.enter(guess := found[1])
        answer = await ana.reads(rf"{attempt}\W +{guess}  \dT")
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
    ana.press("h")
    await ana.sees("Look at attempt 1.", "1▸ 3568")
    ana.press("h")
    await ana.sees("None is there", "So the 3, the 5, the 6")
    ana.press("n")
    await ana.sees("3 ✗ ✗ ✗ ✗", "6 ✗ ✗ ✗ ✗")
    ana.press("h")
    await ana.sees("A test", "Nothing else simple follows")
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


@pytest.mark.slow
async def test_the_menu_has_both_ways_to_play_on_paper(screens):
    ana = screens.open("ana")
    for choice in ("Play on paper…", "I think of a number", "Start"):
        await ana.choose(choice)
    await ana.sees("How many toros", "███")
    ana.enter("12")
    await ana.sees("1T2V")
    ana.press("c")
    await ana.choose("1T2V")
    await ana.sees("you said 1T2V")
    ana.enter("00")
    await ana.sees("0T0V")
    ana.enter("00")
    await ana.sees("No secret fits")
    ana.enter("4271")
    await ana.sees("Anyone can miscount", "not 0T0V")
    ana.press("q")
    for choice in ("Play on paper…", "Someone guesses on paper", "Start"):
        await ana.choose(choice)
    await ana.sees("Type a secret")
    ana.enter("4271")
    await ana.sees("Type each guess")
    ana.enter("1234")
    await ana.sees("1 1234 1T2V", "███")
    assert not ana.shows("4271")
