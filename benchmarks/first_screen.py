"""How long `torosnet` takes to show its main menu, beside an empty Textual app.

    python benchmarks/first_screen.py [RUNS]

Each program is started on a pseudo-terminal of 80×24, in turns, and timed until its words appear.
The target is a ratio of at most 1.5. It needs a POSIX system.
"""

import os
import pty
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

TARGET = 1.5
PATIENCE = 30
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("Nothing here")

Empty().run()
"""
PROGRAMS = {
    "an empty Textual app": (["-c", EMPTY_APP], b"Nothing here"),
    "the main menu": (["-m", "torosnet", "--bind", "127.0.0.1"], b"Create a game"),
}


def seconds_until(words: bytes, arguments: list[str], home: str) -> float:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    environment = os.environ | {"TOROSNET_HOME": home, "LANGUAGE": "en", "TERM": "xterm-256color"}
    # An installed program has its bytecode.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )
    try:
        shown = b""
        while words not in shown:
            if not select.select([ours], [], [], PATIENCE)[0]:
                sys.exit(f"{words!r} never appeared. The last output was: {shown[-300:]!r}")
            shown += os.read(ours, 65536)
        return time.perf_counter() - started
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def main(runs: int) -> int:
    times: dict[str, list[float]] = {name: [] for name in PROGRAMS}
    with tempfile.TemporaryDirectory() as home:
        Path(home, "name.txt").write_text("ana\n")
        for _ in range(1 + runs):
            for name, (arguments, words) in PROGRAMS.items():
                times[name].append(seconds_until(words, arguments, home))
    # The first run of each only warms the caches.
    floor, menu = (taken[1:] for taken in times.values())
    for name, taken in zip(PROGRAMS, (floor, menu), strict=True):
        print(f"{name:<22} median {statistics.median(taken):.3f} s, best {min(taken):.3f} s")
    ratio = statistics.median(ours / empty for ours, empty in zip(menu, floor, strict=True))
    print(f"median ratio of {runs} pairs: {ratio:.2f} (target: at most {TARGET})")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 15))
