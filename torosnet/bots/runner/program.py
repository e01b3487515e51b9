"""A bot in a process of its own, which speaks JSON lines. It is started afresh after a fault."""

import errno
import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent import futures
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue, SimpleQueue
from threading import Event
from typing import Any

import msgspec
from msgspec.structs import replace

from torosnet import clock, events
from torosnet.bots.runner import bot
from torosnet.bots.runner.bot import Bot, OutputLog
from torosnet.bots.runner.process_group import ProcessGroup
from torosnet.core.board import Board
from torosnet.engine.messages import MAX_MESSAGE_BYTES
from torosnet.errors import N_, BotError
from torosnet.threads import in_thread

LOAD_TIME = 60.0
EXIT_TIME = 0.3


class ProcessOptions(msgspec.Struct, frozen=True):
    """How a bot's process is run."""

    # Receives the bot's standard error. Without a log, that goes to our own.
    log: OutputLog | None = None
    # Once it is set, nothing waits for the bot any longer.
    stopping: Event | None = None
    load_time: float = LOAD_TIME
    # The working directory, if it is not ours.
    folder: str | None = None


class _Process:
    """A running program. Threads do its I/O, so one that neither reads nor writes blocks nobody."""

    def __init__(self, command: list[str], options: ProcessOptions) -> None:
        self._options = options
        stderr = subprocess.PIPE if options.log else None
        self._group = ProcessGroup(command, options.folder, stderr)
        self._popen = self._group.leader
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._outbox: Queue[bytes] = Queue(maxsize=64)
        self._is_stopped = False
        in_thread(self._write)
        in_thread(self._read)
        self._logging = [in_thread(self._log)] if options.log else []

    def tell(self, event: events.Event) -> None:
        self._inbox.put(msgspec.json.encode(event) + b"\n")

    def commands(self, seconds: float) -> Iterator[dict[str, Any]]:
        """The commands that the program writes within this time."""
        for wait in clock.waits(seconds):
            if self._options.stopping and self._options.stopping.is_set():
                return
            try:
                line = self._outbox.get(timeout=wait)
            except Empty:
                continue
            if not line:
                with suppress(subprocess.TimeoutExpired):
                    self._popen.wait(EXIT_TIME)
                raise bot.exited(self._popen.returncode)
            if not line.isspace():
                yield _command_in(line)

    def stop(self, grace: float = 0) -> None:
        self._is_stopped = True
        self._inbox.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(grace)
        self._group.kill()
        # Make room, in case the reader is waiting to add a line.
        with suppress(Empty):
            self._outbox.get_nowait()
        # Its last output, such as a traceback, belongs in the log before the fault.
        futures.wait(self._logging, EXIT_TIME)

    def _write(self) -> None:
        assert self._popen.stdin
        with suppress(OSError), self._popen.stdin as pipe:
            while line := self._inbox.get():
                pipe.write(line)
                pipe.flush()

    def _read(self) -> None:
        assert self._popen.stdout
        with self._popen.stdout as pipe:
            while not self._is_stopped:
                self._outbox.put(line := pipe.readline(MAX_MESSAGE_BYTES))
                if not line:
                    break

    def _log(self) -> None:
        assert self._popen.stderr and self._options.log
        with self._popen.stderr as pipe:
            while data := os.read(pipe.fileno(), MAX_MESSAGE_BYTES):
                self._options.log.add(data)


def _command_in(line: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(command := json.loads(line), dict):
            return command
    raise bot.not_a_command(line.decode(errors="replace").strip())


class ProgramBot(Bot):
    """A bot that is a program. One that `says_ready` writes a first line when it has loaded."""

    def __init__(
        self, command: list[str], name: str, options: ProcessOptions, *, says_ready: bool = False
    ) -> None:
        self._options = options
        self._command, self._name, self._says_ready = command, name, says_ready
        self._started: events.MatchStarted | None = None
        self._process: _Process | None = self._start()

    def hear(self, event: events.Event) -> None:
        """Pass on the events that a bot may use, with its own side's secret removed from them."""
        side = self._started.side if self._started else None
        match event:
            case events.MatchStarted():
                self._started = event
            case events.RoundOver():
                secrets = {
                    owner: secret for owner, secret in event.secrets.items() if owner != side
                }
                event = replace(event, secrets=secrets)
            case events.MatchOver():
                event = replace(event, record=None, findings=())
            case events.Answer() if event.guesser == side:
                pass
            case _:
                return
        if self._process:
            self._process.tell(event)

    def close(self) -> None:
        self._stop(EXIT_TIME)

    def _think(self, board: Board, seconds: float) -> str | None:
        process = self._process = self._process or self._start()
        process.tell(events.YourTurn(board.round, len(board.history) + 1, board.history))
        try:
            for command in process.commands(seconds):
                match command:
                    case {"do": "guess" | "propose", "guess": str(guess)}:
                        return guess
                    case {"do": "give_up"}:
                        return None
                    case {"do": "fail", "cause": str(cause)}:
                        raise bot.crashed(cause)
                    case {"do": "secret" | "chat"}:
                        continue
                    case {"do": "guess", "guess": guess}:
                        raise bot.not_a_string(guess)
                    case _:
                        raise bot.not_a_command(json.dumps(command))
            raise bot.too_slow(seconds)
        except BotError:
            # Stop it, or a late reply would be taken for its next move.
            self._stop()
            raise

    def _start(self) -> _Process:
        try:
            process = _Process(self._command, self._options)
        except (OSError, ValueError) as error:
            raise _cannot_start(self._name, self._command, self._options.folder, error) from error
        if self._says_ready:
            try:
                self._wait_until_ready(process)
            except BaseException:
                process.stop()
                raise
        if self._started:
            process.tell(self._started)
        return process

    def _wait_until_ready(self, process: _Process) -> None:
        seconds = self._options.load_time
        try:
            first = next(process.commands(seconds), None)
        except BotError as fault:
            said = N_("The bot {bot} ended while it was loading ({detail}). Run it by itself.")
            detail = " ".join(fault.details.values())
            raise BotError("bot_not_loaded", said, bot=self._name, detail=detail) from None
        if first is None:
            said = N_(
                "The bot {bot} was still loading after {seconds} s. "
                "Look for a loop outside its functions."
            )
            raise BotError("bot_not_loaded", said, bot=self._name, seconds=f"{seconds:g}")
        if cause := first.get("cause"):
            raise _cannot_load(self._name, cause[:300])

    def _stop(self, grace: float = 0) -> None:
        process, self._process = self._process, None
        if process:
            process.stop(grace)


def from_command(line: str, options: ProcessOptions) -> ProgramBot:
    try:
        # A backslash is part of a path on Windows, not an escape.
        command = shlex.split(line.replace("\\", "\\\\") if sys.platform == "win32" else line)
    except ValueError as error:
        raise _cannot_load(f"exec:{line}", error) from error
    return ProgramBot(command or [""], f"exec:{line}", options)


def from_python(
    name: str, file: str, function: str, seed: int | None, options: ProcessOptions
) -> ProgramBot:
    """`python_file.main` says what `file` and `function` may be."""
    # In a bundled executable, `sys.executable` is torosnet itself and not Python. It accepts these
    # same arguments.
    python = [sys.executable, "-P", "-m", "torosnet.bots.runner.python_file"]
    return ProgramBot([*python, file, function, json.dumps(seed)], name, options, says_ready=True)


def _cannot_start(name: str, command: list[str], folder: str | None, error: Exception) -> BotError:
    """The system says "no such file" for several faults, so find out which this is."""
    here = Path(folder or "")
    program = shutil.which(command[0]) or here / command[0]
    starts = (" ".join(command[:end]) for end in range(2, len(command) + 1))
    first_line = b""
    with suppress(OSError, ValueError), Path(program).open("rb") as file:
        first_line = file.readline(256)
    number, detail = getattr(error, "errno", None), command[0]
    if not os.path.isdir(here):
        said, detail = N_("The bot {bot} ran in {detail}, which is gone. Put it back."), str(here)
    elif spaced := next((path for path in starts if os.path.isfile(here / path)), None):
        said = N_("The path of the bot {bot} has a space. Write it so: \"exec:'{detail}'\"")
        detail = spaced
    elif first_line.startswith(b"#!") and first_line.endswith(b"\r\n"):
        said = N_("The bot {bot} has Windows line endings. Save {detail} with LF endings.")
    elif first_line.startswith(b"#!") and number == errno.ENOENT:
        said = N_("The bot {bot} needs {detail}, which is not installed. Mend its #! line.")
        detail = first_line[2:].decode(errors="replace").strip()
    elif first_line and number == errno.EACCES:
        said = N_("The bot {bot} may not be run. Allow it with: chmod +x {detail}")
    elif number == errno.ENOEXEC:
        said = N_("The bot {bot} is no program. Start {detail} with a #! line, in plain UTF-8.")
    elif first_line and not os.path.dirname(command[0]) and number == errno.ENOENT:  # noqa: PTH120
        said = N_("The bot {bot} is in this folder, so write it as: exec:./{detail}")
    elif number == errno.ENOENT and detail and not os.path.dirname(detail):  # noqa: PTH120
        said = N_("The bot {bot} needs {detail}, which is not installed, or is not in the PATH.")
    else:
        return _cannot_load(name, getattr(error, "strerror", error))
    return BotError("bot_not_loaded", said, bot=name, detail=detail)


def _cannot_load(name: str, cause: object) -> BotError:
    return BotError(
        "bot_not_loaded",
        N_("Cannot load the bot {bot}: {cause}. Mend it, and try again."),
        bot=name,
        cause=cause,
    )
