"""A member's state machine for a whole party: their place in it, and which match is due."""

from typing import Literal, assert_never

from torosnet.actions import Leave, Quit
from torosnet.core.verdict import Player
from torosnet.engine.effects import Effect, Send
from torosnet.engine.machine import Lifecycle
from torosnet.party import events, messages
from torosnet.party.actions import Away, Back, EntrantAction
from torosnet.party.messages import ForPairing, OwnStatus
from torosnet.party.views import PartyView, Place

# Seconds for the party to hear that we have left.
GOODBYE_TIME = 1.0

Stage = Literal["at the party", "leaving", "gone"]

LIFECYCLE: dict[Stage, dict[str, Stage]] = {
    "at the party": {"leave": "leaving", "stop": "gone"},
    # We have told the party, and wait a moment for it to take note.
    "leaving": {"leave": "leaving", "stop": "gone"},
    "gone": {"leave": "gone", "stop": "gone"},
}


class EntrantMachine:
    """If it `stays`, it waits for another party after each. It asks for the status `wanted`."""

    def __init__(self, *, stays: bool, wanted: OwnStatus | None = None) -> None:
        self._stays, self._wanted = stays, wanted
        self._lifecycle = Lifecycle(LIFECYCLE)
        self._place: Place | None = None
        self._view: PartyView | None = None
        self._party: Player | None = None
        self._is_connected = False
        self._first_party_id: str | None = None
        self._played: set[ForPairing] = set()
        self._outbox: list[Effect] = []
        self._deadline: float | None = None
        # When, by our own clock, the party's play would have begun if it had never paused.
        self._began_at = 0.0
        # A view comes before the place, so until this link has given one it may be another party's.
        self._is_placed = False
        self._table = events.Table((), None)

    @property
    def place(self) -> Place | None:
        return self._place

    @property
    def view(self) -> PartyView | None:
        return self._view

    @property
    def table(self) -> events.Table:
        """The latest of the party that we first entered. It is the same object until it changes."""
        return self._table

    @property
    def final_table(self) -> events.FinalTable:
        if self._place and self._place.party == self._first_party_id:
            return events.FinalTable(self._table.standings, self._table.rank)
        return events.FinalTable((), None)

    @property
    def organiser(self) -> Player | None:
        return self._party

    @property
    def is_connected(self) -> bool:
        return self._is_connected

    @property
    def deadline(self) -> float | None:
        return self._deadline

    @property
    def is_finished(self) -> bool:
        return self._lifecycle.stage == "gone"

    @property
    def is_over(self) -> bool:
        """Another party in its place means that ours ended while we were out of reach."""
        place = self._place
        is_another = place is not None and place.party != self._first_party_id and not self._stays
        return is_another or (place is not None and place.phase == "over")

    @property
    def is_done(self) -> bool:
        """Whether there is nothing left to wait for."""
        return self.is_over and not self._stays

    @property
    def pairing(self) -> ForPairing | None:
        """The one that is open for us."""
        place = self._place
        return (
            ForPairing(place.party, place.assignment.pairing)
            if place and place.assignment
            else None
        )

    @property
    def is_match_due(self) -> bool:
        is_in = self._place is not None and self._place.status == "in" and self._may_play
        return is_in and self.pairing is not None and self.pairing not in self._played

    @property
    def missed(self) -> ForPairing | None:
        """Our last pairing, if it ended by a walkover while we were not playing it."""
        place = self._place
        if not (place and place.last_result and place.last_result.is_walkover and self._may_play):
            return None
        missed = ForPairing(place.party, place.last_result.pairing)
        return None if missed in self._played else missed

    def seconds_left(self, now: float) -> float | None:
        """Until the party ends our match, if it has said that it will and its time is running."""
        place = self._place
        if not (place and place.phase == "playing" and place.assignment):
            return None
        ends_at = place.assignment.ends_at
        return None if ends_at is None else self._began_at + ends_at - now

    def has_played(self, pairing: ForPairing) -> None:
        self._played.add(pairing)

    def act(self, action: EntrantAction, now: float) -> None:
        match action:
            case Away():
                self._ask_for("away")
            case Back():
                self._ask_for("in")
            case Leave() | Quit() if self._is_connected and not self.is_over:
                self._ask_for("left")
                self._lifecycle.take("leave")
                self._deadline = now + GOODBYE_TIME
            case Leave() | Quit():
                self.quit()
            case _:
                assert_never(action)

    def leave_after_the_match(self) -> None:
        self._ask_for("left")

    def connected(self, peer: Player, *, key_changed: bool = False) -> None:
        self._party, self._is_connected, self._is_placed = peer, True, False
        # A party that was restored from a backup may ask again for a match that we have finished.
        self._played.clear()
        if self._wanted:
            self._ask_for(self._wanted)

    def disconnected(self) -> None:
        self._is_connected = False

    def receive(self, data: bytes, now: float) -> None:
        message = messages.read(data, messages.Placed, messages.Shown)
        if isinstance(message, messages.Shown):
            self._view = message.view
        elif isinstance(message, messages.Placed):
            self._place, self._began_at = message.place, now - message.time
            self._first_party_id = self._first_party_id or message.place.party
            if message.place.status == self._wanted:
                self._wanted = None
            self._is_placed = True
        view, place = self._view, self._place
        if view and place and self._is_placed and place.party == self._first_party_id:
            table = events.table_of(view, place.member)
            self._table = self._table if table == self._table else table

    def quit(self) -> None:
        self._lifecycle.take("stop")

    def effects(self, now: float) -> list[Effect]:
        if self._deadline is not None and (self._wanted is None or now >= self._deadline):
            self.quit()
        effects, self._outbox = self._outbox, []
        return effects

    @property
    def _may_play(self) -> bool:
        return self._lifecycle.stage == "at the party" and not self.is_over

    def _ask_for(self, status: OwnStatus) -> None:
        """It is asked for again on each new link, until the party has taken it."""
        self._wanted = status
        if self._is_connected:
            self._outbox.append(Send(messages.write(messages.StatusWanted(status))))
