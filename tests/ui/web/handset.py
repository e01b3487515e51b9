"""A phone's browser, used with a thumb."""

import re

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--disable-gpu",
]
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 30_000


class Handset:
    def __init__(self, browser, url, **settings):
        self.faults = []
        self.heard = []
        self.responses = []
        self.page = page = browser.new_context(**PHONE | {"locale": "en-GB"} | settings).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._note)
        page.on("response", lambda response: self.responses.append(response))
        page.on("websocket", lambda link: link.on("framereceived", lambda m: self.heard.append(m)))
        page.on("dialog", lambda question: question.accept())
        page.goto(url)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, *names):
        for name in names:
            self.button(name).tap()

    def enter(self, digits, button="Play", *, after=None):
        """Type on the keyboard, which is quicker to drive than the keypad."""
        self.button(after or button).wait_for()
        self.page.keyboard.type(digits)
        self.tap(button)

    def sees(self, text, within="body"):
        self.page.locator(within).get_by_text(text).locator("visible=true").first.wait_for()

    def reads(self, selector, *texts):
        """Wait until the elements hold just these texts."""
        from playwright.sync_api import expect

        expect(self.page.locator(selector)).to_have_text(list(texts), timeout=PATIENCE_MS)

    def words_heard(self):
        return set(re.findall(r"\w+", " ".join(self.heard)))

    def misfits(self):
        """The keys that are too small for a thumb, and whatever sticks out of the screen."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll("body *")].filter((element) => {
                const box = element.getBoundingClientRect();
                const isKey = element.matches("button, label, input:not([type=checkbox])");
                const isSmall = isKey && Math.min(box.width, box.height) < 44;
                const isLow = element.matches("footer") && box.bottom > innerHeight + 1;
                return box.width > 0 && (isSmall || isLow || box.right > screen.width + 1);
            }).map((element) => element.outerHTML)"""
        )

    def _note(self, message):
        # The browser itself reports each attempt to redial.
        if message.type == "error" and not message.text.startswith("WebSocket connection"):
            self.faults.append(message.text)
