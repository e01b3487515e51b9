"""Two people at one keyboard: their two seats, shown as one that changes hands."""

import asyncio

from torosnet import actions, events
from torosnet.engine.views import Update
from torosnet.errors import TorosnetError
from torosnet.runtime.seat import Inbox, InterfaceSeat


class SharedKeyboard:
    """`seat` is that of whoever must move. Nothing of the other's passes through it meanwhile."""

    def __init__(self, first: InterfaceSeat, second: InterfaceSeat) -> None:
        self._holder, self._waiting = first, second
        self._questions: dict[InterfaceSeat, Update] = {}
        self._inbox = Inbox(plays=True)
        self._inbox.view = first.view
        self.seat = InterfaceSeat(self._inbox, self._submit)

    async def run(self) -> None:
        """Pass updates on until both seats have closed."""
        seats = (self._holder, self._waiting)
        ends = await asyncio.gather(*map(self._follow, seats), return_exceptions=True)
        self._inbox.close(next((end for end in ends if isinstance(end, Exception)), None))

    async def _follow(self, seat: InterfaceSeat) -> None:
        async for update in seat.updates():
            if isinstance(update.event, events.NeedSecret | events.YourTurn):
                self._questions[seat] = update
            if seat is self._holder:
                self._inbox.tell(update)
                self._inbox.view = seat.view
            self._hand_over_if_due()

    def _hand_over_if_due(self) -> None:
        holder, waiting = self._holder, self._waiting
        # The two sides hear of a move one after the other. Both must have heard of the last.
        is_settled = not (holder.has_unread or waiting.has_unread) and _step(holder) == _step(
            waiting
        )
        if is_settled and _is_asked(waiting) and not _is_asked(holder):
            self._holder, self._waiting, view = waiting, holder, waiting.view
            assert view.side
            self._inbox.tell(Update(events.HandOver(view.side, view.name), view))
            self._inbox.tell(Update(self._questions[waiting].event, view))

    def _submit(self, action: actions.Action | TorosnetError) -> None:
        # Both are here, so one key agrees to a rematch for both.
        is_for_both = isinstance(action, actions.Rematch)
        for seat in (self._waiting, self._holder) if is_for_both else (self._holder,):
            seat.submit(action)
        # A seat's view is the latest, even before its updates have been passed on.
        self._inbox.view = self._holder.view


def _is_asked(seat: InterfaceSeat) -> bool:
    return "secret" in seat.view.actions or "guess" in seat.view.actions


def _step(seat: InterfaceSeat) -> object:
    return seat.view.match, seat.view.round, seat.view.turn
