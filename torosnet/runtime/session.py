"""The one way to start, follow and stop a match, for every interface and every mode."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from torosnet import events
from torosnet.core.verdict import Player, Verdict
from torosnet.engine.machine import SeatedMachine
from torosnet.engine.side import Side
from torosnet.errors import N_, NoGameError, StorageError, TorosnetError
from torosnet.runtime import bot_player
from torosnet.runtime.driver import Driver
from torosnet.runtime.newcomers import PhoneOpponent
from torosnet.runtime.options import Options
from torosnet.runtime.seat import InterfaceSeat, SharedKeyboard
from torosnet.runtime.writers import MatchWriter
from torosnet.store.entries_and_secrets import StoredOptions, WebState
from torosnet.waiting import Condition, Task


class Session:
    """One player's time at a match and its rematches: a driver, and the tasks that run beside it.

    `factory` makes one. Sessions share nothing, so a process can run any number of them:

        async with session.running() as seat:
            async for update in seat.updates():
                ...
        verdict = session.result()
    """

    def __init__(
        self,
        driver: Driver[SeatedMachine],
        *tasks: Task,
        has_bot: bool = False,
        is_advertised: bool = False,
        opponent: "Session | None" = None,
        shares_keyboard: bool = False,
        phone_opponent: PhoneOpponent | None = None,
    ) -> None:
        self.driver, self.has_bot, self.is_advertised = driver, has_bot, is_advertised
        # The other side, if it plays on this machine too. It runs for as long as this one does.
        self.opponent, self.shares_keyboard = opponent, shares_keyboard
        # Set when someone here asks to stop, as opposed to the match coming to its end.
        self.stopped = asyncio.Event()
        # This machine's own seat, once the session is running.
        self.seat: InterfaceSeat | None = None
        # If a phone plays this side, this decides which one may.
        self.phone_opponent = phone_opponent
        self._tasks = tasks
        self._running: asyncio.Future[Any] | None = None

    @classmethod
    def of(
        cls, driver: Driver[SeatedMachine], options: Options, *tasks: Task, **rest: Any
    ) -> "Session":
        """A session in which the options' bot, if there is one, makes the moves."""
        if bot := options.bot:
            tasks += (partial(bot_player.play, driver, bot, options.move_time, driver.announce),)
        return cls(driver, *tasks, has_bot=bot is not None, **rest)

    def start(self, *more: Task) -> InterfaceSeat:
        """Start running, with any further tasks, and give this machine's own seat."""
        self.seat = self.driver.add_own_seat(plays=not self.has_bot)
        tasks, work = [*self._tasks, *more], []
        if self.opponent:
            tasks.insert(0, self._follow_opponent)
            their_seat = self.opponent.start()
            if self.shares_keyboard:
                keyboard = SharedKeyboard(self.seat, their_seat)
                self.seat = keyboard.seat
                work.append(keyboard.run())
        self._running = asyncio.gather(self.driver.drive(tasks), *work)
        return self.seat

    async def _follow_opponent(self) -> None:
        """If the opponent's session fails, so does this one. When this one ends, so does that."""
        assert self.opponent
        try:
            await self.opponent.finished()
            self.opponent.result()
        finally:
            self.opponent.driver.quit()
            await self.opponent.finished()

    @asynccontextmanager
    async def running(self, *more: Task) -> AsyncIterator[InterfaceSeat]:
        """Like `start`, for a block. Leaving the block stops play, and keeps an open match."""
        try:
            yield self.start(*more)
        finally:
            self.driver.quit()
            await self.finished()

    async def finished(self) -> None:
        """Wait until all is saved and closed. Cancelling this wait does not cut that short."""
        if self._running:
            await asyncio.wait([self._running])

    async def until(self, condition: Condition) -> None:
        """Or until play stops."""
        await self.driver.until(condition)

    async def play(self) -> Verdict | None:
        """Run to the end, with nobody at the seat."""
        async with self.running():
            await self.finished()
        return self.result()

    def stop(self) -> None:
        self.stopped.set()
        self.driver.quit()

    def result(self) -> Verdict | None:
        """The last match's verdict, if there is one. A failure is raised, here and at the seats."""
        if self.driver.failure:
            raise self.driver.failure
        return self.driver.conclusion.verdict if self.driver.conclusion else None

    @property
    def team_size(self) -> int:
        """How many seats the side has, if it is played from this machine; otherwise 1."""
        side = self.driver.machine
        return side.config.team_size if isinstance(side, Side) else 1

    @property
    def stored_options(self) -> StoredOptions:
        writer = self.driver.writer
        return writer.stored_options if isinstance(writer, MatchWriter) else StoredOptions()

    @property
    def web_state(self) -> WebState:
        return self.stored_options.web

    def keep_web_state(self, state: WebState) -> None:
        try:
            if isinstance(self.driver.writer, MatchWriter):
                self.driver.writer.keep_web_state(state)
        except StorageError as error:
            self.report(error)

    def add_seat(self, teammate: Player | None = None) -> InterfaceSeat:
        """Another seat, as for a phone: in our own role, or else for this teammate."""
        driver, side = self.driver, self.driver.machine
        if teammate is None:
            return driver.attach_seat(side.add_seat(), plays=not self.has_bot)
        assert isinstance(side, Side)
        if side.is_team_full:
            raise NoGameError("team_full", N_("The team is full. Try again when someone leaves."))
        return driver.attach_seat(side.add_seat(teammate))

    def remove_seat(self, seat: InterfaceSeat) -> None:
        self.driver.remove_seat(seat)

    def set_away(self, *, is_away: bool) -> None:
        """Tell the opponent whether our player's phone is locked or out of reach."""
        if isinstance(side := self.driver.machine, Side) and not self.driver.is_finished:
            side.set_away(is_away=is_away)
            self.driver.step()

    def mark_as_shown(self) -> None:
        """Our player's phone has shown the match, so their time may run."""
        if isinstance(side := self.driver.machine, Side) and side.mark_as_shown():
            self.driver.step()

    def announce(self, event: events.Event) -> None:
        """Tell this machine's own seat something that no other may know, such as an address."""
        self.driver.announce(event)

    def report(self, error: TorosnetError) -> None:
        self.driver.report(error)
