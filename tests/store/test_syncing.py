"""Writes share their waits for the disk, and nothing leaves a party before it is saved."""

import asyncio
import errno
import os
import threading
import time
from contextlib import asynccontextmanager, closing

import pytest

from tests.support.parties import ScriptedPhone, address_of, answered, changed_program
from tests.support.peers import PATIENCE
from torosnet.errors import StorageError
from torosnet.runtime.party.synced_link import after_syncing
from torosnet.store import database, files, syncing

# Seconds in which something that was not held back would have arrived.
A_WHILE = 0.5
GUESS = "123456"
# While the file `stuck` exists, a sync waits. It then fails if `broken` does.
SLOW_DISK = """
import errno, pathlib, time
from torosnet.store import files, syncing
folder, sync = pathlib.Path({folder!r}), syncing._sync
def slowly(path):
    for _ in range(6000):
        if not (folder / "stuck").exists():
            break
        (folder / "waiting").touch()
        time.sleep(0.01)
    if (folder / "broken").exists():
        with files.reporting(path):
            raise OSError(errno.EIO, "Input/output error")
    sync(path)
syncing._sync = slowly
"""


class Disk:
    """Notes each sync, and holds it up while it is not `free`."""

    def __init__(self):
        self.synced, self.free, self.is_broken = [], threading.Event(), False
        self.free.set()

    def sync(self, path):
        self.synced.append(path)
        assert self.free.wait(PATIENCE)
        if self.is_broken:
            with files.reporting(path):
                raise OSError(errno.EIO, os.strerror(errno.EIO))


class Wire(list):
    send = list.append

    def hang_up(self):
        self.append("hung up")


@pytest.fixture
def disk(monkeypatch):
    disk = Disk()
    monkeypatch.setattr(syncing, "_sync", disk.sync)
    yield disk
    disk.free.set()


@pytest.fixture
def store(tmp_path):
    """A syncer, a way to commit, and the database's log."""
    path = tmp_path / "test.sqlite"
    with closing(database.connect(path)) as connection:
        connection.execute("CREATE TABLE numbers (n)")

        def commit():
            with connection:
                connection.execute("INSERT INTO numbers VALUES (1)")

        yield syncing.Syncer(connection, path), commit, database.log_of(path)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


async def test_many_writes_share_one_sync_of_each_file(disk, store, tmp_path):
    syncer, commit, log = store
    with syncer.in_use():
        for _ in range(50):
            commit()
            files.append(tmp_path / "lines", b"line\n")
        await asyncio.gather(*(syncer.synced() for _ in range(50)))
        await syncer.synced()
        assert sorted(disk.synced) == sorted([log, tmp_path / "lines"])


async def test_what_is_written_during_a_sync_waits_for_the_next(disk, store):
    syncer, commit, log = store
    with syncer.in_use():
        disk.free.clear()
        waiting = []
        for _ in range(10):
            commit()
            waiting.append(asyncio.create_task(syncer.synced()))
            await until(lambda: disk.synced)
            await asyncio.sleep(0)
        assert not any(each.done() for each in waiting)
        # A phone that goes takes nobody else's sync with it.
        waiting.pop(1).cancel()
        disk.free.set()
        await waiting[-1]
        assert disk.synced == [log, log]
        await asyncio.gather(*waiting)


async def test_a_link_sends_in_order_once_the_sync_has_returned(disk, store):
    (syncer, commit, _), wire = store, Wire()
    with syncer.in_use():
        async with after_syncing(wire, syncer.synced) as link:
            disk.free.clear()
            commit()
            link.send(b"first")
            await asyncio.sleep(0.05)
            link.send(b"second")
            assert wire == []
            disk.free.set()
    assert wire == [b"first", b"second", "hung up"]


async def test_after_a_failed_sync_nothing_is_sent_though_the_disk_recovers(disk, store):
    syncer, commit, _ = store
    with syncer.in_use():
        for disk.is_broken in (True, False):
            wire = Wire()
            with pytest.raises(StorageError):
                async with after_syncing(wire, syncer.synced) as link:
                    commit()
                    link.send(b"answer")
            assert wire == ["hung up"]


@asynccontextmanager
async def guesses_on_a_stuck_disk(peers, folder):
    """The party, a phone and a computer. Each has guessed, and neither has been answered."""
    flags = ("--race", 1, "--players", 2, "--digits", 6, "--port", 0)
    change = SLOW_DISK.format(folder=str(folder))
    with changed_program(peers, change, "casa", "party", *flags) as party:
        opened = party.expect("party_open")
        eva = peers.start("eva", "enter", address_of(opened))
        async with ScriptedPhone(opened["url"], "Ana") as ana:
            await ana.asked_for("propose")
            eva.expect("your_turn")
            (folder / "stuck").touch()
            await ana.act("propose", guess=GUESS)
            eva.guess(GUESS)
            await until((folder / "waiting").exists)
            with pytest.raises(TimeoutError):
                await ana.until(answered, A_WHILE)
            while eva.next_event(time.monotonic() + 0.1):
                pass
            assert len(eva.named("your_turn")) == 1
            yield party, ana, eva


@pytest.mark.slow
async def test_no_phone_or_computer_is_answered_before_the_answer_is_saved(peers, tmp_path):
    async with guesses_on_a_stuck_disk(peers, tmp_path) as (_, ana, eva):
        (tmp_path / "stuck").unlink()
        await ana.until(answered)
        eva.expect("your_turn", attempt=2)


@pytest.mark.slow
async def test_a_failed_sync_stops_the_party_and_answers_nobody(peers, tmp_path):
    async with guesses_on_a_stuck_disk(peers, tmp_path) as (party, ana, eva):
        (tmp_path / "broken").touch()
        (tmp_path / "stuck").unlink()
        assert await asyncio.to_thread(party.finish) == StorageError.exit_code
        assert "Input/output error" in str(party.events) + party.stderr
        with pytest.raises(TimeoutError):
            await ana.until(answered, A_WHILE)
        eva.expect("paused")
        assert len(eva.named("your_turn")) == 1
