"""From the rounds of a tournament to its table."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import Literal

from msgspec import Struct

from torosnet.errors import BotError


class Result(Struct, frozen=True):
    """One bot's part in one round. `attempts` is None if it did not crack the secret."""

    entrant: int
    secret: int
    attempts: int | None
    outcome: Literal["win", "draw", "loss"]
    fault: BotError | None = None


class ArenaRow(Struct, frozen=True):
    bot: str
    mean_attempts: float
    interval: tuple[float, float]
    wins: int
    draws: int
    losses: int
    faults: int
    # How many rounds took each number of attempts, and how many ended without a crack.
    histogram: dict[int, int]
    uncracked: int
    first_fault: BotError | None


def standings(bots: Sequence[str], results: Iterable[Result], max_attempts: int) -> list[ArenaRow]:
    """Best first. A secret that is not cracked counts as one attempt more than is allowed."""
    by_entrant = defaultdict(list)
    for result in sorted(results, key=lambda result: (result.secret, str(result.fault))):
        by_entrant[result.entrant].append(result)
    driver = (_standing(bot, by_entrant[n], max_attempts + 1) for n, bot in enumerate(bots))
    return sorted(driver, key=lambda row: (row.mean_attempts, row.losses - row.wins))


def margin(sample: Sequence[float]) -> float:
    """Half the width of the 95% confidence interval of a mean."""
    freedom = len(sample) - 1
    if not freedom:
        return math.inf
    # Student's t, to within 1%.
    t = 1.96 + 2.37 / freedom + 2.82 / freedom**2 + 2.56 / freedom**3 + 3 / freedom**5
    return t * stdev(sample) / math.sqrt(len(sample))


def _standing(bot: str, results: list[Result], failure: int) -> ArenaRow:
    # Meeting a secret again, against another bot, is no new evidence: it is one observation.
    by_secret = defaultdict(list)
    for result in results:
        by_secret[result.secret].append(result.attempts or failure)
    sample = [fmean(attempts) for attempts in by_secret.values()]
    mean, error = fmean(sample), margin(sample)
    outcomes = Counter(result.outcome for result in results)
    cracks = Counter(result.attempts for result in results if result.attempts)
    faults = [result.fault for result in results if result.fault]
    return ArenaRow(
        bot,
        mean_attempts=round(mean, 4),
        interval=(round(max(mean - error, 1.0), 4), round(min(mean + error, float(failure)), 4)),
        wins=outcomes["win"],
        draws=outcomes["draw"],
        losses=outcomes["loss"],
        faults=len(faults),
        histogram=dict(sorted(cracks.items())),
        uncracked=len(results) - cracks.total(),
        first_fault=faults[0] if faults else None,
    )
