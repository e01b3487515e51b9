"""Waits and rates, with the time as an argument."""

from math import ceil

from torosnet.core.referee import Referee


class Timer:
    """Times the wait for the next move or, while the sides are not linked, the wait for the link.

    Losing the link pauses the wait for a move, and the time already used still counts afterwards.
    The wait for the link starts again from zero whenever the connection changes.
    """

    def __init__(self) -> None:
        self._step: object = None
        self._link: object = None
        self._is_linked = False
        self._since = 0.0
        self._used_on_earlier_links = 0.0

    def update(self, now: float, step: object, link: object, *, is_linked: bool) -> None:
        """`step` and `link` are any values that change when the match or the connection does."""
        if step != self._step:
            self._used_on_earlier_links = 0.0
        elif (link, is_linked) == (self._link, self._is_linked):
            return
        elif self._is_linked:
            self._used_on_earlier_links += now - self._since
        self._step, self._link, self._is_linked, self._since = step, link, is_linked, now

    def waited(self, now: float) -> float:
        return now - self.deadline(0.0)

    def deadline(self, limit: float) -> float:
        return self._since + limit - (self._used_on_earlier_links if self._is_linked else 0.0)


class MoveClock:
    """A match's clock as an onlooker estimates it. Only each player's own program enforces it."""

    def __init__(self) -> None:
        self._timer = Timer()
        self._limit: int | None = None

    def follow(self, referee: Referee, now: float, *, is_running: bool) -> None:
        self._timer.update(now, (referee.match, len(referee)), None, is_linked=is_running)
        offer, turn = referee.offer, referee.position.turn if referee.match else None
        is_counting = is_running and turn and turn.due in ("commit", "guess")
        self._limit = offer.clock if offer and is_counting else None

    def seconds_left(self, now: float) -> int | None:
        return self._limit and max(0, ceil(self._timer.deadline(self._limit) - now))


class RateLimit:
    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._tokens = float(burst)
        self._last = 0.0

    def allows(self, now: float) -> bool:
        self._tokens = min(self._burst, self._tokens + (now - self._last) * self._per_second)
        self._last = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True

    def give_back(self) -> None:
        """What was just allowed turns out not to count."""
        self._tokens += 1
