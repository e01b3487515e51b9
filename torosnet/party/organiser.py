"""Decides what goes into a party's log: who comes in, who plays whom, and when it is over."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from math import ceil

from torosnet.core import names
from torosnet.core.crypto import SigningKey
from torosnet.core.rules import OTHER, SIDES
from torosnet.engine.messages import refusal
from torosnet.errors import N_, InputError
from torosnet.party import events, log, pairing, timetable
from torosnet.party.actions import Door
from torosnet.party.heats import HeatClock
from torosnet.party.stalling import STALLING_TIME, WAIT_TIME, Countdown, Links, Progress, Umpire
from torosnet.party.state import Pairing, Party, PartyMember, against
from torosnet.party.teams import Teams
from torosnet.party.timetable import Timetable

MAX_PLAYERS = 200
MAX_IN_A_LEAGUE = 64


def most_players(game: log.Game) -> int:
    return MAX_PLAYERS if game.heats or game.swiss_rounds else MAX_IN_A_LEAGUE


class Organiser:
    """Admits players, pairs them, and ends the party. An `Umpire` follows each pairing.

    With `wanted`, play starts when that many are in. Each fact is applied to the party at once,
    and waits in `facts` to be stored. What is to be told of it waits in `news`. A party of
    teams needs the organiser's `key`, from which theirs are derived.
    """

    def __init__(
        self,
        party: Party,
        wanted: int | None,
        times: Timetable | None = None,
        key: SigningKey | None = None,
    ) -> None:
        self.party, self.wanted, self.times = party, wanted, times or Timetable()
        self._heat = HeatClock(party.open_heat, self.times.now) if party.open_heat else None
        self._rest_until = 0.0
        self.facts: list[log.Fact] = []
        self.news: list[events.PartyEvent] = []
        self.teams = (
            Teams(party, key, self._write, self.news.append) if key and party.team_size else None
        )
        self.door: Door = "open"
        # The members and the teammates who are here. A team is here if any of its players is.
        self.present: set[str] = set()
        # The last party's players, who may come into this one, each with their head start.
        self.invited: dict[str, int] = {}
        # The members whom this computer cannot seat, as when a key is damaged.
        self.unable: set[str] = set()
        self._umpires: dict[int, Umpire] = {}
        # Seconds that each member has been absent, or has been gone since leaving.
        self._absent: dict[str, float] = {}
        # Seconds for which the party has needed each phone that is asleep.
        self._called_for: dict[str, float] = {}
        # Seconds since a pairing was last open.
        self._idle = 0.0
        # The party ends as soon as its open pairings have.
        self.is_ending = False
        # The members who were holding the party up, by not being there, when it began to end.
        self.missed: set[str] = set()
        # The members who were still here when it became too late to begin another match.
        self._stayed_to_the_end: set[str] = set()

    def enter(self, key: str, name: str, kind: log.Kind, team: int = 0) -> None:
        """Entering twice, or when the party is over, changes nothing."""
        self.check_room_for(key)
        if self.party.person(key) or self.party.phase == "over":
            return
        if self.teams and kind == "phone":
            self.teams.enter(key, name, team)
        else:
            self._write(log.Entered(key, name, kind))
        # The rules may have been changed since the last party.
        if attempts := min(self.invited.get(key, 0), self.party.opened.rules.max_attempts - 1):
            self.give_head_start(key, attempts)

    def check_room_for(self, key: str | None) -> None:
        person = self.party.person(key or "")
        if person and person.status == "removed":
            raise refusal("removed")
        # Those who have left count too, so that coming and going cannot fill the log.
        most = most_players(self.party.game)
        if not person and (self._people_in >= most or len(self.party.people) >= 2 * most):
            raise refusal("party_full")

    def set_presence(self, key: str, *, is_here: bool) -> None:
        if is_here and self.party.person(key):
            self.present.add(key)
        else:
            self.present.discard(key)
        self._follow_the_teams()

    def set_status(self, key: str, status: log.Status) -> None:
        """Nothing but `readmit` undoes a removal. To remove a team is to remove its players."""
        person = self.party.person(key)
        if person and person.status != "removed" and self.party.phase != "over":
            people = self.party.people_of(key) if key in self.party.teams else [person]
            for each in (each for each in people if each.status != "removed"):
                self._change_status(each, status)

    def readmit(self, key: str) -> None:
        self._check_not_over()
        party = self.party
        people = [each for each in party.people.values() if key in (each.key, each.team)]
        if not (removed := [each for each in people if each.status == "removed"]):
            said = N_("{name} has not been taken out of the party.")
            raise InputError("not_removed", said, name=(party.person(key) or people[0]).called)
        for each in removed:
            self._change_status(each, "in")

    def rename(self, key: str, name: str) -> None:
        self._check_not_over()
        others = [*self.party.teammates.values(), *self.party.members.values()]
        if any(m.key != key and names.same(m.name, name) for m in others):
            said = N_("{name} is another player of this party. Choose a different name.")
            raise InputError("name_taken", said, name=name)
        if self.teams and key in self.party.teammates:
            self.teams.rename(key, name)
        else:
            self._write(log.Renamed(key, name))

    def give_head_start(self, key: str, attempts: int) -> None:
        self._check_not_over()
        if not 0 <= attempts <= (most := self.party.opened.rules.max_attempts - 1):
            raise InputError("bad_rules", N_("Give a head start from 0 to {most}."), most=most)
        if member := self.party.member_for(key):
            self._write(log.HeadStartGiven(member.key, attempts))
        elif self.teams:
            self.teams.give_head_start(key, attempts)

    def minutes_for(self, count: int) -> int:
        """About how long this many more matches or heats will take, one after another."""
        rest = timetable.REST_TIME if self.party.keeper else 0.0
        return ceil(count * (self.times.expected(self._usual_seconds) + rest) / 60)

    @property
    def is_out_of_time(self) -> bool:
        """Whether it is too late to begin another match or heat."""
        return self.times.is_up or not self.times.has_time_for(self._usual_seconds)

    @property
    def fewest_players(self) -> int:
        return 1 if self.party.keeper else 2

    @property
    def minutes_if_too_long(self) -> int | None:
        """For a league of people that could not end in an evening."""
        game = self.party.game
        people = any(m.kind != "bot" and m.is_taking_part for m in self.party.people.values())
        if game.heats or game.swiss_rounds or self.times.minutes or not people:
            return None
        minutes = timetable.league_minutes(game.rules, self._sides_in_the_lobby)
        return minutes if minutes > timetable.EVENING_MINUTES else None

    @property
    def ends_at(self) -> float | None:
        """When all that is under way will be ended, once that is announced."""
        grace = self.times.end if self.times.is_in_grace else None
        ends = (self._heat.ends_at if self._heat else None, grace)
        return (
            min((end for end in ends if end is not None), default=None) if self.party.open else None
        )

    def change_game(self, game: log.Game) -> None:
        if self.party.phase != "gathering":
            said = N_(
                "The game can be changed only before the party starts. End it, and play again."
            )
            raise InputError("not_now", said)
        if self._people_in > most_players(game):
            said = N_("A league takes 64 players. Choose a race, or Swiss rounds.")
            raise InputError("party_full", said)
        for member in list(self.party.members.values()):
            if member.head_start >= game.rules.max_attempts:
                self.give_head_start(member.key, game.rules.max_attempts - 1)
        if game != self.party.game:
            self._write(game)

    @property
    def added_time(self) -> float:
        return self._heat.added if self._heat else 0.0

    def add_time(self, seconds: float) -> None:
        self._running_heat().add_time(seconds)

    def end_heat(self) -> None:
        self._running_heat().end(self.times.now)
        self._stop_all()

    def start(self) -> None:
        self._check_not_over()
        if self.party.phase == "gathering":
            self._leave_the_lobby()
        if self.party.phase != "playing":
            self._write(log.PhaseChanged("playing"))

    def pause(self) -> None:
        if self.party.phase != "playing":
            raise InputError("not_now", N_("The party is not under way."))
        self._write(log.PhaseChanged("paused"))

    def award_walkover(self, key: str) -> None:
        # A run is no match, and cannot be given to anyone. To end it would cost its runner.
        member = self.party.member_for(key) or self.party.teammates[key]
        if self.party.keeper or not (chosen := self.party.open_for(member.key)):
            said = N_("{name} is not in a match now.")
            raise InputError("not_playing", said, name=member.called)
        self._umpire(chosen.number).rule(chosen.side_of(member.key))

    def stop_waiting_for(self, key: str) -> None:
        """This member cannot play, through no fault of theirs, so their match counts for nobody."""
        self.unable.add(key)
        if lost := self.party.open_for(key):
            self._call_off(lost.number)

    def replay(self, number: int) -> bool:
        """Begin an open pairing again, because this computer has lost its side of the match.

        A match that its record has already decided is left alone. Say whether it was begun again.
        """
        if number not in self.party.open or not self._call_off(number) or self.is_ending:
            return False
        self._write(log.Paired(*self.party.pairings[number].keys.values()))
        return True

    def end(self) -> None:
        """Each match under way is stopped, and the party is over once they all have ended."""
        self._check_not_over()
        party = self.party
        is_stalled = not party.open and not self._can_pair() and not self.is_out_of_time

        def is_missed(member: PartyMember) -> bool:
            if member.kind == "phone" and member.status == "in":
                return self._called_for.get(member.key, 0.0) >= STALLING_TIME
            return is_stalled or self._absent.get(member.key, 0.0) >= WAIT_TIME

        absent = party.members.keys() - self.present
        self.missed = {key for key in absent if is_missed(party.members[key])}
        self.is_ending = True
        self._stop_all()

    def follow(self, number: int, progress: Progress, links: Links) -> None:
        """Take note of a match's entries and links. Call `advance` if the pairing then ends."""
        followed = self.party.pairings[number]
        if followed.end:
            # A winner whose link was down can still reveal, and so undo a walkover.
            may_change = followed.is_walkover and not followed.is_replayed
            if may_change and progress.is_proved and self.party.phase != "over":
                followed.verdict = progress.verdict
                self._write(log.Decided(number))
            return
        umpire = self._umpire(number)
        umpire.follow(progress)
        umpire.links = links
        if progress.match and not followed.match:
            self._write(log.Begun(number, progress.match))
        self._end_if_due(umpire)

    def ends_at_for(self, key: str) -> float | None:
        """When this member's match will be ended: with all the others, or for being held up."""
        pairing = self.party.open_for(key)
        late = self.countdown(pairing.number) if pairing and not self.party.keeper else None
        ends = (self.ends_at, self.times.now + late.seconds_left if late else None)
        return min((end for end in ends if end is not None), default=None)

    def countdown(self, number: int) -> Countdown | None:
        return self._umpire(number).countdown if self.party.phase == "playing" else None

    def asleep(self) -> list[str]:
        """The phones that are locked or out of reach, and that could otherwise be playing.

        The party waits for these for as long as it takes. Only the organiser can give up on them.
        """
        party = self.party
        willing = [k for k, m in party.members.items() if m.status == "in" and k not in self.unable]
        phones = {key for key in willing if party.members[key].kind == "phone"}
        if not (asleep := phones - self.present) or party.phase == "over":
            return []
        free = {k for k in willing if (k in phones or k in self.present) and not party.open_for(k)}
        is_too_late = self.is_out_of_time

        def is_needed(key: str) -> bool:
            if party.phase == "gathering" or party.open_for(key):
                return True
            if is_too_late:
                return False
            if party.heat_count:
                return not party.open and len(party.heats) < party.heat_count
            if party.opened.swiss_rounds:
                return not party.open and len(free) > 1 and party.round < party.opened.swiss_rounds
            return bool(free - {key} - set(party.met[key]))

        return [key for key in willing if key in asleep and is_needed(key)]

    def advance(self, seconds: float = 0.0) -> None:
        """Do all that is now due. `seconds` have passed since the last call."""
        party = self.party
        if party.phase == "over":
            return
        if (
            party.phase == "gathering"
            and self.wanted
            and self._people_in >= self.wanted
            and self._sides_in_the_lobby >= self.fewest_players
        ):
            self.start()
        people = [member.key for member in self._taking_part if member.kind != "bot"]
        # While nobody is connected, as at dinner or after a restart, the party waits for them.
        is_deserted = bool(people) and self.present.isdisjoint(people)
        self._follow_pairings(seconds, is_deserted=is_deserted)
        if party.phase == "playing" and not self.is_ending:
            self._play_on(seconds, is_deserted=is_deserted)
        elif self._heat and party.phase == "paused" and self._heat.is_up(self.times.now):
            self._end_heat_if_over()
        if self.is_ending and not party.open:
            self._end_heat_if_over()
            if self.is_out_of_time and self._is_a_league and not self._is_played_out():
                self._write(log.CutShort())
            for fact in list(self._unplayed()):
                self._write(fact)
            self._write(log.PhaseChanged("over"))

    def _leave_the_lobby(self) -> None:
        if self._sides_in_the_lobby < self.fewest_players:
            said = N_("There are too few players. Wait for them to come in.")
            if self._people_in >= self.fewest_players:
                said = N_(
                    "Everyone is in one team. Have someone choose another, or deal the teams."
                )
            raise InputError("too_few", said)
        if minutes := self.minutes_if_too_long:
            self.news.append(events.LongLeague(minutes))
        if self.teams:
            self.teams.form()
            self._follow_the_teams()

    def _play_on(self, seconds: float, *, is_deserted: bool) -> None:
        party = self.party
        self.times.now += seconds
        if self.is_out_of_time:
            self._stayed_to_the_end.update(self._ready())
        else:
            self._stayed_to_the_end.clear()
        if not is_deserted:
            self._pass_time(seconds)
        elif self._heat and not self._heat.is_up(self.times.now - seconds):
            self._heat.stand_still(seconds)
        if self._heat:
            self._follow_the_heat(self._heat)
        if not (is_deserted or self._heat or self.is_out_of_time):
            if party.keeper:
                self._start_heat()
            else:
                self._pair_swiss_round() if party.opened.swiss_rounds else self._pair_league()
        if party.open or self.asleep():
            self._idle = 0.0
        is_done = self._idle >= WAIT_TIME or self.is_out_of_time or not self._has_more_to_play()
        if self.times.is_up or (is_done and not party.open):
            self.end()

    @property
    def _is_a_league(self) -> bool:
        return not (self.party.keeper or self.party.opened.swiss_rounds)

    @property
    def _usual_seconds(self) -> float:
        return timetable.usual_seconds(self.party.opened.rules, is_a_race=bool(self.party.keeper))

    @property
    def _people_in(self) -> int:
        return sum(each.is_taking_part for each in self.party.people.values())

    @property
    def _sides_in_the_lobby(self) -> int:
        return len(self._taking_part) + (self.teams.count if self.teams else 0)

    def _change_status(self, person: PartyMember, status: log.Status) -> None:
        is_back = status in ("in", "away") and not person.is_taking_part
        if is_back and self._people_in >= most_players(self.party.game):
            raise refusal("party_full")
        if self.teams and person.key in self.party.teammates:
            self.teams.set_status(person.key, status)
            self._follow_the_teams()
        elif status != person.status:
            self._absent.pop(person.key, None)
            self._write(log.StatusChanged(person.key, status))

    def _follow_the_teams(self) -> None:
        if party_teams := self.party.teams:
            people = self.party.teammates.values()
            here = {p.team for p in people if p.key in self.present and p.status == "in"}
            self.present -= party_teams
            self.present |= {team for team in self.party.members if team in here}

    def _running_heat(self) -> HeatClock:
        if not self._heat or self._heat.is_up(self.times.now) or self.is_ending:
            raise InputError("not_now", N_("No heat is under way."))
        return self._heat

    def _stop_all(self) -> None:
        for number in self.party.open:
            self._umpire(number).rule_as_it_stands()

    def _start_heat(self) -> None:
        party = self.party
        is_due = len(party.heats) < (party.heat_count or 0) and self.times.now >= self._rest_until
        if not (is_due and (runners := self._runners())):
            return
        # Otherwise the bots would run every heat while the people took a break.
        people = {m.key for m in self._taking_part if m.kind != "bot"} - self.unable
        if not people or people.intersection(runners):
            self._write(log.HeatStarted())
            self.times.begin("heat")
            self._heat = HeatClock(party.heats[-1], self.times.now)
            self._follow_the_heat(self._heat)

    def _runners(self) -> list[str]:
        """A phone that is asleep gets its run, and finds it on waking."""
        members = (m for m in self.party.members.values() if m.key not in self.unable)
        here = (m for m in members if m.kind == "phone" or m.key in self.present)
        return [member.key for member in here if member.status == "in"]

    def _follow_the_heat(self, clock: HeatClock) -> None:
        party, now = self.party, self.times.now
        assert party.keeper
        if clock.is_up(now) or self.times.is_up:
            self._stop_all()
        else:
            for key in self._runners():
                if key not in party.heats[-1].runs:
                    self._write(log.Paired(party.keeper.key, key))
            clock.follow(party, now, self._is_long_gone)
        self._end_heat_if_over()

    def _end_heat_if_over(self) -> None:
        if not self._heat or self.party.open:
            return
        # A crash can come between the start of a heat and its first run.
        if self.party.heats[-1].runs or self.is_ending or self._heat.is_up(self.times.now):
            self._write(log.HeatOver(self._heat.ms(self.times.now)))
            self.times.finish("heat")
            has_people = any(member.kind != "bot" for member in self._taking_part)
            self._heat, self._rest_until = None, self.times.now + timetable.REST_TIME * has_people

    def _time(self, ended: Pairing) -> None:
        if self._heat and ended.cracked_in:
            self._write(log.Timed(ended.number, self._heat.ms(self.times.now)))
        # A walkover says nothing of how long a match takes.
        self.times.finish(ended.number) if ended.is_proved else self.times.forget(ended.number)

    @property
    def _taking_part(self) -> list[PartyMember]:
        return [member for member in self.party.members.values() if member.is_taking_part]

    def _write(self, fact: log.Fact) -> None:
        party, count = self.party, len(self.party.pairings)
        party.apply(fact)
        self.facts.append(fact)
        for number in range(count + 1, len(party.pairings) + 1):
            kinds = {party.player(key).kind for key in party.pairings[number].keys.values()}
            if kinds != {"bot"} and not party.keeper:
                self.times.begin(number)
        self.news += events.of(self.party, fact)

    def _call_off(self, number: int) -> bool:
        if self._umpire(number).progress.is_proved:
            return False
        del self._umpires[number]
        self._write(log.Walkover(number, None))
        return True

    def _umpire(self, number: int) -> Umpire:
        if number not in self._umpires:
            self._umpires[number] = Umpire(self.party.open[number], self.party.opened.clock)
        return self._umpires[number]

    def _follow_pairings(self, seconds: float, *, is_deserted: bool) -> None:
        party = self.party
        for umpire in list(map(self._umpire, party.open)):
            keys = umpire.pairing.keys
            sides = SIDES[1:] if party.keeper else SIDES
            umpire.absent = [side for side in sides if keys[side] not in self.present]
            if gone := [side for side in sides if not party.members[keys[side]].is_taking_part]:
                # Removing a player who has all but won must not crown the one whom they beat.
                favourite = umpire.progress.favourite
                is_removed = favourite and party.player(keys[favourite]).status == "removed"
                umpire.rule(None if is_removed else against(gone))
            # A runner holds nobody up, so a locked phone keeps its run until the heat ends.
            is_locked = (
                party.keeper and umpire.absent and party.player(keys["guest"]).kind == "phone"
            )
            is_waiting = is_deserted or bool(is_locked)
            umpire.pass_time(seconds, is_paused=party.phase != "playing", is_deserted=is_waiting)
            self._end_if_due(umpire)

    def _end_if_due(self, umpire: Umpire) -> None:
        ending = umpire.pairing
        while not ending.end and (fact := umpire.due()):
            ending.verdict = None if isinstance(fact, log.Stopped) else umpire.progress.verdict
            self._write(fact)
        if not ending.end:
            return
        del self._umpires[ending.number]
        self._time(ending)
        # A player who has stopped moving would hold up their next opponent too.
        # So would a phone that slept until the organiser gave its match away.
        slept = [side for side in umpire.links.unshown if ending.winner == OTHER[side]]
        slept = [side for side in slept if side in umpire.absent]
        for side in dict.fromkeys([*umpire.stalled, *umpire.progress.idle, *slept]):
            if (member := self.party.members.get(ending.keys[side])) and member.is_taking_part:
                self._absent[member.key] = WAIT_TIME if side in umpire.stalled else 0.0
                self._write(log.StatusChanged(member.key, "left", idle=True))

    def _pass_time(self, seconds: float) -> None:
        self._idle += seconds
        called = {key: self._called_for.get(key, 0.0) + seconds for key in self.asleep()}
        self._called_for = {k: s for k, s in self._called_for.items() if k not in self.present}
        self._called_for |= called
        here = self.present.intersection(member.key for member in self._taking_part)
        absent = self.party.members.keys() - here
        self._absent = {key: self._absent.get(key, 0.0) + seconds for key in absent}

    def _ready(self) -> list[str]:
        """Those who are here, and are not taking a break."""
        members = self.party.members
        return [key for key, each in members.items() if each.status == "in" and key in self.present]

    def _can_pair(self) -> bool:
        if not self._is_a_league:
            return len(self._ready()) >= self.fewest_players
        return any(pairing.league(self._ready(), self.party.met))

    def _pair_league(self) -> None:
        free = [key for key in self._ready() if not self.party.open_for(key)]
        for host, guest in list(pairing.league(free, self.party.met)):
            self._write(log.Paired(host, guest))

    def _pair_swiss_round(self) -> None:
        party = self.party
        rounds_left = (party.opened.swiss_rounds or 0) - party.round
        if party.open or not rounds_left:
            return
        # Phones lock while they wait for the slowest match, and must not miss the round for that.
        ready = [
            key
            for key, member in party.members.items()
            if member.status == "in" and (key in self.present or self._is_expected(member))
        ]
        if len(ready) < 2:
            return
        # Whoever goes is paired once more, and loses, so that nobody can dodge a rival by going.
        gone = [key for key in party.members if key not in ready and self._has_just_played(key)]
        points = Counter({row.key: row.points for row in party.standings()})
        field = {key: points[key] for key in pairing.drawn([*ready, *gone], party.id)}
        pairs, bye = pairing.swiss(field, party.met, party.byes, rounds_left, barred=gone)
        self._write(log.SwissRound(tuple(pairs), bye))
        for umpire in list(map(self._umpire, party.open)):
            if missing := [side for side, key in umpire.pairing.keys.items() if key in gone]:
                umpire.rule(against(missing))
                self._end_if_due(umpire)

    def _is_expected(self, member: PartyMember) -> bool:
        if member.kind == "phone":
            return member.key not in self.unable
        return not self._is_long_gone(member.key)

    def _is_long_gone(self, key: str) -> bool:
        return key in self.unable or self._absent.get(key, 0.0) >= WAIT_TIME

    def _has_just_played(self, key: str) -> bool:
        """Whether they took part in the last Swiss round, and did not already lose it by going."""
        party = self.party
        if party.members[key].status == "removed" or key in self.unable:
            return False
        last = party.last_ended.get(key)
        if last and last.round == party.round:
            return not last.is_walkover or last.winner == last.side_of(key)
        return key == party.sitting_out

    def _has_more_to_play(self) -> bool:
        """A person who has left is waited for too, for a while."""
        party = self.party
        keys = [
            key
            for key, each in party.members.items()
            if (each.is_taking_part and key not in self.unable)
            or (each.status == "left" and each.kind != "bot" and not self._is_long_gone(key))
        ]
        if party.heat_count:
            return bool(keys and (self._heat or len(party.heats) < party.heat_count))
        if party.opened.swiss_rounds:
            return len(keys) > 1 and party.round < party.opened.swiss_rounds
        return any(pairing.league(keys, party.met))

    def _is_played_out(self) -> bool:
        """Whether everyone has met, and no match was stopped without a result."""
        party = self.party
        void = (each for each in party.ended if not (each.is_proved or each.winner))
        keys = {member.key for member in self._taking_part} | self._stayed_to_the_end
        has_void = any(not each.is_replayed for each in void)
        return not (has_void or self._has_more_to_play() or any(pairing.league([*keys], party.met)))

    def _unplayed(self) -> Iterator[log.Fact]:
        """Those who stayed get the points that they could have won from those who went."""
        party = self.party

        def presence(key: str) -> tuple[bool, bool]:
            if key in self._stayed_to_the_end and party.members[key].status != "removed":
                return True, True
            is_in = party.members[key].status == "in"
            return is_in, is_in and key not in self.missed

        if party.keeper:
            return
        if party.opened.swiss_rounds:
            stayed = [key for key in party.members if all(presence(key))]
            # One who went when time was nearly up loses nothing by it, but gains no byes.
            if len(stayed) == 1 and party.round and party.members[stayed[0]].status == "in":
                yield from [log.SwissRound((), stayed[0])] * (
                    party.opened.swiss_rounds - party.round
                )
            return
        for pair in combinations(party.members, 2):
            absent, winner = sorted(pair, key=presence)
            has_yet_to_meet = party.met[absent] and winner not in party.met[absent]
            if has_yet_to_meet and presence(absent) < presence(winner):
                yield log.Unplayed(winner, absent)

    def _check_not_over(self) -> None:
        if self.party.phase == "over":
            raise InputError("not_now", N_("The party is over."))
