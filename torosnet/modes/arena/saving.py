"""What the arena leaves on disk: a log for each bot, and signed records of each pair's rounds.

Both are written after play, so that no bot can read a secret from them.
"""

import re
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from math import comb
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from torosnet import processes
from torosnet.bots.runner.bot import Bot
from torosnet.core.board import Board
from torosnet.core.crypto import SigningKey
from torosnet.core.names import read_name, shortened
from torosnet.core.rules import Rules
from torosnet.errors import N_, InputError
from torosnet.modes.arena.tournament import Tournament
from torosnet.modes.duel import Contender, play_out
from torosnet.store import files, records
from torosnet.threads import cores

_ROUNDS_A_MATCH = 20
# What a round takes in a record when both bots crack the secret in five or six attempts.
_BYTES_A_ROUND = 10_000
# Records of more bytes than this are announced.
_LARGE = 200_000_000


def write_logs(tournament: Tournament, folder: Path) -> dict[str, Path]:
    """Write each bot's log, and return the paths by the bots' names.

    A bot whose log is empty gets no file, and its file from an earlier run is removed.
    """
    written, taken = {}, set()
    for number, solo in enumerate(tournament.solos, 1):
        stem = re.sub(r"[^\w.-]+", "_", shortened(solo.entrant.name)).lstrip(".")
        stem = f"{stem}+{number}" if stem.casefold() in taken or not stem else stem
        taken.add(stem.casefold())
        path = folder / f"{stem}.log"
        if text := solo.log.contents():
            files.write(path, text)
            written[solo.entrant.name] = path
        else:
            with files.reporting(path):
                path.unlink(missing_ok=True)
    return written


class _Player(Struct, frozen=True):
    """A bot's guesses in each round of one match, and the key that signs them."""

    name: str
    private_key: bytes
    guesses: list[tuple[str, ...]]


class _Match(Struct, frozen=True):
    secrets: Sequence[str]
    players: tuple[_Player, _Player]


class _Replay(Bot):
    """Repeats a bot's guesses, and gives up where they end."""

    def __init__(self, guesses: list[tuple[str, ...]]) -> None:
        self._guesses = guesses

    def _think(self, board: Board, seconds: float) -> str | None:
        return next(iter(self._guesses[board.round - 1][len(board.history) :]), None)


def check_room(tournament: Tournament, folder: Path) -> InputError | None:
    """A warning if the records will be large. It is raised if they would not fit in the folder."""
    size = comb(len(tournament.solos), 2) * len(tournament.settings.secrets) * _BYTES_A_ROUND
    with files.reporting(folder):
        free = shutil.disk_usage(folder).free
    if size > free:
        said = N_(
            "The records would take about {size} MB, and the disk has {free} MB free. "
            "Play fewer --rounds, or leave out --records."
        )
        raise InputError("no_room", said, size=size // 10**6, free=free // 10**6)
    said = N_(
        "The records will take about {size} MB, since every pair of bots has its own. "
        "For less, stop now and play fewer --rounds."
    )
    return InputError("large_records", said, size=size // 10**6) if size > _LARGE else None


def write_records(
    tournament: Tournament, paths: records.RecordPaths, jobs: int | None = None
) -> Iterator[tuple[int, int]]:
    """Replay each pair's rounds through the referee, and write the records.

    After each match it yields how many have been written, and how many there are in all. A bot has
    one key for the whole tournament, so `standings` can add up its matches.
    """
    settings = tournament.settings
    keys = [SigningKey().private for _ in tournament.solos]
    matches = []
    for first in range(0, len(settings.secrets), _ROUNDS_A_MATCH):
        rounds = slice(first, first + _ROUNDS_A_MATCH)
        players = [
            _Player(solo.entrant.name, key, [play.guesses for play in solo.plays[rounds]])
            for solo, key in zip(tournament.solos, keys, strict=True)
        ]
        matches += [_Match(settings.secrets[rounds], pair) for pair in combinations(players, 2)]
    write = partial(_write_record, settings.rules, paths)
    workers = min(jobs or cores(), len(matches))
    for done, _ in enumerate(processes.map_in_processes(write, matches, workers), 1):
        yield done, len(matches)


def _write_record(rules: Rules, paths: records.RecordPaths, match: _Match) -> None:
    # Both sides keep the same secret.
    host, guest = (
        Contender(
            read_name(shortened(player.name)),
            _Replay(player.guesses),
            lambda round: match.secrets[round - 1],
            SigningKey(player.private_key),
        )
        for player in match.players
    )
    referee = play_out(host, guest, replace(rules, rounds=len(match.secrets)))
    records.write(paths.place_for(referee.position.match), referee)
