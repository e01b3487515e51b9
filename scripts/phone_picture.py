"""Play a real match on the phone's page, and save three moments of it as the README's picture.

    python -m scripts.phone_picture [FILE.png]

It needs Chromium. Both sides run here, over loopback, with data folders that are thrown away.
"""

import io
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw
from playwright.sync_api import Browser, sync_playwright

from tests.support.browsers import CHROMIUM_FLAGS
from tests.support.peers import Peers
from tests.ui.web.phone import OURS, THEIRS, Phone, address

PICTURE = Path(__file__).parent.parent / "docs" / "phone.png"
WIDTH, HEIGHT, BEZEL, GAP = 360, 740, 8, 24
OUR_GUESSES, THEIR_GUESSES = ("1234", "5678", "2574", "4173"), ("0123", "4567", "8193", "3098")


def play(browser: Browser, peers: Peers) -> list[Image.Image]:
    ana = peers.host("--web", "--secret", "9305", who="Ana")
    phone = Phone(browser, address(ana), viewport={"width": WIDTH, "height": HEIGHT})
    eva = peers.start("Eva", "join", ana.address, "--secret", "4271")
    shots = []

    def shoot() -> None:
        shots.append(Image.open(io.BytesIO(phone.page.screenshot())))

    eva.guess(*THEIR_GUESSES, "9035")
    eva.send("give_up")
    for number, guess in enumerate(OUR_GUESSES):
        phone.page.locator(THEIRS).nth(number).wait_for()
        if number == 2:
            shoot()
        phone.enter(guess)
        phone.page.locator(OURS).nth(number).wait_for()
    phone.page.locator(THEIRS).nth(4).wait_for()
    phone.page.keyboard.type("4271")
    phone.sees("fits every answer")
    shoot()
    phone.page.keyboard.press("Enter")
    phone.sees("You won!")
    phone.page.emulate_media(color_scheme="dark")
    shoot()
    return shots


def side_by_side(shots: list[Image.Image]) -> Image.Image:
    width, height = WIDTH + 2 * BEZEL, HEIGHT + 2 * BEZEL
    picture = Image.new("RGBA", (len(shots) * (width + GAP) - GAP, height))
    screen = Image.new("L", (WIDTH, HEIGHT))
    ImageDraw.Draw(screen).rounded_rectangle((0, 0, WIDTH - 1, HEIGHT - 1), 20, fill=255)
    for number, shot in enumerate(shots):
        left = number * (width + GAP)
        body = (left, 0, left + width - 1, height - 1)
        ImageDraw.Draw(picture).rounded_rectangle(body, 28, fill="#555049")
        picture.paste(shot, (left + BEZEL, BEZEL), screen)
    return picture.quantize(256)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Peers(folder) as peers, sync_playwright() as driver:
        chromium = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
        )
        side_by_side(play(chromium, peers)).save((*sys.argv[1:], PICTURE)[0], optimize=True)
