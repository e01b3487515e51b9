"""Standard input as lines that can be awaited, and a way to hide what is typed."""

import asyncio
import os
import sys
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from threading import Semaphore, Thread

from torosnet.actions import too_long
from torosnet.errors import TorosnetError
from torosnet.store import files
from torosnet.ui.terminal import is_terminal

MAX_LINE = 64 * 1024
_LINES_AHEAD = 256


class Lines:
    """A daemon thread does the reading, since Windows cannot await standard input."""

    def __init__(self) -> None:
        self.is_terminal = is_terminal(sys.stdin)
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._put_back: deque[str] = deque()
        self._room = Semaphore(_LINES_AHEAD)
        self._thread: Thread | None = None

    @property
    def is_in_foreground(self) -> bool:
        """Whether the input is a terminal that we can read without being suspended."""
        if sys.platform != "win32":
            with suppress(OSError):
                return self.is_terminal and os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
        return self.is_terminal

    async def next(self) -> str | None:
        """The next line, or None at the end. One that is too long is cut just past `MAX_LINE`."""
        if self._put_back:
            return self._put_back.popleft()
        if self._thread is None:
            self._thread = Thread(
                target=self._pass_on, args=[asyncio.get_running_loop()], daemon=True
            )
            self._thread.start()
        line = await self._lines.get()
        if line is None:
            self._lines.put_nowait(None)
        self._room.release()
        return line

    async def each(
        self, take: Callable[[str], Awaitable[object]], refuse: Callable[[TorosnetError], None]
    ) -> None:
        """Give each line to `take`, until the input ends. What it cannot take is refused."""
        while (line := await self.next()) is not None:
            try:
                if len(line) > MAX_LINE:
                    raise too_long()
                await take(line)
            except TorosnetError as error:
                refuse(error)
            # Lines that are already waiting would otherwise keep every other task from running.
            await asyncio.sleep(0)

    def put_back(self, lines: Sequence[str]) -> None:
        """Have these lines read again, before any other."""
        self._put_back.extendleft(reversed(lines))

    def _pass_on(self, loop: asyncio.AbstractEventLoop) -> None:
        # The loop may close while we are still reading.
        with suppress(RuntimeError):
            with suppress(OSError):
                for line in _read_lines() if sys.stdin else ():
                    self._room.acquire()
                    loop.call_soon_threadsafe(self._lines.put_nowait, line)
            loop.call_soon_threadsafe(self._lines.put_nowait, None)


def _read_lines() -> Iterator[str]:
    # A stream of our own: Python locks `sys.stdin` as it exits, and a blocked read would hold it.
    with open(_input_descriptor(), "rb", closefd=False) as stream:
        _wait_for_a_key()
        if not stream.peek():
            return
        read_line = partial(files.as_text(stream, "\n").readline, MAX_LINE + 1)
        while line := read_line():
            yield line.rstrip("\r\n") if line.endswith("\n") else line
            while len(line) > MAX_LINE and not line.endswith("\n"):
                line = read_line()
            if not line.endswith("\n"):
                # A terminal would let us read on past its end.
                return
            _wait_for_a_key()


def _input_descriptor() -> int:
    """On Windows, a pipe is moved away from standard input before it is read.

    A library that is being loaded, such as NumPy, examines standard input. Windows would make it
    wait until our read had ended.
    """
    if sys.platform != "win32" or is_terminal(sys.stdin):
        return 0
    private = os.dup(0)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return private


def _wait_for_a_key() -> None:
    """Older Windows consoles decide whether to echo when a read starts, so it starts late."""
    if sys.platform == "win32" and is_terminal(sys.stdin):
        import msvcrt

        while not msvcrt.kbhit():
            time.sleep(0.02)


def set_echo(is_on: bool, *, discard: bool = False) -> None:
    """With `discard`, a half-typed line is dropped. Windows keeps it."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        console, mode, echo = msvcrt.get_osfhandle(0), ctypes.c_ulong(), 0x4
        ctypes.windll.kernel32.GetConsoleMode(console, ctypes.byref(mode))
        ctypes.windll.kernel32.SetConsoleMode(
            console, mode.value | echo if is_on else mode.value & ~echo
        )
    else:
        import termios

        # The terminal may already be gone.
        with suppress(termios.error):
            modes = termios.tcgetattr(0)
            modes[3] = modes[3] | termios.ECHO if is_on else modes[3] & ~termios.ECHO
            termios.tcsetattr(0, termios.TCSANOW, modes)
            if discard:
                termios.tcflush(0, termios.TCIFLUSH)
