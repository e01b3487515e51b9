"""The party's state machine. It is told what happens, and decides what goes into the log."""

from collections import Counter
from collections.abc import Callable

from torosnet.core import names
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.engine.refusals import refusal
from torosnet.errors import N_, InputError
from torosnet.party import log, pairing
from torosnet.party.progress import Progress
from torosnet.party.state import Member, Pairing, Party

MAX_PLAYERS = 64
# This includes those who have left, so that coming and going cannot fill the log.
MAX_MEMBERS = 128
# Seconds that the party waits for a move, or for a missing player.
WAIT_TIME = 300.0
# Seconds that it waits for the last entries of a match whose result is known.
CLOSING_TIME = 30.0


class Organiser:
    """Admits players, pairs them, and ends pairings.

    With `wanted`, play starts when that many are in. `write` must store a fact, and then apply it.
    """

    def __init__(self, party: Party, wanted: int | None, write: Callable[[log.Fact], None]) -> None:
        self.party, self.wanted = party, wanted
        self._write = write
        self.present: set[str] = set()
        self._progress = {number: Progress(match=p.match) for number, p in party.open.items()}
        # Seconds that each open pairing has waited for each side since its last entry.
        self._waited: dict[tuple[int, SideName], float] = {}
        # Seconds that each member has been absent.
        self._absent: dict[str, float] = {}
        # Seconds since a pairing was last open.
        self._idle = 0.0

    def enter(self, key: str, name: str, kind: log.Kind) -> None:
        """Entering twice, or when the party is over, changes nothing."""
        self.check_room_for(key)
        if key not in self.party.members and self.party.phase != "over":
            self._write(log.Entered(key, name, kind))

    def check_room_for(self, key: str | None) -> None:
        member = self.party.members.get(key or "")
        if member and member.status == "removed":
            raise refusal("removed")
        is_full = len(self._taking_part) >= MAX_PLAYERS or len(self.party.members) >= MAX_MEMBERS
        if is_full and not member:
            raise refusal("party_full")

    def set_status(self, key: str, status: log.Status) -> None:
        member = self.party.members.get(key)
        if not member or member.status in (status, "removed") or self.party.phase == "over":
            return
        is_back = status in ("in", "away") and not member.is_taking_part
        if is_back and len(self._taking_part) >= MAX_PLAYERS:
            raise refusal("party_full")
        self._write(log.StatusChanged(key, status))

    def rename(self, key: str, name: str) -> None:
        self._check_not_over()
        if any(m.key != key and names.same(m.name, name) for m in self.party.members.values()):
            said = N_("{name} is another player of this party. Choose a different name.")
            raise InputError("name_taken", said, name=name)
        self._write(log.Renamed(key, name))

    def give_head_start(self, key: str, attempts: int) -> None:
        self._check_not_over()
        if not 0 <= attempts <= (most := self.party.opened.rules.max_attempts - 1):
            raise InputError("bad_rules", N_("Give a head start from 0 to {most}."), most=most)
        self._write(log.HeadStartGiven(key, attempts))

    def start(self) -> None:
        self._check_not_over()
        if self.party.phase == "gathering" and len(self._taking_part) < 2:
            raise InputError("too_few", N_("A party needs two players. Wait for them to come in."))
        if self.party.phase != "playing":
            self._write(log.PhaseChanged("playing"))

    def pause(self) -> None:
        if self.party.phase != "playing":
            raise InputError("not_now", N_("The party is not under way."))
        self._write(log.PhaseChanged("paused"))

    def award_walkover(self, key: str) -> None:
        if not (chosen := self.party.open_for(key)):
            said = N_("{name} is not in a match now.")
            raise InputError("not_playing", said, name=self.party.members[key].called)
        self._end(chosen, chosen.side_of(key))

    def end(self) -> None:
        """Matches under way count for nobody, unless their records already have a winner."""
        self._check_not_over()
        for each in list(self.party.open.values()):
            self._end(each, None)
        self._write(log.PhaseChanged("over"))

    def follow(self, number: int, progress: Progress) -> None:
        if not (followed := self.party.open.get(number)):
            return
        if progress.entries > self._progress.get(number, Progress()).entries:
            self._forget_waits(number)
        self._progress[number] = progress
        if progress.match and not followed.match:
            self._write(log.Begun(number, progress.match))
        if progress.is_complete:
            self._end_against(followed, progress.at_fault)

    def advance(self, seconds: float = 0.0) -> None:
        """Do all that is now due. `seconds` have passed since the last call."""
        party = self.party
        for each in list(party.open.values()):
            if gone := [s for s in SIDES if not party.members[each.keys[s]].is_taking_part]:
                self._end_against(each, tuple(gone))
        if party.phase == "gathering" and self.wanted and len(self._taking_part) >= self.wanted:
            self.start()
        # While nobody is connected, as at dinner or after a restart, no wait runs out.
        people = [member.key for member in self._taking_part if member.kind != "bot"]
        if party.phase != "playing" or (people and self.present.isdisjoint(people)):
            return
        if seconds:
            self._pass_time(seconds)
        if party.opened.swiss_rounds:
            self._pair_swiss_round()
        else:
            self._pair_league()
        if party.open:
            self._idle = 0.0
        elif self._idle >= WAIT_TIME or not self._has_more_to_play():
            self.end()

    @property
    def _taking_part(self) -> list[Member]:
        return [member for member in self.party.members.values() if member.is_taking_part]

    def _pass_time(self, seconds: float) -> None:
        self._idle += seconds
        absent = self.party.members.keys() - self.present
        self._absent = {key: self._absent.get(key, 0.0) + seconds for key in absent}
        for each in list(self.party.open.values()):
            progress = self._progress.get(each.number, Progress())
            for side in progress.at_fault:
                self._waited[each.number, side] = self._waited.get((each.number, side), 0) + seconds
            clock = self.party.opened.clock or 0
            limit = CLOSING_TIME if progress.is_closing else max(WAIT_TIME, 2 * clock)
            if late := [s for s in SIDES if self._waited.get((each.number, s), 0) >= limit]:
                self._end_against(each, tuple(late))
                if not progress.is_closing:
                    # A player who has stopped moving would hold up their next opponent too.
                    for side in late:
                        self.set_status(each.keys[side], "left")

    def _pair_league(self) -> None:
        party = self.party
        ready = (key for key, member in party.members.items() if member.status == "in")
        free = [key for key in ready if key in self.present and not party.open_for(key)]
        for host, guest in list(pairing.league(free, party.met)):
            self._write(log.Paired(host, guest))

    def _pair_swiss_round(self) -> None:
        party = self.party
        if party.open or party.round == party.opened.swiss_rounds:
            return
        # Phones lock while they wait for the slowest match, and must not miss the round for that.
        keys = [
            member.key
            for member in party.members.values()
            if member.status == "in"
            and (member.key in self.present or self._absent.get(member.key, 0) < WAIT_TIME)
        ]
        if len(keys) > 1:
            points = Counter({row.key: row.points for row in party.standings()})
            pairs, bye = pairing.swiss({key: points[key] for key in keys}, party.met, party.byes)
            self._write(log.Round(tuple(pairs), bye))

    def _has_more_to_play(self) -> bool:
        party, keys = self.party, [member.key for member in self._taking_part]
        if party.opened.swiss_rounds:
            return len(keys) > 1 and party.round < party.opened.swiss_rounds
        return next(pairing.league(keys, party.met), None) is not None

    def _end_against(self, ending: Pairing, losers: tuple[SideName, ...]) -> None:
        self._end(ending, OTHER[losers[0]] if len(losers) == 1 else None)

    def _end(self, ending: Pairing, winner: SideName | None) -> None:
        """If the record gives no result, the pairing ends as a walkover for `winner`."""
        progress = self._progress.pop(ending.number, Progress())
        self._forget_waits(ending.number)
        ending.verdict = progress.verdict
        number = ending.number
        self._write(log.Decided(number) if progress.is_proved else log.Walkover(number, winner))

    def _forget_waits(self, number: int) -> None:
        for side in SIDES:
            self._waited.pop((number, side), None)

    def _check_not_over(self) -> None:
        if self.party.phase == "over":
            raise InputError("not_now", N_("The party is over."))
