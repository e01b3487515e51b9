"""Decides what goes into a party's log: who comes in, who plays whom, and when it is over."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from torosnet.core import names
from torosnet.core.rules import OTHER, SIDES
from torosnet.engine.messages import refusal
from torosnet.errors import N_, InputError
from torosnet.party import events, log, pairing
from torosnet.party.stalling import STALLING_TIME, WAIT_TIME, Countdown, Links, Progress, Umpire
from torosnet.party.state import Party, PartyMember, against

MAX_PLAYERS = 64
# This includes those who have left, so that coming and going cannot fill the log.
MAX_MEMBERS = 128


class Organiser:
    """Admits players, pairs them, and ends the party. An `Umpire` follows each pairing.

    With `wanted`, play starts when that many are in. Each fact is applied to the party at once,
    and waits in `facts` to be stored. What is to be told of it waits in `news`.
    """

    def __init__(self, party: Party, wanted: int | None) -> None:
        self.party, self.wanted = party, wanted
        self.facts: list[log.Fact] = []
        self.news: list[events.PartyEvent] = []
        self.present: set[str] = set()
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
        self._absent.pop(key, None)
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
        self._umpire(chosen.number).rule(chosen.side_of(key))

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
        is_stalled = not party.open and not self._can_pair()

        def is_missed(member: PartyMember) -> bool:
            if member.kind == "phone" and member.status == "in":
                return self._called_for.get(member.key, 0.0) >= STALLING_TIME
            return is_stalled or self._absent.get(member.key, 0.0) >= WAIT_TIME

        absent = party.members.keys() - self.present
        self.missed = {key for key in absent if is_missed(party.members[key])}
        self.is_ending = True
        for number in party.open:
            self._umpire(number).rule_as_it_stands()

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

        def is_needed(key: str) -> bool:
            if party.phase == "gathering" or party.open_for(key):
                return True
            if party.opened.swiss_rounds:
                return not party.open and len(free) > 1 and party.round < party.opened.swiss_rounds
            return bool(free - {key} - set(party.met[key]))

        return [key for key in willing if key in asleep and is_needed(key)]

    def advance(self, seconds: float = 0.0) -> None:
        """Do all that is now due. `seconds` have passed since the last call."""
        party = self.party
        if party.phase == "over":
            return
        if party.phase == "gathering" and self.wanted and len(self._taking_part) >= self.wanted:
            self.start()
        people = [member.key for member in self._taking_part if member.kind != "bot"]
        # While nobody is connected, as at dinner or after a restart, the party waits for them.
        is_deserted = bool(people) and self.present.isdisjoint(people)
        self._follow_pairings(seconds, is_deserted=is_deserted)
        if party.phase == "playing" and not self.is_ending:
            if not is_deserted:
                self._pass_time(seconds)
                self._pair_swiss_round() if party.opened.swiss_rounds else self._pair_league()
            if party.open or self.asleep():
                self._idle = 0.0
            elif self._idle >= WAIT_TIME or not self._has_more_to_play():
                self.end()
        if self.is_ending and not party.open:
            for fact in list(self._unplayed()):
                self._write(fact)
            self._write(log.PhaseChanged("over"))

    @property
    def _taking_part(self) -> list[PartyMember]:
        return [member for member in self.party.members.values() if member.is_taking_part]

    def _write(self, fact: log.Fact) -> None:
        self.party.apply(fact)
        self.facts.append(fact)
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
            umpire.absent = [side for side in SIDES if keys[side] not in self.present]
            if gone := [side for side in SIDES if not party.members[keys[side]].is_taking_part]:
                # Removing a player who has all but won must not crown the one whom they beat.
                favourite = umpire.progress.favourite
                is_removed = favourite and party.members[keys[favourite]].status == "removed"
                umpire.rule(None if is_removed else against(gone))
            umpire.pass_time(seconds, is_paused=party.phase != "playing", is_deserted=is_deserted)
            self._end_if_due(umpire)

    def _end_if_due(self, umpire: Umpire) -> None:
        ending = umpire.pairing
        while not ending.end and (fact := umpire.due()):
            ending.verdict = None if isinstance(fact, log.Stopped) else umpire.progress.verdict
            self._write(fact)
        if not ending.end:
            return
        del self._umpires[ending.number]
        # A player who has stopped moving would hold up their next opponent too.
        # So would a phone that slept until the organiser gave its match away.
        slept = [side for side in umpire.links.unshown if ending.winner == OTHER[side]]
        slept = [side for side in slept if side in umpire.absent]
        for side in dict.fromkeys([*umpire.stalled, *umpire.progress.idle, *slept]):
            if (member := self.party.members[ending.keys[side]]).is_taking_part:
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
        if self.party.opened.swiss_rounds:
            return len(self._ready()) > 1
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
        if party.opened.swiss_rounds:
            return len(keys) > 1 and party.round < party.opened.swiss_rounds
        return any(pairing.league(keys, party.met))

    def _unplayed(self) -> Iterator[log.Fact]:
        """Those who stayed get the points that they could have won from those who went."""
        party = self.party

        def presence(key: str) -> tuple[bool, bool]:
            is_in = party.members[key].status == "in"
            return is_in, is_in and key not in self.missed

        if party.opened.swiss_rounds:
            stayed = [key for key in party.members if all(presence(key))]
            if len(stayed) == 1 and party.round:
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
