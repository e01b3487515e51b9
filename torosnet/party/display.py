"""Keeps a party's `PartyView` up to date, working out again only the part that has changed."""

from collections.abc import Callable, Iterator
from math import ceil

from msgspec.structs import replace

from torosnet.core.standings import Standing
from torosnet.party import views
from torosnet.party.awards import Feats
from torosnet.party.organiser import Organiser
from torosnet.party.past import Past
from torosnet.party.relay import Relay
from torosnet.party.state import Pairing

# Seconds for which a result is the moment: at least, if another has come since; and at most.
SHORTEST_MOMENT, LONGEST_MOMENT = 2.5, 7.0
# Seconds for which the evening's last result keeps the podium waiting.
LAST_MOMENT = 5.0
_PAST_ROWS_SHOWN = 5
_FEATS_READ_AT_A_TICK = 10


class Display:
    """For one party. `relay_of` gives the relay of a pairing, if it has one."""

    def __init__(
        self,
        organiser: Organiser,
        past: Past,
        last_champions: tuple[str, ...],
        relay_of: Callable[[int], Relay | None],
    ) -> None:
        self._organiser, self._party, self._relay_of = organiser, organiser.party, relay_of
        self._past, self._last_champions = past, last_champions
        self._table: list[Standing] | None = None
        # The part of the view that no attempt changes.
        self._steady: views.PartyView | None = None
        self._feats = Feats()
        # For each run: its last `Runner`, and what that was worked out from.
        self._runs: dict[int, tuple[object, views.Runner]] = {}
        self._moment: Pairing | None = None
        self._moment_began, self._results_seen = 0.0, len(self._party.ended)

    @property
    def table(self) -> list[Standing]:
        if self._table is None:
            self._table = self._party.standings()
        return self._table

    def forget(self, *, table: bool) -> None:
        """The party has changed by more than an attempt, and so may its `table` have."""
        self._steady, self._table = None, None if table else self._table

    def follow(self, now: float) -> None:
        """A newer result takes the moment from an older. None waits in a queue for it."""
        party, shown_for = self._party, now - self._moment_began
        is_over = party.phase == "over"
        self._feats.follow(party.ended, _FEATS_READ_AT_A_TICK)
        if shown_for >= (LAST_MOMENT if is_over else LONGEST_MOMENT):
            self._moment = None
        if not self._moment or shown_for >= SHORTEST_MOMENT or is_over:
            new, self._results_seen = party.ended[self._results_seen :], len(party.ended)
            if told := [each for each in new if (each.cracked_in if party.keeper else each.match)]:
                self._moment, self._moment_began = told[-1], now

    def end_the_moment(self) -> None:
        self._moment, self._results_seen = None, len(self._party.ended)

    def view(self, now: float, asleep: tuple[str, ...]) -> views.PartyView:
        organiser, party, times = self._organiser, self._party, self._organiser.times
        self._steady = self._steady or self._steady_view()
        ends_at, end = organiser.ends_at, times.end
        return replace(
            self._steady,
            live=() if party.keeper else tuple(self._live(p, now) for p in party.open.values()),
            race=views.race(party, self._runners()) if party.keeper else None,
            asleep=asleep,
            seconds_left=None if ends_at is None else max(0, ceil(ends_at - times.now)),
            minutes_left=None if end is None else max(0, ceil((end - times.now) / 60)),
            moment=views.result_of(self._moment, party) if self._moment else None,
        )

    def _steady_view(self) -> views.PartyView:
        organiser, party = self._organiser, self._party
        looks, is_gathering = self._past.looks(party.people), party.phase == "gathering"
        progress, to_go = self._progress()
        return replace(
            views.view_of(party, self.table, organiser.present, looks),
            wanted=organiser.wanted,
            last_champions=self._last_champions,
            too_long=organiser.minutes_if_too_long if is_gathering else None,
            door=organiser.door,
            teammates=tuple(self._teammates(looks)),
            teams=(*organiser.teams.on_offer(),) if organiser.teams and is_gathering else (),
            progress=progress,
            estimate=organiser.minutes_for(to_go),
            awards=tuple(self._awards()) if party.phase == "over" else (),
            last_evening=tuple(self._last_evening()) if is_gathering else (),
        )

    def _progress(self) -> tuple[tuple[int, int], int]:
        """Also how many matches or heats must still be played one after another."""
        party = self._party
        if total := party.heat_count or party.opened.swiss_rounds:
            done = (len(party.heats) or party.round) - bool(party.open)
            return (done, total), total - done
        keys = {key for key, each in party.members.items() if each.is_taking_part}
        left = {key: len(keys.difference(party.met[key])) - 1 for key in keys}
        done = sum(not each.is_replayed for each in party.ended)
        to_go = max((n + bool(party.open_for(key)) for key, n in left.items()), default=0)
        total = done + len(party.open) + sum(left.values()) // 2
        # With few players, the matches cannot all be played side by side.
        return (done, total), max(to_go, ceil((total - done) / max(1, len(left) // 2)))

    def _teammates(self, looks: dict[str, int]) -> Iterator[views.Teammate]:
        organiser = self._organiser
        for key, each in self._party.teammates.items():
            assert organiser.teams
            presence = views.presence(self._party, each, organiser.present)
            number = organiser.teams.number_of(each.team)
            if each.status != "removed":
                yield views.Teammate(each.called, looks[key], number, presence, each.head_start)

    def _awards(self) -> Iterator[views.Award]:
        """Those who are off the podium come first, and the champions last. Bots get none."""
        members = self._party.members
        self._feats.follow(self._party.ended)
        rows = [
            row
            for row in self.table
            if members[row.key].kind != "bot" and members[row.key].status != "removed"
        ]
        groups = (
            [row.key for row in rows if low <= row.rank <= high]
            for low, high in ((4, len(members)), (2, 3), (1, 1))
        )
        for key, feat in self._feats.awards(*groups).items():
            yield views.Award(members[key].called, feat)

    def _last_evening(self) -> Iterator[views.PastPlace]:
        for evening in self._past.evenings[-1:]:
            for row in evening.rows[:_PAST_ROWS_SHOWN]:
                looks = (*self._past.looks(row.players).values(),)
                yield views.PastPlace(row.rank, row.name, row.score, evening.is_a_race, looks)

    def _live(self, pairing: Pairing, now: float) -> views.LiveMatch:
        number = pairing.number
        if not (relay := self._relay_of(number)):
            host, guest = (self._party.members[key].called for key in pairing.keys.values())
            return views.LiveMatch(number, (views.Half(host), views.Half(guest)))
        halves = views.halves(self._party, pairing, relay.referee)
        countdown = self._organiser.countdown(number)
        turn = relay.referee.position.turn if relay.referee.match else None
        is_choosing = turn is not None and turn.due == "commit"
        seconds_left = relay.seconds_left(now)
        return views.LiveMatch(
            number, halves, relay.is_linked, seconds_left, countdown, is_choosing
        )

    def _runners(self) -> Iterator[views.Runner]:
        party = self._party
        for key, run in (party.heats[-1].runs if party.heats else {}).items():
            relay = self._relay_of(run.number)
            about = (relay and relay.progress.steps, run.end, party.members[key].called)
            if self._runs.get(run.number, (None,))[0] != about:
                rounds = run.verdict.rounds if run.verdict else ()
                if relay and relay.referee.match:
                    rounds = (relay.referee.position.round,)
                attempts = rounds[0].guest.attempts if rounds else ()
                self._runs[run.number] = about, views.runner(party, run, attempts)
            yield self._runs[run.number][1]
