"""Damages real data folders in seeded ways, then uses them as a person would.

Each command runs in a process of its own. They are forked from one that has the package loaded,
since starting Python would take most of the time.
"""

import multiprocessing
import os
import random
import re
import shutil
import sys
import time
import traceback
from collections import Counter
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import torosnet
from tests.support.peers import LOOPBACK, PATIENCE, Peers
from torosnet.store.data_dir import DataDir

KINDS = ("flipped bit", "zeroed page", "cut file", "older copy")
FAULTS = ("cheated", "record made shorter", "traceback", "cannot play again")
PAGE = 4096
SECRETS = {"ana": "4271", "eva": "9305"}
# Few bytes of a database are these, and they matter most, so half of the flips are aimed at them.
_AIMS = re.compile(rb"[0-9a-f]{64}(?:4271|9305)[0-9a-f]{8}|(?:host|guest)2\d{3}-[ -~]+|SQLite.{94}")

_CONTEXT = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
if sys.platform != "win32":
    _CONTEXT.set_forkserver_preload(
        [__name__, "torosnet.cli.group", "torosnet.cli.run_match", "cryptography.x509", "filelock"]
    )


def _main(home, output, arguments):
    from torosnet.cli.main import main

    os.environ["TOROSNET_HOME"] = str(home)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, suffix in ((1, ".out"), (2, ".err")):
        os.dup2(os.open(output.with_suffix(suffix), os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
    sys.argv[1:] = ["--lang", "en", *map(str, arguments)]
    main()


class Command:
    def __init__(self, home, *arguments):
        self._output = home.with_name(f"{home.name}-output")
        for suffix in (".out", ".err"):
            self._output.with_suffix(suffix).write_bytes(b"")
        self.process = _CONTEXT.Process(target=_main, args=(home, self._output, arguments))
        self.process.start()

    @property
    def out(self):
        return self._output.with_suffix(".out").read_bytes()

    @property
    def said(self):
        return (self.out + self._output.with_suffix(".err").read_bytes()).decode(errors="replace")

    def wait(self, seconds=PATIENCE):
        self.process.join(seconds)
        self.process.terminate()
        self.process.join(PATIENCE)
        return self


def damage_file(chance, kind, path, older):
    """Damage it in one of the `KINDS` of way, and say where."""
    data = bytearray(path.read_bytes())
    at = chance.randrange(len(data))
    if kind == "flipped bit":
        aims = [range(*found.span()) for found in _AIMS.finditer(data)]
        at = chance.choice(chance.choice(aims)) if aims and chance.random() < 0.5 else at
        data[at] ^= 1 << chance.randrange(8)
    elif kind == "zeroed page":
        page = slice(at - at % PAGE, at - at % PAGE + PAGE)
        data[page] = bytes(len(data[page]))
    elif kind == "cut file":
        del data[chance.choice([0, at - at % PAGE, at, at]) :]
    else:
        data = older.read_bytes() if older.exists() else None
    path.unlink() if data is None else path.write_bytes(data)
    return at


class Folders:
    """Two data folders, each with two people and a bot, finished matches and two open ones.

    Copies are kept from several moments: older ones, after a clean exit, and after a kill.
    """

    def __init__(self, folder):
        self.live, self._saved = folder / "live", folder
        self._older = []
        self.live.mkdir(parents=True)
        for who in SECRETS:
            Command(self.live / who, "whoami", "--name", who).wait()
        with Peers(self.live, checked=False) as peers:
            self._play_some(peers)
            self._open_matches(peers)

    def _play_some(self, peers):
        for who, player in zip([*SECRETS] * 3, [[]] * 4 + [["--as", "bea"]] * 2, strict=True):
            Command(self.live / who, "play", "--bot", "easy", "--against", "easy", *player).wait()
            self._older.append(self._save(f"older{len(self._older)}"))
        for peer in peers.pair(["--bot", "medium"], ["--bot", "medium"]):
            assert peer.finish() == 0

    def _open_matches(self, peers):
        self.local = {}
        for who, secret in SECRETS.items():
            peer = peers.start(who, "play", "--against", "easy", "--secret", secret)
            peer.guess("0123")
            self.local[who] = peer.expect("match_started")["match"]
            peer.expect("your_turn", attempt=2)
            peer.send("quit")
            peer.finish()
        self._older.append(self._save("before"))
        record = ["--record", self.live / "ana" / "mine.jsonl"]
        pair = peers.pair(["--secret", SECRETS["ana"], *record], ["--secret", SECRETS["eva"]])
        self.match = pair[0].expect("match_started")["match"]
        for attempt, guess in enumerate(["1234", "5678"], 1):
            for peer in pair:
                peer.guess(guess)
            pair[1].expect("your_turn", attempt=attempt + 1)
            for peer in pair:
                peer.kill() if attempt == 2 else peer.process.terminate()
                peer.finish()
            self._older.append(self._save("killed" if attempt == 2 else "closed"))
            if attempt == 1:
                host = peers.start("ana", "resume", "--port", 0)
                pair = host, peers.start("eva", "resume", "--address", host.address)

    def _save(self, name):
        return shutil.copytree(self.live, self._saved / name)

    def damage(self, chance):
        """Lay the folders out afresh, damage one file, and give its owner, its path and how."""
        age = len(self._older) - chance.choice([1, 2])
        shutil.rmtree(self.live)
        shutil.copytree(self._older[age], self.live)
        who, kind = chance.choice([*SECRETS]), chance.choice(KINDS)
        files = [p for p in sorted((self.live / who).rglob("*")) if p.is_file()]
        files = [p for p in files if p.stat().st_size]
        path = chance.choices(files, [8 if p.suffix[:7] == ".sqlite" else 1 for p in files])[0]
        older = chance.choice(self._older[:age]) / path.relative_to(self.live)
        at = damage_file(chance, kind, path, older)
        return who, path, f"{kind} in {path.name} of {who}, at {at}, {self._older[age].name}"

    def restore_key(self, who):
        for key in (self._older[-1] / who).rglob("*.key"):
            shutil.copy(key, self.live / key.relative_to(self._older[-1]))


class Case:
    """One damaged file, and what came of it: `faults`, and how the open match ended."""

    def __init__(self, folders, seed):
        self._folders, self.faults, self.cures = folders, set(), set()
        self._who, path, self.damage = folders.damage(random.Random(seed))
        is_in_a_subfolder = path.parent.name != self._who
        self.file_kind = f"{path.parent.name}/*{path.suffix}" if is_in_a_subfolder else path.name
        self._home = folders.live / self._who
        held = self._lines_by_file()
        self._run("history")
        self._run("history", "--json")
        self._run("history", "--as", "bea")
        self._run("standings")
        self._read_the_menus_standings()
        exported = self._run("export", folders.match)
        record = next((held[p] for p in held if self._is_whole_record_of(p, folders.match)), set())
        if exported.process.exitcode == 0 and not record <= set(exported.out.splitlines()):
            self.faults.add("record made shorter")
        self._run("export", "last", "-o", self._home / "exported.jsonl")
        self.ending = self._following_advice(self._resume).process.exitcode
        self._following_advice(self._resume_against_the_bot)
        for player in ([], ["--as", "bea"]):
            self._play_again("play", "--against", "easy", *player, *_BOT)
        self._check_records(held)

    def _run(self, *arguments):
        return self._checked(Command(self._home, *arguments).wait())

    def _checked(self, command):
        if "Traceback" in command.said or command.process.exitcode == 70:
            self.faults.add("traceback")
            self.damage += f"\n{command.said[-1500:]}"
        if command.process.exitcode == 1 or '"cheated"' in command.said:
            self.faults.add("cheated")
        return command

    def _read_the_menus_standings(self):
        try:
            with closing(DataDir(self._home, read_only=True)) as data_dir:
                for row in [*data_dir.tallies.table(), *data_dir.tallies.table("2000")]:
                    data_dir.tallies.career(row.key)
        except torosnet.TorosnetError:
            pass
        except Exception:
            self.faults.add("traceback")
            self.damage += f"\n{traceback.format_exc()}"

    def _play_again(self, *arguments):
        command = self._following_advice(lambda: self._run(*arguments))
        if (status := command.process.exitcode) != 0:
            self.faults.add("cannot play again")
            self.damage += f"\nexit status {status}: {command.said[-1500:]}"

    def _resume(self):
        """Both sides resume their match, and bots finish it. Gives the damaged side's command."""
        live, match = self._folders.live, self._folders.match
        host = guest = Command(live / "ana", "resume", match, "--port", 0, *_BOT)
        deadline = time.monotonic() + PATIENCE
        while host.process.is_alive() and time.monotonic() < deadline:
            if port := re.search(rb'"port":(\d+)', host.out):
                address = f"127.0.0.1:{int(port[1])}"
                guest = Command(live / "eva", "resume", match, "--address", address, *_BOT)
                break
            time.sleep(0.01)
        while host.process.is_alive() and guest.process.is_alive() and time.monotonic() < deadline:
            time.sleep(0.01)
        for command in (host, guest):
            self._checked(command.wait(5 if '"match_over"' in command.said else 0))
        return host if self._who == "ana" else guest

    def _resume_against_the_bot(self):
        command = Command(self._home, "resume", self._folders.local[self._who], *_BOT)
        # If both of its rows are lost, nothing says which bot it was, and the match only waits.
        return self._checked(command.wait(5))

    def _following_advice(self, attempt):
        """Try something, and do what each message says, until there is nothing new to do."""
        for _ in range(4):
            command = attempt()
            said = command.said if command.process.exitcode else ""
            if "torosnet repair" in said:
                self.cures.add("repair")
                self._run("repair")
            elif "from a backup" in said:
                self.cures.add("key from a backup")
                self._folders.restore_key(self._who)
            else:
                if "torosnet leave" in said:
                    self.cures.add("leave")
                    self._run("leave", *LOOPBACK)
                break
        return command

    def _lines_by_file(self):
        """The whole entries in each record, whatever stands around them."""
        entry = re.compile(rb'\{"body":\{[ -~]*?\},"sig":"[0-9a-f]{128}"\}')
        paths = self._folders.live.rglob("*.jsonl*")
        return {path: set(entry.findall(path.read_bytes())) for path in paths}

    def _is_whole_record_of(self, path, match):
        verdict = _verdict(path)
        return (
            self._home in path.parents and verdict.match == match and verdict.verdict != "invalid"
        )

    def _check_records(self, held):
        now, copies = self._lines_by_file(), {}
        for path, lines in held.items():
            # A damaged record is kept beside the new one, under a longer name.
            if not lines <= set().union(*(now[o] for o in now if str(o).startswith(str(path)))):
                self.faults.add("record made shorter")
        for path in now:
            copies.setdefault(_verdict(path).match or path, []).append(path)
        for paths in copies.values():
            if any(_verdict(*each).cheater for each in (paths, *([p] for p in paths))):
                self.faults.add("cheated")


_BOT = ("--json", "--bot", "medium", *LOOPBACK)


_VERDICTS = {}


def _verdict(*paths):
    """Most records are the same from case to case, so each is judged once."""
    contents = tuple(sha256(path.read_bytes()).digest() for path in paths)
    if contents not in _VERDICTS:
        _VERDICTS[contents] = torosnet.verify(*paths)
    return _VERDICTS[contents]


def run_cases(folder, seeds):
    """How often each thing happened, and a line for each case with a fault."""
    folders, counts, failures = Folders(Path(folder)), Counter(), []
    for seed in seeds:
        case = Case(folders, seed)
        counts.update(["cases", *case.faults, *(f"cured by: {cure}" for cure in case.cures)])
        counts[f"damaged: {case.file_kind}"] += 1
        counts["open match finished, verified"] += case.ending == 0
        if case.faults:
            failures.append(f"seed {seed}: {sorted(case.faults)}: {case.damage}")
    return counts, failures
