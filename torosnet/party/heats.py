"""When a heat of a race ends: once all have finished, or soon after half of the people have."""

from collections.abc import Callable

from torosnet.party.state import Heat, Party

# Seconds that the rest have, once half have finished.
COUNTDOWN_TIME = 90.0


class HeatClock:
    """Follows one heat. Its moments are those of the party's `Timetable`."""

    def __init__(self, heat: Heat, now: float) -> None:
        self._heat = heat
        # After a restart, all that is known is that the heat has lasted as long as its last crack.
        self._began = now - max((run.ms or 0 for run in heat.runs.values()), default=0) / 1000
        self.ends_at: float | None = None
        self.added = 0.0
        # The keys of those who were in the heat when it began.
        self._starters: set[str] = set()

    def ms(self, now: float) -> int:
        return round(1000 * (now - self._began))

    def follow(self, party: Party, now: float, is_long_gone: Callable[[str], bool]) -> None:
        """Those who are long gone keep their runs, but are not counted among the people."""
        if self.ends_at is not None:
            return
        self._starters = self._starters or set(self._heat.runs)
        # Otherwise a leader could give up at once, to start the countdown on a rival.
        is_early = now - self._began < COUNTDOWN_TIME
        finished = {
            key: bool(run.end) and (run.ms is not None or not is_early)
            for key, run in self._heat.runs.items()
            if party.members[key].kind != "bot" and (run.end or not is_long_gone(key))
        }
        # Half of the starters must have finished too, or a leader could do it under new names.
        groups = ([*finished.values()], [finished[key] for key in self._starters & finished.keys()])
        if finished and all(2 * sum(group) >= len(group) for group in groups):
            self.ends_at = now + COUNTDOWN_TIME + self.added

    def add_time(self, seconds: float) -> None:
        """To the countdown, whether or not it has begun."""
        self.added += seconds
        if self.ends_at is not None:
            self.ends_at += seconds

    def stand_still(self, seconds: float) -> None:
        """These seconds have passed with nobody there."""
        self._began += seconds
        if self.ends_at is not None:
            self.ends_at += seconds

    def end(self, now: float) -> None:
        self.ends_at = now

    def is_up(self, now: float) -> bool:
        return self.ends_at is not None and now >= self.ends_at
