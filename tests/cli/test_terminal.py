"""Plain lines on a real terminal."""

import os
import select
import signal
import subprocess
import time

import pytest

from tests.support.peers import PATIENCE, TOROSNET

termios = pytest.importorskip("termios", reason="needs a POSIX terminal")


class Terminal:
    def __init__(self, *arguments):
        self.ours, self.theirs = os.openpty()
        self.process = subprocess.Popen(
            [*TOROSNET, *arguments, "--plain"],
            stdin=self.theirs,
            stdout=self.theirs,
            stderr=self.theirs,
        )
        self.shown, self._read_to = "", 0

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self.theirs)[3] & termios.ECHO)

    def at(self, text, typed=None):
        deadline = time.monotonic() + PATIENCE
        while (found := self.shown.find(text, self._read_to)) < 0:
            assert time.monotonic() < deadline, self.shown
            if select.select([self.ours], [], [], 0.5)[0]:
                self.shown += os.read(self.ours, 65536).decode(errors="replace")
        self._read_to = found + len(text)
        if typed is not None:
            os.write(self.ours, f"{typed}\n".encode())


@pytest.fixture
def terminal():
    opened = Terminal(
        "play", "--against", "medium", "--name", "ana", "--digits", "6", "--max-attempts", "1"
    )
    yield opened
    opened.process.kill()
    opened.process.wait()
    os.close(opened.ours)
    os.close(opened.theirs)


def test_the_secret_is_masked_and_a_rematch_is_offered(terminal):
    terminal.at("(Enter draws one):", "42 71 59")
    terminal.at("Attempt 1:", "/secret")
    assert "42 71 59" not in terminal.shown and terminal.echoes
    terminal.at("Your secret is 427159.")
    terminal.at("Attempt 1:", "/giveup")
    terminal.at("Play again?", "sí")
    terminal.at("(Enter draws one):", "")
    terminal.at("Attempt 1:", "/resign")
    terminal.at("ana resigned, so medium wins")
    terminal.at("Play again?", "n")
    assert terminal.process.wait(PATIENCE) == 0


def test_ctrl_c_at_the_masked_prompt_restores_the_terminal(terminal):
    terminal.at("(Enter draws one):")
    assert not terminal.echoes
    terminal.process.send_signal(signal.SIGINT)
    terminal.at("torosnet resume")
    assert (terminal.process.wait(PATIENCE), terminal.echoes) == (3, True)
