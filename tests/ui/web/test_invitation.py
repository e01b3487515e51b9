"""The QR code is decoded from what a terminal would paint."""

import asyncio
import io
import re
import subprocess
import sys
from contextlib import closing
from subprocess import DEVNULL, PIPE

import pytest
import zxingcpp
from PIL import Image, ImageDraw

from tests.support.parties import ScriptedPhone
from tests.support.peers import LOOPBACK, TOROSNET
from tests.ui.web.phone import join_by_phone
from torosnet.events import WebOpen
from torosnet.store.data_dir import DataDir
from torosnet.ui import output
from torosnet.ui.web import invitation
from torosnet.ui.web.server import TOKEN_ALPHABET, TOKEN_LENGTH

LONGEST = f"http://192.168.100.200:54321/#{TOKEN_ALPHABET[:TOKEN_LENGTH]}"
EVENT = WebOpen(LONGEST, ("http://10.0.0.7:54321/#other",), "captain")
BLACK, WHITE = 0, 255
DARK, LIGHT = (WHITE, BLACK), (BLACK, WHITE)


def scanned(printed, theme, *, try_invert=False):
    """The codes in a picture of a terminal whose own (ink, paper) is `theme`."""
    lines = printed.splitlines()
    picture = Image.new("L", (90 * 6, (len(lines) + 2) * 12), theme[1])
    paint = ImageDraw.Draw(picture).rectangle
    for y, line in enumerate(lines, 1):
        ink, paper = LIGHT if line.startswith("\x1b[38;5;16;48;5;231m") else theme
        for x, character in enumerate(re.sub(r"\x1b\[[\d;]*m", "", line), 1):
            for half, blocks in enumerate(("▀█", "▄█")):
                top = y * 12 + half * 6
                paint((x * 6, top, x * 6 + 5, top + 5), ink if character in blocks else paper)
    return [code.text for code in zxingcpp.read_barcodes(picture, try_invert=try_invert)]


@pytest.fixture
def printed(monkeypatch):
    def on(*, terminal=True, encoding="utf-8", **environment):
        stream = io.TextIOWrapper(io.BytesIO(), encoding)
        stream.isatty = lambda: terminal
        usual = {"COLUMNS": "80", "TERM": "xterm", "NO_COLOR": "", "WT_SESSION": "1"}
        with monkeypatch.context() as patch:
            for name, value in (usual | environment).items():
                patch.setenv(name, value)
            patch.setattr(sys, "stdout", stream)
            output.say(*invitation.lines(EVENT))
        return stream.buffer.getvalue().decode(encoding)

    return on


def test_the_code_that_a_command_prints_holds_its_address(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    command = [*TOROSNET, "play", "--against", "phone", *LOOPBACK]
    with subprocess.Popen(command, stdin=DEVNULL, stdout=PIPE, encoding="utf-8") as computer:
        try:
            url = next(line.strip() for line in computer.stdout if "http://" in line)
            # Once the phone has joined, the computer needs a secret, and its input has ended.
            asyncio.run(join_by_phone(url))
            rest = computer.stdout.read()
        finally:
            computer.kill()
    assert scanned(rest, DARK) == [url]
    assert "Only this computer can open it." in rest


async def refusal_of(url, name):
    async with ScriptedPhone(url, name) as phone:
        return await phone.refusal(), phone.state["message"]


def test_a_phone_is_not_left_waiting_for_a_yes_that_nobody_can_type(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    with closing(DataDir()) as data_dir:
        data_dir.local_players.named("Eva")
    command = [*TOROSNET, "play", "--against", "phone", "--web", "--name", "Ana", *LOOPBACK]
    with subprocess.Popen(command, stdin=DEVNULL, stdout=PIPE, encoding="utf-8") as computer:
        try:
            urls = (line.strip() for line in computer.stdout if "http://" in line)
            _ours, theirs = next(urls), next(urls)
            code, said = asyncio.run(refusal_of(theirs, "Eva"))
        finally:
            computer.kill()
    assert code == "name_taken" and "not reading its keyboard" in said


@pytest.mark.parametrize("theme", [DARK, LIGHT])
def test_in_colour_it_scans_on_any_terminal(printed, theme):
    assert scanned(printed(), theme) == [LONGEST]


@pytest.mark.parametrize(
    "how",
    [{"terminal": False}, {"NO_COLOR": "1"}, {"TERM": "dumb"}, {"COLUMNS": "40"}],
    ids=str,
)
def test_without_colour_it_scans_on_dark_and_is_a_negative_on_light(printed, how):
    text = printed(**how)
    assert "\x1b" not in text
    assert scanned(text, DARK) == scanned(text, LIGHT, try_invert=True) == [LONGEST]


@pytest.mark.parametrize("how", [{"encoding": "cp1252"}, {"COLUMNS": "30"}], ids=str)
def test_where_it_cannot_be_drawn_the_addresses_are_enough(printed, how):
    text = printed(**how)
    assert text.isascii()
    assert "Scan" not in text
    assert {EVENT.url, *EVENT.others} <= set(text.splitlines())


def test_the_full_screen_gets_a_small_code_in_dark_blocks():
    rows = invitation.qr(LONGEST)
    assert (len(rows[0]), len(rows)) == (33, 17)
    assert scanned("\n".join(rows), LIGHT) == [LONGEST]
    assert len(set(TOKEN_ALPHABET)) ** TOKEN_LENGTH >= 2**96
