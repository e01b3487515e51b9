"""What the benchmarks share."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.support.peers import LOOPBACK, Peers

COMMAND = str(Path(sys.executable).with_name("torosnet"))
# Neither secret is ever guessed, so every round lasts its 50 attempts a side.
SECRET = "9876"
MISSES = ("0123", "4501", "2345")


@contextmanager
def fresh_peers():
    with TemporaryDirectory() as folder, Peers(folder, checked=False) as peers:
        yield peers


def seconds_for(*command, **options):
    start = time.perf_counter()
    # With a timeout, the wait would poll, in steps of up to 50 ms.
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True, **options)
    return time.perf_counter() - start


def megabytes(process):
    return psutil.Process(process.pid).memory_info().rss / 1e6


def long_match(peers, rounds, before=lambda address: None):
    """Seconds an attempt between two processes whose moves are piped in, and the record's path."""
    guesses = [{"do": "guess", "guess": MISSES[number % 3]} for number in range(50)]
    one_round = "".join(
        f"{json.dumps(move)}\n" for move in [{"do": "secret", "secret": SECRET}, *guesses]
    )
    (moves := peers.folder / "moves").write_text(one_round * rounds)

    def start(who, *arguments):
        home = os.environ | {"TOROSNET_HOME": str(peers.folder / who)}
        with moves.open() as piped, (peers.folder / f"{who}.out").open("w") as printed:
            command = [COMMAND, *arguments, "--json", *LOOPBACK]
            return subprocess.Popen(command, stdin=piped, stdout=printed, env=home)

    def wait_for(who, event):
        with (peers.folder / f"{who}.out").open("rb") as printed:
            for _ in range(60_000):
                printed.seek(0)
                for line in printed.read(20_000).splitlines(keepends=True):
                    if event in line and line.endswith(b"\n"):
                        return json.loads(line)
                time.sleep(0.002)
        raise TimeoutError(event)

    record = peers.folder / "record.jsonl"
    record.unlink(missing_ok=True)
    processes = [
        start(
            "ana",
            "host",
            "--rounds",
            str(rounds),
            "--port",
            "0",
            "--no-advertise",
            "--record",
            record,
        )
    ]
    try:
        address = f"127.0.0.1:{wait_for('ana', b'listening')['port']}"
        before(address)
        processes.append(start("eva", "join", address))
        wait_for("eva", b"match_started")
        started = time.time()
        assert [process.wait(600) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    return (record.stat().st_mtime - started) / (100 * rounds), record
