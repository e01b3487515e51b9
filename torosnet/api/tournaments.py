"""The arena, for Python programs."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal

from torosnet.api.strategies import ProgramStrategy
from torosnet.bots.runner.bot import AnyStrategy
from torosnet.core.rules import Rules
from torosnet.errors import N_, InputError
from torosnet.modes.arena import entrants, ranking, saving
from torosnet.modes.arena.entrants import ArenaBot
from torosnet.modes.arena.tournament import MOVE_TIME, ROUNDS, Tournament
from torosnet.store.records import RecordPaths

AnyBot = str | os.PathLike[str] | AnyStrategy


def arena(
    *bots: AnyBot | Mapping[str, AnyBot] | Iterable[AnyBot],
    rules: Rules | None = None,
    rounds: int | Literal["all"] = ROUNDS,
    seed: int | None = None,
    jobs: int | None = None,
    move_time: float = MOVE_TIME,
    records: str | os.PathLike[str] | None = None,
    logs: str | os.PathLike[str] | None = None,
) -> list[ranking.ArenaRow]:
    """Have every bot crack the same secrets, and rank them, best first.

    Each argument is what `torosnet arena` takes, a strategy, a list of those, or a dict of them by
    name. What the bots print is kept only if `logs` names a folder. A file that is skipped is a
    warning to the logger.
    """
    counts = (1 if rounds == "all" else rounds, 1 if jobs is None else jobs)
    if not (all(type(count) is int and count > 0 for count in counts) and move_time > 0):
        raise InputError("bad_call", N_("Give rounds, jobs and move_time as numbers above 0."))
    tournament = Tournament(
        _entrants(bots), rules or Rules(), None if rounds == "all" else rounds, seed, move_time
    )
    for folder in filter(None, (records, logs)):
        RecordPaths(f"{os.fspath(folder)}/").check()
    tournament.check()
    if records and (warning := saving.check_room(tournament, Path(records).expanduser())):
        logging.getLogger("torosnet").warning("%s", warning)
    tournament.play(jobs)
    if logs:
        saving.write_logs(tournament, Path(logs).expanduser())
    if records:
        # Worker processes would import the caller's script again, and so run it again.
        for _ in saving.write_records(tournament, RecordPaths(f"{os.fspath(records)}/"), jobs=1):
            pass
    return ranking.rank(tournament)


def _entrants(given: object, name: str | None = None) -> Iterator[ArenaBot]:
    if isinstance(given, ProgramStrategy):
        given = given.spec
    if isinstance(given, str | os.PathLike) and name is not None:
        yield ArenaBot(name, str(given))
    elif isinstance(given, str | os.PathLike):
        for found in entrants.read(str(given)):
            if isinstance(found, ArenaBot):
                yield found
            else:
                logging.getLogger("torosnet").warning("%s", found)
    elif callable(given):
        # A `partial` is named after its function.
        called = getattr(getattr(given, "func", given), "__name__", type(given).__name__).strip("_")
        yield ArenaBot(name or called, called, function=given)
    elif isinstance(given, Mapping):
        for key, each in given.items():
            yield from _entrants(each, str(key))
    elif isinstance(given, Iterable):
        for each in given:
            yield from _entrants(each)
    else:
        said = N_("{bot} is no bot. Give a strategy, or what the command line takes.")
        raise InputError("bad_call", said, bot=repr(given))
