"""The teams of a party on one computer: who is in which, and what each is called.

A person is a teammate, and has no row in the table. Their team enters as one member when play
starts. From then on nobody changes team, so nobody carries one team's secrets to another.
"""

import random
from collections import Counter
from collections.abc import Callable
from itertools import count
from math import ceil

from msgspec.structs import replace

from torosnet.core import crypto, names
from torosnet.core.entries import MAX_NAME
from torosnet.errors import N_, InputError
from torosnet.party import events, log
from torosnet.party.state import Party, PartyMember

_JOINED_BY = " + "


def name_of(people: list[PartyMember]) -> str:
    """A team is named after its players, so that every table says who they are."""
    room = (MAX_NAME - len(_JOINED_BY) * (len(people) - 1)) // len(people)
    whole = [each.name for each in people]
    if len(_JOINED_BY.join(whole)) <= MAX_NAME:
        return _JOINED_BY.join(whole)
    return _JOINED_BY.join(map(names.shortened_apart(whole, room).__getitem__, whole))


class Teams:
    """Teams are numbered from 1. `write` applies a fact, and `tell` announces an event."""

    def __init__(
        self,
        party: Party,
        organiser: crypto.SigningKey,
        write: Callable[[log.Fact], None],
        tell: Callable[[events.PartyEvent], None],
    ) -> None:
        self._party, self._organiser, self._write, self._tell = party, organiser, write, tell
        self._keys: list[crypto.SigningKey] = []
        self._numbers: dict[str, int] = {}

    @property
    def taking_part(self) -> list[PartyMember]:
        return [each for each in self._party.teammates.values() if each.is_taking_part]

    @property
    def count(self) -> int:
        """How many teams there would be, if play started now."""
        undealt = sum(each.team is None for each in self.taking_part)
        sizes = Counter(each.team for each in self.taking_part if each.team)
        return min(len(sizes) + undealt, len(self.on_offer()))

    def key(self, number: int) -> crypto.SigningKey:
        while len(self._keys) < number:
            purpose = f"team.{self._party.id}.{len(self._keys) + 1}"
            self._keys.append(key := crypto.derived_key(self._organiser, purpose))
            self._numbers[key.public] = len(self._keys)
        return self._keys[number - 1]

    def number_of(self, team: str | None) -> int:
        """0 for none."""
        # No team's number can be higher than this.
        self.key(len(self._party.teammates) + 2)
        return self._numbers.get(team or "", 0)

    def on_offer(self) -> dict[int, list[PartyMember]]:
        """Each team that has players, and enough others for everyone to fit in at least two."""
        people, teams = self.taking_part, dict[int, list[PartyMember]]()
        for each in (each for each in people if each.team):
            teams.setdefault(self.number_of(each.team), []).append(each)
        wanted = max(2, ceil(len(people) / self._size))
        empty = [number for number in range(1, wanted + 1) if number not in teams]
        teams |= {number: [] for number in empty[: max(0, wanted - len(teams))]}
        return dict(sorted(teams.items()))

    def enter(self, key: str, name: str, number: int = 0) -> None:
        if key in self._party.teammates or self._party.phase == "over":
            return
        self._write(log.Teammate(key, name, self.key(number).public if number else None, "in", 0))
        self._tell(events.Entered(self._party.teammates[key].called, key, "phone"))
        if self._party.phase != "gathering":
            self.form()

    def choose(self, key: str, number: int) -> None:
        self._check_in_the_lobby()
        teams = self.on_offer()
        if number and number not in teams:
            said = N_("There is no such team. Choose one of these: {numbers}.")
            raise InputError("no_team", said, numbers=", ".join(map(str, teams)))
        if number and sum(each.key != key for each in teams[number]) >= self._size:
            raise InputError("team_full", N_("That team is full. Choose another."))
        self._put(self._party.teammates[key], number)

    def deal(self) -> None:
        self._check_in_the_lobby()
        for each in self.taking_part:
            self._put(each, 0)
        self._deal_the_rest()

    def form(self) -> None:
        """Deal those who have no team, and have each team that is new enter the party."""
        self._deal_the_rest()
        for team in dict.fromkeys(each.team for each in self.taking_part):
            if team and team not in self._party.members:
                people = self._party.people_of(team)
                self._write(log.Entered(team, name_of(people), "phone"))
                # The rules may have been changed since it was given.
                most = self._party.opened.rules.max_attempts - 1
                if attempts := min(most, max(each.head_start for each in people)):
                    self._write(log.HeadStartGiven(team, attempts))

    def rename(self, key: str, name: str) -> None:
        self._change(self._party.teammates[key], name=name)

    def give_head_start(self, key: str, attempts: int) -> None:
        """To one whose team has yet to be formed."""
        self._change(person := self._party.teammates[key], head_start=attempts)
        self._tell(events.HeadStartGiven(person.called, key, attempts))

    def set_status(self, key: str, status: log.Status) -> None:
        party, person = self._party, self._party.teammates[key]
        is_back, team = status in ("in", "away"), person.team
        if team not in party.members and not is_back:
            # Until play starts, whoever goes gives up their place, which another may then take.
            team = None
        elif is_back and not team and party.phase != "gathering":
            # Nobody has agreed to their joining a team, which they might only want to look into.
            team = self.key(self._unused_number()).public
        self._change(person, team=team, status=status)
        if party.phase != "gathering":
            self.form()
        if member := party.member_for(key):
            best: tuple[log.Status, ...] = ("in", "away", "left", "removed")
            wanted = min((each.status for each in party.people_of(member.key)), key=best.index)
            # A team that the party has stopped waiting for is back only when someone says so.
            if wanted != member.status and (status == "in" or not member.is_idle):
                self._write(log.StatusChanged(member.key, wanted))

    @property
    def _size(self) -> int:
        assert self._party.team_size
        return self._party.team_size

    def _deal_the_rest(self) -> None:
        undealt = [each for each in self.taking_part if each.team is None]
        teams = self.on_offer() if undealt else {}
        for person in random.sample(undealt, len(undealt)):
            smallest_first = sorted(teams, key=lambda each: len(teams[each]))
            number = next(filter(self._has_room, smallest_first), 0) or self._unused_number()
            teams.setdefault(number, []).append(person)
            self._put(person, number)

    def _has_room(self, number: int) -> bool:
        """Whoever has gone from a team that has played keeps their place in it."""
        team = self.key(number).public
        member = self._party.members.get(team)
        is_playing = member is None or member.is_taking_part
        return is_playing and len(self._party.people_of(team)) < self._size

    def _unused_number(self) -> int:
        used = {self.number_of(each.team) for each in self._party.teammates.values()}
        return next(number for number in count(1) if number not in used)

    def _put(self, person: PartyMember, number: int) -> None:
        self._change(person, team=self.key(number).public if number else None)

    def _change(self, person: PartyMember, **changes: object) -> None:
        """A team's name follows its players, unless the organiser has given it another."""
        party = self._party
        before = log.Teammate(
            person.key, person.name, person.team, person.status, person.head_start
        )
        if (after := replace(before, **changes)) == before:
            return
        member = party.members.get(after.team or "")
        follows = member and member.name == name_of(party.people_of(member.key))
        self._write(after)
        if (after.name, after.status) != (before.name, before.status):
            self._tell(events.PlayerChanged(person.called, person.key, after.status))
        if member and follows and member.name != (name := name_of(party.people_of(member.key))):
            self._write(log.Renamed(member.key, name))

    def _check_in_the_lobby(self) -> None:
        if self._party.phase != "gathering":
            said = N_("Teams can be changed only before the party starts.")
            raise InputError("not_now", said)
