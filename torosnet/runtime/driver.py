"""The table at which a machine meets the world: it carries out the effects, in order."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from msgspec.structs import replace

from torosnet import actions, events
from torosnet.clock import TICK, Clock
from torosnet.core.verdict import EXIT_CODES, Player, Verdict
from torosnet.engine import effects
from torosnet.engine.machine import StateMachine
from torosnet.engine.views import Update
from torosnet.errors import InputError, StorageError, TorosnetError
from torosnet.runtime.match_writer import MatchWriter
from torosnet.runtime.seat import Inbox, Seat

Task = Callable[[], Coroutine[Any, Any, None]]
Machine = TypeVar("Machine", bound=StateMachine, covariant=True)


class Link(Protocol):
    def __aiter__(self) -> AsyncIterator[bytes]: ...

    def send(self, message: bytes) -> None: ...

    def hang_up(self) -> None: ...


class Driver(Generic[Machine]):
    """`errands` are what goes on while the table runs: listening, dialling, a bot's thinking."""

    def __init__(self, machine: Machine, writer: MatchWriter) -> None:
        self.machine = machine
        self.tasks: list[Task] = []
        self.link: Link | None = None
        self.conclusion: effects.Conclude | None = None
        self.has_bot = False
        # In a match with both sides on this machine, the other side's table.
        self.opposite: Driver[StateMachine] | None = None
        self._writer = writer
        self._numbers: dict[Seat, int] = {}
        self._inboxes: dict[int, Inbox] = {}
        self._at_terminal: list[Inbox] = []
        self._waiters: list[tuple[Callable[[], object], asyncio.Future[None]]] = []
        self._alarm: asyncio.TimerHandle | None = None
        self._clock = Clock()
        self._peer_address: str | None = None
        self._failure: Exception | None = None

    @property
    def is_finished(self) -> bool:
        return self.machine.is_finished or self.has_failed

    @property
    def has_failed(self) -> bool:
        """If so, the machine may hold entries that were never saved."""
        return self._failure is not None

    @property
    def is_advertised(self) -> bool:
        return self._writer.stored_options.advertise

    def add_seat(self) -> Seat:
        """A seat for this machine's own user. Only these are told codes, addresses and tokens."""
        seat = self.attach_seat(number := self.machine.add_seat(), plays=not self.has_bot)
        self._at_terminal.append(self._inboxes[number])
        return seat

    def attach_seat(self, number: int, *, plays: bool = True) -> Seat:
        """The seat that the machine has just given this number."""
        inbox = self._inboxes[number] = Inbox(plays=plays)
        seat = Seat(inbox, partial(self._submit, number))
        self._numbers[seat] = number
        self.step()
        return seat

    def remove_seat(self, seat: Seat) -> None:
        if number := self._numbers.pop(seat, None):
            self._inboxes.pop(number).end()
            self.machine.remove_seat(number)
            self.step()

    def has_more_for(self, seat: Seat) -> bool:
        return not self._inboxes[self._numbers[seat]].unread.empty()

    def announce(self, event: events.Event) -> None:
        for inbox in self._at_terminal:
            inbox.tell(Update(event, inbox.view))

    def refuse(self, seat: Seat, error: InputError) -> None:
        """Tell a seat that what it sent could not be read, and ask its question again."""
        self._submit(self._numbers[seat], error)

    def quit(self) -> None:
        self.machine.quit()
        self.step()

    async def run(self) -> Verdict | None:
        """Run until the machine is finished, and give the last match's verdict, if it has one."""
        tasks = [asyncio.create_task(self._guarded(task)) for task in self.tasks]
        try:
            await self.until(lambda: False)
        finally:
            self.quit()
            for inbox in self._inboxes.values():
                inbox.end(self._failure)
            if self.link:
                self.link.hang_up()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._writer.close()
        if self._failure:
            raise self._failure
        return self.conclusion.verdict if self.conclusion else None

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait until the condition holds, or the table is finished."""
        while not condition() and not self.is_finished:
            waiter = (condition, asyncio.get_running_loop().create_future())
            self._waiters.append(waiter)
            try:
                await waiter[1]
            finally:
                self._waiters.remove(waiter)

    async def attend(
        self, link: Link, peer: Player, address: str | None = None, *, key_changed: bool = False
    ) -> None:
        """Use this link, in place of any other, for as long as it lasts."""
        if self.link:
            self.link.hang_up()
        self.link, self._peer_address = link, address
        self.machine.connected(peer, key_changed=key_changed)
        self.step()
        try:
            async for message in link:
                if self.link is not link or self.is_finished:
                    break
                self.machine.receive(message, self._clock.now())
                self.step()
        finally:
            link.hang_up()
            if self.link is link:
                self.link = None
                self.machine.disconnected()
                self.step()

    def step(self) -> None:
        """Carry out what the machine now asks for. After a failure, nothing more is done."""
        if self._failure is None:
            try:
                for effect in self.machine.effects(self._clock.now()):
                    self._carry_out(effect)
                self._set_alarm()
            except Exception as error:
                self.fail(error)
        self._wake()

    def report(self, error: TorosnetError) -> None:
        """Only a failing disk ends the sitting: no visitor may be able to."""
        if isinstance(error, StorageError):
            self.fail(error)
        else:
            self.announce(events.Error.of(error))

    def fail(self, error: Exception) -> None:
        if isinstance(error, StorageError) and self._writer.has_saved:
            error.exit_code = EXIT_CODES["unfinished"]
        self._failure = self._failure or error
        self._wake()

    def _carry_out(self, effect: effects.Effect) -> None:
        match effect:
            case effects.Notify(number, update):
                if isinstance(update.event, events.MatchOver):
                    event = replace(update.event, record=str(self._writer.record))
                    update = Update(event, update.view)
                self._inboxes[number].tell(update)
            case effects.Send(message) if self.link:
                self.link.send(message)
            case effects.Save():
                self._writer.save(effect)
            case effects.Conclude():
                self.conclusion = effect
                if trouble := self._writer.conclude(effect):
                    self.announce(events.Error.of(trouble))
            case effects.RememberOpponent():
                self._writer.meet(effect, self._peer_address)
            case effects.Discard():
                self._writer.discard()
            case effects.Hangup() if self.link:
                self.link.hang_up()
                self.link = None

    def _submit(self, number: int, action: actions.Action | InputError) -> None:
        if number not in self._inboxes or self.is_finished:
            return
        if isinstance(action, InputError):
            self.machine.refuse(number, action)
        else:
            self.machine.act(number, action, self._clock.now())
        self.step()

    def _set_alarm(self) -> None:
        """While the machine has a deadline, look at the clock at every tick."""
        self._clock.is_watched = self.machine.deadline is not None
        if self._clock.is_watched and not self._alarm:
            self._alarm = asyncio.get_running_loop().call_later(TICK, self._ring)

    def _ring(self) -> None:
        self._alarm = None
        deadline = self.machine.deadline
        if deadline is not None and self._clock.now() >= deadline:
            self.step()
        else:
            self._set_alarm()

    def _wake(self) -> None:
        if self.is_finished and self._alarm:
            self._alarm.cancel()
        for condition, future in self._waiters:
            if not future.done() and (self.is_finished or condition()):
                future.set_result(None)

    async def _guarded(self, task: Task) -> None:
        try:
            await task()
        except Exception as error:
            self.fail(error)
