"""A party's pages, in a browser.

Set TOROSNET_SCREENSHOTS to a folder to get a picture of each layout.
"""

import json
import os
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.parties import checked_table, open_party, party_on_a_terminal
from tests.ui.web import node_packages
from tests.ui.web.test_layout import FAULTS, RUN_AXE, TELEVISIONS, with_no_computer
from torosnet.core.rules import Attempt, Rules
from torosnet.party import views
from torosnet.ui.present import i18n, party
from torosnet.ui.web import invitation

TELEVISION = {"viewport": {"width": 1280, "height": 720}, "is_mobile": False}
NAMES = ("Lucía", "Abuela Concha", "<b>Íñigo</b>", "Papá", "María del Carmen Fernández", "Teo")
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("#party bdi")]
    .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""


def come_in(phone, name):
    phone.page.locator("input[type=text]:visible").first.fill(name)
    phone.page.keyboard.press("Enter")


def test_two_evenings(peers, scan):
    running, opened = open_party(peers, "--players", 2)
    television = scan(opened["tv_url"], locale="es", **TELEVISION)
    lucia, teo = (scan(opened["url"], locale="es") for _ in range(2))
    come_in(lucia, "Lucía")
    lucia.sees("Ya estás dentro", "#party")
    television.reads("#standings bdi", "Lucía")
    come_in(teo, "<i>Teo")
    lucia.enter("4271", "secret")
    teo.enter("9305", "secret")
    teo.enter("1234")
    television.reads("#matches ol b", "1234")

    running.kill()
    running, _ = open_party(peers)
    teo.page.reload()
    teo.reads("#first .row .guess", "1234")
    lucia.enter("9305")
    teo.choose("give_up")
    table = running.expect("party_over")["standings"]
    assert (running.finish(), checked_table(peers, opened["folder"])) == (0, table)
    for page in (television, lucia, teo):
        page.reads("#party-status", "¡Lucía gana la velada!")
        page.reads("#podium bdi", "Lucía", "<i>Teo")

    running, _ = open_party(peers)
    for phone, name in ((lucia, "Lucía"), (teo, "<i>Teo")):
        phone.sees(f"¡Hola otra vez, {name}!", "#gate")
        phone.sees("La última vez ganó Lucía.", "#gate")
        phone.tap(f"Jugar como {name}")
        running.expect("entered", name=name)
    television.sees("La última vez ganó Lucía.", "#party")
    teo.tap("Irme de la velada")
    teo.page.locator("#confirm").tap()
    running.expect("player_changed", status="left")
    teo.tap("Volver a entrar")
    running.expect("player_changed", status="in")


def test_a_phone_keeps_one_connection_through_practice_matches_and_another_party(scan):
    with party_on_a_terminal("--max-attempts", "1") as (running, url, _tv_url):
        ana, teo, sockets = scan(url), scan(url), []
        come_in(ana, "Ana")
        come_in(teo, "Teo")
        for phone in (ana, teo):
            phone.sees("You are in", "#party")
            phone.page.on("websocket", lambda socket: sockets.append(socket))
        ana.tap("Practise while you wait")
        ana.enter("012")
        running.expect("Teo", then="/start\n")
        for number in range(2):
            for phone, secret in ((ana, "4271"), (teo, "9305")):
                phone.sees("Teo" if phone is ana else "Ana", "#game")
                phone.enter(secret, "secret")
            teo.enter("1234")
            ana.enter("9305")
            for phone in (ana, teo):
                phone.reads("#party-status", "Ana wins the party!")
            running.expect("/again", then="" if number else "/again\n")
        assert sockets == []


def test_a_phone_waits_for_the_organisers_yes(peers, scan):
    running, opened = open_party(peers)
    old, new = scan(opened["url"]), scan(opened["url"])
    come_in(old, "Ana")
    running.expect("entered")
    come_in(new, "ana")
    new.sees("ask for a yes at the computer", "#gate")
    running.send("allow", player="Ana")
    new.sees("Hello, Ana.", "#party")
    old.sees("opened on another phone", "#gate")


def view_of(count, phase):
    names = [f"{NAMES[n % len(NAMES)]} {n // len(NAMES) or ''}".strip() for n in range(count)]
    rows = [
        views.MemberRow(
            n + 1, name, "absent" if n == 4 else "playing", n + 1, 2 * (count - n), n % 5 == 1
        )
        for n, name in enumerate(names)
    ]
    shown = views.attempts_shown(count // 2)
    halves = [
        views.Half(name, 0, 12, (Attempt("123456", 1, 2),) * shown, n % 2 == 0)
        for n, name in enumerate(names)
    ]
    live = [views.LiveMatch(n, halves[n : n + 2], True, 25) for n in range(0, count - 1, 2)]
    result = views.PairingResult(1, {"host": names[0], "guest": names[-1]}, "host", False, None)
    if phase == "gathering":
        rows = [views.MemberRow(row.member, row.name, "waiting") for row in rows]
    return views.PartyView(
        *("Marta", phase, Rules(digits=6), 30, 0, None, None, tuple(rows)),
        *(live if phase == "playing" else (), (result,) * 3 * (phase != "gathering"), (), ("Teo",)),
        asleep=tuple(names[4::10]) if phase != "over" else (),
    )


def race_of(count, phase):
    view = view_of(count, phase)
    # Each kind of lane: cracked, cracked with a head start, stopped, and still running.
    ends = [(12, True), (10, True), (13, False), (None, False)]
    runners = [
        views.Runner(row.member, row.name, 1000 - n, 12, Attempt("123456", 1, 2), *ends[n % 4])
        for n, row in enumerate(view.rows)
    ]
    race = views.Race(0, 3, False, ())
    if phase != "gathering":
        race = views.Race(3, 3, phase == "playing", tuple(runners))
        rows = (replace(row, heats=(12, 13), ms=125_400) for row in view.rows)
        view = replace(view, rows=tuple(rows), seconds_left=85 if phase == "playing" else None)
    return replace(view, race=race, live=(), results=(), asleep=view.asleep[:3])


def states(language, is_television):
    code = invitation.outline("http://192.168.100.200:4272/#abcdefghijkmnpqrstuv")
    leagues = [(view_of, count) for count in (2, 7, 12, 16, 32, 64)]
    for make, count in [*leagues, *((race_of, count) for count in (1, 5, 7, 12, 30, 200))]:
        for phase in ("gathering", "playing", "over"):
            view = make(count, phase)
            place = views.Place("", phase, view.rules, 30, 2, NAMES[1], "in", None, None)
            with i18n.speaking(language):
                more = {"invitation": code, "typed": ["192.168.100.200:4272", "PIN: 123456"]}
                more = more if is_television else {"own": party.own(place)}
                message = msgspec.json.encode({"party": party.overview(view), **more})
            yield f"{make.__name__}-{language}-{count}-{phase}", message.decode()


@pytest.mark.parametrize("language", ["en", "es"])
def test_it_can_be_read_with_few_players_or_many(peers, scan, language):
    _, opened = open_party(peers)
    settings = {"is_mobile": False, "locale": language}
    page = scan(opened["url"], prepare=with_no_computer, **settings).page
    page.evaluate((node_packages.find("axe-core") / "axe.min.js").read_text(encoding="utf-8"))
    faults = {}
    for width, height in [(320, 568), *TELEVISIONS]:
        is_television = (width, height) in TELEVISIONS
        page.set_viewport_size({"width": width, "height": height})
        for name, message in states(language, is_television):
            page.evaluate("(data) => socket.hear(data)", message)
            found = page.evaluate(FAULTS, "#party li, #code, #typed" if is_television else "h1")
            if is_television and page.evaluate(SMALLEST_TEXT) < height / 51:
                found.append("too small for a sofa")
            if len(json.loads(message)["party"]["table"]) == 7:
                violations = page.evaluate(RUN_AXE)["violations"]
                found += [v["id"] for v in violations if v["impact"] in ("serious", "critical")]
            if found:
                faults[name, width] = found
            if folder := os.environ.get("TOROSNET_SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{name}-{width}.png"))
    assert not faults, "\n".join(f"{where}: {found}" for where, found in faults.items())


def test_a_television_and_a_computer_come_in_by_the_pin(peers, scan):
    running, opened = open_party(peers)
    bare, pin = opened["url"].partition("#")[0], opened["pin"]
    television, lab = scan(f"{bare}TV", **TELEVISION), scan(bare)
    for typed in ("12", pin):
        television.page.locator("#pin:visible").fill(typed)
        television.page.keyboard.press("Enter")
        television.sees("That is not the PIN" if typed != pin else f"PIN: {pin}", "body")
    lab.sees("Type the PIN", "#gate")
    come_in(lab, f" {pin[:3]} {pin[3:]}")
    lab.sees("What is your name?", "#gate")
    come_in(lab, "Ana")
    running.expect("entered", name="Ana")
    for each in (television, lab):
        each.page.wait_for_function("() => document.querySelector('video')?.paused === false")

    lab.lock()
    television.reads("#party-call", "Ana, unlock your phone.")
    lab.unlock()
    television.reads("#party-call", "")
