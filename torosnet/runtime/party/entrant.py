"""One player's time at a party. A computer, a phone and a bot all play through this."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Literal, Protocol

from msgspec.structs import replace

from torosnet import events
from torosnet.bots.runner.bot import Bot
from torosnet.core.crypto import SigningKey
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER
from torosnet.core.verdict import Player
from torosnet.engine import messages as match_messages
from torosnet.engine.effects import Saved
from torosnet.engine.side import Side
from torosnet.errors import N_, InputError, NoGameError, PeerError, StorageError, TorosnetError
from torosnet.party import messages
from torosnet.party.views import Place
from torosnet.runtime import resuming
from torosnet.runtime.driver import Driver, Link
from torosnet.runtime.match_writer import MatchWriter
from torosnet.runtime.options import Options
from torosnet.runtime.party.changes import Changes
from torosnet.runtime.session import Session
from torosnet.store.data_dir import DataDir
from torosnet.store.records import RecordPaths
from torosnet.store.stored_match import StoredOptions, WebState

# Seconds between two tries to link.
RELINK_AFTER = 0.3
# Seconds to wait for a match's last entries, once its pairing has ended.
LAST_ENTRIES_TIME = 5.0
# Seconds between two tries to give the party the entries of a match that is over.
HAND_IN_EVERY = 2.0

# Runs a session to its end, in whatever interface the player has.
Play = Callable[[Session], Awaitable[object]]


class PartyLink(Protocol):
    """The party, as one player reaches it: over the network, or within this process."""

    changes: Changes

    @property
    def place(self) -> Place | None: ...

    async def connect(self) -> Link:
        """A new link for a match. It may raise `OSError`."""

    def report(self, error: TorosnetError) -> None: ...


class Entrant:
    """Makes an ordinary session for each pairing. `rest` is the seconds for reading a result."""

    def __init__(
        self,
        party: PartyLink,
        data_dir: DataDir,
        key: SigningKey,
        options: Options,
        new_bot: Callable[[], Bot] | None = None,
        rest: float = 0.0,
    ) -> None:
        self._party, self._data_dir, self._key = party, data_dir, key
        self._options, self._new_bot, self._rest = replace(options, rematch=False), new_bot, rest
        self._record_paths = RecordPaths(options.record) if options.record else None
        self._records: dict[str, str] = {}
        self._played: set[str] = set()
        self._web = WebState()
        self._party_id: str | None = None

    async def run(self, play: Play) -> Literal["over", "quit"]:
        """Have `play` run each session to its end, until the party is over or the player quits."""
        party = self._party
        while True:
            await party.changes.until(lambda: self._is_over or self._due or self._missed)
            if not self._is_over and (missed := self._missed):
                await self._close_late(missed)
                continue
            if self._is_over or not (place := self._due):
                return "over"
            try:
                match = _Match(party, place, self._driver_for(place))
            except StorageError as error:
                if error.code not in ("damaged_match", "secret_lost"):
                    raise
                party.report(error)
                self._played.add(_pairing_of(place))
                continue
            options = replace(self._options, bot=self._new_bot and self._new_bot())
            session = Session.of(match.driver, options, match.stay_linked, match.follow_the_party)
            # An interface may go on showing the result, and the party must not wait for that.
            handing_in = asyncio.create_task(match.hand_in_at_the_end())
            try:
                await play(session)
                session.result()
                await asyncio.wait([handing_in], timeout=LAST_ENTRIES_TIME)
            finally:
                handing_in.cancel()
            self._web = session.web_state
            ending = session.seat.last_ending if session.seat else None
            event = ending and ending.event
            reason = event.reason if isinstance(event, events.MatchOver) else "quit"
            if session.stopped.is_set() or (reason == "quit" and not match.has_ended_at_party):
                return "quit"
            if reason != "timeout":
                await match.hand_in_until_it_ends()
                self._played.add(_pairing_of(place))
                # A secret is revealed by its match, so it serves only once.
                self._options = replace(self._options, secret=None)
                await party.changes.until(lambda: self._is_over, self._rest)

    @property
    def _due(self) -> Place | None:
        place = self._party.place
        if place and place.assignment and place.status == "in":
            return None if _pairing_of(place) in self._played else place
        return None

    @property
    def _missed(self) -> messages.ForPairing | None:
        """Our last pairing, if it ended by a walkover while we were not playing it."""
        place = self._party.place
        if not (place and place.last_result and place.last_result.is_walkover):
            return None
        missed = messages.ForPairing(place.party, place.last_result.pairing)
        return None if _name_of(missed) in self._played else missed

    async def _close_late(self, missed: messages.ForPairing) -> None:
        """Close its match, and hand that in. If we had won, our reveal then proves it."""
        self._played.add(_name_of(missed))
        with suppress(StorageError, InputError):
            for stored in self._data_dir.matches.of_pairing(_name_of(missed)):
                if stored.players[stored.side].key != self._key.public:
                    continue
                writer = MatchWriter(self._data_dir, None, stored.side, stored.stored_options)
                saved = resuming.load(writer, stored, self._key, to_play=False)
                side = Side(self._options.config(stored.side, None), self._key, saved)
                side.close_for_the_party()
                await Session(Driver(side, writer)).play()
                await _hand_in(self._party, missed, side.referee)

    @property
    def _is_over(self) -> bool:
        """Another party in its place means that this one ended while we were out of reach."""
        if not (place := self._party.place):
            return False
        self._party_id = self._party_id or place.party
        return place.phase == "over" or place.party != self._party_id

    def _driver_for(self, place: Place) -> Driver[Side]:
        """The side that was stored for this pairing, or else a new one."""
        due = place.assignment
        assert due
        pairing, keys = _pairing_of(place), {due.side: self._key.public}
        keys[OTHER[due.side]] = due.opponent_key
        kept, saved = StoredOptions(pairing=pairing, web=self._web), Saved()
        writer = MatchWriter(self._data_dir, self._record_for(pairing), due.side, kept)
        for stored in self._data_dir.matches.of_pairing(pairing):
            if stored.side == due.side and all(stored.players[s].key == keys[s] for s in keys):
                saved = resuming.load(writer, stored, self._key)
                break
        options = replace(self._options, name=due.name, clock=place.clock)
        config = options.config(due.side, due.rules)
        # The party's own time limit takes the place of waiting for the opponent.
        config = replace(config, pairing=(place.party, due.pairing), their_time=None)
        config = replace(config, own_name=due.own_name, one_computer=due.one_computer)
        if self._new_bot:
            config = replace(config, our_time=None, is_bot=True)
        return Driver(Side(config, self._key, saved), writer)

    def _record_for(self, pairing: str) -> str | None:
        paths = self._record_paths
        if not paths or paths.is_folder:
            return self._options.record
        if pairing not in self._records:
            self._records[pairing] = str(paths.place_for(pairing))
        return self._records[pairing]


class _Match:
    """The tasks beside one pairing's driver."""

    def __init__(self, party: PartyLink, place: Place, driver: Driver[Side]) -> None:
        assert place.assignment
        self.driver, self._side = driver, driver.machine
        self._party, self._place, self._due = party, place, place.assignment
        self._opponent = Player(self._due.opponent_name, self._due.opponent_key)
        self._pairing = messages.ForPairing(place.party, self._due.pairing)
        self._link: Link | None = None

    @property
    def has_ended_at_party(self) -> bool:
        place = self._party.place
        return not (place and place.assignment and _pairing_of(place) == _pairing_of(self._place))

    async def stay_linked(self) -> None:
        while not self.driver.is_finished:
            try:
                self._link = await _connect(self._party, self._pairing, self._side.referee)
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
        side, followed = self._side, (False, False)
        while not self.has_ended_at_party:
            if (asked := self._asked) != followed:
                is_paused, is_stopped = followed = asked
                side.stop_the_clock(is_stopped=is_paused)
                if is_stopped:
                    side.close_for_the_party()
                self.driver.step()
                if is_stopped and self._link and not self.driver.link:
                    # The next link begins by handing our close in.
                    self._link.hang_up()
            await self._party.changes.next()
        place = self._party.place
        result = place and place.last_result
        if result and result.pairing == self._due.pairing and result.is_walkover:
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
        if self.driver.link:
            await self._wait_for_the_end()
        self.driver.quit()

    async def hand_in_at_the_end(self) -> None:
        """Give the party any entry that was signed with no link, such as a resignation."""
        await self.driver.until(lambda: False)
        result = self._party.place and self._party.place.last_result
        is_settled = self.has_ended_at_party and not (result and result.is_walkover)
        if not (self.driver.failure or is_settled):
            await _hand_in(self._party, self._pairing, self._side.referee)

    async def hand_in_until_it_ends(self) -> None:
        """A party that was killed may have missed the last entries."""
        while not self.has_ended_at_party:
            await self._party.changes.next(HAND_IN_EVERY)
            await self.hand_in_at_the_end()

    @property
    def _asked(self) -> tuple[bool, bool]:
        """Whether the party is paused, and whether it asks us to close the match."""
        place = self._party.place
        assert place and place.assignment
        return place.phase == "paused", place.assignment.stop

    async def _wait_for_the_end(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LAST_ENTRIES_TIME):
                await self.driver.until(lambda: not self.driver.link)

    async def _use(self, link: Link) -> None:
        side = self._side
        offer = next(iter(side.referee.nodes), None)
        link.send(messages.write(messages.Ready(offer)))
        async for data in link:
            if linked := messages.read(data, messages.Linked):
                if offer not in (None, linked.offer) and not side.state.has_begun:
                    # The host never stored our accept, and has made a new offer.
                    side.peer.start_over()
                await self.driver.use_link(link, self._opponent)
                return


async def _connect(party: PartyLink, pairing: messages.ForPairing, referee: Referee) -> Link:
    """A new link for the pairing, on which all our entries have been sent."""
    link = await party.connect()
    link.send(messages.write(pairing))
    for batch in match_messages.carrying(referee.beyond(())):
        link.send(batch)
    return link


async def _hand_in(party: PartyLink, pairing: messages.ForPairing, referee: Referee) -> None:
    with suppress(OSError, NoGameError, PeerError):
        if referee.match:
            (await _connect(party, pairing, referee)).hang_up()


def _pairing_of(place: Place) -> str:
    assert place.assignment
    return _name_of(messages.ForPairing(place.party, place.assignment.pairing))


def _name_of(pairing: messages.ForPairing) -> str:
    """As a stored match names it."""
    return f"{pairing.party}/{pairing.pairing}"
