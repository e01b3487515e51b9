"""Practice, hints, pegs and the review, on a phone."""

from datetime import date

import pytest

from tests.support.parties import party_on_a_terminal
from tests.ui.web.phone import address
from tests.ui.web.test_party import come_in
from torosnet.engine.practice import daily_secret


@pytest.fixture
def party():
    """A party with one bot, and its address. It must outlast the match, to send a review."""
    flags = ("--repeats", "--symbols", "6", "--colours", "--add-bot", "hard")
    with party_on_a_terminal(*flags) as (running, url, _):
        yield running, url


def play_one_guess_and_give_up(running, phone):
    running.expect("Lucía", then="/start\n")
    phone.enter("1123", "secret")
    phone.sees("Your turn.")
    phone.enter("0011")
    phone.reads("#first .row .guess", "0011")
    phone.choose("give_up")


def test_the_daily_puzzle_with_a_hint_and_a_result_to_share(peers, scan):
    secret = daily_secret(date.today().isoformat())
    phone = scan(address(peers.start("ana", "practice", "--daily", "--web")))
    absent = "".join(sorted(set("0123456789") - set(secret)))[:4]
    phone.enter(absent)
    phone.reads("#first .row .answer", "0T0V")
    phone.tap("Hint")
    phone.sees("Look at attempt 1.")
    phone.tap("Go on")
    phone.sees(f"{absent} got 0T0V: none of these is in the secret.")
    phone.reads("#first .cited .new", *absent)
    phone.tap("Note it")
    phone.open("notes")
    phone.reads("#notes [data-mark=no]", *"✗" * 16)
    phone.open("board")
    phone.enter(secret)
    phone.sees("(2, 💡2) 0T0V 4T0V")
    phone.tap("Copy")
    phone.sees("Copied.")
    phone.page.evaluate("() => document.body.prepend(document.createElement('textarea'))")
    phone.page.locator("textarea").press("Control+V")
    assert phone.page.locator("textarea").input_value().endswith("(2, 💡2) 0T0V 4T0V")


def test_a_phone_practises_with_pegs_until_its_match_begins_and_then_reviews_it(scan, party):
    running, url = party
    phone = scan(url)
    come_in(phone, "Lucía")
    phone.tap("Practise while you wait")
    phone.sees("Your first puzzle")
    phone.choose("give_up")
    phone.tap("Another puzzle")
    phone.sees("4 pegs, which may repeat")
    phone.tap("1", "1", "5", "0", "Play")
    phone.reads("#first .row .peg", *"1150")
    assert phone.page.locator("#digits button").count() == 6
    phone.open("more")
    phone.tap("Back to the party", "Practise while you wait")
    phone.sees("Find the secret")

    play_one_guess_and_give_up(running, phone)
    phone.tap("Review")
    phone.sees("1,296 rows of pegs were still possible", "#review")
    assert phone.page.locator("#review .peg-1").count() >= 2
    phone.page.locator("#podium .step").first.wait_for()
    assert phone.page.locator("#review").is_visible()


def test_a_review_that_was_lost_with_the_link_is_asked_for_again(scan, party, relay):
    running, url = party
    wifi = relay(url)
    phone = scan(wifi.url)
    come_in(phone, "Lucía")
    play_one_guess_and_give_up(running, phone)
    phone.page.locator("#podium .step").first.wait_for()

    wifi.loses = {"up"}
    phone.tap("Review")
    phone.sees("Thinking it over…", "#review")
    wifi.break_connections()
    phone.sees("The computer does not answer.", "#review")
    wifi.mend()
    phone.sees("1,296 rows of pegs were still possible", "#review")


def test_a_phone_answers_the_computer_corrects_itself_and_is_shown_its_slip(peers, scan):
    phone = scan(address(peers.start("ana", "paper", "--web")))
    phone.sees("How many toros")
    phone.enter("12", "answer")
    phone.reads("#first .row .answer", "1T2V")
    phone.page.locator("#first .row .answer").tap()
    phone.sees("you said 1T2V")
    phone.enter("00", "answer")
    phone.reads("#first .row .answer", "0T0V")
    phone.enter("00", "answer")
    phone.sees("No secret fits")
    phone.enter("4271", "secret")
    phone.sees("Anyone can miscount")
    phone.sees("not 0T0V")


def test_a_phone_scores_in_large_type(peers, scan):
    phone = scan(address(peers.start("ana", "paper", "--score", "--web")))
    phone.enter("4271", "secret")
    phone.sees("Type each guess")
    phone.enter("1234")
    phone.reads("#placard b", "1T", "2V")
    assert phone.page.locator("#placard b").first.bounding_box()["height"] > 90
