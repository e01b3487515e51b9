"""Passes messages between the two sides of a pairing, and referees them as a spectator would."""

from functools import partial

from torosnet.core.entries import Accept, Entry, Introduction
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.engine import messages as match_messages
from torosnet.engine.effects import Effect, Hangup, Send
from torosnet.engine.sync import MAX_STRAYS
from torosnet.engine.timing import MoveClock, RateLimit
from torosnet.errors import PeerError
from torosnet.party import messages
from torosnet.party.stalling import Links, progress_of
from torosnet.party.state import Pairing, Party

# Seconds that a side has to come back, when it was the other's link that ended.
RELINK_TIME = 3.0

_ALLOWED = {"host": match_messages.FROM_HOST, "guest": match_messages.FROM_GUEST}


class Relay:
    """When either side's link ends, so does the other's, and both connect again.

    So to each side it is an ordinary link to its opponent. Each first hands in the entries that it
    holds, and the relay needs to store nothing while the match lasts. It passes on nothing that
    would make a fair side hang up, since that side would then seem to be the one at fault.

    Links are known by their numbers. What is to be done on them is added to `outbox`.
    """

    def __init__(
        self, party: Party, pairing: Pairing, referee: Referee, outbox: list[Effect]
    ) -> None:
        self.referee, self.progress = referee, progress_of(referee)
        self._party, self._pairing, self._outbox = party, pairing, outbox
        self._ready: dict[SideName, tuple[int, messages.Ready]] = {}
        # Sides that have been linked, but have yet to start the exchange of heads.
        self._silent: set[SideName] = set()
        self._is_passed_on = False
        self._unshown: set[SideName] = set()
        # The side whose link ended last while both were linked, and when.
        self._broken: tuple[SideName, float] | None = None
        # A side's own limit is a little higher.
        self._idle_messages = {side: RateLimit(burst=180, per_second=40) for side in SIDES}
        self._clock = MoveClock()

    @property
    def is_linked(self) -> bool:
        return len(self._ready) == len(SIDES)

    def links(self, now: float) -> Links:
        if self.is_linked:
            missing = self._silent
        elif self._broken and now < self._broken[1] + RELINK_TIME:
            missing = {self._broken[0]}
        else:
            missing = set(SIDES) - self._ready.keys()
        sides = tuple(side for side in SIDES if side in missing)
        return Links(sides, self._is_passed_on, tuple(self._unshown))

    def seconds_left(self, now: float) -> int | None:
        return self._clock.seconds_left(now)

    def follow_the_clock(self, now: float) -> None:
        turn = self.progress.turn
        is_unshown = turn is not None and turn.side in self._unshown
        is_running = self.is_linked and self._party.phase != "paused" and not is_unshown
        self._clock.follow(self.referee, now, is_running=is_running)

    def receive(
        self, side: SideName, link: int, data: bytes, now: float, *, is_local: bool
    ) -> None:
        """What a side in this very process has signed is not checked again."""
        message, held = match_messages.read(data, _ALLOWED[side]), self.referee
        is_linked, count = self.is_linked and self._ready[side][0] == link, len(held)
        try:
            if isinstance(message, match_messages.Entries):
                message.deliver(partial(self._take, side if is_local else None))
        finally:
            # The entries before a damaged one are kept.
            if is_news := self.referee is not held or len(held) != count:
                self.progress, self._is_passed_on = progress_of(self.referee), False
        # Only this computer's own phones are believed, or anyone could stop their time.
        if isinstance(message, match_messages.Presence) and is_local:
            self._unshown = self._unshown | {side} if message.unshown else self._unshown - {side}
        if isinstance(message, match_messages.Refused):
            self._outbox.append(Hangup(link))
            self.disconnected(side, link, now)
        elif is_linked:
            self._pass_on(side, data, message, now, is_news=is_news)
            self._is_passed_on |= not self._silent
        elif message is None and (ready := messages.read(data, messages.Ready)):
            if self._pairing.end:
                self._outbox.append(Hangup(link))
            else:
                self._add(side, link, ready, now)
        self.follow_the_clock(now)

    def disconnected(self, side: SideName, link: int, now: float) -> None:
        if side in self._ready and self._ready[side][0] == link:
            self._drop(side, now)
            self.follow_the_clock(now)

    def _pass_on(
        self,
        side: SideName,
        data: bytes,
        message: match_messages.Message | None,
        now: float,
        *,
        is_news: bool,
    ) -> None:
        if not (is_news or self._idle_messages[side].allows(now)):
            raise PeerError.because("too many messages that move nothing on")
        self._send(OTHER[side], data)
        if not (isinstance(message, match_messages.Heads) and side in self._silent):
            return
        # Heads that name an unknown entry would keep the other side waiting for it.
        if not self._pairing.match or all(head in self.referee for head in message.heads):
            self._silent.discard(side)
        # The other side may have handed in a guess that it does not mean to send.
        lacking = self.referee.beyond(message.heads) if self._pairing.match else []
        for batch in match_messages.carrying(lacking):
            self._send(side, batch)

    def _add(self, side: SideName, link: int, ready: messages.Ready, now: float) -> None:
        if side in self._ready:
            self._drop(side, now)
        self._ready[side] = link, ready
        if self.is_linked:
            self._silent, self._unshown = set(SIDES), set()
            for each in SIDES:
                self._send(each, messages.write(messages.Linked(self._ready["host"][1].offer)))

    def _send(self, side: SideName, message: bytes) -> None:
        self._outbox.append(Send(message, self._ready[side][0]))

    def _drop(self, side: SideName, now: float) -> None:
        if self.is_linked:
            self._broken = side, now
        for each in SIDES if self.is_linked else (side,):
            self._outbox.append(Hangup(self._ready.pop(each)[0]))
        self._silent.clear()

    def _take(self, trusted_side: SideName | None, entry: Entry) -> None:
        referee, body = self.referee, entry.body
        if referee.strays > MAX_STRAYS + len(SIDES):
            raise PeerError.because(f"over {MAX_STRAYS} entries off the chain")
        if not isinstance(body, Introduction):
            referee.add(entry, trusted=body.side == trusted_side)
        elif entry.hash not in referee:
            self._begin_again_with(entry)

    def _begin_again_with(self, entry: Entry) -> None:
        """A crash can lose an offer or an accept, so until a third entry another may replace it."""
        fresh, held = Referee(), self.referee
        offer = held.in_order()[:1] if isinstance(entry.body, Accept) else []
        for each in [*offer, entry]:
            fresh.add(each)
        if any(player.name != self._pairing.names[side] for side, player in fresh.players.items()):
            raise PeerError.because("the `name` of an offer or accept must be the assignment's")
        is_fixed = held.match is not None and held.match == self._pairing.match
        if is_fixed or len(held) > 2 or not self._party.is_match_for(self._pairing, fresh):
            raise PeerError.because("the offer or accept is not that of this `party` and `pairing`")
        self.referee = fresh
