"""Who plays whom next: in a league, or in a Swiss round."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import combinations, islice

Met = Mapping[str, Counter[str]]
Pair = tuple[str, str]

# What a Swiss round avoids. Each costs more than all of the lesser ones together.
_SECOND_BYE, _REPEAT, _LEADERS_BYE = 10**12, 10**9, 10**7
_BYE = ""
# The most pairs that one search for a schedule tries.
_SEARCH_STEPS = 20_000
# In a larger field than this, a player is paired only with one who is near in the table.
_SMALL_FIELD, _NEAR = 64, 6


def league(free: Sequence[str], met: Met) -> Iterator[Pair]:
    """Pairs of free players who have not met. Those who have played least go first."""
    waiting = sorted(free, key=lambda key: len(met[key]))
    while waiting:
        first = waiting.pop(0)
        if second := next((key for key in waiting if key not in met[first]), None):
            waiting.remove(second)
            yield first, second


def drawn(keys: Iterable[str], party_id: str) -> list[str]:
    """The keys in an order that is drawn by the party's id, which is random."""
    return sorted(keys, key=lambda key: sha256(f"{party_id}{key}".encode()).digest())


def swiss(
    points: Mapping[str, int],
    met: Met,
    byes: Sequence[str],
    rounds_left: int,
    barred: Collection[str] = (),
) -> tuple[list[Pair], str | None]:
    """The pairs of one round among these players, the leaders first, and who sits out.

    In this order, it avoids a second bye, a second meeting, a bye for a leader, and gaps in points.
    The first two are also avoided in the later rounds of the `rounds_left`. No `barred` player
    sits out.
    """
    import networkx  # Slow to load.

    costs = {
        (one, other): _REPEAT * met[one][other] + (points[one] - points[other]) ** 2
        for one, other in _candidates(points, met)
    }
    if len(points) % 2:
        most, least = max(points.values()), min(points.values())
        for key in (key for key in points if key not in barred):
            cost = _SECOND_BYE * byes.count(key) + _LEADERS_BYE * (points[key] == most)
            costs[key, _BYE] = cost + (points[key] - least) ** 2
    graph = networkx.Graph()
    graph.add_weighted_edges_from((*pair, cost) for pair, cost in costs.items())
    best = [pair if pair in costs else pair[::-1] for pair in networkx.min_weight_matching(graph)]
    seats = [*points, *[_BYE] * (len(points) % 2)]
    is_small = len(points) <= _SMALL_FIELD
    chosen = _looking_ahead(best, seats, costs, rounds_left) if is_small else best
    pairs = [pair for pair in chosen if _BYE not in pair]
    pairs.sort(key=lambda pair: (-points[pair[0]] - points[pair[1]], pair))
    return pairs, next((key for key, other in chosen if other == _BYE), None)


def _candidates(points: Mapping[str, int], met: Met) -> Iterator[Pair]:
    """Matching every pair of a crowd would take many seconds, and a crowd has strangers enough."""
    if len(points) <= _SMALL_FIELD:
        yield from combinations(points, 2)
        return
    table = sorted(points, key=lambda key: -points[key])
    for place, one in enumerate(table, 1):
        strangers = (other for other in table[place:] if other not in met[one])
        yield from (
            (one, other) for other in (*table[place : place + 2], *islice(strangers, _NEAR))
        )


def _looking_ahead(
    best: list[Pair], seats: list[str], costs: Mapping[Pair, int], rounds_left: int
) -> list[Pair]:
    """The `best` round, unless it would force a later repeat that another round avoids."""
    new = {pair for pair, cost in costs.items() if cost < _REPEAT}
    strangers = Counter(key for pair in new for key in pair)
    rounds = min(rounds_left, *(strangers[key] for key in seats))

    def leaves_enough(round: list[Pair]) -> bool:
        return _Schedules(seats, new.difference(round)).find(rounds - 1) is not None

    if rounds < 2 or leaves_enough(best):
        return best
    if not (schedule := _Schedules(seats, new).find(rounds)):
        return best
    closest = min(schedule, key=lambda round: sum(costs[pair] for pair in round))
    # The schedule's first round always leaves enough, since the same search then finds the rest.
    return closest if leaves_enough(closest) else schedule[0]


class _Schedules:
    """Searches for rounds in which everyone is paired, and no pair of `new` is used twice."""

    def __init__(self, seats: list[str], new: set[Pair]) -> None:
        self._seats, self._new, self._steps = seats, new, 0

    def find(self, rounds: int) -> list[list[Pair]] | None:
        if not rounds:
            return []
        for round in self._rounds(list(range(len(self._seats))), rounds):
            self._new.difference_update(round)
            rest = self.find(rounds - 1)
            self._new.update(round)
            if rest is not None:
                return [round, *rest]
        return None

    def _rounds(self, waiting: list[int], number: int) -> Iterator[list[Pair]]:
        if not waiting:
            yield []
            return
        (first, *others), last = waiting, len(self._seats) - 1
        # The circle method's opponent is tried first. Among players who have not met at all, that
        # gives a whole schedule with no search, however many they are.
        usual = (number - first) % last
        for other in sorted(others, key=lambda each: each != (last if usual == first else usual)):
            if (pair := (self._seats[first], self._seats[other])) in self._new:
                self._steps += 1
                if self._steps > _SEARCH_STEPS:
                    return
                rest = self._rounds([each for each in others if each != other], number)
                yield from ([pair, *round] for round in rest)
