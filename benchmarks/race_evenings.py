"""Two races in Chromium, in real time: a family of three, and a class of 30 with `--minutes`.

python -m benchmarks.race_evenings [FOLDER_FOR_SCREENSHOTS]

Each player reads the answers off their own page, and guesses a secret that still fits.
"""

import random
import re
import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.common import fresh_peers
from tests.support.browsers import CHROMIUM_FLAGS
from tests.support.parties import checked_table, open_party
from tests.ui.web.phone import OURS, Phone
from tests.ui.web.test_party import come_in
from torosnet.core.board import Board
from torosnet.core.rules import Rules

TELEVISION = {"viewport": {"width": 1280, "height": 720}, "is_mobile": False}
CLASS = (
    "Lucía Hugo Martina Mateo Sofía Leo Julia Daniel Paula Pablo Valeria Álvaro Emma Manuel Carla "
    "Adrián Alba Mario Noa Diego Sara Bruno Carmen Teo Vega Marco Claudia Izan Olivia Nicolás"
)
MINUTES = 5
PICTURE_EVERY = 20
READ_BOARD = f"""() => document.querySelector("#game:not([hidden]) #submit[data-action=propose]")
    && Array.from(document.querySelectorAll("{OURS}"), (row) => row.textContent)"""


class Runner:
    """`pace` is the seconds between guesses. The others are seconds from the start."""

    def __init__(self, name, pace, comes=0, locked=(0, 0)):
        self.name, self.pace, self.comes, self.locked = name, pace, comes, locked
        self.phone, self.is_locked, self.next_move = None, False, 0

    def play(self, now):
        if self.is_locked != (is_locked := self.locked[0] <= now < self.locked[1]):
            self.is_locked = is_locked
            self.phone.lock() if is_locked else self.phone.unlock()
        if is_locked or not self.pace or now < self.next_move:
            return
        self.next_move = now + self.pace * random.uniform(0.7, 1.3)
        if (rows := self.phone.page.evaluate(READ_BOARD)) is not None:
            board = Board(Rules())
            for guess, bulls, cows in re.findall(r"(\d{4})\D*(\d)T(\d)V", " | ".join(rows)):
                board = board.after(guess, int(bulls), int(cows))
            self.phone.page.keyboard.type(random.choice(board.candidates) + "\n")


def evening(browser, name, runners, flags, typed, pictures):
    def come(runner):
        runner.phone = Phone(browser, opened["url"], locale="es")
        come_in(runner.phone, runner.name)
        party.expect("entered", name=runner.name)

    def look(when):
        for whose, each in (("television", television), ("phone", runners[0].phone)):
            if pictures:
                each.page.screenshot(path=Path(pictures, f"{name}-{whose}-{when}.png"))

    with fresh_peers() as peers:
        party, opened = open_party(peers, *flags)
        television = Phone(browser, opened["tv_url"], locale="es", **TELEVISION)
        for runner in (each for each in runners if not each.comes):
            come(runner)
        for action, fields in typed:
            party.send(action, **fields)
        television.page.wait_for_timeout(1500)
        look("000")
        party.send("start")
        start, seen = time.monotonic(), 0
        while not party.named("party_over") and (now := time.monotonic() - start) < 600:
            for runner in runners:
                if not runner.phone and now >= runner.comes:
                    come(runner)
                if runner.phone:
                    runner.play(now)
            if now >= seen + PICTURE_EVERY:
                look(f"{(seen := seen + PICTURE_EVERY):03}")
            television.page.wait_for_timeout(200)
            while party.next_event(time.monotonic()):
                pass
        took, table = time.monotonic() - start, party.named("party_over")[0]["standings"]
        television.page.wait_for_timeout(1500)
        look("end")
        assert checked_table(peers, opened["folder"]) == table
        assert {row["name"] for row in table} == {each.name for each in runners}
        for phone in (television, *(each.phone for each in runners)):
            assert phone.faults == []
            phone.page.context.close()
    print(f"{name}: {len(party.named('heat_over'))} heats in {took:.0f} s")
    print(", ".join(f"{row['name']} {row['attempts']}" for row in table), flush=True)


def family(browser, pictures):
    runners = [Runner("Teo", 7), Runner("Mamá", 5), Runner("Abuelo", 6)]
    head_start = ("head_start", {"player": "Teo", "attempts": 2})
    evening(browser, "family", runners, ("--race", 2), [head_start], pictures)


def school(browser, pictures):
    runners = [Runner(name, random.uniform(5, 9)) for name in CLASS.split()]
    for late, comes in zip(runners[-3:], (20, 45, 120), strict=True):
        late.comes = comes
    for sleepy, locked in zip(runners[1:4], ((15, 40), (10, 170), (30, 999)), strict=True):
        sleepy.locked = locked
    for still in runners[4:6]:
        still.pace = None
    evening(browser, "class", runners, ("--race", 9, "--minutes", MINUTES), [], pictures)


if __name__ == "__main__":
    with sync_playwright() as driver:
        chromium = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
        )
        for run in (family, school):
            run(chromium, (*sys.argv[1:], None)[0])
