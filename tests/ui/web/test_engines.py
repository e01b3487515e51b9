"""A whole match, with a reload and a lost link, in each browser engine."""

from contextlib import closing

import pytest

from tests.support import browsers
from tests.support.browsers import until
from tests.ui.web.phone import OURS, THEIRS, address
from tests.ui.web.relay import Relay

# WebDriver's code for the key.
ENTER = "\ue007"
TEXTS = "[...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"


class Player:
    """Real clicks and keys, through WebDriver."""

    def __init__(self, browser):
        self.browser = browser

    def sees(self, text):
        until(self.browser, "document.body.innerText.includes(arguments[0])", text)

    def reads(self, selector, *texts):
        until(self.browser, f"{TEXTS}.join() === arguments[1]", selector, ",".join(texts))

    def tap(self, *selectors):
        for selector in selectors:
            self.browser.find_element("css selector", selector).click()

    def tap_digits(self, digits):
        self.tap(*(f"#digits [value='{digit}']" for digit in digits))

    def type(self, selector, text):
        self.browser.find_element("css selector", selector).send_keys(text)


@pytest.fixture(params=browsers.ENGINES)
def player(request):
    with browsers.launched(request.param) as browser:
        yield Player(browser)


def test_a_whole_match_with_a_reload_and_a_lost_link(player, peers):
    ana, eva = peers.pair(["--web"], ["--secret", "4271"])
    with closing(Relay(address(ana))) as wifi:
        browsers.visit(player.browser, wifi.url)
        player.sees("Choose your secret")
        player.tap_digits("9087")
        player.tap("#submit")
        eva.guess("1234")
        player.sees("Your turn.")
        player.tap_digits("1234")
        player.tap("#submit")
        player.reads(OURS, "112341T2V")

        player.tap_digits("56")
        player.browser.refresh()
        player.reads("#draft", "56")
        player.reads(THEIRS, "112340T0V")
        eva.guess("5678")
        player.sees("Your turn.")

        wifi.loses = {"up", "down"}
        wifi.break_connections()
        player.sees("The computer does not answer.")
        player.tap_digits("78")
        player.tap("#submit", "#chat-tab")
        player.type("#message", "still here" + ENTER)
        player.reads("#lines .unsent bdi", "still here")
        wifi.mend()
        eva.expect("chat", text="still here")
        player.tap("#board-tab")
        player.reads(OURS, "112341T2V", "256781T0V")

        eva.send("give_up")
        player.sees("Your turn.")
        player.type("body", "4271" + ENTER)
        player.sees("You won!")
        player.reads("p.secret b", "4271", "9087")
        assert (ana.finish(), eva.finish()) == (0, 0)
    assert (ana.outcome["verdict"], ana.outcome["winner"]) == ("verified", "host")
    assert [event["text"] for event in eva.named("chat")] == ["still here"]
