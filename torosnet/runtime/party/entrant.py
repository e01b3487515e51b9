"""One player's time at a party. A computer, a phone and a bot all play through this."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Literal

from msgspec.structs import replace

from torosnet import actions, events
from torosnet.bots.runner.bot import Bot
from torosnet.core.crypto import SigningKey
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER
from torosnet.core.verdict import Player
from torosnet.endpoint import read_endpoint
from torosnet.engine import messages as match_messages
from torosnet.engine.side import Side
from torosnet.errors import N_, InputError, NoGameError, PeerError, StorageError
from torosnet.net import hello
from torosnet.net.channel import Channel
from torosnet.net.dial import dial
from torosnet.party import messages
from torosnet.party.actions import EntrantAction
from torosnet.party.entrant import EntrantMachine
from torosnet.party.messages import ForPairing
from torosnet.party.views import Place
from torosnet.runtime import side_factory
from torosnet.runtime.client import Connector, GameQuery
from torosnet.runtime.driver import Driver, Link
from torosnet.runtime.options import Options
from torosnet.runtime.session import Session
from torosnet.runtime.writers import MatchWriter
from torosnet.store.data_dir import DataDir
from torosnet.store.entries_and_secrets import StoredOptions, WebState
from torosnet.store.matches import MatchSummary
from torosnet.store.records import RecordPaths

# Seconds between two tries to link.
RELINK_AFTER = 0.3
# Seconds to wait for a match's last entries, once its pairing has ended.
LAST_ENTRIES_TIME = 5.0
# Seconds between two tries to give the party the entries of a match that is over.
HAND_IN_EVERY = 2.0
# Seconds that a match's result stays on show, and that the table then does.
ENDING_TIME = 6.0
REST_TIME = 4.0

_MATCH_LOST = N_(
    "This computer has lost its side of the match under way, so it cannot go on with it. Stop, and "
    "run: torosnet repair. If that does not bring it back, ask the organiser to end the match."
)

# Runs a session to its end, in whatever interface the player has.
Play = Callable[[Session], Awaitable[object]]
NewBot = Callable[[], Bot]


class Entrant:
    """Makes an ordinary session for each pairing. A subclass says how the party is reached."""

    is_local = is_a_phone = is_a_keeper = False

    def __init__(
        self,
        machine: EntrantMachine,
        data_dir: DataDir,
        key: SigningKey,
        options: Options,
        new_bot: NewBot | None,
    ) -> None:
        self.machine, self.driver = machine, Driver(machine)
        self.options = options
        # The match that is being played now.
        self.session: Session | None = None
        self._data_dir, self._key, self._new_bot = data_dir, key, new_bot
        self._secret = options.secret
        self._record_paths = RecordPaths(options.record) if options.record else None
        self._records: dict[ForPairing, str] = {}
        self._web = WebState()

    def act(self, action: EntrantAction) -> None:
        """To stop in mid-match keeps the seat for a few minutes. Between matches, it is leaving."""
        if self.session and isinstance(action, actions.Quit | actions.Leave):
            self.session.stop()
        else:
            self.machine.act(action, self.driver.now())
            self.driver.step()

    def stop(self) -> None:
        self.act(actions.Quit())

    async def run(self, play: Play, rest: float = 0.0) -> Literal["over", "quit"]:
        """Have `play` run each session. `rest` is the seconds between two. A failure is raised."""
        await self.driver.drive([self._stay_linked, partial(self._play_all, play, rest)])
        if self.driver.failure:
            raise self.driver.failure
        if self.machine.is_done:
            self.driver.announce(self.machine.final_table)
        return "over" if self.machine.is_over else "quit"

    async def connect(self) -> Link:
        """A new link for a match. It may raise `OSError`."""
        raise NotImplementedError

    async def _stay_linked(self) -> None:
        raise NotImplementedError

    def _lose(self, pairing: ForPairing, error: StorageError | None) -> None:
        """Our side of this pairing's match is too damaged to go on."""
        if error:
            self.driver.announce(events.Error.of(error))

    async def _play_all(self, play: Play, rest: float) -> None:
        machine, driver = self.machine, self.driver
        told = machine.table

        def has_work() -> object:
            is_due = machine.missed or machine.is_match_due or machine.is_done
            return is_due or machine.table is not told

        while not driver.is_finished:
            await driver.until(has_work)
            if machine.table is not told:
                driver.announce(told := machine.table)
            if missed := machine.missed:
                await self._close_late(missed)
            elif machine.is_done or (machine.is_match_due and not await self._play(play, rest)):
                driver.quit()

    async def _play(self, play: Play, rest: float) -> bool:
        """Play the match that is due, and say whether the player is staying."""
        machine = self.machine
        place, pairing = machine.place, machine.pairing
        assert place and pairing
        try:
            match = _Match(self, place, self._driver_for(place, pairing))
        except StorageError as error:
            if error.code not in ("damaged_match", "secret_lost"):
                raise
            machine.has_played(pairing)
            self._lose(pairing, error)
            return True
        options = replace(self.options, bot=self._new_bot and self._new_bot())
        session = Session.of(
            match.driver, options, match.stay_linked, match.follow_the_party, match.leave_if_asked
        )
        # An interface may go on showing the result, and the party must not wait for that.
        handing_in = asyncio.create_task(match.hand_in_at_the_end())
        try:
            self.session = session
            await play(session)
            self.session = None
            session.result()
            await asyncio.wait([handing_in], timeout=LAST_ENTRIES_TIME)
        finally:
            self.session = None
            handing_in.cancel()
        self._web = session.web_state
        ending = session.seat.last_ending if session.seat else None
        event = ending and ending.event
        reason = event.reason if isinstance(event, events.MatchOver) else "quit"
        if (
            match.driver.machine.is_leaving_the_party
            or session.stopped.is_set()
            or (reason == "quit" and not match.has_ended_at_party)
        ):
            return False
        if reason == "fault":
            self._lose(pairing, None)
        await match.hand_in_until_it_ends()
        machine.has_played(pairing)
        # A secret is revealed by its match, so it serves only once.
        self._secret = None
        await self.driver.until(lambda: machine.is_over, rest)
        return True

    async def _close_late(self, missed: ForPairing) -> None:
        """Close its match, and hand that in. If we had won, our reveal then proves it."""
        self.machine.has_played(missed)
        with suppress(StorageError, InputError):
            for stored in _stored_sides(self._data_dir, missed, self._key.public):
                writer = MatchWriter(self._data_dir, None, stored.side, stored.stored_options)
                config = self.options.config(stored.side, None)
                driver = side_factory.drive(config, self._key, writer, stored, to_play=False)
                driver.machine.close_for_the_party()
                await Session(driver).play()
                await _hand_in(self, missed, driver.machine.referee)

    def _driver_for(self, place: Place, pairing: ForPairing) -> Driver[Side]:
        """The side that was stored for this pairing, or else a new one."""
        due = place.assignment
        assert due
        kept = StoredOptions(pairing=_name_of(pairing), web=self._web)
        writer = MatchWriter(
            self._data_dir, self._record_for(pairing), due.side, kept, listed=not self.is_a_keeper
        )
        found = (
            each
            for each in _stored_sides(self._data_dir, pairing, self._key.public)
            if each.side == due.side and each.players[OTHER[due.side]].key == due.opponent_key
        )
        stored = next(found, None)
        if due.match and not (stored and stored.match == due.match):
            raise StorageError("damaged_match", _MATCH_LOST)
        secret = due.rules.draw() if self.is_a_keeper else None if place.heat else self._secret
        options = replace(self.options, name=due.name, clock=place.clock, secret=secret)
        config = replace(
            options.config(due.side, due.rules),
            pairing=(pairing.party, pairing.pairing),
            heat=place.heat,
            own_name=due.own_name,
            one_computer=due.one_computer,
            # Another computer's party could say `one_computer` falsely.
            one_process=due.one_computer and self.is_local,
            offers_rematch=False,
            can_leave_party=not self.is_local,
            waits_to_be_shown=self.is_a_phone,
            # The party's own time limit takes the place of waiting for the opponent.
            their_time=None,
            absence=None,
        )
        if self._new_bot:
            config = replace(config, our_time=None, is_bot=True)
        return side_factory.drive(config, self._key, writer, stored)

    def _record_for(self, pairing: ForPairing) -> str | None:
        paths = self._record_paths
        if not paths or paths.is_folder:
            return self.options.record
        if pairing not in self._records:
            self._records[pairing] = str(paths.place_for(_name_of(pairing)))
        return self._records[pairing]


class RemoteEntrant(Entrant):
    """A computer, which finds the party on the network. If it `stays`, it waits for the next."""

    def __init__(
        self,
        data_dir: DataDir,
        options: Options,
        party: str | None = None,
        *,
        code: str | None = None,
        wait: float | None = None,
        new_bot: NewBot | None = None,
        stays: bool = False,
    ) -> None:
        # Find out now if the database cannot be opened.
        data_dir.matches.recent(1)
        key, options = options.identity(data_dir)
        super().__init__(EntrantMachine(stays=stays, wanted="in"), data_dir, key, options, new_bot)
        self._query = GameQuery.of(options, "entrant", party, code, wait)
        self._last_channels: list[Channel] = []

    async def connect(self) -> Link:
        endpoint, organiser = read_endpoint(self.driver.peer_address or ""), self.machine.organiser
        assert endpoint and organiser
        ours = hello.ClientHello(key=self._key.public, name=self._query.name, role="paired")
        channel, _ = await dial(
            endpoint, self._query.bind, self._key, ours, code=None, server_key=organiser.key
        )
        self._last_channels = [*self._last_channels[-1:], channel]
        return channel

    async def _stay_linked(self) -> None:
        try:
            await Connector(
                self.driver, self._data_dir, self._key, self._query, stop=self.stop
            ).run()
        finally:
            # Our last entries may still be on their way.
            await asyncio.gather(*(channel.close() for channel in self._last_channels))


class _Match:
    """The tasks beside one pairing's driver."""

    _NOTHING_ASKED: tuple[bool, bool, int | None] = (False, False, None)

    def __init__(self, entrant: Entrant, place: Place, driver: Driver[Side]) -> None:
        assert place.assignment
        self.driver, self._side = driver, driver.machine
        self._entrant, self._party = entrant, entrant.machine
        self._changes = entrant.driver.changes
        self._opponent = Player(place.assignment.opponent_name, place.assignment.opponent_key)
        self._pairing = ForPairing(place.party, place.assignment.pairing)
        self._link: Link | None = None

    @property
    def has_ended_at_party(self) -> bool:
        return self._party.pairing != self._pairing

    async def stay_linked(self) -> None:
        while not self.driver.is_finished:
            try:
                self._link = await _connect(self._entrant, self._pairing, self._side.referee)
                await self._use(self._link)
            except (OSError, NoGameError, PeerError):
                # A party that is away or has moved on says so on its other connection.
                pass
            finally:
                if self._link:
                    self._link.hang_up()
            await asyncio.sleep(RELINK_AFTER)

    async def follow_the_party(self) -> None:
        """Stop the clock in a pause, and close the match when the party asks or has ended it."""
        side, followed = self._side, self._NOTHING_ASKED
        while not self.has_ended_at_party:
            if (asked := self._asked) != followed:
                is_paused, is_stopped, _ends_at = followed = asked
                seconds = self._party.seconds_left(self._entrant.driver.now())
                side.set_deadline(seconds, self.driver.now())
                side.stop_the_clock(is_stopped=is_paused)
                if is_stopped:
                    side.close_for_the_party()
                self.driver.step()
                if is_stopped and self._link and not self.driver.link:
                    # The next link begins by handing our close in.
                    self._link.hang_up()
            await self._changes.next()
        place = self._party.place
        result = place and place.last_result
        if (
            result
            and result.pairing == self._pairing.pairing
            and result.is_walkover
            and not side.config.heat
        ):
            said = N_("The party has ended this match, with a walkover for {name}.")
            if result.winner is None:
                said = N_("The party has ended this match. It counts for nobody.")
            name = result.names[result.winner or "host"]
            self.driver.announce(events.Error.of(InputError("walkover", said, name=name)))
            side.take_ruling(result.winner)
        else:
            side.take_ruling(None)
        if not self.driver.is_finished:
            side.close_for_the_party()
            self.driver.step()
        await self.driver.until(lambda: not self.driver.link, LAST_ENTRIES_TIME)
        self.driver.quit()

    async def leave_if_asked(self) -> None:
        """The party is told at once, so that it does not pair the player again."""
        await self.driver.changes.until(lambda: self._side.is_leaving_the_party)
        self._party.leave_after_the_match()
        self._entrant.driver.step()

    async def hand_in_at_the_end(self) -> None:
        """Give the party any entry that was signed with no link, such as a resignation."""
        await self.driver.until(lambda: False)
        result = self._party.place and self._party.place.last_result
        is_settled = self.has_ended_at_party and not (result and result.is_walkover)
        if not (self.driver.failure or is_settled):
            await _hand_in(self._entrant, self._pairing, self._side.referee)

    async def hand_in_until_it_ends(self) -> None:
        """A party that was killed may have missed the last entries."""
        while not await self._changes.until(lambda: self.has_ended_at_party, HAND_IN_EVERY):
            await self.hand_in_at_the_end()

    @property
    def _asked(self) -> tuple[bool, bool, int | None]:
        """Whether the party is paused, whether it asks us to close the match, and when it will."""
        place = self._party.place
        assert place and place.assignment
        return place.phase == "paused", place.assignment.stop, place.assignment.ends_at

    async def _use(self, link: Link) -> None:
        side = self._side
        offer = next(iter(side.referee.nodes), None)
        link.send(messages.write(messages.Ready(offer)))
        async for data in link:
            if linked := messages.read(data, messages.Linked):
                if offer not in (None, linked.offer) and not side.has_begun:
                    # The host never stored our accept, and has made a new offer.
                    side.start_over()
                await self.driver.use_link(link, self._opponent)
                return


def _stored_sides(data_dir: DataDir, pairing: ForPairing, key: str) -> list[MatchSummary]:
    """What this computer has stored of the pairing, for the player with this key."""
    found = data_dir.matches.of_pairing(_name_of(pairing))
    return [each for each in found if each.players[each.side].key == key]


async def _connect(entrant: Entrant, pairing: ForPairing, referee: Referee) -> Link:
    """A new link for the pairing, on which all our entries have been sent."""
    link = await entrant.connect()
    link.send(messages.write(pairing))
    for batch in match_messages.carrying(referee.beyond(())):
        link.send(batch)
    return link


async def _hand_in(entrant: Entrant, pairing: ForPairing, referee: Referee) -> None:
    with suppress(OSError, NoGameError, PeerError):
        if referee.match:
            (await _connect(entrant, pairing, referee)).hang_up()


def _name_of(pairing: ForPairing) -> str:
    """As a stored match names it."""
    return f"{pairing.party}/{pairing.pairing}"
