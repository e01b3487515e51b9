"""Two evenings in Chromium, run wholly from a phone: a family with pegs, and two teams of three.

python -m benchmarks.show_evenings FOLDER_FOR_SCREENSHOTS

Each player reads the answers off their own page, and guesses a secret that still fits. Nothing is
sent to the party's process once it has started.
"""

import random
import shutil
import sys
import time
from itertools import count
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.common import fresh_peers
from benchmarks.race_evenings import TELEVISION
from tests.support.browsers import CHROMIUM_FLAGS
from tests.support.parties import checked_table, open_party
from tests.ui.web.phone import OURS, Phone
from tests.ui.web.test_party import come_in
from torosnet.core.board import Board
from torosnet.core.rules import MASTERMIND, Rules

# The button that the page offers, and each answered row's guess, bulls and cows.
READ = f"""() => [
    document.querySelector("#game:not([hidden]) #submit:enabled")?.dataset.action,
    Array.from(document.querySelectorAll("{OURS}"), (row) => [
        row.querySelector(".guess").textContent,
        ...["bull", "cow"].map((kind) => row.querySelectorAll(`.animal.${{kind}}`).length),
    ]),
    document.querySelector("#game").dataset.tone,
]"""
SHAPE = """() => { const { phase, moment } = document.querySelector("#party").dataset;
    const guesses = document.querySelectorAll("#matches .guess:not(.blank)");
    return [phase, moment, guesses.length > 5]; }"""


class Evening:
    def __init__(self, browser, peers, name, *flags):
        self.browser, self.peers, self.name, self.numbers = browser, peers, name, count(1)
        self.party, self.opened = open_party(peers, *flags, who="Marta")
        self.television = Phone(browser, self.opened["tv_url"], locale="es", **TELEVISION)
        self.phones = {}

    def come(self, name, address="url"):
        self.phones[name] = phone = Phone(self.browser, self.opened[address], locale="es")
        come_in(phone, name)
        return phone

    def look(self, *names):
        number = next(self.numbers)
        self.television.page.wait_for_timeout(1100)
        for whose, each in {"tv": self.television, **{n: self.phones[n] for n in names}}.items():
            each.page.screenshot(path=Path(sys.argv[1], f"{self.name}-{number:02}-{whose}.png"))

    def play(self, rules, watched, pace):
        """Until the podium. A picture is taken of the first few times that the screen changes."""
        seen, last, end = [], None, time.monotonic() + 900
        while (shape := self.television.page.evaluate(SHAPE))[0] != "over":
            assert time.monotonic() < end
            if shape != last and seen.count(shape) < 2:
                seen.append(shape)
                self.look(*watched)
            last = shape
            for phone in self.phones.values():
                self.move(phone, rules)
            self.television.page.wait_for_timeout(1000 * pace)
        self.look(*watched)

    def move(self, phone, rules):
        action, rows, tone = phone.page.evaluate(READ)
        if action == "secret":
            phone.page.keyboard.press("Enter")
        elif action == "propose" and tone == "asking":
            board = Board(rules)
            for row in rows:
                board = board.after(*row)
            # Teammates have the same rows, and so come to agree.
            dice = random.Random(f"{self.opened['pin']}{rows}{self.team_of(phone)}")
            phone.page.keyboard.type(dice.choice(board.candidates) + "\n")

    def team_of(self, phone):
        return phone.page.locator("#score bdi").first.text_content()

    def check(self):
        table = self.party.expect("party_over")["standings"]
        assert checked_table(self.peers, self.opened["folder"]) == table
        for phone in (self.television, *self.phones.values()):
            assert phone.faults == []
        print(f"{self.name}:", ", ".join(f"{row['name']} {row['points']}" for row in table))
        print(self.television.page.locator("#why").text_content(), flush=True)


def family(browser, peers):
    evening = Evening(browser, peers, "family")
    evening.look()
    remote = evening.come("Marta", "remote_url")
    remote.tap("Dirigir la velada…", "La puerta…", "Preguntarme por cada nombre")
    for name in ("Abuela Concha", "Papá", "Lucía", "Teo"):
        evening.come(name)
        remote.tap("Alguien pide entrar…")
        if name == "Teo":
            evening.look("Marta", "Teo")
        remote.tap(f"{name}: sí")
        evening.phones[name].sees("Ya estás dentro", "#party")
    remote.tap("Dirigir la velada…", "Formato y reglas…", "Reglas: Mastermind")
    remote.tap("Dirigir la velada…", "Jugadores…", "Teo", "Dar ventaja…", "1 intento")
    evening.look("Marta", "Teo")
    remote.tap("Empezar")
    evening.play(MASTERMIND, ["Teo"], 0.8)
    evening.check()


def teams(browser, peers):
    evening = Evening(browser, peers, "teams", "--team-size", 3)
    remote = evening.come("Marta", "remote_url")
    for name in ("Hugo", "Sofía", "Leo", "Julia", "Pablo"):
        evening.come(name).sees("Ya estás dentro", "#party")
    for name, team in (("Marta", 1), ("Hugo", 1), ("Leo", 2)):
        evening.phones[name].page.locator(f"button[name=team][value='{team}']").tap()
    evening.look("Hugo")
    remote.tap("Empezar")
    evening.phones["Hugo"].write("¿Empezamos por los pares?")
    evening.look("Hugo", "Leo")
    evening.phones["Hugo"].open("board")
    evening.phones.pop("Leo").lock()
    evening.play(Rules(), ["Marta"], 1.5)
    evening.check()


if __name__ == "__main__":
    with sync_playwright() as driver:
        path = shutil.which("chromium")
        for run in (family, teams):
            chromium = driver.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
            with fresh_peers() as peers:
                run(chromium, peers)
            chromium.close()
