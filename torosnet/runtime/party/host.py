"""Runs an evening on the organiser's computer: its driver, its server, its bots and its phones."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, nullcontext, suppress
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from torosnet import actions as seat_actions
from torosnet import clock
from torosnet.bots.runner import load
from torosnet.core.crypto import SigningKey
from torosnet.core.verdict import Player
from torosnet.engine.messages import refusal
from torosnet.errors import (
    N_,
    BotError,
    InputError,
    NoGameError,
    PeerError,
    StorageError,
    TorosnetError,
)
from torosnet.net import addresses
from torosnet.party import actions, events, games, views
from torosnet.party.entrant import EntrantMachine
from torosnet.party.machine import BeginParty, KeeperWanted, PartyConfig, PartyMachine
from torosnet.party.messages import ForPairing, OwnStatus
from torosnet.party.past import Past
from torosnet.party.state import Party, PartyMember
from torosnet.runtime import game_server, local_link
from torosnet.runtime.driver import Driver, Link
from torosnet.runtime.newcomers import Newcomers, Phone, Seated, key_lost
from torosnet.runtime.options import Options
from torosnet.runtime.party import keyboard, opening
from torosnet.runtime.party.crowd import collect_in_the_rest, room_for_a_crowd
from torosnet.runtime.party.entrant import REST_TIME, Entrant, NewBot
from torosnet.runtime.party.opening import PartyWriter, Settings
from torosnet.runtime.party.server import PartyServer
from torosnet.runtime.party.synced_link import after_syncing
from torosnet.runtime.seat import InterfaceSeat
from torosnet.runtime.session import Session
from torosnet.store.data_dir import DataDir
from torosnet.store.parties import Parties, PartyMemory
from torosnet.store.syncing import Syncer
from torosnet.waiting import Task

# Seconds that a bot has for a move, where the party has no clock.
BOT_MOVE_TIME = 30.0


class Pages(Protocol):
    """Whatever serves the page to phones and televisions."""

    async def serve(self, opened: Callable[[], None]) -> None:
        """Until cancelled. `opened` is called once phones can come in."""

    def invite(self, invitation: events.PartyOpen) -> events.PartyOpen:
        """The invitation with the page's addresses added."""

    async def play(self, people: list[Player], session: Session) -> None:
        """Run the match of a phone, or of a team of them, to its end."""

    def replace_the_remote(self) -> None: ...

    async def open_the_television(self) -> None: ...


class PartyHost:
    """The organiser's end of a party, and of each that follows it. It needs no interface:

        host = PartyHost(data_dir, settings)
        async with host.running():
            async for event in host.news():
                ...

    Whatever can be refused is refused when it is made, and before anything is written. Unless it
    `stays`, it stops when its party is over.
    """

    def __init__(
        self,
        data_dir: DataDir,
        settings: Settings,
        bind: str | None = None,
        port: int | None = None,
        *,
        stays: bool = False,
    ) -> None:
        addresses.check_bind(bind)
        parties = Parties(data_dir)
        with ExitStack() as held:
            held.enter_context(parties.held())
            # Find out now if the database cannot be opened.
            data_dir.matches.recent(1)
            last = parties.recall() or PartyMemory()
            if last.folder and not settings.is_new:
                bind = addresses.bind_to_go_on(bind, last.bind)
            listener = held.enter_context(game_server.listen(bind, port, last.port))
            opened = opening.open_party(data_dir, settings)
            self._held = held.pop_all()
        self.data_dir, self.bind, self._opened, self._stays = data_dir, bind, opened, stays
        memory, key = opened.writer.memory, data_dir.key
        config = PartyConfig(
            *(key, memory.wanted, memory.last_champions, clock.utc_time),
            *(memory.minutes, memory.played, memory.door, parties.past()),
            *(memory.added, settings.is_limit_chosen),
        )
        self._machine = PartyMachine(config, opened.party, opened.end_of_log, opened.records)
        self.writer: PartyWriter = opened.writer
        self._driver = Driver(self._machine, self.writer)
        self._driver.listeners.append(self._hear)
        self.changes = self._driver.changes
        self.newcomers = Newcomers(data_dir, self.announce, lambda: self._machine.asks_at_the_door)
        self._server = PartyServer(self, key, memory.code, bind, listener)
        self._syncer = Syncer(data_dir.connection, data_dir.database_path)
        self._pages: Pages | None = None
        self._entrants: dict[str, Entrant] = {}
        # The computers that have lost their links.
        self._unlinked: set[str] = set()
        # The match that each phone, or the organiser at the keyboard, is playing now.
        self._sessions: dict[str, Session] = {}
        self._last_own_match: Session | None = None
        self._invitation: events.PartyOpen | None = None
        self._events: asyncio.Queue[events.PartyEvent | None] = asyncio.Queue()

    @property
    def party(self) -> Party:
        return self._machine.party

    @property
    def view(self) -> views.PartyView:
        return self._machine.view

    @property
    def past(self) -> Past:
        return self._machine.past

    @property
    def at_the_keyboard(self) -> str | None:
        """The organiser's key, if they play here too."""
        return self._machine.at_the_keyboard

    @property
    def own_match(self) -> Session | None:
        """The match that waits for the organiser at the keyboard."""
        session = self._sessions.get(self.at_the_keyboard or "")
        return session if session and not session.driver.is_finished else None

    @property
    def is_own_match_due(self) -> bool:
        """A match that the organiser has got up from is due only when they ask for it."""
        return self.own_match not in (None, self._last_own_match)

    @property
    def is_stopping(self) -> bool:
        return self._machine.stage in ("closing", "closed")

    @property
    def is_exiting(self) -> bool:
        return self._machine.is_exiting

    @property
    def is_closed(self) -> bool:
        return self._driver.is_finished

    @asynccontextmanager
    async def running(self, pages: Pages | None = None) -> AsyncIterator[None]:
        """Leaving the block stops the party, which is kept unless it is over."""
        self._pages = pages
        running = asyncio.create_task(self._drive())
        running.add_done_callback(lambda _: self._events.put_nowait(None))
        try:
            # The first change is that the party has been taken up.
            await self.changes.next()
            yield
        finally:
            self.stop()
            with self._held:
                await running
        if self._driver.failure:
            raise self._driver.failure

    async def news(self, *, for_a_program: bool = False) -> AsyncIterator[events.PartyEvent]:
        """Each event, until the evening is closed. The first is the invitation.

        Only a program is told of each `Connection`, since a person sees in the table who is there.
        """
        await self._driver.until(lambda: self._invitation)
        if self._invitation:
            yield self._invitation
        while event := await self._events.get():
            if isinstance(event, events.Connection) and not for_a_program:
                continue
            with suppress(ConnectionError):
                await self.synced()
                yield event

    async def synced(self) -> None:
        """Wait until all that has happened is on the disk. Call it before telling anyone of that.

        If the disk fails, the party stops, and `ConnectionError` is raised.
        """
        try:
            await self._syncer.synced()
        except StorageError as error:
            self._driver.fail(error)
            raise ConnectionError("not saved") from error

    def act(self, action: actions.PartyAction) -> None:
        """Carry out what the organiser asks. An `InputError` says why it cannot be done."""
        if isinstance(action, seat_actions.Allow | seat_actions.Deny):
            self.newcomers.answer(action)
        elif isinstance(action, actions.AllowAll):
            self.newcomers.allow_all()
        elif isinstance(action, actions.NewRemote | actions.OpenTelevision):
            self._act_on_the_pages(action)
        elif not self.is_closed:
            self._machine.act(action)
            if isinstance(action, actions.Readmit):
                self._seat(self.party.member_for(self.party.key_of(action.player)))
            self._driver.step()

    def place_of(self, key: str) -> views.Place | None:
        return self._machine.place_of(key)

    def play_here(self) -> None:
        """Have the organiser come in as a player, at this computer's keyboard."""
        opened = self.party.opened
        self._machine.arrive(opened.key, opened.name, "phone")
        self._machine.at_the_keyboard, self._last_own_match = opened.key, None
        self.writer.remember(plays_here=True)
        self._seat(self.party.member_for(opened.key))
        self.set_status(opened.key, "in")

    def go_on_playing_here(self) -> None:
        """After a restart, if the organiser was playing at the keyboard."""
        person = self.party.person(self.party.opened.key)
        is_playing = person and person.is_taking_part and self.party.phase != "over"
        if self.writer.memory.plays_here and is_playing:
            self.play_here()

    def stop_playing_here(self) -> None:
        if key := self.at_the_keyboard:
            self._machine.at_the_keyboard = None
            self.writer.remember(plays_here=False)
            self._machine.set_presence(key, is_here=False)
            self.set_status(key, "left")

    def take_own_seat(self) -> InterfaceSeat:
        """At the `own_match`."""
        person = self.party.person(self.at_the_keyboard or "")
        assert self.own_match and person
        self._last_own_match = self.own_match
        return keyboard.seat_at(self.own_match, Player(person.called, person.key))

    def stop(self) -> None:
        self._driver.quit()

    def start(self, task: Task) -> None:
        """Run a task for as long as the evening lasts. If it fails, the party stops."""
        self._driver.start(task)

    def announce(self, event: events.PartyEvent) -> None:
        self._events.put_nowait(event)

    def report(self, error: TorosnetError) -> None:
        self.announce(events.Error.of(error))

    def admit_phone(self, phone: Phone) -> str | None:
        """Its key, or None if it must give a name. A browser is one player, whatever it sends."""
        own = map(self.party.person, self.newcomers.keys_of(phone.browser))
        member = next((each for each in own if each and each.kind == "phone"), None)
        players = self.data_dir.local_players
        if member and (member.key in self._entrants or players.holds(member.key)):
            player: Player | None = Player(member.name, member.key)
        elif self.party.phase == "over":
            raise refusal("party_over")
        elif member and phone.name is None:
            raise key_lost(member.called)
        else:
            check = partial(
                self._machine.check_may_enter, kind="phone", is_invited=phone.is_the_remote
            )
            player = self.newcomers.admit_phone(phone, self._seated, check)
        if player:
            self._machine.arrive(player.key, player.name, "phone")
            self._seat(self.party.member_for(player.key))
            self._driver.step()
        return player.key if player else None

    def admit_computer(self, player: Player) -> None:
        if player.key not in self.party.members:
            self._machine.check_may_enter(player.key, "computer")
            self.newcomers.admit_computer(
                player, self._seated, is_expected=self._machine.is_expected(player.key)
            )
        self._machine.arrive(player.key, player.name, "computer")

    def set_presence(self, key: str, is_here: bool) -> None:
        """Whether this phone is connected and in sight."""
        self._machine.set_presence(key, is_here=is_here)
        self._driver.step()

    def set_status(self, key: str, status: OwnStatus) -> None:
        self._machine.set_status(key, status)
        self._driver.step()

    def saw_the_end(self, key: str) -> None:
        self._machine.saw_the_end(key)

    def replay(self, pairing: ForPairing) -> None:
        if pairing.party == self.party.id:
            self._machine.replay(pairing.pairing)
            self._driver.step()

    async def serve_entrant(self, key: str, link: Link, *, is_local: bool) -> None:
        number = self._machine.connect_entrant(key, is_local=is_local)
        self._tell_of_the_link(key)
        try:
            await self._serve(number, link, is_local)
        finally:
            self._tell_of_the_link(key)

    async def serve_keeper(self, run: int, link: Link) -> None:
        await self._serve(self._machine.connect_keeper(run), link, True)

    async def serve_match(self, key: str, link: Link, *, is_local: bool) -> None:
        await self._serve(self._machine.connect_match(key, is_local=is_local), link, is_local)

    def _tell_of_the_link(self, key: str) -> None:
        member, is_here = self.party.members.get(key), self._machine.is_present(key)
        is_followed = member and member.kind == "computer" and member.is_taking_part
        if member and is_followed and is_here == (key in self._unlinked):
            self._unlinked ^= {key}
            if not (self.is_stopping or self.party.phase == "over"):
                self.announce(events.Connection(member.called, key, is_here))

    async def _serve(self, number: int, link: Link, is_local: bool) -> None:
        machine = self._machine
        receive, lost = partial(machine.receive, number), partial(machine.disconnected, number)
        async with nullcontext(link) if is_local else after_syncing(link, self.synced) as used:
            await self._driver.listen(number, used, receive, lost)

    def _act_on_the_pages(self, action: actions.NewRemote | actions.OpenTelevision) -> None:
        if not (self._pages and self._invitation):
            raise InputError("not_now", N_("This party has no pages for phones yet."))
        if isinstance(action, actions.OpenTelevision):
            self.start(self._pages.open_the_television)
        else:
            self._pages.replace_the_remote()
            self._invite(self._invitation.addresses)

    async def _drive(self) -> None:
        with room_for_a_crowd(), self._syncer.in_use():
            await self._driver.drive([self._open])

    async def _open(self) -> None:
        self._take_up()
        listening = partial(self._server.keep_open, True, self._invite)
        if self._pages:
            await self._pages.serve(lambda: self.start(listening))
        else:
            await listening()

    def _take_up(self) -> None:
        """Say what was found on the disk, and seat the bots and the phones."""
        machine = self._machine
        for notice in self._opened.notices:
            self.report(notice)
        for bot in self._opened.bots:
            try:
                machine.arrive(bot.key, bot.name, "bot")
            except TorosnetError as refused:
                self.report(refused)
        for member in list(self.party.members.values()):
            self._seat(member)
        self._driver.step()

    def _invite(self, ours: tuple[str, ...]) -> None:
        """This is called again if the computer moves to another address."""
        self.writer.remember(port=self._server.port, bind=self.bind)
        invitation = events.PartyOpen(
            url="",
            tv_url="",
            pin="",
            others=(),
            folder=str(self.writer.folder.path),
            port=self._server.port,
            addresses=ours,
            code=self.writer.memory.code,
            resumed=self._opened.is_resumed and self.party is self._opened.party,
        )
        invitation = self._pages.invite(invitation) if self._pages else invitation
        if self._invitation:
            self.announce(invitation)
        self._invitation = invitation
        if not self._stays:
            self._machine.stop_when_over()
        self.changes.notify()

    def _hear(self, event: events.PartyEvent | BeginParty | KeeperWanted) -> None:
        if isinstance(event, KeeperWanted):
            self.start(partial(self._keep, event.pairing))
        elif not isinstance(event, BeginParty):
            if isinstance(event, events.HeatOver):
                self.start(collect_in_the_rest)
            elif isinstance(event, events.TeamFormed):
                self._seat(self.party.members.get(event.key))
            self.announce(event)
        elif self._invitation:
            self._invite(self._invitation.addresses)

    def _seat(self, member: PartyMember | None) -> None:
        """Have a phone, a team or a bot play from this computer, unless it already does."""
        if not member or member.key in self._entrants:
            return
        key, bot, teams = member.key, self.writer.memory.bots.get(member.key), self._machine.teams
        if member.kind == "computer" or member.status == "removed":
            return
        if teams and (number := teams.number_of(key)):
            if self.party.phase != "over":
                self._entrants[key] = _Team(self, teams.key(number))
                self.start(partial(self._play_for_phones, key))
        elif not self.data_dir.local_players.holds(key):
            self.report(key_lost(member.called))
            self._machine.stop_waiting_for(key)
        elif member.kind == "phone":
            self._entrants[key] = _LocalEntrant(self, self.data_dir.local_players.key_for(key))
            self.start(partial(self._play_for_phones, key))
        elif bot:
            self._machine.arrive(key, member.name, "bot")
            with suppress(TorosnetError):
                self._machine.set_status(key, "in")
            new_bot = partial(load.load, bot.spelling, None, bot.folder)
            self._entrants[key] = _LocalEntrant(
                self, self.data_dir.local_players.key_for(key), new_bot
            )
            self.start(partial(self._play_for_a_bot, key, member.name))
        else:
            self._machine.stop_waiting_for(key)

    async def _keep(self, run: int) -> None:
        """Keep the secret of one run, and answer its guesses."""
        await _Keeper(self, games.keeper_of(self.data_dir.key), run).run(Session.play)

    async def _play_for_phones(self, key: str) -> None:
        play = partial(self._play_on_phones, key)
        # This is refused if the same player comes to a later party from a computer.
        with suppress(NoGameError):
            await self._entrants[key].run(play, REST_TIME)
        # The page has no button to quit. If a phone asks to anyway, its match is opened again.
        await asyncio.sleep(1)
        del self._entrants[key]
        self._seat(self.party.members.get(key))

    async def _play_on_phones(self, key: str, session: Session) -> None:
        """Only those who were in a team when it was paired are seated."""
        party, due = self.party, self._entrants[key].machine.pairing
        pairing = party.pairings[due.pairing] if due and due.party == party.id else None
        keys = pairing.teammates.get(pairing.side_of(key), (key,)) if pairing else ()
        people = [Player(each.called, each.key) for each in map(party.person, keys) if each]
        if key in party.teams:
            self.start(partial(self._share_the_result, session, key, people))
        self._sessions |= dict.fromkeys(keys, session)
        self.changes.notify()
        try:
            await (self._pages.play(people, session) if self._pages else session.play())
        finally:
            for each in (each for each in keys if self._sessions.get(each) is session):
                del self._sessions[each]

    async def _share_the_result(self, session: Session, team: str, people: list[Player]) -> None:
        """Put a team's match in the history of each of its players."""
        await session.until(lambda: session.seat and session.seat.view.match)
        if session.seat and (match := session.seat.view.match):
            self.data_dir.members.add(match, team, people)

    async def _play_for_a_bot(self, key: str, name: str) -> None:
        """A bot that cannot be loaded leaves the party, and costs nobody else anything."""

        def tell(error: events.Error) -> None:
            self.announce(replace(error, details=error.details | {"player": name}))

        async def play(session: Session) -> None:
            async with session.running() as seat:
                async for update in seat.updates():
                    if isinstance(update.event, events.Error) and update.event.code != "walkover":
                        tell(update.event)

        try:
            await self._entrants[key].run(play)
        except (BotError, InputError) as error:
            tell(events.Error.of(error))
        self.set_status(key, "left")

    @property
    def _seated(self) -> list[Seated]:
        opened, members, is_present = (
            self.party.opened,
            self.party.people,
            self._machine.is_present,
        )
        seated = [
            Seated(key, m.name, "connected" if is_present(key) else "absent", m.kind == "phone")
            for key, m in members.items()
        ]
        if opened.key not in members:
            seated.append(Seated(opened.key, opened.name, "organiser"))
        return seated


class _LocalEntrant(Entrant):
    """A phone or a bot. It reaches the party as a computer does, but within this process."""

    is_local = True
    # Whether it goes on to the next party.
    stays = True

    def __init__(self, host: PartyHost, key: SigningKey, new_bot: NewBot | None = None) -> None:
        move_time = (host.party.opened.clock or BOT_MOVE_TIME) if new_bot else None
        team_size = host.party.team_size if key.public in host.party.teams else None
        options = Options(key=key, move_time=move_time, team_size=team_size or 1)
        super().__init__(EntrantMachine(stays=self.stays), host.data_dir, key, options, new_bot)
        self._host, self.is_a_phone = host, not (new_bot or self.is_a_keeper)

    async def connect(self) -> Link:
        if self._host.is_closed:
            raise ConnectionError("closed")
        ours, theirs = local_link.ends()
        self._host.start(partial(self._have_served, theirs))
        return ours

    async def _have_served(self, link: Link) -> None:
        with suppress(PeerError):
            await self._host.serve_match(self._key.public, link, is_local=True)

    async def _stay_linked(self) -> None:
        ours, theirs = local_link.ends()
        self._host.start(partial(self._be_placed, theirs))
        opened = self._host.party.opened
        await self.driver.use_link(ours, Player(opened.name, opened.key))

    async def _be_placed(self, link: Link) -> None:
        await self._host.serve_entrant(self._key.public, link, is_local=True)

    def _lose(self, pairing: ForPairing, error: StorageError | None) -> None:
        self._host.replay(pairing)


class _Team(_LocalEntrant):
    """The phones of one team. At the next party it has another key."""

    stays = False


class _Keeper(_LocalEntrant):
    """The host's side of one run. It is gone when the run has ended."""

    is_a_keeper, stays = True, False

    def __init__(self, host: PartyHost, key: SigningKey, run: int) -> None:
        super().__init__(host, key)
        self._run = run

    async def _be_placed(self, link: Link) -> None:
        await self._host.serve_keeper(self._run, link)
