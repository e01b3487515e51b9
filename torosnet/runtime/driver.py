"""The driver: it feeds a state machine, and carries out the effects that it asks for."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import closing
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from msgspec.structs import replace

from torosnet import actions, events
from torosnet.clock import TICK, Clock
from torosnet.core.verdict import EXIT_CODES, Player
from torosnet.engine import effects, name_questions
from torosnet.engine.machine import LinkedMachine, StateMachine
from torosnet.engine.views import Update
from torosnet.errors import InputError, StorageError, TorosnetError
from torosnet.runtime.match_writer import MatchWriter
from torosnet.runtime.seat import Inbox, InterfaceSeat

Task = Callable[[], Coroutine[Any, Any, object]]
OnAnswer = Callable[[actions.Allow | actions.Deny], None]
Machine = TypeVar("Machine", bound=StateMachine, covariant=True)


class Link(Protocol):
    """A connection to the other end: a websocket, or a pair of queues in this process."""

    def __aiter__(self) -> AsyncIterator[bytes]: ...

    def send(self, message: bytes) -> None: ...

    def hang_up(self) -> None: ...


class Driver(Generic[Machine]):
    """Gives a state machine what happens, and carries out its effects in order.

    Saves go to the writer, messages to the link, and updates to the seats. If one effect fails,
    no later one is carried out, so nothing is ever sent that was not saved.
    """

    def __init__(
        self, machine: Machine, writer: MatchWriter, on_answer: OnAnswer | None = None
    ) -> None:
        """`on_answer` takes a yes or a no about a name, which only our own seats may give."""
        self.machine, self._on_answer = machine, on_answer
        self.link: Link | None = None
        self.conclusion: effects.Conclude | None = None
        # After a failure, the machine may hold entries that were never saved.
        self.failure: Exception | None = None
        self.writer = writer
        self._numbers: dict[InterfaceSeat, int] = {}
        self._inboxes: dict[int, Inbox] = {}
        self._own_inboxes: list[Inbox] = []
        self._waiters: list[tuple[Callable[[], object], asyncio.Future[None]]] = []
        self._alarm: asyncio.TimerHandle | None = None
        self._clock = Clock()
        self._peer_address: str | None = None
        self._is_closed = False

    @property
    def is_finished(self) -> bool:
        return self.machine.is_finished or self.failure is not None

    def add_own_seat(self, *, plays: bool) -> InterfaceSeat:
        """A seat for this machine's own user. Only these are told codes, addresses and tokens."""
        seat = self.attach_seat(number := self.machine.add_seat(), plays=plays)
        self._own_inboxes.append(self._inboxes[number])
        return seat

    def attach_seat(self, number: int, *, plays: bool = True) -> InterfaceSeat:
        """The seat to which the machine has just given this number."""
        inbox = self._inboxes[number] = Inbox(plays=plays)
        seat = InterfaceSeat(inbox, partial(self._submit, number))
        self._numbers[seat] = number
        self.step()
        if self._is_closed:
            inbox.close(self.failure)
        return seat

    def remove_seat(self, seat: InterfaceSeat) -> None:
        if number := self._numbers.pop(seat, None):
            self._inboxes.pop(number).close()
            self.machine.remove_seat(number)
            self.step()

    def announce(self, event: events.Event) -> None:
        for inbox in self._own_inboxes:
            inbox.tell(Update(event, inbox.view))

    def quit(self) -> None:
        self.machine.quit()
        self.step()

    async def run(self, tasks: Sequence[Task]) -> None:
        """Run the tasks (listening, dialling, a bot's thinking) until the machine is finished."""
        with closing(self.writer):
            async with asyncio.TaskGroup() as group:
                running = [group.create_task(self._guarded(task)) for task in tasks]
                try:
                    # Each task starts before it can be cancelled, so that it can clean up.
                    await asyncio.sleep(0)
                    await self.until(lambda: False)
                finally:
                    self._close()
                    for task in running:
                        task.cancel()

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait until the condition holds, or the machine is finished."""
        while not condition() and not self.is_finished:
            waiter = (condition, asyncio.get_running_loop().create_future())
            self._waiters.append(waiter)
            try:
                await waiter[1]
            finally:
                self._waiters.remove(waiter)

    async def use_link(
        self: "Driver[LinkedMachine]",
        link: Link,
        peer: Player,
        address: str | None = None,
        *,
        key_changed: bool = False,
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
        if self.failure is None:
            try:
                for effect in self.machine.effects(self._clock.now()):
                    self._carry_out(effect)
                self._set_alarm()
            except Exception as error:
                self.fail(error)
        self._wake()

    def report(self, error: TorosnetError) -> None:
        """Only a failing disk stops play: nobody who connects may be able to."""
        if isinstance(error, StorageError):
            self.fail(error)
        else:
            self.announce(events.Error.of(error))

    def fail(self, error: Exception) -> None:
        if isinstance(error, StorageError) and self.writer.has_saved:
            error.exit_code = EXIT_CODES["unfinished"]
        self.failure = self.failure or error
        self._wake()

    def _close(self) -> None:
        self.quit()
        self._is_closed = True
        for inbox in self._inboxes.values():
            inbox.close(self.failure)
        if self.link:
            self.link.hang_up()

    def _carry_out(self, effect: effects.Effect) -> None:
        match effect:
            case effects.Notify(number, update):
                if isinstance(update.event, events.MatchOver):
                    event = replace(update.event, record=str(self.writer.record))
                    update = Update(event, update.view)
                self._inboxes[number].tell(update)
            case effects.Send(message) if self.link:
                self.link.send(message)
            case effects.Save():
                self.writer.save(effect)
            case effects.Conclude():
                self.conclusion = effect
                if trouble := self.writer.conclude(effect):
                    self.announce(events.Error.of(trouble))
            case effects.RememberOpponent():
                self.writer.remember(effect, self._peer_address)
            case effects.SavePractice():
                if trouble := self.writer.save_practice(effect):
                    self.announce(events.Error.of(trouble))
            case effects.Discard():
                self.writer.discard()
            case effects.Hangup() if self.link:
                self.link.hang_up()
                self.link = None

    def _submit(self, number: int, action: actions.Action | InputError) -> None:
        if number not in self._inboxes or self.is_finished:
            return
        if isinstance(action, InputError):
            self.machine.refuse(number, action)
        elif isinstance(action, actions.Allow | actions.Deny):
            self._answer(number, action)
        else:
            self.machine.act(number, action, self._clock.now())
        self.step()

    def _answer(self, number: int, action: actions.Allow | actions.Deny) -> None:
        try:
            if not (self._on_answer and self._inboxes[number] in self._own_inboxes):
                raise name_questions.not_asked(action.player)
            self._on_answer(action)
        except InputError as error:
            self.machine.refuse(number, error)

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
