"""The host's end of the links to its spectators."""

import asyncio
from contextlib import suppress
from time import monotonic

from torosnet.core.referee import Referee
from torosnet.engine import messages
from torosnet.engine.rate_limit import RateLimit
from torosnet.engine.refusals import refusal
from torosnet.engine.side import Side
from torosnet.errors import PeerError
from torosnet.net.accept import WELCOME
from torosnet.net.channel import Channel
from torosnet.runtime.driver import Driver

# Spectators are served in batches, so that their number does not slow a turn.
FEED_EVERY = 0.1


class SpectatorFeed:
    """Sends each spectator the saved entries, at its own pace."""

    def __init__(self, driver: Driver[Side]) -> None:
        self._driver = driver
        self._names: list[str] = []
        self._will_publish = False

    async def serve(self, name: str, channel: Channel, heads: tuple[str, ...] = ()) -> None:
        if len(self._names) >= messages.MAX_WATCHERS:
            raise refusal("busy")
        channel.send(WELCOME)
        self._names.append(name)
        self._publish()
        feeding = asyncio.create_task(self._feed(channel, heads))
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
        """Tell the players who is watching. A short delay merges a burst of changes into one."""

        def publish() -> None:
            self._will_publish = False
            if not self._driver.is_finished:
                self._driver.machine.watched_by(tuple(self._names))
                self._driver.step()

        if not self._will_publish:
            self._will_publish = True
            asyncio.get_running_loop().call_later(FEED_EVERY, publish)

    async def _feed(self, channel: Channel, heads: tuple[str, ...]) -> None:
        """We keep only a count of the entries sent, so a slow spectator costs no memory."""
        driver, followed, sent = self._driver, Referee(), 0
        side, pause_told = driver.machine, None

        def is_in_another_match() -> bool:
            return driver.machine.referee is not followed and bool(driver.machine.referee.match)

        def has_news() -> bool:
            is_behind = sent < len(followed) or is_in_another_match()
            return not driver.failure and (is_behind or side.paused_by != pause_told)

        with suppress(ConnectionError):
            while has_news() or not driver.is_finished:
                await driver.until(has_news)
                if sent == len(followed) and is_in_another_match():
                    followed, sent = driver.machine.referee, 0
                # Unless the driver has failed, every entry that it holds has been saved.
                if driver.failure:
                    break
                unsent = followed.latest(len(followed) - sent) if sent else followed.beyond(heads)
                sent = len(followed)
                for batch in messages.carrying(unsent):
                    await channel.send_in_turn(batch)
                if side.paused_by != pause_told:
                    pause_told = side.paused_by
                    if not driver.is_finished:
                        channel.send(messages.write(messages.Pause(pause_told)))
                await asyncio.sleep(0 if driver.is_finished else FEED_EVERY)
            if driver.machine.is_finished and not driver.failure:
                is_kept = driver.conclusion is not None and driver.conclusion.standing == "open"
                channel.send(messages.write(messages.End(kept=is_kept)))
        channel.hang_up()
