"""The party's state machine: its links, its organiser's actions, and all that it shows.

It passes each match's messages to that match's `Relay`, and leaves every decision about the log to
the `Organiser`. After one party is over, it can begin another with the same links.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from math import ceil
from typing import Literal, assert_never

from msgspec import Struct
from msgspec.structs import replace

from torosnet import actions as seat_actions
from torosnet.core import crypto, names
from torosnet.core.crypto import SigningKey
from torosnet.core.referee import Referee
from torosnet.engine import messages as match_messages
from torosnet.engine.effects import Announce, Effect, Hangup, Send, Write
from torosnet.engine.machine import Lifecycle
from torosnet.engine.messages import refusal
from torosnet.engine.timing import RateLimit
from torosnet.errors import N_, InputError, PeerError
from torosnet.party import actions, events, games, log, messages, views
from torosnet.party.display import Display
from torosnet.party.organiser import Organiser
from torosnet.party.past import Past
from torosnet.party.relay import Relay
from torosnet.party.state import Pairing, Party
from torosnet.party.teams import Teams
from torosnet.party.timetable import Timetable

# Seconds between two looks at what the passing of time has changed.
TICK = 0.2
# Seconds for the last entries and the podium to reach everyone, once the party is over.
FAREWELL_TIME = 5.0
# Seconds that the program waits, before it exits, for each phone to wake and take its copies.
WAKING_TIME = 120
# Seconds between two views for a computer that is waiting.
SHOW_EVERY = 1.0
SHOW_AGAIN_AFTER = 5.0
# A view must fit in one message.
MOST_ROWS = 80
# With --minutes, the time that has been played is stored every this many seconds.
REMEMBER_EVERY = 10.0

_OF_ONE_PAIRING = log.Begun | log.Stopped | log.Decided | log.Walkover | log.Timed

Stage = Literal["open", "ending", "over", "closing", "closed"]

LIFECYCLE: dict[Stage, dict[str, Stage]] = {
    # Players come in and are paired. The log says whether play has started, or is paused.
    "open": {"end": "ending", "finish": "over", "stop": "closed"},
    # The organiser has ended the party, and the matches under way are being closed.
    "ending": {"end": "ending", "finish": "over", "stop": "closed"},
    # The podium is on show.
    "over": {"stop": "closing"},
    # Everyone has a while to get the last entries and the podium.
    "closing": {"stop": "closing", "close": "closed", "begin again": "open"},
    "closed": {"stop": "closed"},
}

_REPLAYED = N_(
    "The match of {host} against {guest} was lost through damage on this computer, so they play "
    "it again. That blames nobody."
)


class PartyConfig(Struct, frozen=True):
    """With `wanted`, play starts when that many are in. `played` is in seconds."""

    key: SigningKey
    wanted: int | None = None
    last_champions: tuple[str, ...] = ()
    utc_time: Callable[[], str] = str
    minutes: int | None = None
    played: float = 0.0
    door: actions.Door = "open"
    past: Past = Past()
    # The seconds that were added to the heat that is under way.
    added: float = 0.0
    # Whether the organiser gave the limit of attempts, so that a change of format keeps it.
    is_limit_chosen: bool = False


class SaveLines(Write, frozen=True):
    """Add these to the party's log, after writing the records of the matches that they end."""

    party: str
    lines: bytes
    ended: tuple[Referee, ...] = ()
    # Whether they end the party.
    are_last: bool = False


class BeginParty(Write, frozen=True):
    """Give this party a folder. The lines that follow are its own. It is also announced."""

    party: Party
    first_line: bytes
    wanted: int | None


class RememberTime(Write, frozen=True):
    played: float
    added: float = 0.0


class RememberDoor(Write, frozen=True):
    door: actions.Door


class KeeperWanted(Struct, frozen=True):
    """It is announced for each run, which then needs a keeper on this computer."""

    pairing: int


class CloseParty(Write, frozen=True):
    """Its end has been shown, so the next run begins another party."""

    champions: tuple[str, ...]
    past: Past


@dataclass
class _EntrantLink:
    """A member's link for the whole party, and what has been sent on it.

    A keeper's link is for one `run` only.
    """

    key: str
    is_local: bool
    run: Pairing | None = None
    place: views.Place | None = None
    view: views.PartyView | None = None
    shown_at: float = -SHOW_EVERY
    rate: RateLimit = field(default_factory=lambda: RateLimit(burst=10, per_second=0.5))


@dataclass
class _MatchLink:
    """A member's link for one pairing, which its first message names."""

    key: str
    is_local: bool
    pairing: Pairing | None = None


class PartyMachine:
    """For a party that is taken up again, `records` has what its folder holds of each match that
    is still open or ended as a walkover, by the pairing's number.
    """

    _relays: dict[int, Relay]
    _after_the_end: Literal["close", "begin again"] | None
    _view: views.PartyView | None
    _has_announced_closing: bool

    def __init__(
        self,
        config: PartyConfig,
        party: Party,
        end_of_log: log.Log,
        records: Mapping[int, Referee] | None = None,
    ) -> None:
        self._config, self._lifecycle = config, Lifecycle(LIFECYCLE)
        self._last_champions, self.past = config.last_champions, config.past
        # The key of the organiser, if they play at this computer's keyboard.
        self.at_the_keyboard: str | None = None
        self._links: dict[int, _EntrantLink | _MatchLink] = {}
        self._link_numbers = count(1)
        self._writes: list[Effect] = []
        self._outbox: list[Effect] = []
        self._now = self._ticked_at = self._closing_since = 0.0
        self._take_up(party, end_of_log, config.wanted, config.played)
        self._organiser.door = config.door
        self._added, self._is_limit_chosen = config.added, config.is_limit_chosen
        if party.open_heat:
            self._organiser.add_time(config.added)
        self._outbox += self._keepers_for(party.open)
        self._relays = {
            number: Relay(party, party.pairings[number], referee, self._outbox)
            for number, referee in (records or {}).items()
        }
        if party.phase == "over":
            self._organiser.news += events.of(party, log.PhaseChanged("over"))

    @property
    def party(self) -> Party:
        return self._organiser.party

    @property
    def stage(self) -> Stage:
        return self._lifecycle.stage

    @property
    def is_finished(self) -> bool:
        return self.stage == "closed"

    @property
    def is_exiting(self) -> bool:
        """Whether the party is over, and no other will follow it."""
        return self.stage in ("closing", "closed") and self._after_the_end == "close"

    @property
    def deadline(self) -> float | None:
        return None if self.is_finished else self._ticked_at + TICK

    @property
    def view(self) -> views.PartyView:
        """The same object until something changes. Its matches are at most a tick old."""
        self._view = self._view or self._display.view(self._now, self._asleep())
        return self._view

    @property
    def teams(self) -> Teams | None:
        return self._organiser.teams

    @property
    def asks_at_the_door(self) -> bool:
        """Once teams are playing, a newcomer could be a rival who wants to look inside one."""
        is_a_risk = self.teams is not None and self.party.phase != "gathering"
        return self._organiser.door == "ask" or is_a_risk

    def place_of(self, key: str) -> views.Place | None:
        ends_at, is_late = self._organiser.ends_at_for(key), self._organiser.is_out_of_time
        return views.place_of(
            self.party, key, None if ends_at is None else ceil(ends_at), is_out_of_time=is_late
        )

    def is_expected(self, key: str | None) -> bool:
        """Whether they were at the party that this one follows, and so pass the door."""
        return key in self._organiser.invited

    def is_present(self, key: str) -> bool:
        return key in self._organiser.present

    def check_may_enter(self, key: str | None, kind: log.Kind, *, is_invited: bool = False) -> None:
        """Raise the refusal for the player with this key, or for a new one.

        One who `is_invited` comes in though the door is locked.
        """
        person = self.party.person(key or "")
        if person and person.kind != kind:
            raise refusal("already_in")
        self._organiser.check_room_for(key)
        if not person and self.party.phase == "over":
            raise refusal("party_over")
        if (
            not person
            and self._organiser.door == "locked"
            and not (is_invited or self.is_expected(key))
        ):
            raise refusal("door_locked")

    def arrive(self, key: str, name: str, kind: log.Kind) -> None:
        """The door is for the caller to check."""
        self.check_may_enter(key, kind, is_invited=True)
        self._organiser.enter(key, name, kind)
        self._organiser.unable.discard(key)
        self.set_presence(key, is_here=True)

    def set_presence(self, key: str, *, is_here: bool) -> None:
        self._organiser.set_presence(key, is_here=is_here or key == self.at_the_keyboard)
        self._has_changed = True

    def set_status(self, key: str, status: messages.OwnStatus) -> None:
        self._organiser.set_status(key, status)

    def stop_waiting_for(self, key: str) -> None:
        """This member cannot play, through no fault of their own."""
        if pairing := self.party.open_for(key):
            self._follow(pairing)
        self._organiser.stop_waiting_for(key)

    def replay(self, number: int) -> None:
        """This computer has lost a side of this pairing's match."""
        if number in self.party.open:
            self._follow(self.party.open[number])
        if self._organiser.replay(number):
            keys = self.party.pairings[number].keys
            called = {str(side): self.party.player(key).called for side, key in keys.items()}
            self._organiser.news.append(
                events.Error.of(InputError("damaged_party", _REPLAYED, **called))
            )

    def saw_the_end(self, key: str) -> None:
        self._have_seen_the_end.add(key)

    def act(self, action: actions.OrganiserAction) -> None:
        """Carry out what the organiser asks. An `InputError` says why it cannot be done."""
        organiser = self._organiser
        match action:
            case seat_actions.Start():
                organiser.start()
            case actions.Pause():
                organiser.pause()
            case actions.SetDoor(door):
                organiser.door = door
                self._writes.append(RememberDoor(door))
                organiser.news.append(events.DoorChanged(door))
            case actions.Deal():
                self._teams_or_refuse().deal()
            case _ if isinstance(action, actions.PlayerAction):
                self._act_on_a_player(action, self.party.key_of(action.player))
            case _ if isinstance(action, actions.GameAction):
                self._act_on_the_game(action)
            case actions.End():
                organiser.end()
                self._lifecycle.take("end")
            case actions.Again() if self.stage == "open":
                raise InputError("not_now", N_("End this party before you begin another."))
            case seat_actions.Quit() if self.stage == "open" or self._has_announced_closing:
                self.quit()
            case actions.Again(waits):
                self._after_the_end, self._next_party_waits = "begin again", waits
            case seat_actions.Quit():
                self._after_the_end = "close"
        self._has_changed = True

    def _act_on_a_player(self, action: actions.PlayerAction, key: str) -> None:
        organiser = self._organiser
        match action:
            case actions.Rename(name=name):
                organiser.rename(key, names.read_name(name))
            case actions.HeadStart(attempts=attempts):
                organiser.give_head_start(key, attempts)
            case actions.Remove():
                organiser.set_status(key, "removed")
            case actions.Readmit():
                organiser.readmit(key)
            case actions.Walkover():
                organiser.award_walkover(key)
            case actions.SetTeam(team=number):
                teams, person = self._teams_or_refuse(), self.party.teammates.get(key)
                if not (person and person.is_taking_part):
                    raise InputError("no_team", N_("Only a phone that is in can join a team."))
                teams.choose(key, number)
            case _:
                assert_never(action)

    def _teams_or_refuse(self) -> Teams:
        if not self.teams:
            said = N_("This party has no teams. Begin one that has: torosnet party --team-size 2")
            raise InputError("no_team", said)
        return self.teams

    def _act_on_the_game(self, action: actions.GameAction) -> None:
        organiser, game, key = self._organiser, self.party.game, self._config.key
        match action:
            case actions.Format(heats, swiss_rounds):
                self._is_limit_chosen |= game.rules.max_attempts != games.usual_attempts(game.heats)
                rules = games.rules_for(game, heats, is_limit_chosen=self._is_limit_chosen)
                organiser.change_game(games.checked(key, rules, swiss_rounds, heats))
            case actions.ChangeRules(changes):
                rules = games.changed(game.rules, changes)
                organiser.change_game(games.checked(key, rules, game.swiss_rounds, game.heats))
                self._is_limit_chosen |= "max_attempts" in changes
            case actions.AddTime(seconds):
                organiser.add_time(seconds)
            case actions.EndHeat():
                organiser.end_heat()
        if self.party.keeper and not game.keeper:
            # A computer connects again, and is then refused if its program knows no races.
            self._outbox += (Hangup(n) for n, link in self._links.items() if not link.is_local)
            self._organiser.present -= {
                each.key for each in self._links.values() if not each.is_local
            }

    def stop_when_over(self) -> None:
        """Unless the organiser asks for another party in time."""
        self._after_the_end = self._after_the_end or "close"

    def quit(self) -> None:
        """Stop soon, without waiting for any phone to wake."""
        self._after_the_end, self._is_hurried = "close", True
        self._stop()

    def connect_entrant(self, key: str, *, is_local: bool) -> int:
        """Take a member's link for the whole party, in place of any other. Give its number."""
        for number, link in list(self._links.items()):
            if isinstance(link, _EntrantLink) and link.key == key:
                self._turn_away(number, "replaced")
        self._links[number := next(self._link_numbers)] = _EntrantLink(key, is_local)
        self._has_changed = True
        return number

    def connect_keeper(self, run: int) -> int:
        """Take the link of one run's keeper, and give its number."""
        pairing = self.party.pairings[run]
        self._links[number := next(self._link_numbers)] = _EntrantLink(
            pairing.keys["host"], is_local=True, run=pairing
        )
        self._unplaced.add(number)
        return number

    def connect_match(self, key: str, *, is_local: bool) -> int:
        """Take a member's link for one of their pairings, and give its number."""
        self._links[number := next(self._link_numbers)] = _MatchLink(key, is_local)
        return number

    def receive(self, number: int, data: bytes, now: float) -> None:
        """A `PeerError` or a refusal is raised if the link must end."""
        self._now, link = now, self._links[number]
        if isinstance(link, _EntrantLink):
            if not link.rate.allows(now):
                raise PeerError.because("too many messages")
            if wanted := messages.read(data, messages.StatusWanted):
                self.set_status(link.key, wanted.status)
        elif link.pairing is None:
            link.pairing = self._pairing_for(link.key, messages.read(data, messages.ForPairing))
            if link.pairing is None:
                self._outbox.append(Hangup(number))
        else:
            side = link.pairing.side_of(link.key)
            self._relay_of(link.pairing).receive(side, number, data, now, is_local=link.is_local)
            self._follow(link.pairing)

    def disconnected(self, number: int) -> None:
        link = self._links.pop(number, None)
        if isinstance(link, _EntrantLink):
            if not link.is_local:
                self.set_presence(link.key, is_here=False)
        elif link and link.pairing:
            self._relay_of(link.pairing).disconnected(
                link.pairing.side_of(link.key), number, self._now
            )
            self._follow(link.pairing)

    def effects(self, now: float) -> list[Effect]:
        self._now, organiser = now, self._organiser
        is_a_tick = self.deadline is not None and now >= self.deadline
        if is_a_tick:
            self._tick()
        elif (self._has_changed or organiser.facts) and not self.is_finished:
            organiser.advance()
        # A tick may have begun another party.
        organiser = self._organiser
        is_for_all = self._follow_the_countdown() or self._has_changed
        is_for_all |= not all(isinstance(fact, _OF_ONE_PAIRING) for fact in organiser.facts)
        moved, self._has_changed = self._pairings_in(organiser.facts), False
        self._save_the_facts()
        if self._added != organiser.added_time:
            self._added = organiser.added_time
            self._writes.append(RememberTime(organiser.times.now, self._added))
        if self.party.phase == "over" and self._lifecycle.allows("finish"):
            self._lifecycle.take("finish")
        if self.stage == "over" and self._after_the_end:
            self._stop()
        if is_for_all or moved:
            self._display.forget(table=False)
        if is_for_all or moved or is_a_tick or self._unplaced:
            self._view = None
            self._display.end_the_moment() if self.is_finished else self._display.follow(now)
            self._tell_the_entrants(None if is_for_all else moved)
        effects = [*self._writes, *self._outbox, *map(Announce, organiser.news)]
        for effect in self._outbox:
            if isinstance(effect, Hangup):
                self._links.pop(effect.link, None)
        for sent in (self._writes, self._outbox, organiser.news):
            sent.clear()
        return effects

    def _take_up(
        self, party: Party, end_of_log: log.Log, wanted: int | None, played: float = 0.0
    ) -> None:
        times = Timetable(self._config.minutes, played)
        self._organiser = Organiser(party, wanted, times, self._config.key)
        self._display = Display(
            self._organiser, self.past, self._last_champions, lambda n: self._relays.get(n)
        )
        self._end_of_log, self._remembered = end_of_log, played
        self._ends_at: int | None = None
        # The keepers' links that have yet to be sent a place.
        self._unplaced: set[int] = set()
        self._relays = {}
        self._after_the_end = None
        self._have_seen_the_end: set[str] = set()
        self._is_hurried = self._has_announced_closing = self._next_party_waits = False
        self._was_out_of_time = False
        self._announced_asleep: tuple[str, ...] = ()
        # For each pairing, the hold-up that has been announced.
        self._announced: dict[int, object] = {}
        self._view = None
        # Whether the members, or who is here, have changed since the entrants were last told.
        self._has_changed = True

    def _stop(self) -> None:
        if self.stage == "over":
            self._closing_since = self._now
            # Before the program exits, a phone needs more than the podium.
            if self._after_the_end == "close":
                self._have_seen_the_end -= set(self._phones())
        self._lifecycle.take("stop")

    def _tick(self) -> None:
        seconds, self._ticked_at = self._now - self._ticked_at, self._now
        if self.stage == "closing":
            self._close_if_due()
            return
        for pairing in list(self.party.open.values()):
            relay = self._relay_of(pairing)
            if self.party.opened.clock:
                relay.follow_the_clock(self._now)
            # While both sides are linked, only their messages change anything.
            if not relay.is_linked:
                self._follow(pairing)
        self._organiser.advance(seconds)
        self._announce_hold_ups()
        if self._was_out_of_time != self._organiser.is_out_of_time:
            self._was_out_of_time, self._has_changed = self._organiser.is_out_of_time, True
        times = self._organiser.times
        if times.minutes and times.now >= self._remembered + REMEMBER_EVERY:
            self._remembered = times.now
            self._writes.append(RememberTime(times.now, self._added))
        asleep = self._asleep() if self.party.phase == "playing" else ()
        if asleep != self._announced_asleep:
            self._announced_asleep = asleep
            self._organiser.news.append(events.Asleep(asleep))

    def _follow_the_countdown(self) -> bool:
        """Say whether its end has changed."""
        organiser, before = self._organiser, self._ends_at
        ends_at = organiser.ends_at
        self._ends_at = None if ends_at is None else ceil(ends_at)
        # While nobody is there, the end only recedes.
        is_receding = before is not None and self._ends_at == before + 1
        if (
            ends_at
            and self._ends_at != before
            and not is_receding
            and ends_at > organiser.times.now
        ):
            organiser.news.append(events.Countdown(round(ends_at - organiser.times.now)))
        return self._ends_at != before

    def _pairings_in(self, facts: list[log.Fact]) -> list[Pairing]:
        return [self.party.pairings[f.pairing] for f in facts if isinstance(f, _OF_ONE_PAIRING)]

    def _keepers_for(self, pairings: Iterable[int]) -> list[Effect]:
        return [Announce(KeeperWanted(number)) for number in pairings if self.party.keeper]

    def _close_if_due(self) -> None:
        phones = self._phones_without_the_end()
        if phones and self.view.moment:
            # No phone can have the end until the last result has given way to the podium.
            self._closing_since = self._now
        waited = self._now - self._closing_since
        if not phones or waited >= WAKING_TIME:
            if waited >= FAREWELL_TIME or self._has_everyone_seen_the_end():
                self._close()
        elif waited >= FAREWELL_TIME and not self._has_announced_closing:
            self._has_announced_closing = True
            closing = events.Closing(self._called(phones), round(WAKING_TIME - waited))
            self._organiser.news.append(closing)

    def _phones(self) -> list[str]:
        people = self.party.people.items()
        return [key for key, each in people if each.kind == "phone" and key != self.at_the_keyboard]

    def _phones_without_the_end(self) -> list[str]:
        """Those that the program waits for before it exits, even if they are asleep."""
        if self._is_hurried or not self.is_exiting:
            return []
        done = self._have_seen_the_end | self._organiser.unable
        people = self.party.people
        return [key for key in self._phones() if people[key].is_taking_part and key not in done]

    def _asleep(self) -> tuple[str, ...]:
        late = (key for key in self._phones_without_the_end() if not self.is_present(key))
        return self._called([*self._organiser.asleep(), *late])

    def _called(self, keys: list[str]) -> tuple[str, ...]:
        return tuple(each.called for each in map(self.party.person, keys) if each)

    def _has_everyone_seen_the_end(self) -> bool:
        # A computer that misses the end of the evening would look for the party for ever, so even
        # an absent one is waited for.
        is_last = self._after_the_end == "close"
        awaited = {
            key
            for key, member in self.party.people.items()
            if (member.kind != "bot" and self.is_present(key) and key != self.at_the_keyboard)
            or (member.kind == "computer" and member.is_taking_part and is_last)
        }
        is_in_a_match = any(isinstance(link, _MatchLink) for link in self._links.values())
        return awaited <= self._have_seen_the_end and not is_in_a_match

    def _close(self) -> None:
        champions = tuple(row.name for row in self.view.rows if row.rank == 1)
        self._last_champions = champions or self._last_champions
        table = self._display.table
        self.past = self.past.after(self.party, table if views.has_results(table) else [])
        self._writes.append(CloseParty(self._last_champions, self.past))
        assert self._after_the_end
        self._lifecycle.take(self._after_the_end)
        if not self.is_finished:
            self._begin_again()

    def _begin_again(self) -> None:
        """The same game, which starts when those who are still here are in."""
        last, before, waits = self.party, self._organiser, self._next_party_waits
        here = before.present
        # A phone that has locked at the podium is still in the room.
        expected = here | (set(self._phones()) - before.missed)
        staying = [m for m in last.people.values() if m.is_taking_part and m.key in expected]
        # A computer comes into the next party by connecting again, if its player wants to.
        for number, link in self._links.items():
            if isinstance(link, _MatchLink) or link.run or not link.is_local:
                self._outbox.append(Hangup(number))
        time, end_of_log = self._config.utc_time(), log.Log()
        opened = replace(last.opened, nonce=crypto.random_hex(), time=time, v=log.VERSION)
        first_line = end_of_log.sign(opened, self._config.key)
        party = Party(opened, end_of_log.party_id)
        for fact in games.first_facts(last.game, last.team_size):
            party.apply(fact)
            first_line += end_of_log.sign(fact, self._config.key)
        self._take_up(party, end_of_log, None)
        organiser = self._organiser
        organiser.door = before.door
        organiser.invited = {
            each.key: member.head_start
            for member in last.members.values()
            for each in last.people_of(member.key)
            if each.status != "removed"
        }
        wanted = None if waits else max(len(staying), organiser.fewest_players)
        begun = BeginParty(party, first_line, wanted)
        self._writes += [begun, Announce(begun)]
        teams = list(dict.fromkeys(each.team for each in staying if each.team))
        for each in (each for each in staying if each.kind != "computer"):
            team = teams.index(each.team) + 1 if each.team else 0
            organiser.enter(each.key, each.own_name, each.kind, team)
            self.set_presence(each.key, is_here=each.key in here)
            if each.name != each.own_name:
                with suppress(InputError):
                    organiser.rename(each.key, each.name)
        organiser.wanted = wanted
        self._organiser.advance()

    def _save_the_facts(self) -> None:
        if not (facts := self._organiser.facts):
            return
        ends = [fact.pairing for fact in facts if isinstance(fact, log.Decided | log.Walkover)]
        begun = (
            n for n in dict.fromkeys(ends) if n in self._relays and self.party.pairings[n].match
        )
        ended = tuple(filter(lambda each: each.match, (self._relays[n].referee for n in begun)))
        lines = b"".join(self._end_of_log.sign(fact, self._config.key) for fact in facts)
        self._writes.append(SaveLines(self.party.id, lines, ended, self.party.phase == "over"))
        # A race's table changes only at the end of a heat, or by a record that comes after that.
        is_in_a_heat = all(self.party.pairings[n].round == len(self.party.heats) for n in ends)
        steady = (
            _OF_ONE_PAIRING if self.party.open_heat and is_in_a_heat else log.Begun | log.Stopped
        )
        if not all(isinstance(f, steady | log.Paired | log.StatusChanged) for f in facts):
            self._display.forget(table=True)
        runs = (self.party.open_for(f.guest) for f in facts if isinstance(f, log.Paired))
        self._outbox += self._keepers_for(run.number for run in runs if run)
        facts.clear()
        # A decided pairing's entries are needed only until its two sides have hung up.
        in_use = {
            link.pairing.number
            for link in self._links.values()
            if isinstance(link, _MatchLink) and link.pairing
        }
        for number in self._relays.keys() - in_use:
            if isinstance(self.party.pairings[number].end, log.Decided):
                del self._relays[number]

    def _tell_the_entrants(self, moved: list[Pairing] | None) -> None:
        """A place is sent at once. A view goes to a computer only between its matches.

        Only those whose pairings have `moved` can have a new place, unless that is None.
        """
        party, is_over = self.party, self.party.phase == "over"
        keys = {key for pairing in moved or () for key in pairing.keys.values()}
        numbers, unplaced = {pairing.number for pairing in moved or ()}, self._unplaced
        self._unplaced = set()
        for number, link in list(self._links.items()):
            if isinstance(link, _MatchLink):
                continue
            if link.run:
                is_keeping = link.place is not None and link.place.phase != "over"
                has_moved = moved is None or link.run.number in numbers
                is_stale = number in unplaced or (is_keeping and has_moved)
                place = views.keepers_place(party, link.run) if is_stale else link.place
            elif moved is None or link.key in keys:
                place = self.place_of(link.key)
            else:
                place = link.place
            if not place:
                continue
            if not link.is_local:
                if place.status == "removed":
                    self._turn_away(number, "removed")
                    self.set_presence(link.key, is_here=False)
                    continue
                is_due = place != link.place or self._now - link.shown_at >= SHOW_EVERY
                # A slow link may have dropped the last view, so even the same one is sent again.
                is_old = self._now - link.shown_at >= SHOW_AGAIN_AFTER
                may_show = is_over or (is_due and not place.assignment)
                if may_show and (is_old or self.view != link.view):
                    link.view, link.shown_at = self.view, self._now
                    shown = messages.Shown(_shortened(link.view, place.member))
                    self._outbox.append(Send(messages.write(shown), number, not is_over))
                if is_over:
                    self.saw_the_end(link.key)
            if place is not link.place and place != link.place:
                link.place, time = place, round(self._organiser.times.now)
                self._outbox.append(Send(messages.write(messages.Placed(place, time)), number))

    def _turn_away(self, number: int, reason: str) -> None:
        refused = match_messages.write(match_messages.Refused.of(refusal(reason)))
        self._outbox += [Send(refused, number), Hangup(number)]
        del self._links[number]

    def _pairing_for(self, key: str, wanted: messages.ForPairing | None) -> Pairing | None:
        is_ours = wanted and wanted.party == self.party.id
        pairing = self.party.pairings.get(wanted.pairing) if wanted and is_ours else None
        # After a walkover, a side may still hand in entries that prove another result.
        if pairing and key in pairing.keys.values() and (not pairing.end or pairing.is_walkover):
            return pairing
        return None

    def _relay_of(self, pairing: Pairing) -> Relay:
        if pairing.number not in self._relays:
            self._relays[pairing.number] = Relay(self.party, pairing, Referee(), self._outbox)
        return self._relays[pairing.number]

    def _follow(self, pairing: Pairing) -> None:
        if not isinstance(pairing.end, log.Decided) and not self.is_finished:
            relay = self._relay_of(pairing)
            self._organiser.follow(pairing.number, relay.progress, relay.links(self._now))

    def _announce_hold_ups(self) -> None:
        announced, self._announced = self._announced, {}
        # A runner holds nobody up.
        for number, pairing in () if self.party.keeper else self.party.open.items():
            if not (countdown := self._organiser.countdown(number)):
                continue
            self._announced[number] = countdown.side, countdown.cause
            if self._announced[number] != announced.get(number):
                member = self.party.player(pairing.keys[countdown.side])
                cause, seconds = countdown.cause, countdown.seconds_left
                held_up = events.HeldUp(number, member.called, member.key, cause, seconds)
                self._organiser.news.append(held_up)
        # Each side of such a match is told when it will be ended.
        self._has_changed |= announced != self._announced


def _shortened(view: views.PartyView, member: int) -> views.PartyView:
    """The best rows, and this member's own."""
    race = view.race and replace(view.race, runners=view.race.runners[:MOST_ROWS])
    rows = (*view.rows[:MOST_ROWS], *(row for row in view.rows[MOST_ROWS:] if row.member == member))
    teammates, live = view.teammates[: MOST_ROWS // 2], view.live[: MOST_ROWS // 2]
    left_out = len(view.rows) - len(rows)
    return replace(view, rows=rows, left_out=left_out, teammates=teammates, live=live, race=race)
