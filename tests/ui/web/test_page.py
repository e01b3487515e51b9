"""The page in a real browser, against real processes."""

import json
import os
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest

from tests.support.peers import LOOPBACK, PATIENCE, TOROSNET
from tests.support.texts import AS_TYPED
from torosnet.core import wordlist

OURS, THEIRS = "#first .row", "#second .row"
MARKUP = "<img src=x onerror=alert(1)>{name}"


def address(peer, seat="captain"):
    return peer.expect("web_open", seat=seat)["url"]


@pytest.fixture
def start(tmp_path):
    """Starts a process that speaks plain lines, and so offers a rematch as it does to a person."""
    started = []

    def process(*command):
        data_dir = {"TOROSNET_HOME": str(tmp_path / f"plain{len(started)}")}
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        started.append(subprocess.Popen([*command, *LOOPBACK], env=os.environ | data_dir, **pipes))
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
    phone.sees("This phone's link is not encrypted.")
    assert phone.misfits() == []
    phone.tap("Draw a secret for me")
    eva.send("give_up")

    phone.sees("Your turn.")
    phone.tap("1", "2", "2")
    phone.sees("A digit is repeated.", within="#toast")
    phone.tap("3", "9", "Erase", "4")
    phone.reads("#draft", "1234")
    phone.tap("Play")
    phone.reads(OURS, "112341T2V")
    phone.page.keyboard.type("2148")
    phone.reads(OURS, "112341T2V0T3V✗")
    assert phone.misfits() == []
    for key in ["Backspace"] * 4 + [*"4271"]:
        phone.page.keyboard.press(key)
    phone.reads(OURS, "112341T2V1T2V✓")
    before_the_reveal = phone.words_heard()
    phone.page.keyboard.press("Enter")

    drawn = eva.expect("round_over")["secrets"]["host"]
    # By chance it may be one of the numbers that were typed.
    assert drawn in ("1239", "1234", "2148", "4271") or drawn not in before_the_reveal
    phone.reads("p.target b", "4271", drawn)
    phone.page.keyboard.type("9087")
    phone.reads("#draft", "••••")
    assert "9087" not in phone.page.content()
    phone.tap("Use this secret")
    eva.send("secret", secret="5678")
    eva.send("give_up")
    phone.enter("5678")

    assert (ana.finish(), eva.finish()) == (0, 0)
    phone.sees("The game has ended on the computer.")
    phone.reads("#outcome p", "ana wins, and the scoring is verified.")
    phone.reads("p.target b", "5678", "9087")
    assert ana.record == eva.record
    assert str(peers.folder) not in "".join(phone.heard)
    assert sum(len(response.body()) for response in phone.responses) < 50_000


def test_two_phones_play_each_other_and_then_a_rematch(start, scan):
    computer = start(*TOROSNET, "play", "--against", "phone", "--web", "--name", "ana")
    ours, theirs = islice((line.strip() for line in computer.stdout if "http://" in line), 2)
    ana, rival = scan(ours), scan(theirs, locale="es-MX", color_scheme="dark")
    ana.reads("#stage", "Friendly match")
    rival.reads("#stage", "Partida amistosa")
    ana.enter("1234", "Use this secret", after="Draw a secret for me")
    rival.enter("5678", "Usar este número", after="Elegirlo al azar")
    ana.enter("8765")
    rival.enter("1234", "Jugar")
    ana.enter("5678")
    ana.reads("#outcome p", "Phone wins, and the scoring is verified.")
    rival.sees("Gana phone", within="#outcome")
    assert ana.misfits() == rival.misfits() == []

    rival.tap("Revancha")
    ana.sees("phone wants a rematch.")
    ana.tap("Rematch", "Draw a secret for me")
    ana.reads(OURS)
    rival.tap("Elegirlo al azar", "Más", "Abandonar la partida")
    ana.sees("Matches won: phone 1, ana 1.")
    ana.tap("Finish")
    rival.sees("El juego ha terminado en el ordenador.")
    assert computer.wait(PATIENCE) == 0


def test_a_phone_as_a_teammate(peers, scan):
    ana = peers.host("--web", "--team-size", 2, "--digits", 6, "--secret", "908712")
    phone = scan(address(ana, "teammate"))
    phone.page.get_by_label("What should your team call you?").fill("luis")
    phone.tap("Sit down")
    eva = peers.start("eva", "join", ana.address, "--secret", "427135")
    assert eva.expect("match_started")["opponent"]["team"] == ["luis"]
    eva.send("give_up")

    phone.tap("Chat")
    phone.page.get_by_label("Message").fill("try the 7")
    phone.page.keyboard.press("Enter")
    ana.expect("chat", to="team", text="try the 7", **{"from": "luis"})
    phone.tap("Notes", "7 in place 6: no mark")
    assert ana.expect("notes")["notes"] == [{"do": "note", "digit": 7, "place": 6, "mark": "no"}]
    assert phone.misfits() == []
    phone.tap("Board")

    phone.sees("Your team's turn.")
    ana.send("propose", guess="427135")
    phone.button("Copy 427135, which ana proposes").wait_for()
    phone.page.reload()
    phone.tap("Copy 427135, which ana proposes")
    assert phone.misfits() == []
    assert not phone.button("Play").count()
    phone.reads(OURS)
    assert "908712" not in phone.words_heard()
    phone.tap("Propose")
    phone.sees("ana wins, and the scoring is verified.")
    assert eva.finish() == 0
    assert not eva.named("chat")


def test_a_phone_gets_its_seat_back(peers, scan):
    ana, eva = peers.pair(["--web", "--secret", "9087"], ["--secret", "4271"])
    url = (ana.named("web_open") or [ana.expect("web_open")])[0]["url"]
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
    phone.sees("This seat was opened on another phone")
    phone.tap("Use it here")
    other.sees("This seat was opened on another phone")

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
    phone.sees("Scan the code on the computer again.")
    assert [json.loads(message)["refused"] for message in phone.heard] == ["bad_token"]
    phone.page.goto(url)
    phone.sees("Waiting for an opponent…")


def test_a_name_and_a_message_made_of_html_stay_text(peers, scan):
    ana = peers.host("--web", "--secret", "9087")
    phone = scan(address(ana))
    eva = peers.start("eva", "join", ana.address, "--name", MARKUP, "--secret", "4271")
    phone.reads("#score bdi", "ana", MARKUP)
    phone.reads("#second h2", f"Attempts of {MARKUP}")
    phone.tap("Chat")
    eva.send("chat", text="<script>alert(1)</script>" * 20)
    phone.reads("#lines li", MARKUP + "<script>alert(1)</script>" * 20)
    assert phone.misfits() == []
    eva.send("resign")
    phone.sees(f"{MARKUP} resigned, so ana wins")
    assert phone.page.locator("#game img, #game script").count() == 0
    assert phone.misfits() == []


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
        phone.page.get_by_label("Message").fill(text)
        phone.page.keyboard.press("Enter")
        assert ana.expect("chat", text=text)["to"] == "team"

    ana = peers.host("--web", "--team-size", 2, "--secret", "9087")
    phone, luis = scan(address(ana)), scan(address(ana, "teammate"))
    luis.page.get_by_label("What should your team call you?").fill("luis")
    luis.tap("Sit down")
    eva = peers.start("eva", "join", ana.address, "--secret", "4271")
    eva.expect("match_started")
    watcher = peers.start("tv", "watch", ana.address, "--web")
    television = scan(address(watcher, "spectator"))
    television.sees("eva is thinking…")
    phone.tap("Chat")
    write("private1")
    luis.page.close()
    ana.expect("team", members=["ana"])
    phone.reads("#facts li:has-text('Your team')", "Your team: ana.")
    write("private2")
    phone.page.reload()
    phone.tap("Chat")
    write("private3")
    phone.page.get_by_label("Message").fill("hello")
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
    phone.tap("Chat")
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
    phone.sees(words, within="#warning")
    assert phone.misfits() == []
    theirs = scan(address(eva))
    theirs.tap("More")
    theirs.sees(f"My key: {words}")

    phone.tap("Draw a secret for me")
    eva.guess("1234")
    phone.enter("5678")
    phone.page.locator("#warning").wait_for(state="hidden")
    assert "not accepted" in peers.run("ana", "players").stdout
    phone.tap("More", "The words match: accept the new key", "More")
    phone.page.locator("#warning").wait_for(state="hidden")
    assert "not accepted" not in peers.run("ana", "players").stdout
