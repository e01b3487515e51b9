"""A data folder that is damaged, restored, full or read-only, as the commands meet it."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import torosnet
from tests.support import damage
from tests.support.lan import needs_root
from tests.support.peers import LOOPBACK, PATIENCE, TOROSNET
from tests.support.windows import IS_WINE, linux_only
from torosnet.store.data_dir import DataDir
from torosnet.store.repair import repair

BOTS = ("--bot", "medium", *LOOPBACK)


def edit(folder, statement):
    with closing(sqlite3.connect(folder / "torosnet.sqlite")) as database, database:
        assert database.execute(statement).rowcount


def history(peers, who="ana"):
    return json.loads(peers.run(who, "history", "--json").stdout)


def play_one(peers, who="ana"):
    assert peers.run(who, "play", "--against", "easy", *BOTS).returncode == 0


def stop_in_mid_round(peers, *flags):
    """Ana keeps 4271, and both have made one attempt."""
    pair = peers.pair(["--secret", "4271", *flags], ["--secret", "9305"])
    for peer in pair:
        peer.guess("1234")
    pair[1].expect("your_turn", attempt=2)
    for peer in pair:
        peer.send("quit")
        assert peer.finish() == 3


def finish(peers):
    host = peers.start("ana", "resume", "--port", 0, "--bot", "medium")
    guest = peers.start("eva", "resume", "--address", host.address, "--bot", "medium")
    assert (host.finish(), guest.finish()) == (0, 0)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.slow
def test_a_damaged_secret_blames_nobody_and_is_repaired(peers):
    stop_in_mid_round(peers)
    edit(peers.folder / "ana", "UPDATE openings SET secret = '4270'")
    refused = peers.run("ana", "resume", *BOTS)
    assert refused.returncode == 2 and "This match is damaged" in refused.stderr
    assert peers.run("ana", "repair").returncode == 0
    finish(peers)


def test_a_match_whose_salt_is_lost_can_be_left_without_blame(peers):
    stop_in_mid_round(peers)
    edit(peers.folder / "ana", "UPDATE openings SET salt = 'lost'")
    assert "is lost. End it with: torosnet leave" in peers.run("ana", "repair").stdout
    assert peers.run("ana", "leave", *LOOPBACK).returncode == 3


@pytest.mark.slow
def test_leaving_from_a_restored_backup_keeps_the_finished_record(peers, tmp_path):
    stop_in_mid_round(peers, "--record", mine := tmp_path / "mine.jsonl")
    shutil.copytree(tmp_path / "ana", tmp_path / "backup")
    finish(peers)
    finished = mine.read_bytes()
    shutil.rmtree(tmp_path / "ana")
    shutil.copytree(tmp_path / "backup", tmp_path / "ana")
    assert peers.run("ana", "export", "last").stdout.encode() == finished
    assert peers.run("ana", "leave", *LOOPBACK).returncode == 0
    assert mine.read_bytes() == finished


def test_a_record_of_another_match_is_kept_beside_the_new_one(peers, tmp_path):
    for _ in range(2):
        peers.run("ana", "play", "--record", tmp_path / "mine.jsonl", *BOTS)
    kept = [torosnet.verify(tmp_path / name) for name in ("mine.jsonl", "mine.old1.jsonl")]
    assert [(each.match, each.verdict) for each in kept] == [
        (row["match"], "verified") for row in history(peers)
    ]


@pytest.mark.parametrize("has_log", [True, False], ids=["whole", "without its log"])
@pytest.mark.slow
@pytest.mark.system
def test_a_backup_copied_over_a_folder_after_a_crash_loses_none_of_its_matches(peers, has_log):
    home, backup = peers.folder / "ana", peers.folder / "backup"
    play_one(peers)
    backed_up = history(peers)
    shutil.copytree(home, backup)
    if not has_log:
        (backup / "torosnet.sqlite-wal").unlink()
    for _ in range(2):
        play_one(peers)
    crashed = peers.start("ana", "play")
    crashed.expect("need_secret")
    crashed.kill()
    shutil.copytree(backup, home, dirs_exist_ok=True)
    if not has_log:
        assert "torosnet repair" in peers.run("ana", "history").stderr
        assert peers.run("ana", "repair").returncode == 0
    assert history(peers)[-1:] == backed_up
    play_one(peers)


@pytest.mark.parametrize("column", ["rules", "players", "started", "arrangement", "side"])
@pytest.mark.slow
def test_a_damaged_row_costs_only_its_match(peers, column):
    play_one(peers)
    stop_in_mid_round(peers)
    latest, earlier = history(peers)
    newest = "(SELECT max(number) FROM matches)"
    edit(
        peers.folder / "ana",
        f"UPDATE matches SET {column} = 'x' || {column} WHERE number = {newest}",
    )
    assert history(peers) == [earlier]
    for command in (["history"], ["export", "last"], ["resume", *LOOPBACK]):
        assert f"damaged: {latest['match'][:8]}" in peers.run("ana", *command).stderr
    assert peers.run("ana", "export", earlier["match"]).returncode == 0
    peers.host().expect("listening")


def test_a_damaged_result_is_noticed_and_repaired(peers):
    def standings(home):
        with closing(DataDir(home, read_only=True)) as data_dir:
            return data_dir.tallies.table(), data_dir.tallies.table("2000")

    play_one(peers)
    sound = standings(peers.folder / "ana")
    changes = ["key = 'x'", "opponent = 'x'", "wins = -7", "draws = 5", "name = x'ff'"]
    for number, change in enumerate(changes):
        home = shutil.copytree(peers.folder / "ana", peers.folder / str(number))
        edit(home, f"UPDATE tallies SET {change} WHERE key = '{sound[0][0].key}'")
        with pytest.raises(torosnet.TorosnetError, match="torosnet repair"):
            standings(home)
        with closing(DataDir(home)) as data_dir:
            repair(data_dir)
        assert standings(home) == sound


def test_bad_notes_cost_no_match(peers):
    stop_in_mid_round(peers)
    notes = [{"digit": 1, "place": 1, "mark": mark} for mark in ("x", "no")]
    notes += [{"digit": 77, "place": 9, "mark": "no"}, None]
    edit(
        peers.folder / "ana",
        f"UPDATE matches SET pencil = '{json.dumps({'round': 1, 'notes': notes})}'",
    )
    host = peers.start("ana", "resume", "--port", 0)
    host.expect("match_started")
    host.send("note", digit=2, place=2, mark="yes")
    assert [note["mark"] for note in host.expect("notes")["notes"]] == ["no", "yes"]


@pytest.mark.slow
def test_a_database_with_no_first_page_is_rebuilt_with_the_key_and_every_match(peers):
    home = peers.folder / "ana"
    play_one(peers)
    stop_in_mid_round(peers)
    before = history(peers)
    kept = contents(home / "records"), (home / "identity.key").read_bytes()
    with (home / "torosnet.sqlite").open("r+b") as database:
        database.write(bytes(4096))
    refused = peers.run("ana", "host", *LOOPBACK)
    assert refused.returncode == 2 and "is damaged" in refused.stderr
    assert "room" not in refused.stderr and "torosnet repair" in refused.stderr
    assert "with 2 matches" in peers.run("ana", "repair").stdout
    assert sorted(history(peers), key=str) == sorted(before, key=str)
    assert (contents(home / "records"), (home / "identity.key").read_bytes()) == kept
    finish(peers)


@pytest.mark.system
@pytest.mark.slow
def test_repair_changes_nothing_in_a_sound_folder_and_waits_for_other_windows(peers):
    play_one(peers)
    stop_in_mid_round(peers)
    before = history(peers), peers.run("ana", "players").stdout
    waiting = peers.host()
    waiting.expect("listening")
    assert "another window" in peers.run("ana", "repair").stderr
    waiting.kill()
    assert peers.run("ana", "repair").returncode == 0
    assert (history(peers), peers.run("ana", "players").stdout) == before


@pytest.mark.parametrize("content", [bytes(40), b"\xff\xfeana"])
def test_a_damaged_name_is_named_and_not_used(peers, content):
    peers.run("ana", "whoami", "--name", "Ana")
    (peers.folder / "ana" / "name.txt").write_bytes(content)
    shown = peers.run("ana", "whoami", "--json")
    assert json.loads(shown.stdout)["name"].isprintable() and "\ufffd" not in shown.stdout
    assert "name.txt is damaged" in shown.stderr and "whoami --name" in shown.stderr


READERS = (["history"], ["export", "last"], ["verify", "last"], ["review", "last"], ["players"])


def test_reading_changes_nothing(peers):
    for command in READERS:
        peers.run("ana", *command)
    assert not (peers.folder / "ana").exists()
    play_one(peers)
    before = contents(peers.folder)
    assert [peers.run("ana", *command).returncode for command in READERS] == [0] * len(READERS)
    # SQLite keeps an index of its log there, by which readers and writers take turns.
    (peers.folder / "ana" / "torosnet.sqlite-shm").unlink()
    assert contents(peers.folder) == before


@needs_root
@pytest.mark.parametrize("has_crashed", [False, True])
@pytest.mark.parametrize("spoil", ["mount -o remount,ro $0", "cat /dev/zero >$0/fill 2>/dev/null"])
@pytest.mark.slow
def test_a_full_or_read_only_folder_can_be_read(peers, tmp_path, spoil, has_crashed):
    play_one(peers)
    if has_crashed:
        crashed = peers.start("ana", "play")
        crashed.expect("need_secret")
        crashed.kill()
        (tmp_path / "ana" / "torosnet.sqlite-shm").unlink()
    (disk := tmp_path / "disk").mkdir()
    script = f'mount -t tmpfs -o size=1m none $0 && cp -r {tmp_path}/ana/. $0; {spoil}; exec "$@"'
    on_that_disk = ["unshare", "--mount", "sh", "-c", script, disk]
    assert len(peers.run("disk", "history", on=on_that_disk).stdout.splitlines()) == 1 + has_crashed
    assert '"offer"' in peers.run("disk", "export", "last", on=on_that_disk).stdout


@pytest.mark.parametrize("spelling", ["mine.py:play", f"exec:'{sys.executable}' program.py"])
def test_resume_runs_the_same_bot_from_any_folder(peers, tmp_path, monkeypatch, spelling):
    for folder, guess in (("first", "0123"), ("second", "4567")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "mine.py").write_text(f"def play(board): return '{guess}'")
        (tmp_path / folder / "program.py").write_text(
            "import sys\nfor line in sys.stdin:\n"
            "    if 'your_turn' in line:\n"
            f"""        print('{{"do":"guess","guess":"{guess}"}}', flush=True)"""
        )
    for folder, command in (("first", ["play", "--against", spelling]), ("second", ["resume"])):
        monkeypatch.chdir(tmp_path / folder)
        peer = peers.start("ana", *command, "--secret", "9876")
        peer.guess("9012")
        answer = peer.expect("answer", guesser="host")
        peer.send("quit")
        assert (answer["guess"], peer.finish()) == ("0123", 3)


@linux_only("needs /dev/full and a POSIX shell")
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize(
    "command", ["history", "history --json", "export last", "verify last", "--help", "--version"]
)
@pytest.mark.slow
def test_output_that_cannot_be_written_is_a_sentence_and_a_failure(peers, command, redirection):
    if "last" in command:
        play_one(peers)
    done = peers.run("ana", *command.split(), on=["sh", "-c", f'exec "$@" {redirection}', "-"])
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr


@pytest.mark.system
def test_a_reader_that_leaves_does_not_end_a_match(peers):
    reader, writer = os.pipe()
    os.close(reader)
    environment = os.environ | {"TOROSNET_HOME": str(peers.folder / "ana")}
    command = [*TOROSNET, "play", *BOTS]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=writer, env=environment, timeout=PATIENCE
    )
    os.close(writer)
    assert (done.returncode, history(peers)[0]["verdict"]) == (0, "verified")


@pytest.mark.slow
def test_seeded_damage_blames_nobody_and_loses_no_entry(tmp_path):
    # Each case starts some fifteen processes, which takes Wine a minute.
    cases = 1 if IS_WINE else 8
    counts, failures = damage.run_cases(tmp_path, range(cases))
    assert failures == []
    assert counts["cases"] == cases and counts["open match finished, verified"] > 0


@linux_only("needs Linux's limit on a process's memory")
@pytest.mark.slow
def test_lack_of_memory_is_a_sentence_and_never_a_crash(peers, tmp_path):
    medium, record = torosnet.bot("medium"), tmp_path / "long.jsonl"
    torosnet.duel(medium, medium, torosnet.Rules(rounds=20), record=record)
    outcomes = set()
    for kilobytes in (40_000, 120_000, 200_000):
        limited = ["sh", "-c", f'ulimit -v {kilobytes}; exec "$@"', "-"]
        done = peers.run("ana", "verify", record, on=limited)
        outcomes.add((done.returncode, done.stderr.partition(" for that.")[0]))
    assert outcomes == {(70, "There is not enough memory"), (0, "")}
