"""The arena's table.

Bots never play each other directly. Two bots' results against each other come from comparing the
attempts that each took on the same secret.
"""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import permutations
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from torosnet.core.rules import round_winner
from torosnet.errors import BotError
from torosnet.modes.arena.solo import Solo
from torosnet.modes.arena.tournament import Tournament

# For two bots, how many secrets gave each pair (the first bot's attempts, the second bot's). None
# means that the bot did not crack the secret.
_Meetings = Counter[tuple[int | None, int | None]]


class ArenaRow(Struct, frozen=True):
    """One bot's result in the arena.

    In `total_attempts` and `mean_attempts`, an uncracked secret counts as one attempt more than is
    allowed; `mean_solved` leaves those out. `interval` is the 95% interval of `mean_attempts`. The
    means and the interval are None if there is no round to take them from.
    """

    rank: int
    name: str
    bot: str
    rounds: int
    total_attempts: int
    mean_attempts: float | None
    interval: tuple[float, float] | None
    mean_solved: float | None
    # The names of the bots whose gap from this one could be luck.
    close_to: tuple[str, ...]
    # The rounds won, drawn and lost against all the other bots together. `against` gives the same
    # three numbers for each opponent, by name.
    wins: int
    draws: int
    losses: int
    against: dict[str, tuple[int, int, int]]
    # How many rounds took each number of attempts, and how many ended without a crack.
    histogram: dict[int, int]
    uncracked: int
    faults: int
    # The bot's first fault. If the bot did not load, this is the error that says why.
    first_fault: BotError | None
    loaded: bool
    retired: bool
    seed: int


def rank(tournament: Tournament) -> list[ArenaRow]:
    """Best first, by mean attempts. Equal bots share a rank."""
    attempts = {
        solo.entrant.name: [play.attempts for play in solo.plays] for solo in tournament.solos
    }
    meetings: dict[str, dict[str, _Meetings]] = {name: {} for name in attempts}
    for ours, theirs in permutations(attempts, 2):
        meetings[ours][theirs] = Counter(zip(attempts[ours], attempts[theirs], strict=False))
    rows = [_row(tournament, solo, meetings[solo.entrant.name]) for solo in tournament.solos]
    rows.sort(key=lambda row: (_rank_key(row), row.name.casefold()))
    keys = [_rank_key(row) for row in rows]
    return [replace(row, rank=keys.index(_rank_key(row)) + 1) for row in rows]


def margin(sample: Mapping[int, int]) -> float:
    """Half the width of the 95% interval of a mean. `sample` counts how often each value came."""
    size = sum(sample.values())
    if size < 2:
        return math.inf
    mean, freedom = _mean(sample), size - 1
    variance = sum(times * (value - mean) ** 2 for value, times in sample.items()) / freedom
    # Student's t, to within 1%.
    t = 1.96 + 2.37 / freedom + 2.82 / freedom**2 + 2.56 / freedom**3 + 3 / freedom**5
    return t * math.sqrt(variance / size)


def _rank_key(row: ArenaRow) -> tuple[bool, float]:
    return not row.loaded, row.total_attempts / row.rounds if row.rounds else math.inf


def _row(tournament: Tournament, solo: Solo, meetings: dict[str, _Meetings]) -> ArenaRow:
    settings = tournament.settings
    penalty = settings.rules.max_attempts + 1
    loaded = {each.entrant.name for each in tournament.solos if not each.load_error}
    is_exact = settings.has_every_secret and tournament.is_finished
    costs = Counter(play.attempts or penalty for play in solo.plays)
    cracks = {attempts: costs[attempts] for attempts in sorted(costs) if attempts != penalty}
    faults = [play.fault for play in solo.plays if play.fault]
    against = {name: _score(met) for name, met in meetings.items()}
    wins, draws, losses = map(sum, zip(*against.values(), strict=True))
    mean = interval = None
    if costs:
        mean, error = _mean(costs), 0 if is_exact else margin(costs)
        interval = (round(max(mean - error, 1.0), 4), round(min(mean + error, float(penalty)), 4))
    return ArenaRow(
        rank=0,
        name=solo.entrant.name,
        bot=solo.entrant.bot,
        rounds=len(solo.plays),
        total_attempts=sum(costs.elements()),
        mean_attempts=mean and round(mean, 4),
        interval=interval,
        mean_solved=round(_mean(cracks), 4) if cracks else None,
        close_to=tuple(
            name
            for name, met in meetings.items()
            if not is_exact and {name, solo.entrant.name} <= loaded and _is_close(met, penalty)
        ),
        wins=wins,
        draws=draws,
        losses=losses,
        against=against,
        histogram=cracks,
        uncracked=costs[penalty],
        faults=len(faults),
        first_fault=solo.load_error or next(iter(faults), None),
        loaded=not solo.load_error,
        retired=solo.is_retired,
        seed=tournament.seed,
    )


def _score(meetings: _Meetings) -> tuple[int, int, int]:
    """The wins, draws and losses of the first bot."""
    winners: Counter[str] = Counter()
    for (ours, theirs), times in meetings.items():
        winners[round_winner(host=ours or math.inf, guest=theirs or math.inf)] += times
    return winners["host"], winners["draw"], winners["guest"]


def _is_close(meetings: _Meetings, penalty: int) -> bool:
    """Whether the difference between two bots could be luck, by a paired t-test.

    It could if the 95% interval of their mean difference in attempts per secret includes zero.
    """
    gaps: Counter[int] = Counter()
    for (ours, theirs), times in meetings.items():
        gaps[(ours or penalty) - (theirs or penalty)] += times
    return bool(gaps) and abs(_mean(gaps)) <= margin(gaps)


def _mean(sample: Mapping[int, int]) -> float:
    return fmean(list(sample), list(sample.values()))
