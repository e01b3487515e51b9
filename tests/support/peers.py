"""Real torosnet processes, each with a data folder of its own."""

import json
import os
import queue
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from tests.support import forks

ROOT = Path(__file__).parents[2]
TOROSNET = forks.TOROSNET
LOOPBACK = ("--bind", "127.0.0.1")
# Seconds until a process counts as hung. Under Wine, all the processes of two tests share one core.
PATIENCE = 180 if sys.platform == "win32" else 60


@cache
def _validator(part, field, name):
    """For an Event or a Command, with only the kinds that may have this name in this field.

    The schema's other kinds would fail on the name, and trying them all would take most of the
    time of a test.
    """
    import jsonschema

    kinds = json.loads((ROOT / "docs" / "lines.schema.json").read_bytes())["$defs"]
    named = [
        each
        for each in kinds[part]["oneOf"]
        if kinds[each["$ref"].rpartition("/")[2]]["properties"][field]["enum"] == [name]
    ]
    assert named, f"the schema has no {part} called {name}"
    return jsonschema.Draft202012Validator({"$defs": kinds, "oneOf": named})


class Peer:
    """A process that speaks JSON lines. Every line that it prints is held to the schema."""

    def __init__(self, command, home, *, checked=True):
        self.home = home
        self.events = []
        self._checked = checked
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._lines = queue.SimpleQueue()
        self.process = forks.start(
            [str(part) for part in command],
            stderr=self._errors,
            env=os.environ | {"TOROSNET_HOME": str(home)},
        )
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def stderr(self):
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace")

    def send(self, do, **fields):
        command = {"do": do, **fields}
        if self._checked:
            _validator("Command", "do", do).validate(command)
        self.write(json.dumps(command))

    def guess(self, *guesses):
        for guess in guesses:
            self.send("guess", guess=guess)

    def write(self, line):
        self.process.stdin.write((line if isinstance(line, bytes) else line.encode()) + b"\n")
        self.process.stdin.flush()

    def expect(self, name, /, seconds=PATIENCE, **fields):
        """Read on to the next event of this name that has these fields."""
        deadline = time.monotonic() + seconds
        while event := self.next_event(deadline):
            if event["event"] == name and fields.items() <= event.items():
                return event
        raise AssertionError(f"no {name} {fields} after {self.events[-5:]}\n{self.stderr}")

    def finish(self, seconds=PATIENCE):
        """Read to the end, and give the exit status."""
        deadline = time.monotonic() + seconds
        while self.next_event(deadline):
            pass
        status = self.process.wait(max(deadline - time.monotonic(), 1))
        assert f"torosnet{os.sep}" not in self.stderr.partition("Traceback")[2], self.stderr
        return status

    def named(self, name):
        return [event for event in self.events if event["event"] == name]

    @property
    def address(self):
        listening = (self.named("listening") or [self.expect("listening")])[0]
        return f"{listening['addresses'][0]}:{listening['port']}"

    @property
    def outcome(self):
        return self.named("match_over")[-1]

    @property
    def record(self):
        return Path(self.outcome["record"]).read_bytes()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.kill()
        self._errors.close()
        with suppress(OSError):
            self.process.stdin.close()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def next_event(self, deadline):
        try:
            line = self._lines.get(timeout=max(0, deadline - time.monotonic()))
        except queue.Empty:
            return None
        if line is None:
            self._lines.put(None)
            return None
        event = json.loads(line)
        if self._checked:
            _validator("Event", "event", event["event"]).validate(event)
        self.events.append(event)
        return event


class Peers:
    """Starts processes, and ends them all. `who` names both the player and the data folder."""

    def __init__(self, folder, *, checked=True):
        self.folder = Path(folder)
        self._checked = checked
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for peer in self._started:
            peer.close()

    def start(self, who, *arguments, on=None):
        """A --json peer: on loopback, or with the defaults `on` a host of a private LAN."""
        command = [*(on or ()), *TOROSNET, arguments[0], "--json", "--name", who, *arguments[1:]]
        peer = Peer(
            command + list(() if on else LOOPBACK), self.folder / who, checked=self._checked
        )
        self._started.append(peer)
        return peer

    def host(self, *arguments, who="ana"):
        """A host that only its address finds, so that tests cannot meet each other."""
        return self.start(who, "host", "--port", 0, "--no-advertise", *arguments)

    def pair(self, host=(), guest=()):
        ana = self.host(*host)
        return ana, self.start("eva", "join", ana.address, *guest)

    def run(self, who, *arguments, on=(), env=None, **options):
        """Run a command to its end."""
        done = forks.run(
            [*on, *TOROSNET, *map(str, arguments)],
            env=os.environ | {"TOROSNET_HOME": str(self.folder / who)} | (env or {}),
            timeout=PATIENCE,
            **options,
        )
        assert f"torosnet{os.sep}" not in done.stderr.partition("Traceback")[2], done.stderr
        return done
