"""How long a party takes: an estimate for each format, and the end that `--minutes` sets."""

from statistics import fmean

from torosnet.core.rules import Rules

# Seconds, with four digits, for a round between two people and for a heat with a room of them.
# These are rough guesses: six attempts of 25 s for each side, and a slow runner's eight.
ROUND_TIME, HEAT_TIME = 300.0, 210.0
# Seconds between two heats, for the results to be seen.
REST_TIME = 15.0
# The last seconds of a party are announced.
GRACE_TIME = 60.0
# A league that would take more minutes than this cannot end in an evening.
EVENING_MINUTES = 180


def usual_seconds(rules: Rules, *, is_a_race: bool) -> float:
    """For one match, or one heat."""
    return (HEAT_TIME if is_a_race else ROUND_TIME * rules.rounds) * rules.digits / 4


def league_minutes(rules: Rules, players: int) -> int:
    """Matches are played side by side. With an odd number, someone always waits."""
    return swiss_minutes(rules, max(1, players - 1 + players % 2))


def swiss_minutes(rules: Rules, rounds: int) -> int:
    return round(rounds * usual_seconds(rules, is_a_race=False) / 60)


def race_minutes(rules: Rules, heats: int) -> int:
    return round(heats * (usual_seconds(rules, is_a_race=True) + REST_TIME) / 60)


class Timetable:
    """`now` is the seconds for which the party has been played, without its pauses."""

    def __init__(self, minutes: int | None = None, now: float = 0.0) -> None:
        self.minutes, self.now = minutes, now
        self._began: dict[object, float] = {}
        self._lengths: list[float] = []

    @property
    def end(self) -> float | None:
        return None if self.minutes is None else 60.0 * self.minutes

    @property
    def is_up(self) -> bool:
        return self.end is not None and self.now >= self.end

    @property
    def is_in_grace(self) -> bool:
        return self.end is not None and self.now >= self.end - min(GRACE_TIME, self.end / 2)

    def begin(self, what: object) -> None:
        """Time a match between people, or a heat."""
        self._began[what] = self.now

    def finish(self, what: object) -> None:
        if what in self._began:
            self._lengths.append(self.now - self._began.pop(what))

    def forget(self, what: object) -> None:
        self._began.pop(what, None)

    def has_time_for(self, usual: float) -> bool:
        """Whether one more is likely to finish, going by those so far or else by the `usual`."""
        if self.end is None:
            return True
        # However short the party, its first matches are begun.
        return self.now + self.expected(min(usual, self.end / 2)) <= self.end

    def expected(self, usual: float) -> float:
        """Seconds for one more, going by those so far or else by the `usual`."""
        return fmean(self._lengths) if self._lengths else usual
