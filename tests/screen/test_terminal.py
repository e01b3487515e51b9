"""The real command on a real pseudo-terminal."""

import os
import re
import select
import signal
import subprocess
from contextlib import suppress

import pytest

from tests.support.peers import LOOPBACK, PATIENCE, TOROSNET
from torosnet.store.home import Home

pty = pytest.importorskip("pty", reason="this system has no pseudo-terminals")
termios = pytest.importorskip("termios", reason="this system has no pseudo-terminals")

LEAVE_THE_FULL_SCREEN = "\x1b[?1049l"


class Terminal:
    def __init__(self, *arguments, **environment):
        self.ours, self.theirs = pty.openpty()
        termios.tcsetwinsize(self.theirs, (24, 80))
        self.modes = termios.tcgetattr(self.theirs)
        self.shown = b""
        self.process = subprocess.Popen(
            [*TOROSNET, *arguments, *LOOPBACK],
            stdin=self.theirs,
            stdout=self.theirs,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | environment,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.theirs)
        with suppress(OSError):
            os.close(self.ours)

    def expect(self, words):
        while words.encode() not in self.shown:
            assert select.select([self.ours], [], [], PATIENCE)[0], (words, self.shown[-500:])
            self.shown += os.read(self.ours, 65536)


def test_sigterm_gives_the_terminal_back_and_keeps_the_match():
    with Terminal("play", "--secret", "9035") as terminal:
        terminal.expect("\x1b]2;Your turn · Toros y Vacas\x07")
        terminal.process.terminate()
        terminal.expect("The record is in")
        assert terminal.process.wait(PATIENCE) == 3
        assert termios.tcgetattr(terminal.theirs) == terminal.modes
    assert "torosnet resume" in terminal.shown.decode().partition(LEAVE_THE_FULL_SCREEN)[2]


def test_a_closed_window_ends_the_program_and_keeps_the_match():
    with Terminal("play", "--secret", "9035") as terminal:
        terminal.expect("Your turn.")
        os.close(terminal.ours)
        terminal.ours = -1
        terminal.process.send_signal(signal.SIGHUP)
        assert terminal.process.wait(PATIENCE) >= 0
    home = Home()
    (held,) = home.matches.recent(only_open=True)
    home.close()
    assert any(home.records.glob(f"{held.match[:8]}*"))


def test_no_color_sends_no_colour_and_still_shows_the_cursor():
    Home().remember("name", "ana")
    with Terminal(NO_COLOR="1") as terminal:
        terminal.expect("Past matches")
        os.write(terminal.ours, b"\x03")
        terminal.expect(LEAVE_THE_FULL_SCREEN)
        assert terminal.process.wait(PATIENCE) == 0
    styles = re.findall(r"\x1b\[([\d;]*)m", terminal.shown.decode())
    # Plain, bold, dim, reverse, and the terminal's own two colours.
    assert {"7"} <= set(";".join(styles).split(";")) <= {"0", "1", "2", "7", "39", "49"}
