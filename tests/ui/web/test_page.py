"""The page in a real browser, against real processes."""

import json
import os
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest

from tests.support.peers import PATIENCE, TOROSNET
from tests.support.texts import AS_TYPED
from tests.ui.web.phone import OURS, THEIRS, address
from torosnet.core import wordlist

MARKUP = "<img src=x onerror=alert(1)>{name}"


@pytest.fixture
def start(tmp_path):
    """Starts a process that speaks plain lines, and so offers a rematch as it does to a person."""
    started = []

    def process(*command, bind="127.0.0.1"):
        data_dir = {"TOROSNET_HOME": str(tmp_path / f"plain{len(started)}")}
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        started.append(
            subprocess.Popen([*command, "--bind", bind], env=os.environ | data_dir, **pipes)
        )
        return started[-1]

    yield process
    for each in started:
        each.kill()
        each.communicate()


def test_a_whole_match_against_a_peer(peers, scan):
    ana = peers.host("--web", "--rounds", 2)
    phone = scan(address(ana))
    phone.sees("Waiting for an opponent…")
    eva = peers.start("eva", "join", ana.address, "--secret", "4271")
    phone.sees("Right, and in its place.")
    assert "encrypted" not in phone.page.locator("#game").inner_text()
    phone.tap("Random secret")
    eva.send("give_up")

    phone.sees("Your turn.")
    phone.tap("1", "2", "2")
    phone.sees("A digit is repeated.", within="#advice")
    phone.tap("3", "9", "Erase", "4")
    phone.reads("#draft", "1234")
    phone.tap("Play")
    phone.reads(OURS, "112341T2V")
    phone.page.keyboard.type("2148")
    phone.reads(OURS, "112341T2V✗0T3V")
    for key in ["Backspace"] * 4 + [*"4271"]:
        phone.page.keyboard.press(key)
    phone.reads(OURS, "112341T2V✓1T2V")
    before_the_reveal = phone.words_heard()
    phone.page.keyboard.press("Enter")

    drawn = eva.expect("round_over")["secrets"]["host"]
    # By chance it may be one of the numbers that were typed.
    assert drawn in ("1239", "1234", "2148", "4271") or drawn not in before_the_reveal
    phone.reads("p.secret b", "4271", drawn)
    phone.page.keyboard.type("9087")
    phone.reads("#draft", "••••")
    assert "9087" not in phone.page.content()
    phone.tap("Use this secret")
    eva.send("secret", secret="5678")
    eva.send("give_up")
    phone.enter("5678")

    assert (ana.finish(), eva.finish()) == (0, 0)
    phone.sees("The game has ended on the computer.")
    phone.reads("#outcome .headline", "ana wins, and the scoring is verified.")
    phone.reads("p.secret b", "5678", "9087")
    phone.sees("ana wins round 2, with 1 attempt.")
    assert ana.record == eva.record
    assert str(peers.folder) not in "".join(phone.heard)
    of_the_page = [each for each in phone.responses if not each.url.startswith("blob:")]
    assert len(of_the_page) == 1
    assert sum(int(each.headers["content-length"]) for each in of_the_page) < 60_000
    assert [event["url"] for event in ana.named("web_joined")] == [address(ana)]


def test_two_phones_play_each_other_and_then_a_rematch(start, scan):
    computer = start(*TOROSNET, "play", "--against", "phone", "--web", "--name", "ana")
    ours, theirs = islice((line.strip() for line in computer.stdout if "http://" in line), 2)
    ana, rival = scan(ours), scan(theirs, locale="es-MX", color_scheme="dark")
    rival.give_name("Abuela")
    ana.reads("#stage", "friendly match")
    rival.reads("#stage", "partida amistosa")
    ana.enter("1234", "secret")
    rival.enter("5678", "secret")
    ana.enter("8765")
    rival.enter("1234")
    ana.enter("5678")
    ana.reads("#outcome .headline", "Abuela wins, and the scoring is verified.")
    rival.sees("Gana Abuela", within="#outcome")
    ana.reads("#outcome h2", "Abuela won")

    rival.tap("Revancha")
    ana.sees("Abuela wants a rematch.")
    ana.tap("Rematch", "Random secret")
    ana.reads(OURS)
    rival.enter("", "secret")
    assert "ana" in rival.choose("resign")
    ana.sees("You won!")
    ana.sees("Matches won: Abuela 1 – ana 1.")
    ana.tap("Quit")
    rival.sees("El juego ha terminado en el ordenador.")
    assert computer.wait(PATIENCE) == 0
    assert "Your opponent's phone has joined." in computer.stdout.read()


def test_a_phone_as_a_teammate(peers, scan):
    ana = peers.host("--web", "--team-size", 2, "--digits", 6, "--secret", "908712")
    phone = scan(address(ana, "teammate"))
    phone.give_name("luis")
    eva = peers.start("eva", "join", ana.address, "--secret", "427135")
    assert eva.expect("match_started")["opponent"]["team"] == ["luis"]
    eva.send("give_up")

    phone.open("chat")
    phone.page.locator("#message").fill("try the 7")
    phone.page.keyboard.press("Enter")
    ana.expect("chat", to="team", text="try the 7", **{"from": "luis"})
    phone.tap("Notes", "7 in place 6: no mark")
    assert ana.expect("notes")["notes"] == [{"do": "note", "digit": 7, "place": 6, "mark": "no"}]
    phone.tap("Board")

    phone.sees("Your team's turn.")
    ana.send("propose", guess="427135")
    phone.button("ana 427135").wait_for()
    phone.page.reload()
    phone.tap("ana 427135")
    assert not phone.button("Play now").count()
    phone.reads(OURS)
    assert "908712" not in phone.words_heard()
    phone.tap("Propose")
    phone.sees("ana wins, and the scoring is verified.")
    assert eva.finish() == 0
    assert not eva.named("chat")


def test_a_phone_gets_its_seat_back(peers, scan):
    ana, eva = peers.pair(["--web", "--secret", "9087"], ["--secret", "4271"])
    url = address(ana)
    phone = scan(url)
    eva.guess("1234", "9012", "9078")
    phone.sees("Your turn.")
    phone.page.keyboard.type("5678")
    phone.button("Play").dblclick()
    phone.tap("Notes", "Cross out every 0")
    phone.button("0 in place 4: no").wait_for()

    phone.page.reload()
    phone.reads(OURS, "156781T0V")
    phone.reads(THEIRS, "112340T0V", "290122T0V")
    phone.tap("Notes")
    phone.reads("#notes [data-mark=no]", *"✗✗✗✗")
    phone.tap("Board")
    assert "9087" not in phone.words_heard()
    phone.tap("See my secret")
    phone.reads("#peek b", "9087")

    other = scan(url)
    phone.sees("This seat was opened on another phone", within="#gate")
    phone.tap("Use it here")
    other.sees("This seat was opened on another phone", within="#gate")

    # A phone that sleeps wakes to a socket that has been silent for too long.
    phone.page.clock.install()
    phone.page.reload()
    phone.sees("Your turn.")
    phone.page.keyboard.type("12")
    with phone.page.expect_websocket() as redialled:
        # A message that arrives during the leap shows the page that its link is alive.
        for _ in range(20):
            if not redialled.is_done():
                phone.page.clock.fast_forward("10:00")
                phone.page.wait_for_timeout(200)
    phone.sees("Your turn.")
    phone.enter("34")
    phone.reads(OURS, "156781T0V", "212341T2V")
    phone.reads(THEIRS, "112340T0V", "290122T0V", "390782T2V")

    ana.kill()
    phone.sees("The computer does not answer.")
    phone.reads(THEIRS, "112340T0V", "290122T0V", "390782T2V")


def test_an_old_token_is_told_to_scan_again(peers, scan):
    url = address(peers.host("--web"))
    phone = scan(url[:-1])
    phone.sees("Scan the code on the computer again.", within="#gate")
    assert [json.loads(message)["refused"] for message in phone.heard] == ["bad_token"]
    phone.visit(url)
    phone.sees("Waiting for an opponent…")


def test_a_name_and_a_message_made_of_html_stay_text(peers, scan):
    ana = peers.host("--web", "--secret", "9087")
    phone = scan(address(ana))
    eva = peers.start("eva", "join", ana.address, "--name", MARKUP, "--secret", "4271")
    phone.reads("#score bdi", "ana", MARKUP)
    phone.reads("#second h2", f"{MARKUP}'s attempts")
    phone.open("chat")
    eva.send("chat", text="<script>alert(1)</script>" * 20)
    phone.reads("#lines li", MARKUP + "<script>alert(1)</script>" * 20)
    eva.send("resign")
    phone.sees(f"{MARKUP} resigned, so ana wins")
    assert phone.page.locator("#game img, #game script").count() == 0


def test_a_television_shows_a_lie_on_its_row(peers, start, scan):
    ana = peers.host("--secret", "9087")
    watcher = peers.start("tv", "watch", ana.address, "--web")
    television = scan(address(watcher, "spectator"), viewport={"width": 1280, "height": 720})
    liar = (sys.executable, Path(__file__).with_name("liar.py"))
    start(*liar, "join", ana.address, "--name", "eva", "--secret", "4271", "--bot", "easy")
    ana.guess("1234")
    television.reads(OURS, "112340T2V")
    assert television.page.get_by_role("button").count() == 0
    ana.guess("4271")
    television.reads("#first .lie", "Lie: it was 1T2V")
    television.sees("eva cheated, so ana wins.")


def test_chat_stays_in_the_team_when_the_teammates_drop(peers, scan):
    def write(text):
        phone.page.locator("#message").fill(text)
        phone.page.keyboard.press("Enter")
        assert ana.expect("chat", text=text)["to"] == "team"

    ana = peers.host("--web", "--team-size", 2, "--secret", "9087")
    phone, luis = scan(address(ana)), scan(address(ana, "teammate"))
    luis.give_name("luis")
    eva = peers.start("eva", "join", ana.address, "--secret", "4271")
    eva.expect("match_started")
    watcher = peers.start("tv", "watch", ana.address, "--web")
    television = scan(address(watcher, "spectator"))
    television.sees("eva is thinking…")
    phone.open("chat")
    write("private1")
    luis.page.close()
    ana.expect("team", members=["ana"])
    phone.sees("luis is no longer connected.")
    phone.reads("#facts li:has-text('Your team')", "Your team: ana.")
    write("private2")
    phone.page.reload()
    phone.open("chat")
    write("private3")
    phone.page.locator("#message").fill("hello")
    phone.tap("To everyone")
    assert eva.expect("chat")["text"] == "hello"
    eva.send("resign")
    television.sees("eva resigned")
    assert "private" not in "".join(television.heard)


def test_names_and_chat_show_as_typed(peers, scan):
    text = "".join(AS_TYPED.values())
    ana = peers.host("--web", "--secret", "9087")
    phone = scan(address(ana))
    eva = peers.start("eva", "join", ana.address, "--name", text, "--secret", "4271")
    phone.reads("#score bdi", "ana", text)
    phone.open("chat")
    eva.send("chat", text=f"{text}\u202e")
    phone.sees("\ufffd", within="#lines")
    assert phone.page.locator("#lines li").text_content() == f"{text}{text}\ufffd"


def test_a_new_key_is_compared_and_accepted(peers, scan):
    ana, eva = peers.pair(["--secret", "9087"], ["--secret", "4271"])
    eva.send("resign")
    ana.finish()
    ana = peers.host("--web")
    phone = scan(address(ana))
    eva = peers.start("new", "join", ana.address, "--name", "eva", "--secret", "4271", "--web")
    words = wordlist.key_words(ana.expect("key_changed")["opponent"]["key"])
    phone.sees(words, within="#board-warning")
    theirs = scan(address(eva))
    theirs.tap("More")
    theirs.sees(f"My key: {words}")

    phone.tap("Random secret")
    eva.guess("1234")
    phone.enter("5678")
    phone.page.locator("#board-warning").wait_for(state="hidden")
    assert "not accepted" in peers.run("ana", "players").stdout
    assert words in phone.choose("trust")
    phone.reads("#warning", "")
    assert "not accepted" not in peers.run("ana", "players").stdout


def test_a_resignation_shows_the_round_in_which_it_came(peers, scan):
    ana, eva = peers.pair(["--web", "--secret", "9087", "--rounds", 3], ["--secret", "4271"])
    phone = scan(address(ana))
    phone.open("chat")
    eva.send("give_up")
    ana.guess("4271")
    phone.sees("eva gave up in round 1.")
    assert phone.page.locator("#message").is_visible()
    phone.open("more")
    phone.page.locator("#menu [data-action=resign]").dblclick()
    phone.tap("Go back")
    assert phone.choose("resign") == "Resign? The match ends, and eva wins."
    phone.reads("#outcome h2", "eva won")
    phone.reads("#stage", "Round 2 of 3")
    phone.reads(OURS)


def test_the_last_attempt_and_the_clock_are_shown(peers, scan):
    rules = ["--max-attempts", 1, "--move-time", 3000]
    ana, eva = peers.pair(["--web", "--secret", "9087", *rules], ["--secret", "4271"])
    phone = scan(address(ana))
    eva.guess("1234")
    phone.sees("This is your last attempt.")
    phone.sees(re.compile(r"^4\d:\d\d left$"), within="#prompt")
    first = phone.page.locator("#clock").text_content()
    phone.page.locator("#clock", has_not_text=first).wait_for()


# Counts the notes that are played, and the animations that the script starts.
COUNTING = """window.played = window.moved = 0;
const { start } = OscillatorNode.prototype, { animate } = Element.prototype;
OscillatorNode.prototype.start = function (at) { played++; start.call(this, at); };
Element.prototype.animate = function (...how) { moved++; return animate.apply(this, how); };"""


@pytest.mark.parametrize("is_lively", [True, False])
def test_an_answer_is_drawn_and_felt_unless_that_is_unwanted(peers, scan, is_lively):
    ana, eva = peers.pair(["--web", "--secret", "9087"], ["--secret", "4271"])
    phone = scan(
        address(ana),
        prepare=lambda page: page.add_init_script(COUNTING),
        reduced_motion="no-preference" if is_lively else "reduce",
    )
    phone.open("more")
    phone.page.locator("#sound").set_checked(is_lively)
    phone.open("board")
    eva.guess("5634")
    phone.sees("Your turn.")
    phone.enter("1234")
    phone.reads(OURS, "112341T2V")
    assert [phone.page.locator(f"{OURS} .{kind}").count() for kind in ("bull", "cow")] == [1, 2]
    assert phone.page.evaluate("[played > 0, moved]") == [is_lively, 3 * is_lively]
    eva.send("resign")
    phone.sees("You won!")
    assert is_lively or phone.page.evaluate("document.getAnimations().length") == 0


def test_the_page_connects_at_an_ipv6_address(start, scan):
    computer = start(*TOROSNET, "play", "--web", bind="::1")
    url = next(line.strip() for line in computer.stdout if "http://" in line)
    assert url.startswith("http://[::1]:")
    scan(url).sees("Choose your secret")


def test_a_browser_that_cannot_run_the_script_says_so(peers, scan):
    url = address(peers.host("--web"))
    old = scan(url, prepare=lambda page: page.add_init_script("delete window.CSS"))
    old.sees("This browser is too old", within="body")
    new = scan(url)
    new.sees("Waiting for an opponent…")
    assert "too old" not in new.page.content()
