"""Those who connect to a table without being its opponent: teammates and spectators."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from math import inf
from time import monotonic

from torosnet.core.referee import Referee
from torosnet.core.verdict import Player
from torosnet.errors import PeerError
from torosnet.match.seat import Seat
from torosnet.match.table import Table
from torosnet.net.channel import Channel
from torosnet.net.listener import WELCOME
from torosnet.side import events, messages, narration, relay
from torosnet.side.rate import Rate
from torosnet.side.refusals import refusal
from torosnet.side.side import Side
from torosnet.side.views import Update

END = messages.write(messages.End())
# Spectators are served in batches, so that their number does not slow a turn.
FEED_EVERY = 0.1
# Seconds after the table has finished. A teammate who is still behind then skips to the verdict.
BACKLOG_TIME = 10.0

# The heads of the entries that a visitor already holds.
Held = tuple[str, ...]


class Teammates:
    def __init__(self, table: Table[Side]) -> None:
        self._table = table
        self._present: dict[Player, tuple[Seat, Channel]] = {}

    async def serve(self, teammate: Player, channel: Channel, held: Held = ()) -> None:
        table = self._table
        if earlier := self._present.pop(teammate, None):
            earlier[1].send(messages.write(messages.Refused.of(refusal("replaced"))))
            earlier[1].hang_up()
            table.stand(earlier[0])
        if table.machine.team.is_full:
            raise refusal("team_full")
        channel.send(WELCOME)
        seat = table.seat_at(table.machine.sit(teammate))
        self._present[teammate] = (seat, channel)
        telling = asyncio.create_task(self._tell(seat, channel, held))
        try:
            await self._listen(seat, channel)
        finally:
            telling.cancel()
            table.stand(seat)
            if self._present.get(teammate) == (seat, channel):
                del self._present[teammate]

    async def _listen(self, seat: Seat, channel: Channel) -> None:
        rate = Rate(burst=1000, per_second=500)
        async for data in channel:
            if not rate.allows(monotonic()):
                raise PeerError.because("too many messages")
            message = messages.read(data, messages.FROM_TEAMMATE)
            if isinstance(message, messages.SeatAction):
                await seat.act(message.action)
            elif isinstance(message, messages.Refused):
                raise refusal(message.reason, message.detail)

    async def _tell(self, seat: Seat, channel: Channel, held: Held) -> None:
        # A failure of the captain's table is not the end: the teammate waits for its `resume`.
        with suppress(Exception):
            async for update in self._updates(seat):
                event, ended = update.event, self._table.conclusion
                if isinstance(event, events.MatchOver) and ended:
                    lacking = {entry.hash for entry in ended.referee.beyond(held)}
                    unsent = (each for each in ended.referee.in_order() if each.hash in lacking)
                    held = ()
                    for batch in messages.carrying(unsent):
                        await channel.send_in_turn(batch)
                await channel.send_in_turn(relay.as_message(update))
            channel.send(END)
        channel.hang_up()

    async def _updates(self, seat: Seat) -> AsyncIterator[Update]:
        """The seat's updates, with a `MatchOver` even if it sat down after the match had ended."""
        table, updates = self._table, seat.updates()
        if (verdict := seat.view.verdict) and (ended := table.conclusion):
            view, is_last = seat.view, table.is_finished
            greeting = []
            while table.has_more_for(seat):
                greeting.append(await anext(updates))
            is_open = ended.standing == "open" and verdict.verdict == "unfinished"
            over = narration.match_over(
                verdict, "quit" if is_open else "finished", resumable=is_open
            )
            for update in (*greeting, Update(over, view)):
                yield update
            if is_last:
                return
        skip_from = inf
        async for update in updates:
            if table.is_finished:
                skip_from = min(skip_from, monotonic() + BACKLOG_TIME)
            if monotonic() < skip_from or isinstance(update.event, events.MatchOver):
                yield update


class Gallery:
    def __init__(self, table: Table[Side]) -> None:
        self._table = table
        self._names: list[str] = []
        self._is_news_due = False

    async def serve(self, name: str, channel: Channel, held: Held = ()) -> None:
        if len(self._names) >= messages.MAX_WATCHERS:
            raise refusal("busy")
        channel.send(WELCOME)
        self._names.append(name)
        self._publish()
        feeding = asyncio.create_task(self._feed(channel, held))
        rate = Rate(burst=10, per_second=1)
        try:
            async for data in channel:
                message = messages.read(data, messages.FROM_SPECTATOR)
                if isinstance(message, messages.Refused):
                    raise refusal(message.reason, message.detail)
                if not rate.allows(monotonic()):
                    raise PeerError.because("too many messages")
        finally:
            feeding.cancel()
            self._names.remove(name)
            self._publish()

    def _publish(self) -> None:
        """Not at once, so that no coming and going can flood the players."""

        def publish() -> None:
            self._is_news_due = False
            if not self._table.is_finished:
                self._table.machine.series.watched_by(tuple(self._names))
                self._table.step()

        if not self._is_news_due:
            self._is_news_due = True
            asyncio.get_running_loop().call_later(FEED_EVERY, publish)

    async def _feed(self, channel: Channel, held: Held) -> None:
        """A spectator has only a place among the entries, so a slow one costs no memory."""
        table, followed, sent = self._table, Referee(), 0

        def is_in_another_match() -> bool:
            return table.machine.referee is not followed and bool(table.machine.referee.match)

        def has_news() -> bool:
            return not table.has_failed and (sent < len(followed) or is_in_another_match())

        with suppress(ConnectionError):
            while has_news() or not table.is_finished:
                await table.until(has_news)
                if sent == len(followed) and is_in_another_match():
                    followed, sent = table.machine.referee, 0
                # A table saves what it has taken before anything else runs, or fails.
                if table.has_failed:
                    break
                unsent = followed.latest(len(followed) - sent) if sent else followed.beyond(held)
                sent = len(followed)
                for batch in messages.carrying(unsent):
                    await channel.send_in_turn(batch)
                await asyncio.sleep(0 if table.is_finished else FEED_EVERY)
            if table.machine.is_finished and not table.has_failed:
                channel.send(END)
        channel.hang_up()
