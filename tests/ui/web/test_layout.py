"""Every state of the page, at every size, in both languages, with the fewest and most digits.

Set TOROSNET_SCREENSHOTS to a folder to get a picture of each.
"""

import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

from tests.ui.web import node_packages, states
from tests.ui.web.phone import address
from torosnet import actions
from torosnet.net.noise import ServerKey
from torosnet.ui.web import page_files

PHONES = [(320, 568), (568, 320), (390, 844), (844, 340)]
TABLETS = [(768, 1024), (1280, 800)]
TELEVISIONS = [(1280, 720), (1920, 1080)]
FAULTS = Path(__file__).with_name("layout_faults.js").read_text(encoding="utf-8")
ALWAYS_WHOLE = (
    "#enter button, #actions button, #digits button, #draft, #notes button, nav button, #status, "
    "#clock, #advice, #outcome h2, #outcome .headline, #message, #send, #confirm, #cancel, #join, "
    "#name, #pin, #first .lied, #legend, #proposals button"
)
ON_A_PHONE = f"{ALWAYS_WHOLE}, #first ol:not(:has(.lied)) li:last-child"
ON_A_TELEVISION = f"{ALWAYS_WHOLE}, .rows li, #earlier li, #outcome p"
# Stands in for the computer, and lets the test say what the page hears.
SOCKET = """window.StandIn = class {
    constructor(host, listeners) { window.socket = Object.assign(this, listeners); }
    send() {}
    close() {}
    hear(text) {
        if (!this.isOpen) this.onOpen();
        this.isOpen = true;
        this.onMessage(JSON.parse(text).refused ? text : `[[${text}]]`);
    }
};
// The page must not give this socket up for its silence.
const wait = setTimeout;
window.setTimeout = (work, delay) => (delay >= 1000 ? 0 : wait(work, delay));"""
SHOW = """([message, keys, taps]) => {
    const press = (key) =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    const hear = () => socket.hear(message);
    press("Escape");
    document.querySelector("#retry").click();
    hear();
    if (JSON.parse(message).refused) return;
    document.querySelector("#board-tab[aria-current=false]")?.click();
    document.querySelectorAll("#draft .filled").forEach(() => press("Backspace"));
    [...keys].forEach(press);
    for (const tap of taps) tap === "link" ? socket.onClose() : document.querySelector(tap).click();
}"""
# Many states in one call, so that the browser does not paint each.
CHECK = "([chosen, whole]) => chosen.map((n) => (show(states[n]), faultsOn(whole)))"
RUN_AXE = """axe.run({resultTypes: ["violations"], preload: false})
    .then(({passes, violations}) => ({passes: passes.length, violations}))"""
NAME_NEEDED = json.dumps({"refused": "name_needed", "message": "¿Cómo te llama tu equipo?"})


def with_no_computer(page):
    def serve(route):
        text = page_files.site(ServerKey(""), None).page.decode()
        text = text.replace("new EncryptedSocket(", "new StandIn(")
        route.fulfill(body=text, content_type="text/html")

    page.add_init_script(SOCKET)
    page.route("**/", serve)


@pytest.fixture(scope="module")
def states_with(tmp_path_factory):
    @cache
    def collected(digits):
        # Playwright has this thread's event loop.
        with ThreadPoolExecutor(1) as thread:
            work = states.collect(tmp_path_factory.mktemp("matches"), digits)
            found = thread.submit(asyncio.run, work).result()
        gates = {"name": NAME_NEEDED, "pin": NAME_NEEDED.replace("name_", "pin_")}
        return [*found, *(states.State(n, {"en": m, "es": m}) for n, m in gates.items())]

    return collected


@pytest.fixture
def open_page(peers, scan):
    def opened(language, **settings):
        url, plain = address(peers.host("--web")), {"is_mobile": False, "locale": language}
        return scan(url, prepare=with_no_computer, **plain, **settings).page

    return opened


def show(page, state, language):
    page.evaluate(SHOW, [state.messages[language], state.keys, state.taps])


@pytest.mark.parametrize("digits", [3, 6])
@pytest.mark.parametrize("language", ["en", "es"])
def test_everything_can_be_read_and_reached(open_page, states_with, language, digits):
    page, faults = open_page(language), {}
    every = states_with(digits)
    page.evaluate(f"window.show = {SHOW};\nwindow.faultsOn =\n{FAULTS} 0")
    shown = [[state.messages[language], state.keys, state.taps] for state in every]
    page.evaluate("(states) => { window.states = states; }", shown)
    for width, height in [*PHONES, *TABLETS, *TELEVISIONS]:
        page.set_viewport_size({"width": width, "height": height})
        is_television = (width, height) in TELEVISIONS
        chosen = [n for n, state in enumerate(every) if state.is_spectator or not is_television]
        whole = ON_A_TELEVISION if is_television else ON_A_PHONE
        for n, found in zip(chosen, page.evaluate(CHECK, [chosen, whole]), strict=True):
            where = f"{language}-{digits}-{width}x{height}-{every[n].name}"
            if found:
                faults[where] = found
            if folder := os.environ.get("TOROSNET_SCREENSHOTS"):
                show(page, every[n], language)
                page.screenshot(path=Path(folder, f"{where}.png"))
    assert not faults, "\n".join(f"{where}: {found}" for where, found in faults.items())


def test_the_check_of_the_layout_finds_each_kind_of_fault(open_page, states_with):
    page = open_page("en")
    turn = next(state for state in states_with(3) if state.name == "turn")
    for id, style, fault in [
        ("status", "font-size: 11px", "small text"),
        ("erase", "width: 30px", "small target"),
        ("score", "margin-top: -20px", "clipped"),
        ("erase", "margin-left: -60px", "overlap"),
        ("news", "height: 10px", "out of view"),
    ]:
        show(page, turn, "en")
        restyle = "([id, style]) => { document.getElementById(id).style.cssText = style; }"
        page.evaluate(restyle, [id, style])
        assert any(found.startswith(fault) for found in page.evaluate(FAULTS, ON_A_PHONE)), fault
        page.evaluate(restyle, [id, ""])


@pytest.mark.parametrize(
    ("language", "digits", "theme", "size"),
    [("en", 3, "light", PHONES[0]), ("es", 6, "dark", PHONES[3])],
)
def test_axe_finds_nothing_serious(open_page, states_with, language, digits, theme, size):
    axe = (node_packages.find("axe-core") / "axe.min.js").read_text(encoding="utf-8")
    viewport = {"width": size[0], "height": size[1]}
    page, found = open_page(language, color_scheme=theme, viewport=viewport), {}
    page.evaluate(axe)
    for state in states_with(digits):
        show(page, state, language)
        results = page.evaluate(RUN_AXE)
        assert results["passes"]
        for each in results["violations"]:
            if each["impact"] in ("serious", "critical"):
                found[state.name, each["id"]] = [node["html"] for node in each["nodes"][:3]]
    assert found == {}


def test_every_action_has_a_control(open_page, states_with):
    page, offered = open_page("en"), set()
    controls = {"chat": "#send", "note": "#notes", "correct": "[name=correct] >> nth=0"}
    for state in states_with(3):
        show(page, state, "en")
        offered |= {name for name, where in controls.items() if page.locator(where).is_visible()}
        for taps in ([], ["#more-tab"]):
            page.evaluate(SHOW, [state.messages["en"], "", taps])
            buttons = page.locator("button[data-action]:visible:enabled")
            offered |= set(buttons.evaluate_all("all => all.map((each) => each.dataset.action)"))
    every = {kind.__struct_config__.tag for kind in get_args(actions.Action)}
    # Only the person at the computer may answer a question about a name. To leave a party in
    # mid-match is for a computer, and these states are of matches outside a party.
    assert offered == every - {"allow", "deny", "leave_party"}
