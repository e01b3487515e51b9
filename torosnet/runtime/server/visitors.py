"""Those who connect to a table without being its opponent: teammates and spectators."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from math import inf
from time import monotonic

from torosnet import events
from torosnet.core.referee import Referee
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
from torosnet.runtime.seat import Seat

END = messages.write(messages.End())
# Spectators are served in batches, so that their number does not slow a turn.
FEED_EVERY = 0.1
# Seconds after the table has finished. A teammate who is still behind then skips to the verdict.
BACKLOG_TIME = 10.0

# The heads of the entries that a visitor already holds.
Held = tuple[str, ...]


class TeammateServer:
    def __init__(self, driver: Driver[Side]) -> None:
        self._driver = driver
        self._present: dict[Player, tuple[Seat, Channel]] = {}

    async def serve(self, teammate: Player, channel: Channel, held: Held = ()) -> None:
        driver = self._driver
        if earlier := self._present.pop(teammate, None):
            earlier[1].send(messages.write(messages.Refused.of(refusal("replaced"))))
            earlier[1].hang_up()
            driver.remove_seat(earlier[0])
        if driver.machine.team.is_full:
            raise refusal("team_full")
        channel.send(WELCOME)
        seat = driver.attach_seat(driver.machine.add_seat(teammate))
        self._present[teammate] = (seat, channel)
        telling = asyncio.create_task(self._tell(seat, channel, held))
        try:
            await self._listen(seat, channel)
        finally:
            telling.cancel()
            driver.remove_seat(seat)
            if self._present.get(teammate) == (seat, channel):
                del self._present[teammate]

    async def _listen(self, seat: Seat, channel: Channel) -> None:
        rate = RateLimit(burst=1000, per_second=500)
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
                event, ended = update.event, self._driver.conclusion
                if isinstance(event, events.MatchOver) and ended:
                    lacking = {entry.hash for entry in ended.referee.beyond(held)}
                    unsent = (each for each in ended.referee.in_order() if each.hash in lacking)
                    held = ()
                    for batch in messages.carrying(unsent):
                        await channel.send_in_turn(batch)
                await channel.send_in_turn(teammate.as_message(update))
            channel.send(END)
        channel.hang_up()

    async def _updates(self, seat: Seat) -> AsyncIterator[Update]:
        """The seat's updates, with a `MatchOver` even if it sat down after the match had ended."""
        driver, updates = self._driver, seat.updates()
        if (verdict := seat.view.verdict) and (ended := driver.conclusion):
            view, is_last = seat.view, driver.is_finished
            greeting = []
            while driver.has_more_for(seat):
                greeting.append(await anext(updates))
            is_open = ended.standing == "open" and verdict.verdict == "unfinished"
            over = match_events.match_over(
                verdict, "quit" if is_open else "finished", resumable=is_open
            )
            for update in (*greeting, Update(over, view)):
                yield update
            if is_last:
                return
        skip_from = inf
        async for update in updates:
            if driver.is_finished:
                skip_from = min(skip_from, monotonic() + BACKLOG_TIME)
            if monotonic() < skip_from or isinstance(update.event, events.MatchOver):
                yield update


class SpectatorFeed:
    def __init__(self, driver: Driver[Side]) -> None:
        self._driver = driver
        self._names: list[str] = []
        self._is_news_due = False

    async def serve(self, name: str, channel: Channel, held: Held = ()) -> None:
        if len(self._names) >= messages.MAX_WATCHERS:
            raise refusal("busy")
        channel.send(WELCOME)
        self._names.append(name)
        self._publish()
        feeding = asyncio.create_task(self._feed(channel, held))
        rate = RateLimit(burst=10, per_second=1)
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
            if not self._driver.is_finished:
                self._driver.machine.peer.watched_by(tuple(self._names))
                self._driver.step()

        if not self._is_news_due:
            self._is_news_due = True
            asyncio.get_running_loop().call_later(FEED_EVERY, publish)

    async def _feed(self, channel: Channel, held: Held) -> None:
        """A spectator has only a place among the entries, so a slow one costs no memory."""
        driver, followed, sent = self._driver, Referee(), 0

        def is_in_another_match() -> bool:
            return driver.machine.referee is not followed and bool(driver.machine.referee.match)

        def has_news() -> bool:
            return not driver.has_failed and (sent < len(followed) or is_in_another_match())

        with suppress(ConnectionError):
            while has_news() or not driver.is_finished:
                await driver.until(has_news)
                if sent == len(followed) and is_in_another_match():
                    followed, sent = driver.machine.referee, 0
                # A table saves what it has taken before anything else runs, or fails.
                if driver.has_failed:
                    break
                unsent = followed.latest(len(followed) - sent) if sent else followed.beyond(held)
                sent = len(followed)
                for batch in messages.carrying(unsent):
                    await channel.send_in_turn(batch)
                await asyncio.sleep(0 if driver.is_finished else FEED_EVERY)
            if driver.machine.is_finished and not driver.has_failed:
                channel.send(END)
        channel.hang_up()
