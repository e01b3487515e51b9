"""Runs the arena: draws the secrets, and lets a few bots play at a time.

Each bot meets each secret once, in a process of its own. A bot's plays depend only on the seed, so
it does not matter when it plays, or which other bots take part.
"""

import random
from collections import deque
from collections.abc import Callable, Iterable
from concurrent import futures
from threading import Event
from time import monotonic

from msgspec import Struct

from torosnet import clock
from torosnet.bots import levels
from torosnet.core.board import Board
from torosnet.core.rules import Rules
from torosnet.errors import N_, InputError
from torosnet.modes.arena.entrants import ArenaBot, with_distinct_names
from torosnet.modes.arena.solo import Solo, SoloSettings
from torosnet.threads import cores, in_thread

ROUNDS = 200
MOVE_TIME = 5.0
# There are so many seeds that a bot cannot work out ours from its first few secrets.
_SEEDS = 10**12
# Seconds after which a bot lets another play, so that all advance together.
_TIME_SLICE = 0.5
# The most bots that are under way at once, unless `jobs` is greater. There is a limit because a bot
# that has started keeps its process, and so its memory, until it finishes.
_MAX_STARTED = 32


class ArenaProgress(Struct, frozen=True):
    """Rounds played and to play, over all bots, and the names of those that are playing now."""

    done: int
    total: int
    playing: list[str]


class Tournament:
    """One run of the arena, in which every bot plays the same `rounds` secrets.

    If `rounds` is None, or is more than the number of secrets, every secret is played.
    """

    def __init__(
        self,
        entrants: Iterable[ArenaBot],
        rules: Rules,
        rounds: int | None = ROUNDS,
        seed: int | None = None,
        move_time: float = MOVE_TIME,
    ) -> None:
        if rules.head_start:
            said = N_("An arena takes no head start: its bots meet the same secrets, on no side.")
            raise InputError("bad_rules", said)
        self.seed = random.SystemRandom().randrange(_SEEDS) if seed is None else seed
        secrets = list(Board(rules).candidates)
        random.Random(f"secrets {self.seed}").shuffle(secrets)
        # All bots get one seed, so two copies of a bot play alike.
        bot_seed = random.Random(f"bots {self.seed}").getrandbits(48)
        self.settings = SoloSettings(rules, secrets[:rounds], bot_seed, move_time)
        self._stopping = Event()
        self._playing: set[Solo] = set()
        self.solos = [
            Solo(entrant, self.settings, self._stopping)
            for entrant in with_distinct_names(entrants)
        ]
        if len(self.solos) < 2:
            raise InputError(
                "bad_call", N_("Name two bots or more, as in: torosnet arena medium optimal")
            )

    @property
    def is_finished(self) -> bool:
        return all(solo.is_finished for solo in self.solos)

    def check(self) -> None:
        """Raise before the first round if a bot that was named by itself does not load."""
        for solo in self.solos:
            if not (solo.entrant.is_from_folder or levels.level_named(solo.entrant.bot)):
                Solo(solo.entrant, self.settings, self._stopping).load().close()

    def play(
        self,
        jobs: int | None = None,
        report: Callable[[ArenaProgress], None] = lambda progress: None,
    ) -> None:
        """Play to the end, or until an exception such as `KeyboardInterrupt`. No bot outlives it.

        `jobs` bots play at once, by default one for each core. `report` is called a few times a
        second.
        """
        count = min(jobs or cores(), len(self.solos))
        first = max(count, _MAX_STARTED)
        ready, waiting = deque(self.solos[:first]), deque(self.solos[first:])
        workers: list[futures.Future[None]] = []
        try:
            for _ in range(count):
                workers.append(in_thread(lambda: self._work(ready, waiting)))
            while futures.wait(workers, clock.TICK).not_done:
                report(self._progress())
            for worker in workers:
                worker.result()
        finally:
            self._stopping.set()
            # A worker notices this within a tick, unless it is waiting for a bot that was given as
            # a Python function, which may take a whole move's time.
            futures.wait(workers, timeout=self.settings.move_time + 2)
            futures.wait([in_thread(solo.close) for solo in self.solos])

    def _work(self, ready: deque[Solo], waiting: deque[Solo]) -> None:
        while not self._stopping.is_set() and (solo := _next_of(ready)):
            self._playing.add(solo)
            deadline = monotonic() + _TIME_SLICE
            while not (solo.is_finished or self._stopping.is_set()) and monotonic() < deadline:
                solo.play_round()
            self._playing.remove(solo)
            if following := _next_of(waiting) if solo.is_finished else solo:
                ready.append(following)

    def _progress(self) -> ArenaProgress:
        return ArenaProgress(
            done=sum(len(solo.plays) for solo in self.solos),
            total=len(self.solos) * len(self.settings.secrets),
            playing=[solo.entrant.name for solo in self.solos if solo in self._playing],
        )


def _next_of(queue: deque[Solo]) -> Solo | None:
    # Another thread could take the last one between a test and the pop.
    try:
        return queue.popleft()
    except IndexError:
        return None
