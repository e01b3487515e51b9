"""The page in a real browser, while links fail, pages reload and programs stop."""

import pytest

from tests.ui.web.phone import OURS, THEIRS, address

PENDING = "#first .pending .guess"
STORED = "JSON.stringify([{...localStorage}, {...sessionStorage}])"


@pytest.fixture
def on_turn(peers, scan, relay):
    """Ana's phone, through a relay, when it is her turn. Eva keeps 4271."""
    ana, eva = peers.pair(["--web", "--secret", "9087", "--rounds", 2], ["--secret", "4271"])
    wifi = relay(address(ana))
    phone = scan(wifi.url)
    eva.guess("1234")
    phone.sees("Your turn.")
    return ana, eva, phone, wifi


def said(peer):
    return [event["text"] for event in peer.named("chat")]


@pytest.mark.parametrize("lost", ["up", "down"])
def test_input_on_a_failing_link_is_delivered_once(on_turn, lost):
    _, eva, phone, wifi = on_turn
    wifi.loses = {lost}
    phone.enter("5678")
    phone.reads(PENDING, "5678")
    phone.open("notes")
    phone.tap("7 in place 2: no mark", "7 in place 2: no")
    for text in ("ja", "ja"):
        phone.write(text)
    phone.reads("#lines .unsent bdi", "ja", "ja")
    wifi.mend()
    phone.page.reload()
    phone.reads("#lines li:not(.unsent) bdi", "ja", "ja")
    phone.write("end")
    eva.expect("chat", text="end")
    assert said(eva) == ["ja", "ja", "end"]
    eva.guess("5678")
    phone.open("notes")
    phone.button("7 in place 2: maybe").wait_for()
    phone.sees("Your turn.")
    phone.reads("#first li", "156781T0V")


def test_what_was_delivered_before_a_kill_is_not_repeated_after_it(peers, on_turn):
    ana, eva, phone, wifi = on_turn
    wifi.loses = {"down"}
    phone.enter("5678")
    phone.write("once")
    eva.expect("chat", text="once")
    ana.kill()
    phone.sees("run: torosnet resume --web")
    phone.write("later")
    wifi.mend()
    peers.start("ana", "resume", "--web")
    eva.expect("chat", text="later")
    assert said(eva) == ["once", "later"]
    eva.guess("5678")
    phone.open("board")
    phone.sees("Your turn.")
    phone.reads("#first li", "156781T0V")


def test_a_guess_left_for_the_next_turn_outlives_the_program(peers, on_turn):
    ana, eva, phone, _ = on_turn
    phone.enter("5678")
    phone.reads(OURS, "156781T0V")
    phone.enter("9012")
    ana.expect("proposal", guess="9012")
    ana.kill()
    peers.start("ana", "resume", "--web")
    eva.guess("5678")
    phone.reads(OURS, "156781T0V", "290120T2V")


def test_input_never_lands_in_a_later_round(on_turn):
    ana, eva, phone, wifi = on_turn
    wifi.loses = {"up", "down"}
    phone.enter("5678")
    phone.open("notes")
    phone.tap("Cross out every 3")
    ana.send("give_up")
    eva.send("give_up")
    for peer, secret in ((ana, "1234"), (eva, "5678")):
        peer.send("secret", secret=secret)
    ana.expect("your_turn", round=2)
    wifi.mend()
    phone.sees("The match had moved on, so that was not sent.")
    phone.reads("#first li")
    phone.reads("#notes [data-mark=no]")
    phone.reads("#draft", "")


def test_a_secret_waits_for_the_link_and_is_not_left_in_storage(peers, scan, relay):
    ana, eva = peers.pair(["--web"], ["--secret", "4271"])
    wifi = relay(address(ana))
    phone = scan(wifi.url)
    phone.sees("Choose your secret")
    wifi.loses = {"up", "down"}
    phone.enter("9087", "secret")
    assert "9087" not in phone.page.evaluate("JSON.stringify({...localStorage})")
    wifi.mend()
    eva.guess("9087")
    phone.reads(THEIRS, "190874T0V")
    assert '9087\\"' not in phone.page.evaluate(STORED)


def test_a_reload_keeps_digits_switches_and_the_unread_mark(on_turn):
    _, eva, phone, wifi = on_turn
    phone.open("more")
    for switch in ("#sound", "#what-if"):
        phone.page.locator(switch).uncheck()
    phone.open("board")
    phone.page.keyboard.type("56")
    wifi.loses = {"up", "down"}
    wifi.break_connections()
    phone.sees("The computer does not answer.")
    eva.send("chat", text="hello")
    eva.expect("chat")
    wifi.mend()
    phone.reads("#unread", "1")
    phone.page.reload()
    phone.reads("#unread", "1")
    phone.reads("#draft", "56")
    assert phone.page.locator("#more input:checked").count() == 0
    phone.open("chat")
    phone.page.locator("#message").fill("half a li")
    phone.page.reload()
    phone.sees("hello")
    phone.reads("#unread", "")
    assert phone.page.locator("#message").input_value() == "half a li"


def test_chat_is_held_until_there_is_an_opponent_to_hear_it(peers, scan):
    ana = peers.host("--web", "--secret", "9087")
    phone = scan(address(ana))
    phone.write("anyone?")
    phone.reads("#lines .unsent bdi", "anyone?")
    eva = peers.start("eva", "join", ana.address, "--secret", "4271")
    eva.expect("chat", text="anyone?")
    eva.send("quit")
    phone.sees("eva has stopped the match.")
    phone.sees("It is kept, and goes on when they choose")
    phone.write("come back")
    eva.finish()
    peers.start("eva", "resume").expect("chat", text="come back")


def test_a_guess_for_an_absent_opponent_is_changed_taken_back_or_kept(peers, on_turn):
    _, eva, phone, _ = on_turn
    eva.kill()
    phone.sees("No link to ")
    phone.enter("5678")
    phone.tap("Undo")
    phone.reads(PENDING)
    phone.reads("#draft", "5678")
    phone.page.keyboard.press("Enter")
    phone.button("Undo").wait_for()
    phone.enter("9012")
    phone.reads(PENDING, "9012")
    peers.start("eva", "resume")
    phone.reads(OURS, "190120T2V")


def test_stopping_with_an_unsent_guess_says_so_and_the_page_comes_back(peers, on_turn):
    ana, eva, phone, _ = on_turn
    eva.kill()
    phone.sees("No link to ")
    phone.enter("5678")
    phone.button("Undo").wait_for()
    phone.open("more")
    phone.page.locator("#menu [data-action=quit]").tap()
    phone.sees("Your guess 5678 was not sent.")
    phone.sees("run this on the computer: torosnet resume --web")
    assert ana.finish() == 3
    peers.start("ana", "resume", "--web")
    peers.start("eva", "resume")
    phone.sees("Your turn.")
    phone.reads("#draft", "5678")
    phone.reads("#first li")


def test_the_winner_on_the_board_claims_the_win(peers, scan):
    ana, eva = peers.pair(["--web", "--secret", "9087"], ["--secret", "4271"])
    phone = scan(address(ana))
    eva.guess("1234")
    phone.enter("4271")
    phone.sees("Cracked!")
    eva.kill()
    phone.tap("Claim the win")
    phone.reads("#question", "End the match now? eva cannot catch up, so you win.")
    phone.page.keyboard.press("Shift")
    phone.page.locator("#confirm").tap()
    phone.sees("You won!")
    ana.finish()
    assert ana.outcome["winner"] == "host"


def test_a_team_comes_back_after_a_kill_with_its_names_and_its_chat(peers, scan):
    ana = peers.host("--web", "--team-size", 2, "--secret", "9087")
    url = address(ana, "teammate")
    luis = scan(url)
    luis.give_name("luis")
    eva = peers.start("eva", "join", ana.address, "--secret", "4271")
    luis.sees("eva is thinking…")
    luis.write("private1")
    ana.expect("chat", to="team")
    ana.kill()
    luis.sees("The computer does not answer.")
    luis.write("private2")

    ana = peers.start("ana", "resume", "--web")
    assert address(ana, "teammate") == url
    ana.expect("team", members=["ana", "luis"])
    luis.reads("#lines li", "luis, to the teamprivate1", "luis, to the teamprivate2")
    luis.page.locator("#message").fill("hello")
    luis.tap("To everyone")
    eva.expect("chat", text="hello")
    assert said(eva) == ["hello"]


def test_a_phone_on_a_teammates_computer_waits_for_the_captain(peers, scan):
    ana = peers.host("--team-size", 2, "--secret", "9087")
    opened = ana.expect("team_open")
    luis = peers.start("luis", "team", opened["code"], f"127.0.0.1:{opened['port']}", "--web")
    phone = scan(address(luis, "teammate"))
    eva = peers.start("eva", "join", ana.address, "--secret", "4271")
    eva.guess("1234")
    phone.sees("Your team's turn.")
    phone.write("before")
    phone.reads("#lines li:not(.unsent) bdi", "before")
    ana.kill()
    phone.sees("No link to ")
    phone.write("after")
    ana = peers.start("ana", "resume")
    phone.reads("#lines li:not(.unsent) bdi", "before", "after")
    phone.open("board")
    phone.enter("4271")
    ana.expect("proposal", guess="4271")


def test_a_match_against_a_phone_comes_back_after_a_kill(peers, scan):
    ana = peers.start("ana", "play", "--against", "phone", "--secret", "9087")
    phone = scan(address(ana, "opponent"))
    phone.give_name("Abuela")
    phone.enter("4271", "secret")
    ana.guess("1234")
    phone.sees("Your turn.")
    ana.kill()
    phone.sees("The computer does not answer.")
    phone.enter("9087")
    ana = peers.start("ana", "resume")
    ana.send("give_up")
    phone.sees("You won!")
    assert ana.finish() == 0


def test_the_program_waits_for_a_phone_that_slept_through_the_end(on_turn):
    ana, eva, phone, wifi = on_turn
    wifi.loses = {"up", "down"}
    eva.send("resign")
    ana.expect("match_over")
    for _ in range(600):
        if "Waiting up to 30 s for a phone" in ana.stderr:
            break
        phone.page.wait_for_timeout(100)
    assert "Waiting up to 30 s for a phone" in ana.stderr
    wifi.mend()
    phone.sees("You won!")
    assert ana.finish() == 0


def test_leave_shows_its_result_on_a_phone(peers, scan):
    ana, eva = peers.pair(["--secret", "9087"], ["--secret", "4271"])
    eva.guess("1234")
    ana.guess("4271")
    ana.expect("answer", guesser="host")
    ana.kill()
    eva.kill()
    ana = peers.start("ana", "leave", "--web")
    phone = scan(address(ana))
    phone.sees("The game has ended on the computer.")
    phone.reads(OURS, "142714T0V")
    ana.finish()


def test_a_television_says_paused_and_follows_the_resumed_match(peers, scan):
    ana, eva = peers.pair(["--secret", "9087"], ["--secret", "4271"])
    television = scan(address(peers.start("tv", "watch", ana.address, "--web"), "spectator"))
    television.sees("eva is thinking…")
    eva.kill()
    television.sees("Paused.")
    eva = peers.start("eva", "resume")
    television.sees("eva is thinking…")
    ana.send("quit")
    television.sees("Paused.")
    ana.finish()
    peers.start("ana", "resume")
    eva.guess("1234")
    television.reads(THEIRS, "112340T0V")
    television.reads("#outcome", "")


def test_a_locked_opponent_is_named_and_a_locked_teammate_holds_up_nobody(peers, scan):
    ana = peers.start("ana", "play", "--against", "phone", "--web", "--secret", "9087")
    ours, beto = scan(address(ana)), scan(address(ana, "opponent"))
    beto.give_name("Beto")
    eva = peers.host("--web", "--team-size", 2, who="eva")
    luis = scan(address(eva, "teammate"))
    luis.give_name("Luis")
    for phone in (beto, luis):
        phone.lock()
    ours.sees("Beto, unlock your phone.")
    ana.expect("opponent_away", away=True)
    eva.expect("team", members=["eva"])
    for phone in (beto, luis):
        phone.unlock()
    ours.sees("Beto is choosing a secret")
    eva.expect("team", members=["eva", "Luis"])


def test_no_line_of_chat_is_lost_or_cut(peers, scan):
    ana, eva = peers.pair(["--web", "--secret", "9087"], ["--secret", "4271"])
    phone = scan(address(ana))
    phone.sees("eva is thinking")
    for number in range(16):
        (eva if number % 2 else ana).send("chat", text=f"line {number}")
        ana.expect("chat", text=f"line {number}")
    phone.write("x" * 501)
    phone.sees("That is 501 characters.")
    phone.reads("#lines bdi", *(f"line {number}" for number in range(16)))
    assert phone.page.locator("#message").input_value() == "x" * 501


def test_a_page_whose_websocket_never_opens_says_what_to_try(peers, scan):
    never_opens = "window.WebSocket = class { close() {} }"
    phone = scan(address(peers.host("--web")), prepare=lambda p: p.add_init_script(never_opens))
    phone.sees("on the same Wi-Fi as the computer", "#gate")


def test_a_guess_costs_a_phone_under_2_kb(peers, scan):
    """Its four keys, its answer and the opponent's attempt, both ways, less heartbeats."""
    ana, eva = peers.pair(["--web", "--secret", "9087"], ["--secret", "4271"])
    phone, guesses = scan(address(ana)), ("1234", "5678", "9012", "3456", "7890", "2143")
    eva.guess(*["1234"] * 7)
    phone.sees("Your turn.")
    phone.heard.clear()
    phone.said.clear()
    for number, guess in enumerate(guesses):
        phone.enter(guess)
        phone.page.locator("#second .row").nth(number + 1).wait_for()
        phone.sees("Your turn.")
    cost = sum(len(each.encode()) + 24 for each in phone.heard + phone.said if each != "{}")
    assert 200 < cost / len(guesses) < 2000
