"""Play half a heat of a real race, and save its television and a phone as the README's picture.

    python -m scripts.party_picture [FILE.png]

It needs Chromium. All of it runs here, over loopback, with a data folder that is thrown away.
"""

import io
import random
import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from scripts.phone_picture import BEZEL, GAP, HEIGHT, WIDTH, side_by_side
from tests.support.browsers import CHROMIUM_FLAGS
from tests.support.parties import open_party
from tests.support.peers import Peers
from tests.ui.web.phone import OURS, Phone
from tests.ui.web.test_party import come_in
from torosnet.core.board import Board
from torosnet.core.rules import Rules

PICTURE = Path(__file__).parent.parent / "docs" / "party.png"
TELEVISION = {"width": HEIGHT * 16 // 9, "height": HEIGHT}
# How many attempts each runner makes before the picture is taken.
ATTEMPTS = {"Lucía": 4, "Abuela": 3, "Papá": 2, "Teo": 1, "Mamá": 6, "Hugo": 3}


def run(phone, attempts):
    """Guess secrets that fit the answers so far, and say whether one of them was right."""
    board = Board(Rules())
    for number in range(attempts):
        guess = random.choice(board.candidates)
        phone.enter(guess)
        answer = phone.page.locator(f"{OURS} .answer").nth(number).text_content()
        bulls, cows = map(int, re.search(r"(\d)T(\d)V", answer).groups())
        if bulls == len(guess):
            return True
        board = board.after(guess, bulls, cows)
    return False


def play(browser, peers):
    running, opened = open_party(peers, "--race", 3, "--players", len(ATTEMPTS), who="Marta")
    television = Phone(browser, opened["tv_url"], viewport=TELEVISION, is_mobile=False)
    size = {"width": WIDTH, "height": HEIGHT}
    phones = {name: Phone(browser, opened["url"], viewport=size) for name in ATTEMPTS}
    for name, phone in phones.items():
        come_in(phone, name)
        running.expect("entered", name=name)
    still_running = [phone for name, phone in phones.items() if not run(phone, ATTEMPTS[name])]
    # The television is sent the last answers a moment after the phones.
    television.page.wait_for_timeout(1500)
    shown = (television, still_running[0])
    return [Image.open(io.BytesIO(each.page.screenshot())) for each in shown]


def together(television, phone):
    width, height = television.width + 2 * BEZEL, television.height + 2 * BEZEL
    phone = side_by_side([phone]).convert("RGBA")
    picture = Image.new("RGBA", (width + GAP + phone.width, height))
    ImageDraw.Draw(picture).rounded_rectangle((0, 0, width - 1, height - 1), 10, fill="#555049")
    picture.paste(television, (BEZEL, BEZEL))
    picture.paste(phone, (width + GAP, 0))
    return picture.quantize(256)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Peers(folder) as peers, sync_playwright() as driver:
        chromium = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
        )
        together(*play(chromium, peers)).save((*sys.argv[1:], PICTURE)[0], optimize=True)
