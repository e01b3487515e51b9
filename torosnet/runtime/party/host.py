"""The organiser's end of a party: it feeds the `Organiser`, and logs and announces its facts."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from functools import partial
from time import monotonic

from msgspec.structs import replace

from torosnet import actions as seat_actions
from torosnet.clock import TICK, Clock
from torosnet.core import names
from torosnet.core.standings import Standing
from torosnet.core.verdict import Player
from torosnet.engine.refusals import refusal
from torosnet.errors import N_, InputError, PeerError, StorageError, TorosnetError
from torosnet.events import Error
from torosnet.party import actions, announcements, events, log, messages, stored, views
from torosnet.party.organiser import Organiser
from torosnet.party.relay import Relay
from torosnet.party.state import Pairing
from torosnet.runtime.driver import Link, Task
from torosnet.runtime.newcomers import Newcomers, Phone, Seated
from torosnet.runtime.party.changes import Changes
from torosnet.runtime.party.opening import OpenParty
from torosnet.store import party_memory
from torosnet.store.data_dir import DataDir

# Seconds for the last entries and the podium to reach everyone, once the party is over.
FAREWELL_TIME = 5.0


class PartyHost:
    """Nobody learns of a fact before it is on the disk. If the disk fails, the party stops.

    `changes` tells of facts, and of who is here. The matches change too often for that, so
    whoever shows them looks at `view` from time to time.
    """

    def __init__(self, data_dir: DataDir, opened: OpenParty) -> None:
        self.data_dir, self.party, self.memory = data_dir, opened.party, opened.memory
        self.folder, self.is_resumed = opened.folder, opened.is_resumed
        self.changes = Changes()
        self.is_closed = self.plays_again = False
        # With `plays_again`, those who were still here.
        self.staying: list[str] = []
        self._organiser = Organiser(self.party, self.memory.wanted, self._write)
        self.newcomers = Newcomers(data_dir, self.announce)
        self._end_of_log = opened.end_of_log
        self._events: asyncio.Queue[events.PartyEvent | None] = asyncio.Queue()
        self._relays: dict[int, Relay] = {}
        self._links: set[Link] = set()
        # For each pairing, the hold-up that has been announced.
        self._announced: dict[int, object] = {}
        # What the organiser asked for while the party was ending.
        self._after_the_end: actions.PartyAction | None = None
        self._table: list[Standing] | None = None
        self._view: views.PartyView | None = None
        self._stopped = asyncio.Event()
        self._failure: Exception | None = None
        # The members who have been given the final table.
        self.have_seen_the_end: set[str] = set()
        self._opened = opened
        self._opening: events.PartyOpen | None = None

    @property
    def is_stopping(self) -> bool:
        return self._stopped.is_set()

    @property
    def present(self) -> set[str]:
        return self._organiser.present

    @property
    def table(self) -> list[Standing]:
        if self._table is None:
            self._table = self.party.standings()
        return self._table

    @property
    def view(self) -> views.PartyView:
        """At most a tick old."""
        if self._view is None:
            live = tuple(map(self._live, self.party.open.values()))
            wanted, champions = self.memory.wanted, self.memory.last_champions
            self._view = views.view_of(
                self.party, self.table, self.present, live, wanted, champions
            )
        return self._view

    def place_of(self, key: str) -> views.Place | None:
        return views.place_of(self.party, key)

    async def news(self) -> AsyncIterator[events.PartyEvent]:
        """Each event, until the party is closed. The first is its opening."""
        await self.changes.until(lambda: self._opening or self.is_closed)
        if self._opening:
            yield self._opening
        while event := await self._events.get():
            yield event

    def announce(self, event: events.PartyEvent) -> None:
        self._events.put_nowait(event)

    def open_with(self, event: events.PartyOpen) -> None:
        """It is announced again if this computer moves to another address."""
        if self._opening:
            self.announce(event)
        self._opening = event
        self.changes.notify()

    def report(self, error: TorosnetError) -> None:
        self.announce(Error.of(error))

    def remember(self, **fields: object) -> None:
        self.memory = replace(self.memory, **fields)
        party_memory.remember(self.data_dir.path, self.memory)

    def stop(self) -> None:
        self._stopped.set()
        self.changes.notify()

    def fail(self, error: Exception) -> None:
        self._failure = self._failure or error
        self.stop()

    def begin(self) -> None:
        """Enter the added bots and the carried players, and take up any match under way."""
        if self._opened.trouble:
            self.report(self._opened.trouble)
        for each in self._opened.entering:
            self._enter(each.key, each.name, each.kind)
        for pairing in list(self.party.open.values()):
            self._follow(pairing)
        if self.party.phase == "over" and self.is_resumed:
            self._announce_the_end()

    async def run(self, tasks: Sequence[Task]) -> None:
        """Run until `stop`. The tasks are cancelled then, and have a moment to say goodbye."""
        running = [asyncio.create_task(self._guarded(task)) for task in [self._keep_time, *tasks]]
        try:
            await self._stopped.wait()
            if self.party.phase == "over" and not self._failure:
                await self._wait_for_everyone()
                champions = tuple(row.name for row in self.view.rows if row.rank == 1)
                self.remember(folder=None, last_champions=champions or self.memory.last_champions)
        finally:
            self.is_closed = True
            self.changes.notify()
            for link in self._links:
                link.hang_up()
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
            self._events.put_nowait(None)
        if self._failure:
            raise self._failure

    def admit_phone(self, phone: Phone) -> str | None:
        """Its key, or None if it must give a name. A browser is one player, whatever it sends."""
        members = self.party.members
        own = (members[key] for key in self.newcomers.keys_of(phone.browser) if key in members)
        if member := next((each for each in own if each.kind == "phone"), None):
            player: Player | None = Player(member.name, member.key)
        elif self.party.phase == "over":
            raise refusal("party_over")
        else:
            check = partial(self._check_may_enter, kind="phone")
            player = self.newcomers.admit_phone(phone, self._seated, check)
        if player:
            self.arrive(player.key, player.name, "phone")
        return player.key if player else None

    def admit_computer(self, player: Player) -> None:
        if player.key not in self.party.members:
            self._check_may_enter(player.key, "computer")
            self.newcomers.admit_computer(player, self._seated)
        self.arrive(player.key, player.name, "computer")

    def arrive(self, key: str, name: str, kind: log.Kind) -> None:
        self._check_may_enter(key, kind)
        self._enter(key, name, kind)
        self.present.add(key)
        self._advance()

    def depart(self, key: str) -> None:
        self.present.discard(key)
        self._advance()

    def set_status(self, key: str, status: messages.OwnStatus) -> None:
        self._organiser.set_status(key, status)
        self._advance()

    def act(self, action: actions.PartyAction) -> None:
        """Carry out what the organiser asks. An `InputError` says why it cannot be done."""
        organiser = self._organiser
        match action:
            case seat_actions.Start():
                organiser.start()
            case actions.Pause():
                organiser.pause()
            case actions.Rename(player, name):
                organiser.rename(self._key_of(player), names.read_name(name))
            case actions.HeadStart(player, attempts):
                organiser.give_head_start(self._key_of(player), attempts)
            case actions.Remove(player):
                organiser.set_status(self._key_of(player), "removed")
            case actions.Walkover(player):
                organiser.award_walkover(self._key_of(player))
            case seat_actions.Allow() | seat_actions.Deny():
                self.newcomers.answer(action)
            case actions.End():
                organiser.end()
            case actions.Again() | seat_actions.Quit() if organiser.is_ending and self.party.open:
                self._after_the_end = action
            case actions.Again() if self.party.phase != "over":
                raise InputError("not_now", N_("End this party before you begin another."))
            case actions.Again():
                members = self.party.members.values()
                self.staying = [
                    m.key for m in members if m.is_taking_part and m.key in self.present
                ]
                self.plays_again = True
                self.stop()
            case _:
                self.stop()
        self._advance()

    async def serve_match(self, key: str, link: Link, *, is_local: bool = False) -> None:
        """Pass on what a member sends for their pairing, until the link ends."""
        self._links.add(link)
        incoming = aiter(link)
        try:
            first = await anext(incoming, None)
            if not (first and (wanted := messages.read(first, messages.ForPairing))):
                return
            pairing = self.party.pairings.get(wanted.pairing)
            is_theirs = pairing and wanted.party == self.party.id and key in pairing.keys.values()
            # After a walkover, a side may still hand in entries that prove another result.
            if pairing and is_theirs and (not pairing.end or pairing.is_walkover):
                relay, side = self._relay_of(pairing), pairing.side_of(key)
                try:
                    async for data in incoming:
                        relay.receive(side, link, data, monotonic(), is_local=is_local)
                        self._follow(pairing)
                finally:
                    relay.disconnected(side, link, monotonic())
                    self._follow(pairing)
        except PeerError:
            if not is_local:
                raise
        finally:
            self._links.discard(link)
            link.hang_up()

    @property
    def _seated(self) -> list[Seated]:
        opened, members = self.party.opened, self.party.members
        seated = [
            Seated(key, m.name, "connected" if key in self.present else "absent", m.kind == "phone")
            for key, m in members.items()
        ]
        if opened.key not in members:
            seated.append(Seated(opened.key, opened.name, "organiser"))
        return seated

    def _check_may_enter(self, key: str | None, kind: log.Kind) -> None:
        member = self.party.members.get(key or "")
        if member and member.kind != kind:
            raise refusal("already_in")
        self._organiser.check_room_for(key)
        if not member and self.party.phase == "over":
            raise refusal("party_over")

    def _enter(self, key: str, name: str, kind: log.Kind) -> None:
        is_new = key not in self.party.members and self.party.phase != "over"
        self._organiser.enter(key, name, kind)
        if is_new and (attempts := self._opened.head_starts.get(key)):
            self._organiser.give_head_start(key, attempts)

    def _key_of(self, player: str) -> str:
        """The member who is shown so, or has this name or one like it, or whose key starts so."""
        members = self.party.members.values()
        found = (
            [m for m in members if names.same(m.called, player)]
            or [m for m in members if names.same(m.name, player)]
            or [m for m in members if names.alike(m.called, player) or names.alike(m.name, player)]
            or [m for m in members if len(player) >= 8 and m.key.startswith(player)]
        )
        if len(found) > 1:
            said = N_("That could be any of these: {names}. Give one of them in full.")
            raise InputError("unknown_player", said, names=", ".join(m.called for m in found))
        if not found:
            said = N_("No player here is called {name}. Give the name as the table shows it.")
            raise InputError("unknown_player", said, name=player)
        return found[0].key

    def _relay_of(self, pairing: Pairing) -> Relay:
        if pairing.number not in self._relays:
            referee = stored.referee_of(self.party, pairing, self.folder.find_record)
            self._relays[pairing.number] = Relay(self.party, pairing, referee)
        return self._relays[pairing.number]

    def _live(self, pairing: Pairing) -> views.LiveMatch:
        relay, number = self._relay_of(pairing), pairing.number
        halves = views.halves(self.party, pairing, relay.referee)
        countdown = self._organiser.countdown(number)
        seconds_left = relay.seconds_left(monotonic())
        return views.LiveMatch(number, halves, relay.is_linked, seconds_left, countdown)

    def _follow(self, pairing: Pairing) -> None:
        if isinstance(pairing.end, log.Decided):
            return
        relay, before = self._relay_of(pairing), pairing.end
        self._organiser.follow(pairing.number, relay.progress, relay.links(monotonic()))
        if pairing.end is not before:
            self._advance()

    def _advance(self) -> None:
        if not self.is_closed:
            self._organiser.advance()
        self._view = None
        self.changes.notify()

    async def _keep_time(self) -> None:
        clock, before = Clock(is_watched=True), 0.0
        while True:
            await asyncio.sleep(TICK)
            now = clock.now()
            for pairing in list(self.party.open.values()):
                self._relay_of(pairing).follow_the_clock(monotonic())
                self._follow(pairing)
            self._organiser.advance(now - before)
            before, self._view = now, None
            self._announce_hold_ups()
            if self._after_the_end and self.party.phase == "over":
                action, self._after_the_end = self._after_the_end, None
                self.act(action)

    def _announce_hold_ups(self) -> None:
        announced, self._announced = self._announced, {}
        for number, pairing in self.party.open.items():
            if not (countdown := self._organiser.countdown(number)):
                continue
            self._announced[number] = countdown.side, countdown.cause
            if self._announced[number] != announced.get(number):
                member = self.party.members[pairing.keys[countdown.side]]
                cause, seconds = countdown.cause, countdown.seconds_left
                self.announce(events.HeldUp(number, member.called, member.key, cause, seconds))

    def _write(self, fact: log.Fact) -> None:
        if self._failure:
            raise self._failure
        try:
            if isinstance(fact, log.Decided | log.Walkover):
                relay = self._relays.get(fact.pairing)
                if relay and relay.referee.match and self.party.pairings[fact.pairing].match:
                    self.folder.write_record(relay.referee)
            self.folder.append([self._end_of_log.sign(fact, self.data_dir.key)])
        except StorageError as error:
            self.fail(error)
            raise
        self.party.apply(fact)
        if isinstance(fact, log.Decided):
            self._relays.pop(fact.pairing, None)
        if not isinstance(fact, log.Begun | log.Paired | log.StatusChanged | log.Stopped):
            self._table = None
        self._view = None
        for event in announcements.of(self.party, fact, self._record_of):
            self.announce(event)
        if self.party.phase == "over":
            self._announce_the_end()
        self.changes.notify()

    def _record_of(self, match: str) -> str:
        return str(self.folder.record_path(match))

    def _announce_the_end(self) -> None:
        self.announce(events.PartyOver(tuple(self.table), str(self.folder.path)))

    async def _wait_for_everyone(self) -> None:
        members = self.party.members.values()
        # A computer that misses the end would look for the party for ever, so even an absent one is
        # waited for.
        awaited = {m.key for m in members if m.kind == "computer" and m.is_taking_part}
        awaited |= {m.key for m in members if m.kind == "phone" and m.key in self.present}
        with suppress(TimeoutError):
            async with asyncio.timeout(FAREWELL_TIME):
                while self._links or not awaited <= self.have_seen_the_end:
                    await self.changes.next(0.05)

    async def _guarded(self, task: Task) -> None:
        try:
            await task()
        except Exception as error:
            self.fail(error)
