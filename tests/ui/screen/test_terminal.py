"""The real command on a real pseudo-terminal."""

import os
import re
import signal

import pytest

from tests.support.peers import PATIENCE
from tests.support.terminal import Terminal
from torosnet.store import preferences
from torosnet.store.data_dir import DataDir

LEAVE_THE_FULL_SCREEN = "\x1b[?1049l"


@pytest.mark.slow
def test_sigterm_gives_the_terminal_back_and_keeps_the_match():
    with Terminal("play", "--secret", "9035") as terminal:
        terminal.expect("\x1b]2;Your turn · Toros y Vacas\x07")
        terminal.process.terminate()
        terminal.expect("The record is in")
        assert terminal.process.wait(PATIENCE) == 3
        assert terminal.is_as_it_was
    assert "torosnet resume" in terminal.shown.decode().partition(LEAVE_THE_FULL_SCREEN)[2]


@pytest.mark.slow
def test_a_closed_window_ends_the_program_and_keeps_the_match():
    with Terminal("play", "--secret", "9035") as terminal:
        terminal.expect("Your turn.")
        os.close(terminal.ours)
        terminal.ours = -1
        terminal.process.send_signal(signal.SIGHUP)
        assert terminal.process.wait(PATIENCE) >= 0
    data_dir = DataDir()
    (held,) = data_dir.matches.recent(only_open=True)
    data_dir.close()
    assert any(data_dir.records.glob(f"{held.match[:8]}*"))


def test_no_color_sends_no_colour_and_still_shows_the_cursor():
    preferences.remember("name", "ana")
    with Terminal(NO_COLOR="1") as terminal:
        terminal.expect("Past matches")
        os.write(terminal.ours, b"\x03")
        terminal.expect(LEAVE_THE_FULL_SCREEN)
        assert terminal.process.wait(PATIENCE) == 0
    styles = re.findall(r"\x1b\[([\d;]*)m", terminal.shown.decode())
    # Plain, bold, dim, reverse, and the terminal's own two colours.
    assert {"7"} <= set(";".join(styles).split(";")) <= {"0", "1", "2", "7", "39", "49"}


def test_a_byte_that_is_not_utf_8_is_only_a_stray_key():
    with Terminal("play", "--secret", "9035") as terminal:
        terminal.expect("Your turn.")
        os.write(terminal.ours, b"\xf1\xf1123\r")
        terminal.expect("Type 4 digits, not 3.")
