"""A real process on a real pseudo-terminal of 80 by 24."""

import os
import select
import subprocess
import time
from contextlib import suppress

from tests.support.peers import LOOPBACK, PATIENCE, TOROSNET
from tests.support.windows import IS_WINDOWS, skip_on_windows

if not IS_WINDOWS:
    import termios


class Terminal:
    def __init__(self, *arguments, program=TOROSNET, **environment):
        skip_on_windows("Windows has no pseudo-terminals")
        self.ours, self.theirs = os.openpty()
        termios.tcsetwinsize(self.theirs, (24, 80))
        self._modes = termios.tcgetattr(self.theirs)
        self.shown, self._read_to = b"", 0
        self.process = subprocess.Popen(
            [*program, *arguments, *LOOPBACK],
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

    @property
    def is_as_it_was(self):
        return termios.tcgetattr(self.theirs) == self._modes

    def expect(self, words, then=""):
        """Wait for these words to be shown, after the last that were expected; then type."""
        deadline = time.monotonic() + PATIENCE
        while (found := self.shown.find(words.encode(), self._read_to)) < 0:
            assert time.monotonic() < deadline, (words, self.shown[-500:])
            if select.select([self.ours], [], [], 0.5)[0]:
                self.shown += os.read(self.ours, 65536)
        self._read_to = found + len(words.encode())
        os.write(self.ours, then.encode())
