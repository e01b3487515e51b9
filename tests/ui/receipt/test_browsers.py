"""Receipts in Chromium, WebKit and Firefox, from a file and over plain HTTP on a LAN."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import torosnet
from tests.support import browsers, party_vectors, vectors
from tests.support.browsers import until
from tests.support.forge import Forge
from tests.support.parties import open_party
from tests.support.peers import ROOT
from torosnet.ui.receipt import page

INDEX = json.loads((vectors.FOLDER / "index.json").read_text())
LIE = vectors.FOLDER / "cheating.false-answer.jsonl"
VERDICT = "document.documentElement.dataset.verdict"
TEXT = "document.querySelector('main').innerText"
PARTS = "[...document.querySelectorAll('h1, h2, .verdict p, summary, caption, td')]"
SAID = f"{PARTS}.map((each) => each.textContent).filter(Boolean)"
WATCH = """
window.shares = new Set();
setInterval(() => document.querySelectorAll("progress").forEach((bar) => shares.add(bar.value)));
"""


@pytest.fixture(scope="module", params=browsers.ENGINES)
def browser(request):
    with browsers.launched(request.param) as launched:
        yield launched


@pytest.fixture
def served(tmp_path):
    """The address of tmp_path, and a list of the paths that are asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def receipt_of(source, path):
    path.write_bytes(page.of(str(source)))
    return path


def opened(browser, url):
    if url.startswith("file:"):
        browser.get(url)
    else:
        browsers.visit(browser, url)
    return until(browser, VERDICT)


def picked(browser, path):
    browser.execute_script(f"delete {VERDICT}")
    browser.find_element("css selector", "input[type=file]").send_keys(str(path))
    return until(browser, VERDICT)


def written_in(browser, receipt):
    """What the receipt says when its script does not run."""
    unscripted = "const document = new DOMParser().parseFromString(arguments[0], 'text/html');"
    return browser.execute_script(f"{unscripted} return {SAID}", receipt.read_text("utf-8"))


@pytest.mark.parametrize("way", ["file", "http"])
def test_every_vector_gets_its_verdict(browser, served, tmp_path, way):
    address, asked = served
    own = receipt_of(LIE, tmp_path / "own.html")
    assert opened(browser, own.as_uri() if way == "file" else f"{address}/own.html") == "cheated"
    found = {file: picked(browser, vectors.FOLDER / file) for file in INDEX}
    assert found == {file: expected["verdict"] for file, expected in INDEX.items()}
    assert asked == ["/own.html"] * (way == "http")


def test_an_edited_page_does_not_pass_for_the_original(browser, tmp_path):
    original = receipt_of(LIE, tmp_path / "original.html")
    text, edited = original.read_text("utf-8"), tmp_path / "edited.html"

    assert "<h2>ana cheated, so eva wins.</h2>" in text
    edited.write_text(text.replace("<h2>ana cheated", "<h2>eva cheated") + "<p>Trust me", "utf-8")
    assert opened(browser, edited.as_uri()) == "cheated"
    shown = until(browser, "document.body.innerText")
    assert "ana cheated" in shown and "Checked on this device" in shown
    assert "eva cheated" not in shown and "Trust me" not in shown
    assert banner(browser)[1].startswith("The text of this page differs from its records.")

    edited.write_text(text.replace('"bulls":0,"cows":2', '"bulls":1,"cows":2'), "utf-8")
    assert opened(browser, f"{edited.as_uri()}?again") == "invalid"

    # A page whose script was changed is caught by another receipt.
    edited.write_text(edited.read_text("utf-8").replace('"invalid"', '"verified"'), "utf-8")
    opened(browser, original.as_uri())
    assert picked(browser, edited) == torosnet.verify(edited).verdict == "invalid"
    assert "This is the file edited.html" in until(browser, TEXT)


def test_names_stay_text(browser, tmp_path):
    names = {"host": "</script><img src=x onerror=alert(1)>", "guest": "<!--{guest}&amp;$&"}
    (record := tmp_path / "match.jsonl").write_bytes(vectors.fair(names=names).data)
    assert opened(browser, receipt_of(record, tmp_path / "r.html").as_uri()) == "verified"
    assert browser.title == f"Receipt: {names['host']} against {names['guest']}"
    assert browser.find_elements("css selector", "img") == []


def test_a_long_match_shows_progress_and_leaves_the_page_free(browser, tmp_path):
    forge = Forge(rounds=40)
    for number in range(40):
        forge.whole_round(vectors.HOST_WINS_OPENING if number % 2 else vectors.HOST_WINS)
    (record := tmp_path / "long.jsonl").write_bytes(forge.data)
    long = receipt_of(record, tmp_path / "long.html")
    opened(browser, receipt_of(LIE, tmp_path / "own.html").as_uri())
    browser.execute_script(WATCH)
    assert picked(browser, long) == "verified"
    # Each share that the timer saw is a moment at which the page was free.
    assert browser.execute_script("return shares.size") >= 3


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_the_script_tells_each_vector_as_the_page_does(browser, tmp_path):
    opened(browser, receipt_of(LIE, tmp_path / "own.html").as_uri())
    for file, expected in INDEX.items():
        if expected["verdict"] != "invalid":
            receipt = receipt_of(vectors.FOLDER / file, tmp_path / f"{file}.html")
            assert picked(browser, receipt) == expected["verdict"]
            assert browser.execute_script(f"return {SAID}") == written_in(browser, receipt), file


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_the_script_tells_look_alike_names_apart_as_the_page_does(browser, peers, tmp_path):
    bots = ("--add-bot", "Lucía=medium", "--add-bot", "LUCIA=hard")
    party, invitation = open_party(peers, "--players", 2, *bots)
    party.expect("party_over")
    receipt = receipt_of(invitation["folder"], tmp_path / "evening.html")
    assert opened(browser, receipt.as_uri()) == "verified"
    said = browser.execute_script(f"return {SAID}")
    assert said == written_in(browser, receipt)
    assert any(each.startswith("Lucía (") for each in said)


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_the_script_tells_each_race_as_the_page_does(browser, tmp_path):
    notes = "[...document.querySelectorAll('h1 ~ p, h1 + div > p, details > p')]"
    notes = f"return {notes}.map((each) => each.textContent).filter(Boolean)"
    unscripted = "const document = new DOMParser().parseFromString(arguments[0], 'text/html');"
    opened(browser, receipt_of(LIE, tmp_path / "own.html").as_uri())
    folder = party_vectors.FOLDER
    for party in (*folder.glob("race.*"), *folder.glob("a-league-cut-short*")):
        receipt = receipt_of(party, tmp_path / f"{party.name}.html")
        assert picked(browser, receipt) != "invalid"
        assert browser.execute_script(f"return {SAID}") == written_in(browser, receipt), party
        written = browser.execute_script(unscripted + notes, receipt.read_text("utf-8"))
        assert browser.execute_script(notes) == written, party
        assert banner(browser)[0] != "damaged", party


def banner(browser):
    state = browser.find_element("css selector", "#state")
    return state.get_attribute("class"), state.text


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_the_banner_says_what_was_checked_and_what_was_not(browser, tmp_path):
    def banner_for(source):
        opened(browser, receipt_of(source, tmp_path / f"{source.name}.html").as_uri())
        return banner(browser)

    assert banner_for(vectors.FOLDER / "clean-play.alternate.jsonl")[0] == "checked"
    kind, said = banner_for(vectors.FOLDER / "ending-early.leader-withholds-its-reveal.jsonl")
    assert (kind, "not every answer" in said) == ("partly", True)
    assert "won." not in until(browser, TEXT).replace("nobody has won.", "")
    kind, said = banner_for(party_vectors.FOLDER / "unplayed")
    assert (kind, "Walkovers and byes cannot be checked." in said) == ("partly", True)


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_an_evening_with_one_digit_changed_says_so_first_and_has_no_champion(browser, tmp_path):
    receipt = receipt_of(party_vectors.FOLDER / "head-to-head", tmp_path / "evening.html")
    assert opened(browser, receipt.as_uri()) == "verified"
    assert browser.execute_script(f"return {SAID}") == written_in(browser, receipt)
    receipt.write_bytes(receipt.read_bytes().replace(b'"guess":"9305"', b'"guess":"9306"', 1))
    assert opened(browser, f"{receipt.as_uri()}?again") == "invalid"
    assert until(browser, TEXT).startswith("This receipt is damaged or has been edited.")
    assert "Points" not in until(browser, TEXT)


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_the_receipts_of_earlier_releases_are_not_taken_for_edited(browser, tmp_path):
    opened(browser, receipt_of(LIE, tmp_path / "own.html").as_uri())
    receipts = sorted((ROOT / "tests" / "fixtures").rglob("*.html"))
    assert receipts
    for receipt in receipts:
        picked(browser, receipt)
        assert banner(browser)[0] != "damaged", receipt
