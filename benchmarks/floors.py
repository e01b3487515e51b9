"""Times each job beside its floor, which is the same job in bare.py or on a smaller input.

Use an idle machine, with no other game on loopback.

python -m benchmarks.floors [ROW...]
"""

import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil

import torosnet
from benchmarks import spectators
from benchmarks.common import COMMAND, fresh_peers, long_match, megabytes, seconds_for
from tests.support.forge import true_answer
from tests.support.peers import LOOPBACK

BARE = (sys.executable, Path(__file__).with_name("bare.py"))


def compare(work, ours, floor, target, runs):
    """Run the two in turns, so that load on the machine affects both alike."""
    mine, least = (
        median(times) for times in zip(*[(ours(), floor()) for _ in range(runs)], strict=True)
    )
    print(
        f"{work:52} {mine * 1000:9.2f} ms {least * 1000:9.2f} ms {mine / least:7.3g}x  target "
        f"{target}"
    )


def seconds_until(text, command, home):
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=home
    ) as process:
        assert any(text in line for line in process.stdout)
        seconds = time.perf_counter() - start
        process.kill()
    return seconds


def home_of(peers, who):
    return os.environ | {"TOROSNET_HOME": str(peers.folder / who), "LANGUAGE": "en"}


def duel_into(path, rounds):
    torosnet.duel(
        torosnet.bot("medium"), torosnet.bot("medium"), torosnet.Rules(rounds=rounds), record=path
    )
    return path


def checks_alone(*records):
    return float(subprocess.check_output([*BARE, "signatures", *records]))


def start_up(peers):
    click = (sys.executable, "-c", "import click")
    compare(
        "--help", lambda: seconds_for(COMMAND, "--help"), lambda: seconds_for(*click), "1.3x", 100
    )


def join(peers):
    def with_a_host(text, *command):
        host = peers.start("ana", "host", "--port", 0)
        host.expect("listening")
        # A responder does not repeat itself within a second of announcing.
        time.sleep(2)
        seconds = seconds_until(text, command, home_of(peers, "eva"))
        host.kill()
        return seconds

    compare(
        "join, to the first prompt",
        lambda: with_a_host(b"Your secret", COMMAND, "join", *LOOPBACK),
        lambda: with_a_host(b"connected", *BARE, "look_up_and_connect"),
        "1.5x, and 1 s",
        9,
    )


def attempts(peers):
    def bare():
        with fresh_peers() as scratch:
            command = [*BARE, "exchange", scratch.folder, "2000"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                seconds = float(
                    subprocess.check_output([*command, server.stdout.readline().strip()])
                )
                server.kill()
        return seconds / 2000

    compare("an attempt, between two processes", lambda: long_match(peers, 20)[0], bare, "1.5x", 9)


def verify(peers):
    record = duel_into(peers.folder / "long.jsonl", 400)
    ours = lambda: seconds_for(COMMAND, "verify", record)  # noqa: E731
    compare(
        "verify of 400 rounds / a process that checks",
        ours,
        lambda: seconds_for(*BARE, "signatures", record),
        "1.3x",
        9,
    )
    compare(
        "verify of 400 rounds / the checks, with no start-up",
        ours,
        lambda: checks_alone(record),
        "1.3x",
        9,
    )


def verify_many(peers):
    records = [duel_into(peers.folder / "many" / f"{number}.jsonl", 1) for number in range(2000)]
    compare(
        "verify of 2,000 records / the checks, on one core",
        lambda: seconds_for(COMMAND, "verify", *records),
        lambda: checks_alone(*records),
        "0.8x",
        5,
    )

    def on_two_cores():
        with ThreadPoolExecutor(2) as pool:
            return max(pool.map(lambda half: checks_alone(*half), (records[::2], records[1::2])))

    # Shared virtual cores give less than twice the work, and that bounds the row above.
    compare(
        "the checks on two cores / on one", on_two_cores, lambda: checks_alone(*records), "-", 3
    )


def growth(peers):
    short, long = (duel_into(peers.folder / f"{rounds}.jsonl", rounds) for rounds in (100, 1000))
    compare(
        "verify of 1,000 rounds / of 100",
        *(lambda r=r: seconds_for(COMMAND, "verify", r) for r in (long, short)),
        "11x",
        3,
    )
    compare(
        "play of 100 rounds / of 10",
        lambda: long_match(peers, 100)[0] * 10_000,
        lambda: long_match(peers, 10)[0] * 1000,
        "11x",
        3,
    )
    compare(
        "an attempt with 30 spectators / with 3",
        lambda: spectators.attempt(30),
        lambda: spectators.attempt(3),
        "11x",
        3,
    )
    for count in (1000, 10_000):
        _store_matches(peers, str(count), count)
    homes = [home_of(peers, who) for who in ("10000", "1000")]
    compare(
        "history of 10,000 matches / of 1,000",
        *(lambda h=h: seconds_for(COMMAND, "history", env=h) for h in homes),
        "instant",
        5,
    )
    resume = [COMMAND, "resume", *LOOPBACK]
    compare(
        "resume among 10,000 matches / among 1,000",
        *(lambda h=h: seconds_until(b"Your secret", resume, h) for h in homes),
        "instant",
        5,
    )


def _store_matches(peers, who, count):
    """One real match that is open, after copies of one that is over."""
    peers.start(who, "play", "--bot", "medium").finish()
    with closing(sqlite3.connect(peers.folder / who / "torosnet.sqlite")) as database, database:
        columns = "side, started, players, rules, arrangement, listed, standing, verdict, winner"
        for _ in range(count - 2):
            copy = database.execute(
                f"INSERT INTO matches (id, {columns}) SELECT lower(hex(randomblob(32))), "
                f"{columns} FROM matches WHERE number = 1"
            )
            database.execute(
                "INSERT INTO entries SELECT ?, place, line FROM entries WHERE match = 1",
                [copy.lastrowid],
            )
    peers.run(who, "play", *LOOPBACK)


def idle(peers):
    def start(who, *arguments):
        command = [COMMAND, *arguments, "--plain", *LOOPBACK]
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=home_of(peers, who)
        )

    with start("ana", "host", "--port", "0") as host, start("eva", "join") as guest:
        assert any(b"Your secret" in line for line in guest.stdout)
        time.sleep(3)
        _report_idle({"a host waiting for a move": host, "a guest waiting for a move": guest})
        host.kill()
        time.sleep(3)
        _report_idle({"a guest whose host is gone": guest})
        guest.kill()


def _report_idle(processes):
    watched = {what: psutil.Process(process.pid) for what, process in processes.items()}
    for process in watched.values():
        process.cpu_percent()
    time.sleep(20)
    for what, process in watched.items():
        print(
            f"{what:52} {process.cpu_percent():.1f}% of a core, {megabytes(process):.0f} MB  "
            f"target 1%, 80 MB"
        )


def board(peers):
    for digits, runs in ((4, 200), (6, 9)):
        start, guess = torosnet.Board(torosnet.Rules(digits)), "123456"[:digits]
        secrets = start.candidates

        def timed(work):
            before = time.perf_counter()
            assert work()
            return time.perf_counter() - before

        def loop(secrets=secrets, guess=guess):
            return sum(true_answer(secret, guess) == (1, 2) for secret in secrets)

        def after(start=start, guess=guess):
            return start.after(guess, bulls=1, cows=2).count

        assert loop() == after()
        compare(
            f"a plain loop / Board.after and count, {digits} digits",
            lambda: timed(loop),
            lambda: timed(after),
            "100x or more",
            runs,
        )


if __name__ == "__main__":
    rows = (start_up, join, attempts, verify, verify_many, growth, idle, board)
    print(f"{'work / floor':52} {'work':>12} {'floor':>12}")
    for row in rows:
        if row.__name__ in (sys.argv[1:] or [row.__name__]):
            with fresh_peers() as started:
                row(started)
