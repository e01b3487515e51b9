"""A bot in a process of its own, which speaks JSON lines. It is started afresh after a fault."""

import json
import os
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from queue import Empty, Queue, SimpleQueue
from time import monotonic
from typing import Any

import msgspec
from msgspec.structs import replace

from torosnet.bots import runner
from torosnet.core.board import Board
from torosnet.errors import N_, BotError
from torosnet.side import events
from torosnet.side.messages import MAX_MESSAGE_BYTES
from torosnet.threads import in_thread

LOAD_TIME = 60.0
EXIT_TIME = 0.3


class _Process:
    """Threads do its I/O, so a program that neither reads nor writes blocks nobody."""

    def __init__(self, command: list[str]) -> None:
        # In a group of its own, it does not get our Ctrl-C, and its children end with it.
        apart: dict[str, Any]
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        else:
            apart = {"start_new_session": True}
        self._popen = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **apart
        )
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._outbox: Queue[bytes] = Queue(maxsize=64)
        self._is_stopped = False
        in_thread(self._write)
        in_thread(self._read)

    def tell(self, event: events.Event) -> None:
        self._inbox.put(msgspec.json.encode(event) + b"\n")

    def next_command(self, deadline: float) -> dict[str, Any]:
        """Raises `Empty` at the deadline."""
        while (line := self._outbox.get(timeout=max(0, deadline - monotonic()))).isspace():
            if monotonic() > deadline:
                raise Empty
        if not line:
            with suppress(subprocess.TimeoutExpired):
                self._popen.wait(EXIT_TIME)
            raise runner.crashed(f"exit status {self._popen.returncode}")
        with suppress(ValueError, RecursionError):
            if isinstance(command := json.loads(line), dict):
                return command
        raise runner.not_a_command(line.decode(errors="replace").strip())

    def stop(self, grace: float = 0) -> None:
        self._is_stopped = True
        self._inbox.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(grace)
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.kill()
        self._popen.wait()
        # Make room, in case the reader is waiting to add a line.
        with suppress(Empty):
            self._outbox.get_nowait()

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


class ProgramBot(runner.Bot):
    def __init__(self, command: list[str], name: str, *, says_ready: bool = False) -> None:
        self._command, self._name, self._says_ready = command, name, says_ready
        self._started: events.MatchStarted | None = None
        self._process: _Process | None = self._start()

    def hear(self, event: events.Event) -> None:
        """Pass on what a bot may use. Nothing here holds its own side's secret."""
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
        deadline = monotonic() + seconds
        try:
            while monotonic() < deadline:
                match process.next_command(deadline):
                    case {"do": "guess" | "propose", "guess": str(guess)}:
                        return guess
                    case {"do": "give_up"}:
                        return None
                    case {"do": "fail", "cause": str(cause)}:
                        raise runner.crashed(cause)
                    case {"do": "secret" | "chat"}:
                        continue
                    case {"do": "guess", "guess": guess}:
                        raise runner.not_a_string(guess)
                    case command:
                        raise runner.not_a_command(json.dumps(command))
            raise Empty
        except (Empty, BotError) as fault:
            # Whatever it says next would answer the wrong question.
            self._stop()
            raise runner.too_slow(seconds) if isinstance(fault, Empty) else fault from None

    def _start(self) -> _Process:
        try:
            process = _Process(self._command)
        except (OSError, ValueError) as error:
            raise _cannot_load(self._name, getattr(error, "strerror", error)) from error
        if self._says_ready:
            try:
                cause = process.next_command(monotonic() + LOAD_TIME).get("cause")
            except (Empty, BotError) as fault:
                cause = fault.details.get("cause") if isinstance(fault, BotError) else "timeout"
            if cause:
                process.stop()
                raise _cannot_load(self._name, cause)
        if self._started:
            process.tell(self._started)
        return process

    def _stop(self, grace: float = 0) -> None:
        process, self._process = self._process, None
        if process:
            process.stop(grace)


def from_command(line: str) -> ProgramBot:
    try:
        # A backslash is part of a path on Windows, not an escape.
        command = shlex.split(line.replace("\\", "\\\\") if sys.platform == "win32" else line)
    except ValueError as error:
        raise _cannot_load(f"exec:{line}", error) from error
    return ProgramBot(command or [""], f"exec:{line}")


def from_file(file: str, function: str, seed: int | None) -> ProgramBot:
    command = [sys.executable, "-P", "-m", "torosnet.bots.script", file, function, json.dumps(seed)]
    return ProgramBot(command, f"{file}:{function}", says_ready=True)


def _cannot_load(name: str, cause: object) -> BotError:
    return BotError(
        "bot_not_loaded",
        N_("Cannot load the bot {bot}: {cause}. Mend it, and try again."),
        bot=name,
        cause=cause,
    )
