"""A phone's browser, used with a thumb."""

import re
from urllib.parse import urlsplit

from tests.support.lan_proxy import from_the_lan
from tests.support.page_link import PageLink

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 30_000
# The page decodes what it hears and encodes what it says, inside the encryption.
EAVESDROP = """if (window === top) {
    const [{ decode }, { encode }] = [TextDecoder.prototype, TextEncoder.prototype];
    TextDecoder.prototype.decode = function (bytes) {
        const text = decode.call(this, bytes);
        return console.debug(`heard ${text}`), text;
    };
    TextEncoder.prototype.encode = function (text) {
        return console.debug(`said ${text}`), encode.call(this, text);
    };
}"""
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
OURS, THEIRS = "#first .row", "#second .row"


def address(peer, seat="captain"):
    said = [event for event in peer.named("web_open") if event["seat"] == seat]
    return (said or [peer.expect("web_open", seat=seat)])[0]["url"]


async def join_by_phone(url):
    """Take a seat as a page would, without a browser."""
    address = urlsplit(url)
    link = await PageLink.open(address.netloc)
    await link.send({"token": address.fragment, "name": "Abuela", "browser": "b" * 28})
    await link.recv()
    await link.close()


class Phone:
    def __init__(self, browser, url, *, prepare=None, **settings):
        self.faults = []
        self.heard, self.said = [], []
        self.responses = []
        settings = PHONE | {"locale": "en-GB", "reduced_motion": "reduce"} | settings
        self.page = page = browser.new_context(**settings).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._note)
        page.on("response", lambda response: self.responses.append(response))
        page.add_init_script(EAVESDROP)
        if prepare:
            prepare(page)
        self.visit(url)

    def visit(self, url):
        """Open the page of a server on loopback by a LAN address, which is not trusted."""
        self.page.goto(from_the_lan(url))
        self.page.wait_for_function("() => window.isSecureContext === false")

    def lock(self):
        self.page.evaluate(SET_HIDDEN, True)

    def unlock(self):
        self.page.evaluate(SET_HIDDEN, False)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, *names):
        for name in names:
            # A key in between shows the page that these are not the halves of a double tap.
            self.page.keyboard.press("Shift")
            self.button(name).tap()

    def open(self, tab):
        self.page.locator(f"#{tab}-tab").tap()

    def choose(self, action):
        """Take an action from the menu, and confirm it. Gives the question that was asked."""
        self.open("more")
        self.page.locator(f"#more [data-action={action}]:visible").tap()
        question = self.page.locator("#question:visible").text_content()
        self.page.keyboard.press("Shift")
        self.page.locator("#confirm").tap()
        return question

    def enter(self, digits, action="propose"):
        """Type on the keyboard, which is quicker to drive than the keypad."""
        self.page.locator(f"#submit[data-action={action}]").wait_for()
        self.page.keyboard.type(digits)
        self.page.keyboard.press("Enter")

    def write(self, text):
        self.open("chat")
        self.page.locator("#message").fill(text)
        self.page.keyboard.press("Enter")

    def give_name(self, name):
        self.page.locator("#gate").get_by_role("textbox").fill(name)
        self.page.keyboard.press("Enter")
        self.page.locator("#game").wait_for()

    def sees(self, text, within="#game"):
        shown = self.page.locator(within).get_by_text(text).locator("visible=true")
        shown.and_(self.page.locator(":not(#spoken *)")).first.wait_for()

    def reads(self, selector, *texts):
        """Wait until the elements hold just these texts."""
        from playwright.sync_api import expect

        expect(self.page.locator(selector)).to_have_text(list(texts), timeout=PATIENCE_MS)

    def words_heard(self):
        return set(re.findall(r"\w+", " ".join(self.heard)))

    def _note(self, message):
        if message.type == "debug":
            kind, _, text = message.text.partition(" ")
            getattr(self, kind).append(text)
        # The browser reports each attempt to redial.
        is_routine = message.text.startswith("WebSocket connection")
        if message.type == "error" and not is_routine:
            self.faults.append(message.text)
