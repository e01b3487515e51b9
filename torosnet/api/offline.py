"""The public calls that need no network."""

import logging
import os
import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import date
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict

from torosnet import dates, events
from torosnet.api import arguments
from torosnet.api.arguments import Secrets
from torosnet.api.strategies import as_bot
from torosnet.bots.runner.bot import AnyStrategy
from torosnet.core import rules as rulebook
from torosnet.core.rules import SIDES, Attempt, Rules, SideName
from torosnet.core.standings import Standing
from torosnet.core.verdict import Verdict
from torosnet.errors import N_, BotError, InputError
from torosnet.modes.duel import Contender, play_out
from torosnet.store import records
from torosnet.verifier.files import verify_files


class Fault(Struct, frozen=True):
    """A strategy raised, ran out of time or guessed illegally, and so gave up that round."""

    side: SideName
    round: int
    attempt: int
    code: str
    message: str


class DuelVerdict(Verdict, frozen=True):
    """A verdict with the strategies' `faults`. No record holds those, so `==` leaves them out."""

    faults: tuple[Fault, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Verdict) and all(
            getattr(self, name) == getattr(other, name) for name in Verdict.__struct_fields__
        )

    def __ne__(self, other: object) -> bool:
        return not self == other


def score(secret: str, guess: str) -> Attempt:
    """The true answer to a guess."""
    if not (isinstance(secret, str) and isinstance(guess, str) and len(secret) == len(guess)):
        said = N_('Give a secret and a guess as strings of one length, such as "0123".')
        raise InputError("bad_call", said)
    return rulebook.score(secret, guess)


def verify(record: str | os.PathLike[str], *copies: str | os.PathLike[str]) -> Verdict:
    """Judge a record, merged with any other copies of the same match."""
    return verify_files([Path(path) for path in (record, *copies)])


def duel(
    host: AnyStrategy,
    guest: AnyStrategy,
    rules: Rules | None = None,
    *,
    seed: int | None = None,
    secrets: Secrets | None = None,
    strict: bool = False,
    move_time: float | None = None,
    record: str | os.PathLike[str] | None = None,
) -> DuelVerdict:
    """Play two strategies against each other in this process.

    `secrets` are the host's and the guest's, and any others are drawn. `seed` makes the drawing
    repeatable, and so too the `random` module and whatever `bot` has made. With `strict`, the first
    fault is raised as a `BotError`.
    """
    rules, faults = arguments.read_rules(rules), list[Fault]()
    given = arguments.read_secrets(secrets, rules)
    arguments.check_seconds(move_time=move_time)
    if paths := None if record is None else records.RecordPaths(record):
        paths.check()

    def on_fault(side: SideName, turn: events.YourTurn, error: BotError) -> None:
        if strict:
            error.add_note(f"It was the {side}'s, in round {turn.round}, after {turn.history}.")
            raise error
        faults.append(Fault(side, turn.round, turn.attempt, error.code, str(error)))

    with ExitStack() as stack:
        stack.enter_context(_seeding_random(seed))
        contenders = []
        for side, strategy in zip(SIDES, (host, guest), strict=True):
            chance = None if seed is None else random.Random(f"{side} {seed}")
            bot = as_bot(strategy, seed=chance.getrandbits(48) if chance else None)
            stack.enter_context(closing(bot))
            contenders.append(Contender(side, bot, _secret_for(rules, given[side], chance)))
        referee = play_out(contenders[0], contenders[1], rules, move_time, on_fault)
    if paths:
        records.write(paths.place_for(referee.position.match), referee)
    return DuelVerdict(**asdict(referee.verdict()), faults=tuple(faults))


def _secret_for(
    rules: Rules, given: list[str], chance: random.Random | None
) -> Callable[[int], str]:
    secrets = [*given, *(rules.draw(chance) for _ in range(len(given), rules.rounds))]
    return lambda round: secrets[round - 1]


@contextmanager
def _seeding_random(seed: int | None) -> Iterator[None]:
    """Afterwards the caller's own random numbers go on as if there had been no duel."""
    state = random.getstate()
    if seed is not None:
        random.seed(seed)
    try:
        yield
    finally:
        if seed is not None:
            random.setstate(state)


def standings(*sources: str | os.PathLike[str], since: date | str | None = None) -> list[Standing]:
    """Rank the players of these files and folders, or of this computer's matches, best first.

    Every record is verified. One that is damaged is left out, with a warning to the logger.
    """
    from torosnet.verifier.standings import report

    day = dates.read_date(since) if isinstance(since, str) else since
    found = report([os.fspath(source) for source in sources], dates.start_of(day) if day else None)
    for problem in (*found.damaged, *found.party_damage, *found.unreadable):
        logging.getLogger("torosnet").warning("Left out of the standings: %s", problem)
    return found.table
