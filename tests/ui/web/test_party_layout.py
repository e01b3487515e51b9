"""Every state of a party's pages, from the smallest phone to a 4K television.

Set TOROSNET_SCREENSHOTS to a folder to get a picture of each.
"""

import os
from pathlib import Path

import pytest

from tests.support.parties import open_party
from tests.ui.web import node_packages, party_states
from tests.ui.web.test_layout import FAULTS, RUN_AXE, with_no_computer
from torosnet.ui.present import i18n

CHECKS = """(isTelevision) => {
    const shown = (selector) =>
        [...document.querySelectorAll(selector)].filter((each) => each.offsetWidth);
    const faults = [];
    for (const list of ["standings", "groups", "matches", "lanes", "podium", "prizes", "moment"]) {
        const names = shown(`#${list} bdi`).map((each) => each.textContent);
        if (new Set(names).size < names.length) faults.push(`two names are the same in ${list}`);
    }
    if (!isTelevision) return faults;
    const sizes = shown("#party bdi").map((each) => parseFloat(getComputedStyle(each).fontSize));
    if (Math.min(...sizes) < innerHeight / 51) faults.push("too small for a sofa");
    const stage = document.querySelector("#party-play").getBoundingClientRect();
    const parts = shown("#party-play > *").map((each) => each.getBoundingClientRect().bottom);
    if (Math.max(...parts) < stage.bottom - stage.height / 10) faults.push("an empty stage");
    return faults;
}"""
# All the states in one call, so that the browser does not paint each.
CHECK_ALL = """([messages, whole, isTelevision]) => messages.map((message) =>
    (socket.hear(message), [...faultsOn(whole), ...checks(isTelevision)]))"""
FOR_AXE = [f"{name}-5" for name in ("teams", "playing", "moment", "race", "podium", "remote-")]
WHOLE_ON_A_TELEVISION = "#party li, #code, #typed, .who, .step, #why, #moment, #how, #past"


@pytest.mark.timeout(400)
@pytest.mark.parametrize(
    ("language", "width", "height"),
    [
        *(("en", 320, 568), ("es", 320, 568)),
        *(("en", 1280, 720), ("es", 1280, 720), ("en", 1920, 1080), ("es", 3840, 2160)),
    ],
)
def test_it_can_be_read_with_few_players_or_many(peers, scan, language, width, height):
    _, opened = open_party(peers)
    settings = {
        "is_mobile": False,
        "locale": language,
        "viewport": {"width": width, "height": height},
    }
    page = scan(opened["url"], prepare=with_no_computer, **settings).page
    page.evaluate((node_packages.find("axe-core") / "axe.min.js").read_text(encoding="utf-8"))
    is_television, folder = width > height, os.environ.get("TOROSNET_SCREENSHOTS")
    with i18n.speaking(language):
        states = dict(party_states.every_state(is_television=is_television))
    page.evaluate(f"() => {{ window.checks = {CHECKS}; window.faultsOn =\n{FAULTS} }}")
    whole = WHOLE_ON_A_TELEVISION if is_television else "h1"
    found = page.evaluate(CHECK_ALL, [list(states.values()), whole, is_television])
    faults = {name: each for name, each in zip(states, found, strict=True) if each}
    for name, message in states.items():
        is_for_axe = name in FOR_AXE and language == "en" and width < 1920
        if is_for_axe or folder:
            page.evaluate("(data) => socket.hear(data)", message)
        for each in page.evaluate(RUN_AXE)["violations"] if is_for_axe else ():
            if each["impact"] in ("serious", "critical"):
                faults.setdefault(name, []).append(each["id"])
        if folder:
            page.screenshot(path=Path(folder, f"{name}-{language}-{width}.png"))
    assert not faults, "\n".join(f"{where}: {found}" for where, found in faults.items())
