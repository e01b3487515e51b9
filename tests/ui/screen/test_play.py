"""The play screen and the end screen, against a real peer."""

import pytest
from textual.events import Paste

from tests.support.parties import receipt_at
from tests.ui.screen.screens import hidden_host, until
from torosnet import actions, events, verify
from torosnet.core.rules import Attempt, Rules, score
from torosnet.runtime import factory
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.game import dialogs, screen


@pytest.mark.system
async def test_a_whole_match_and_its_rematch(screens, language, capsys):
    ana, eva = await screens.match()
    ana.enter("9035")
    await ana.sees({"en": "Your turn.", "es": "Te toca."}[language])
    ana.enter("1234")
    await ana.sees("1 1234 1T2V", _("{name} is thinking…", name="eva"))
    await eva.guess("5678")
    await ana.sees("1 5678 0T1V", _("Your turn."))
    ana.enter("4271")
    await eva.guess("9012")
    await eva.act(actions.GiveUp())
    await ana.sees(_("You won!"), "ana 1 – 0 eva", _("Rematch"))
    assert ana.shows(_("{winner} wins, and the scoring is verified.", winner="ana"))
    assert ana.shows(_("{name}'s secret", name="eva") + " 4271") and ana.shows(
        _("Your secret") + " 9035"
    )

    ana.press("v")
    narrowed = _(
        "{before} numbers were still possible, and this left {after}.",
        before={"en": "5,040", "es": "5.040"}[language],
        after=216,
    )
    await ana.sees(_("Review"), f"1234 1T2V {narrowed}", "5678")
    ana.press("escape")
    await eva.act(actions.Rematch())
    await ana.sees(_("{name} wants a rematch.", name="eva"))
    ana.press("r")
    await ana.sees(
        _("Choose your secret: {form}.", form=_("{digits} different digits", digits=4)),
        "ana 0 – 0 eva",
    )
    assert not ana.shows("1234 1T2V") and not ana.shows(_("Connected again."))
    await eva.act(actions.Resign())
    tally = "Matches won: {host} {host_wins} – {guest} {guest_wins}."
    await ana.sees(_(tally, host="eva", host_wins=0, guest="ana", guest_wins=2), _("Rematch"))

    await eva.stop()
    await ana.sees(_("{name} has gone, so there is no rematch.", name="eva"))
    assert ana.shows(_("You won!")) and not ana.shows(_("Rematch"))
    ana.press("q")
    assert await ana.status() == 0
    records = list(ana.data_dir.records.iterdir())
    assert [verify(record).winner for record in records] == ["guest", "guest"]
    said = capsys.readouterr().out
    assert sum(str(record) in said for record in records) == 1


@pytest.mark.slow
async def test_a_pause_and_its_recovery(screens, sessions, language):
    ana, eva = await screens.match()
    ana.enter("9035")
    await ana.sees(_("Your turn."))
    await eva.stop()
    await ana.sees(
        "○ " + _("paused"),
        _("{name} has stopped the match.", name="eva"),
        _("Continue with {name}", name="ana"),
    )
    ana.enter("1234")
    ana.enter("5678")
    await ana.sees("1 1234 …", "5 6 7 8")
    sessions.resume("eva")
    await ana.sees("● " + _("connected"), _("Connected again."), "1 1234 1T2V")


@pytest.mark.slow
async def test_a_lie_is_marked_on_its_row(screens, language):
    def lying_about_5678(secret, guess):
        return Attempt(guess, 0, 1) if guess == "5678" else score(secret, guess)

    ana, eva = await screens.match(Rules(rounds=2, turns="classic"), scorer=lying_about_5678)
    ana.enter("9035")
    await ana.sees(_("Your turn."))
    ana.enter("1234")
    await ana.sees("1 1234 1T2V")
    ana.enter("5678")
    await ana.sees("2 5678 0T1V", _("Your turn."))
    ana.press("escape")
    await ana.choose(_("Give up this round only"))
    await ana.confirm()
    await eva.act(actions.GiveUp())
    await ana.sees(_("{loser} cheated, so {winner} wins.", loser="eva", winner="ana"))
    assert ana.shows("2 5678 0T1V " + _("Lie: it was {answer}", answer="1T0V"))
    assert ana.shows(_("You gave up.")) and ana.shows(_("Gave up."))
    assert ana.shows("ana ✓ – ✗ eva") and not ana.shows(_("Rematch"))
    ana.press("q")
    assert await ana.status() == 1


@pytest.mark.slow
async def test_the_secret_is_masked_until_asked_for(screens, monkeypatch):
    ana, _eva = await screens.match()
    ana.press(*"903")
    await until(lambda: ana.text.count("•") == 4 + 3, lambda: ana.text)
    assert not ana.shows("9 0 3")
    ana.press("s")
    await ana.sees("9 0 3")
    ana.enter("5")
    await ana.sees("Your turn.", "Your secret ••••")
    ana.press("s")
    await ana.sees("Your secret 9035")
    ana.press("s")
    await ana.sees("Your secret ••••")
    ana.press("s")
    await ana.sees("Your secret 9035")
    monkeypatch.setattr(dialogs, "SECONDS", 0.01)
    ana.press("s", "s")
    await ana.sees("Your secret ••••")


async def test_the_draft_takes_only_what_the_rules_allow(screens):
    ana, eva = await screens.match(Rules(leading_zero=False))
    ana.enter("")
    await ana.sees("Your turn.")
    ana.press("0")
    await ana.sees("cannot start with 0")
    ana.press(*"121")
    await ana.sees("A digit is repeated.")
    ana.enter("9")
    await ana.sees("Type 4 digits, not 3.")
    ana.press("backspace")
    ana.enter("３45")
    assert (await eva.expect(events.Answer)).guess == "1234"


@pytest.mark.slow
async def test_what_if_and_a_guess_left_ready(screens):
    ana, eva = await screens.match()
    ana.enter("9035")
    await ana.sees("Your turn.")
    await ana.has_title("Your turn · Toros y Vacas")
    ana.enter("1234")
    await ana.sees("eva is thinking…")
    await ana.has_title("Toros y Vacas")
    assert not ana.shows("i hide")
    ana.press(*"1234")
    await ana.sees("You already tried 1234, in attempt 1.", "i hide")
    ana.press("delete", *"2148")
    await ana.sees("if 2148", "1234 1T2V 0T3V ✗", "2148 does not fit attempt 1.")
    ana.press("delete", *"1348")
    await ana.sees("1234 1T2V 1T2V ✓", "1348 fits every answer")
    ana.press("i")
    await ana.loses_sight_of("if 1348")
    ana.press("enter")
    await ana.sees("1348 will be played on your turn.")
    await eva.guess("5678")
    await ana.sees("2 1348 0T2V")


@pytest.mark.slow
async def test_a_turn_after_a_wait_rings_and_the_last_chance_is_said(
    screens, sessions, monkeypatch
):
    ana = screens.open("ana", hidden_host, Rules(), options={"secret": "9035"})
    eva = sessions.join(await ana.address(), "eva", secret="4271")
    await ana.sees("eva is thinking…")
    monkeypatch.setattr(screen, "BELL_AFTER", 0)
    await eva.guess("9035")
    await ana.sees("Last attempt to draw.", "eva cracked yours in 1 attempt.")
    assert ana.bells == 1
    ana.enter("1234")
    await ana.sees("You can no longer win or draw this round.", "or give up.")
    ana.press("escape")
    await ana.choose("Give up")
    await ana.confirm()
    await ana.sees("eva wins", "secret 4271")


async def test_a_round_stays_in_sight_while_the_next_secret_is_chosen(screens):
    ana, eva = await screens.match(Rules(rounds=2))
    ana.enter("9035")
    await ana.sees("Your turn.")
    ana.enter("4271")
    await ana.sees("You cracked it! The round ends when eva finishes.")
    await eva.guess("1234", "9035")
    await ana.sees("ana wins round 1", "Choose your secret", "1 4271 4T0V", "ana 1 – 0 eva")
    ana.enter("")
    await eva.act(actions.Secret())
    await ana.sees("Round 2 of 2", "secret ????")
    assert not ana.shows("4271 4T0V")


@pytest.mark.slow
async def test_notes_by_key_and_mouse_survive_quitting(screens, capsys):
    ana, eva = await screens.match()
    ana.enter("9035")
    await ana.sees("Your turn.")
    ana.press("down", "down", "right", "space", "space", "down", "x", "down", "space", "u")
    await ana.sees("1 · ? · ·", "2 ✗ ✗ ✗ ✗", "3 · · · ·")
    await ana.click("7  ·", offset=3)
    await ana.sees("7 ✗ · · ·")
    ana.press("ctrl+c")
    await ana.choose("keep the match for later")
    assert await ana.status() == 3
    assert "torosnet resume" in capsys.readouterr().out

    again = screens.open("ana", factory.resume, address=eva.address)
    await again.sees("Your turn.", "1 · ? · ·", "2 ✗ ✗ ✗ ✗", "7 ✗ · · ·")
    again.press("ctrl+c")
    await again.choose("Resign")
    await again.confirm()
    await again.sees("ana resigned, so eva wins")


@pytest.mark.slow
async def test_chat_takes_the_keys_while_it_is_open(screens, language):
    ana, eva = await screens.match()
    ana.enter("9035")
    await ana.sees(_("Your turn."))
    await ana.click("c " + _("chat"))
    await ana.sees(_("Chat: to everyone"))
    ana.enter("suerte 12")
    await eva.expect(events.Chat, text="suerte 12")
    await eva.act(actions.Chat("igualmente"))
    await ana.sees(_("{name} says: {text}", name="eva", text="igualmente"))
    ana.press("c")
    ana.enter("muy " * 20 + "largo")
    await ana.sees("muy largo")
    ana.press("c", *"sq1")
    await ana.sees("sq1")
    ana.press("escape", "?")
    await ana.sees(_("How to play"), _("see your secret for a moment"))
    ana.press("end")
    await ana.sees("9012 0T2V")
    ana.press("escape")
    await ana.sees(_("Your secret") + " ••••")
    assert not ana.shows("sq1")


@pytest.mark.slow
async def test_a_long_board_of_six_digits_shows_its_end_and_scrolls(screens):
    ana, _eva = await screens.match(Rules(digits=6, turns="classic"))
    ana.enter("")
    for attempt in range(1, 14):
        await ana.sees(f"{attempt} ______")
        ana.enter("563842")
    ana.press(*"563842")
    await ana.sees("if 563842", "13 563842 0T2V 6T0V ✗", "14 ______")
    assert not ana.shows("│ 1 563842")
    ana.press("pageup")
    await ana.sees("│ 1 563842")


@pytest.mark.parametrize(
    ("typed", "said"), [("uf, qué difícil", "uf, qué difícil"), ("xd", "xd"), ("sube", "ube")]
)
@pytest.mark.slow
async def test_a_sentence_opens_the_chat_and_touches_nothing_else(screens, typed, said):
    ana, eva = await screens.match()
    ana.enter("9035")
    await ana.sees("Your turn.")
    ana.press("down", "space", "down", "backspace")
    ana.enter(typed)
    await eva.expect(events.Chat, text=said)
    await ana.sees(f"ana says: {said}", "0 ✗ · · ·", "1 · · · ·", "Your secret ••••")


async def test_a_letter_in_the_middle_of_a_number_opens_no_chat(screens):
    ana, eva = await screens.match()
    ana.enter("h90e35")
    await ana.sees("Your turn.", "To chat, press c first.")
    ana.enter("12t34")
    assert (await eva.expect(events.Answer)).guess == "1234"
    assert not eva.view.chat


@pytest.mark.parametrize("is_pasted", [False, True])
@pytest.mark.slow
async def test_a_secret_typed_with_the_chat_open_is_not_said(screens, is_pasted):
    ana, eva = await screens.match(Rules(rounds=2))
    ana.enter("")
    await ana.sees("Your turn.")
    ana.enter("4271")
    ana.press(*"hola")
    await ana.sees("Chat: to everyone", "hola")
    await eva.act(actions.GiveUp())
    await eva.act(actions.Secret())
    await ana.sees("Choose your secret", "Chat: to everyone")
    if is_pasted:
        ana.app.post_message(Paste("9035"))
        await ana.sees("│ • ││ • ││ • ││ • │")
    ana.enter("" if is_pasted else "9035")
    await ana.sees("Round 2 of 2")
    ana.press("s")
    await ana.sees("Your secret 9035")
    ana.press("c", "enter")
    assert (await eva.expect(events.Chat)).text == "hola"


@pytest.mark.slow
async def test_a_main_control_is_a_button_and_asks_its_question(screens, language):
    ana, eva = await screens.match()
    ana.enter("9035")
    await ana.sees(_("Your turn."))
    ana.enter("4271")
    await eva.guess("1234")
    await ana.sees("1 1234 1T0V")
    await eva.stop()
    await ana.sees("w " + _("Claim the win"), "9 · · · ·")
    ana.press("w")
    await ana.confirm()
    await ana.sees(_("You won!"))


@pytest.mark.slow
async def test_the_clock_counts_down_with_no_key_pressed(screens, sessions):
    eva = await sessions.host("eva", secret="4271")
    ana = screens.open("ana", factory.join, eva.address, options={"move_time": 600})
    await ana.loses_sight_of(await ana.reads(r"\d+:\d\d left"))
    assert ana.shows("left")


async def test_a_draw_is_called_one(screens):
    ana, eva = await screens.match()
    ana.enter("9035")
    await ana.sees("Your turn.")
    ana.enter("4271")
    await eva.guess("9035")
    await ana.sees("A draw", "It is a draw, and the scoring is verified.", "ana 0 – 0 eva")


async def test_the_proof_is_served_and_saved(screens):
    ana, eva = await screens.match()
    ana.enter("9035")
    await eva.act(actions.Resign())
    await ana.sees(_("You won!"), _("Show the proof"), _("Quit"))
    ana.press("p")
    url = await ana.reads(r"http://127\S+#\w+")
    await ana.sees(_("The proof"), "▀")
    served = await receipt_at(url)
    (saved,) = ana.data_dir.path.glob("records/*.html")
    assert served.encode() == saved.read_bytes()
    assert verify(saved).winner == "guest"
