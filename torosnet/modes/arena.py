"""A tournament: every bot meets every other on the same secrets, through the real referee.

The rounds are cut into short matches. Each has bots of its own, seeded by its place in the
tournament, so it does not matter which process plays it, or when.
"""

import os
import random
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from torosnet import processes
from torosnet.bots.runner import bot as runner
from torosnet.bots.runner import load
from torosnet.core.board import Board
from torosnet.core.entries import MAX_NAME
from torosnet.core.rules import SIDES, Rules
from torosnet.engine.config import read_name
from torosnet.errors import BotError
from torosnet.modes.arena_standings import Result
from torosnet.modes.duel import Contender, play_out
from torosnet.store import records
from torosnet.threads import cores

_ROUNDS_A_MATCH = 20


class Arena(Struct, frozen=True):
    bots: tuple[str, ...]
    rules: Rules
    rounds: int
    seed: int
    move_time: float | None = None
    record_paths: records.RecordPaths | None = None


class _Fixture(Struct, frozen=True):
    entrants: tuple[int, int]
    rounds: range


def check(arena: Arena) -> None:
    """Fail before the first round if a bot cannot be loaded, or a record could not be written."""
    for spelling in dict.fromkeys(arena.bots):
        load.load(spelling).close()
    if arena.record_paths:
        arena.record_paths.check()


def play(arena: Arena, jobs: int | None = None) -> Iterator[list[Result]]:
    """The results of each match in turn. By default, every core plays."""
    fixtures = [
        _Fixture(pair, range(first, min(first + _ROUNDS_A_MATCH, arena.rounds)))
        for first in range(0, arena.rounds, _ROUNDS_A_MATCH)
        for pair in combinations(range(len(arena.bots)), 2)
    ]
    count = min(jobs or cores(), len(fixtures))
    play_one = _play_match if count == 1 else _play_in_worker
    return processes.map_in_processes(partial(play_one, arena), fixtures, count)


def _play_in_worker(arena: Arena, fixture: _Fixture) -> list[Result]:
    # If it is stopped in mid-match, a worker unwinds first, so that its bots' processes end too.
    usual = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
    try:
        return _play_match(arena, fixture)
    except SystemExit:
        # The pool would catch it, and hand this worker another match.
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, usual)


def _play_match(arena: Arena, fixture: _Fixture) -> list[Result]:
    # Both sides keep the same secret, so neither has the easier one to crack.
    secrets = [arena.rules.draw(random.Random(f"secret {arena.seed} {n}")) for n in fixture.rounds]
    with ExitStack() as stack:
        contenders = []
        for entrant in fixture.entrants:
            seed = random.Random(f"bot {arena.seed} {entrant} {fixture.rounds[0]}").getrandbits(48)
            bot = _load(arena.bots[entrant], seed)
            stack.callback(bot.close)
            name = read_name(arena.bots[entrant].strip()[-MAX_NAME:])
            contenders.append(Contender(name, bot, lambda round: secrets[round - 1]))
        host, guest = contenders
        rules = replace(arena.rules, rounds=len(secrets))
        referee, faults = play_out(host, guest, rules, arena.move_time)
    verdict = referee.verdict()
    if arena.record_paths and verdict.match:
        records.write(arena.record_paths.place_for(verdict.match), referee)
    errors = {(fault.side, fault.round): fault.error for fault in faults}
    return [
        Result(
            entrant,
            secret,
            len(round.hand(side).attempts) if round.hand(side).state == "cracked" else None,
            "draw" if round.winner == "draw" else "win" if round.winner == side else "loss",
            errors.get((side, round.round)),
        )
        for secret, round in zip(fixture.rounds, verdict.rounds, strict=True)
        for side, entrant in zip(SIDES, fixture.entrants, strict=True)
    ]


def _load(spelling: str, seed: int) -> runner.Bot:
    """A bot that loaded at the start, and now does not, forfeits this match alone."""
    try:
        return load.load(spelling, seed)
    except BotError as error:
        return runner.Bot(partial(_forfeit, error))


def _forfeit(error: BotError, board: Board) -> str:
    raise error
