"""What the page costs a phone, beside the last release's, in Chromium.

python -m benchmarks.page
"""

import shutil
import statistics
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.compat.releases import LAST_RELEASE, Release, unpack
from tests.support.browsers import CHROMIUM_FLAGS
from tests.support.lan_proxy import from_the_lan
from tests.support.peers import ROOT
from tests.ui.web.phone import PHONE, THEIRS, address
from tests.ui.web.relay import Relay

LOADS = 40
GUESSES = ("1234", "5678", "9012", "3456", "7890", "2143", "6587")
# Notes when the match is first drawn, in ms since the address was opened.
WATCH = """window.drawn = new Promise((resolve) => new MutationObserver(() => {
    if (document.querySelector("#game:not([hidden]) #digits button")) resolve(performance.now());
}).observe(document, { childList: true, subtree: true }));"""


def first_load(browser, url):
    """With an empty cache, and the processor throttled four times."""
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.add_init_script(WATCH)
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        page.goto(from_the_lan(url), wait_until="commit")
        return page.evaluate("() => drawn")


def bytes_for_a_guess(browser, url):
    """All that crosses the Wi-Fi both ways, for four keys, the answer and the other's attempt."""
    with closing(Relay(url)) as wifi, browser.new_context(**PHONE) as context:

        def so_far():
            return sum(len(way) for ways in wifi.captured for way in ways.values())

        page = context.new_page()
        page.goto(from_the_lan(wifi.url))
        page.locator(THEIRS).wait_for()
        page.wait_for_timeout(500)
        before = so_far()
        for number, guess in enumerate(GUESSES, 1):
            page.keyboard.type(guess, delay=300)
            page.keyboard.press("Enter")
            page.locator(THEIRS).nth(number).wait_for()
            page.wait_for_timeout(300)
        return (so_far() - before) / len(GUESSES)


def match_of(release):
    ana = release.host("--web", "--secret", "9087")
    eva = release.start("eva", "join", ana.address, "--secret", "4271")
    eva.guess(*["1234"] * (len(GUESSES) + 1))
    return address(ana)


def main(folder):
    with (
        Release(unpack(LAST_RELEASE, folder / "source"), folder / "old") as old,
        Release(ROOT, folder / "new") as new,
        sync_playwright() as driver,
    ):
        urls, program = [match_of(old), match_of(new)], shutil.which("chromium")
        browser = driver.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        loads = [[first_load(browser, url) for url in urls] for _ in range(LOADS)]
        then, now = map(statistics.median, zip(*loads, strict=True))
        print(f"first load: {now:.0f} ms, and {then:.0f} ms in the release: {now / then:.2f}")
        then, now = (bytes_for_a_guess(browser, url) for url in urls)
        print(f"a guess: {now:.0f} bytes, and {then:.0f} in the release")


if __name__ == "__main__":
    with TemporaryDirectory() as made:
        sys.exit(main(Path(made)))
