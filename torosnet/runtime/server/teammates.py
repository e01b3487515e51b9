"""The captain's end of the links to its teammates."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from math import inf
from time import monotonic

from torosnet import events
from torosnet.core.verdict import Player
from torosnet.engine import match_events, messages, teammate
from torosnet.engine.rate_limit import RateLimit
from torosnet.engine.refusals import refusal
from torosnet.engine.side import Side
from torosnet.engine.views import Update
from torosnet.errors import PeerError
from torosnet.net.accept import WELCOME
from torosnet.net.channel import Channel
from torosnet.runtime.driver import Driver
from torosnet.runtime.seat import InterfaceSeat

# Seconds after the captain has finished. A teammate who is still behind then skips to the verdict.
BACKLOG_TIME = 10.0

# The heads of the entries that a client already holds.
Heads = tuple[str, ...]


class TeammateServer:
    """Gives each teammate a seat, and passes its actions in and its updates out."""

    def __init__(self, driver: Driver[Side]) -> None:
        self._driver = driver
        self._present: dict[Player, tuple[InterfaceSeat, Channel]] = {}

    async def serve(self, player: Player, channel: Channel, heads: Heads) -> None:
        driver = self._driver
        if earlier := self._present.pop(player, None):
            old_seat, old_channel = earlier
            old_channel.send_refusal(refusal("replaced"))
            old_channel.hang_up()
            driver.remove_seat(old_seat)
        if driver.machine.is_team_full:
            raise refusal("team_full")
        channel.send(WELCOME)
        seat = driver.attach_seat(driver.machine.add_seat(player))
        self._present[player] = (seat, channel)
        telling = asyncio.create_task(self._tell(seat, channel, heads))
        try:
            await self._listen(seat, channel)
        finally:
            telling.cancel()
            driver.remove_seat(seat)
            if self._present.get(player) == (seat, channel):
                del self._present[player]

    async def _listen(self, seat: InterfaceSeat, channel: Channel) -> None:
        rate = RateLimit(burst=1000, per_second=500)
        async for data in channel:
            if not rate.allows(monotonic()):
                raise PeerError.because("too many messages")
            message = messages.read(data, messages.FROM_TEAMMATE)
            if isinstance(message, messages.SeatAction):
                await seat.act(message.action)
            elif isinstance(message, messages.Refused):
                raise refusal(message.reason, message.detail)

    async def _tell(self, seat: InterfaceSeat, channel: Channel, heads: Heads) -> None:
        # If the captain's program fails, no `END` is sent, so the teammate waits for it to resume.
        with suppress(Exception):
            async for update in self._updates(seat):
                event, ended = update.event, self._driver.conclusion
                if isinstance(event, events.MatchOver) and ended:
                    lacking = {entry.hash for entry in ended.referee.beyond(heads)}
                    unsent = (each for each in ended.referee.in_order() if each.hash in lacking)
                    heads = ()
                    for batch in messages.carrying(unsent):
                        await channel.send_in_turn(batch)
                await channel.send_in_turn(teammate.as_message(update))
            channel.send(messages.END)
        channel.hang_up()

    async def _updates(self, seat: InterfaceSeat) -> AsyncIterator[Update]:
        """The seat's updates, with a `MatchOver` even if it connected after the match had ended."""
        driver, updates = self._driver, seat.updates()
        if (verdict := seat.view.verdict) and (ended := driver.conclusion):
            view = seat.view
            greeting = []
            while seat.has_unread:
                greeting.append(await anext(updates))
            is_open = ended.standing == "open" and verdict.verdict == "unfinished"
            over = match_events.match_over(
                verdict, "quit" if is_open else "finished", resumable=is_open
            )
            for update in (*greeting, Update(over, view)):
                yield update
        skip_from = inf
        async for update in updates:
            if driver.is_finished:
                skip_from = min(skip_from, monotonic() + BACKLOG_TIME)
            if monotonic() < skip_from or isinstance(update.event, events.MatchOver):
                yield update
