"""The driver: it feeds a state machine, and carries out the effects that it asks for."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import closing
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from torosnet import actions, events
from torosnet.clock import TICK, Clock
from torosnet.core.verdict import EXIT_CODES, Player
from torosnet.engine import effects, name_questions
from torosnet.engine.machine import LinkedMachine, SeatedMachine, StateMachine
from torosnet.engine.views import Update
from torosnet.errors import InputError, StorageError, TorosnetError
from torosnet.runtime.seat import Inbox, InterfaceSeat
from torosnet.runtime.writers import Writer
from torosnet.waiting import Condition, Supervisor, Task

OnAnswer = Callable[[actions.Allow | actions.Deny], None]
Machine = TypeVar("Machine", bound=StateMachine, covariant=True)


class Link(Protocol):
    """A connection to the other end: a websocket, or a pair of queues in this process."""

    @property
    def is_busy(self) -> bool:
        """Whether much of what was sent has yet to be delivered."""

    def __aiter__(self) -> AsyncIterator[bytes]: ...

    def send(self, message: bytes) -> None: ...

    def hang_up(self) -> None: ...


class Driver(Supervisor, Generic[Machine]):
    """Gives a state machine what happens, and carries out its effects in order.

    Writes go to the writer, messages to the links, and updates to the seats. If one effect fails,
    no later one is carried out, so nothing is ever sent that was not saved. After such a `failure`,
    the machine may hold what was never saved.
    """

    def __init__(
        self, machine: Machine, writer: Writer | None = None, on_answer: OnAnswer | None = None
    ) -> None:
        """`on_answer` takes a yes or a no about a name, which only our own seats may give."""
        super().__init__()
        self.machine, self.writer, self._on_answer = machine, writer or Writer(), on_answer
        self.conclusion: effects.Conclude | None = None
        # Where the other end of the one link was last reached.
        self.peer_address: str | None = None
        # These are told what is only for this computer's own user, such as codes and addresses.
        self.listeners: list[Callable[[Any], None]] = []
        self._links: dict[int, Link] = {}
        self._numbers: dict[InterfaceSeat, int] = {}
        self._inboxes: dict[int, Inbox] = {}
        self._own_seats: set[int] = set()
        self._alarm: asyncio.TimerHandle | None = None
        self._deadline: float | None = None
        self._clock = Clock()
        self._is_closed = False

    @property
    def is_finished(self) -> bool:
        return self.machine.is_finished or self.failure is not None

    @property
    def link(self) -> Link | None:
        """That of a machine that has only one."""
        return self._links.get(0)

    def now(self) -> float:
        return self._clock.now()

    async def drive(self, tasks: Iterable[Task]) -> None:
        """Run the tasks (listening, dialling, a bot's thinking) until the machine is finished."""
        with closing(self.writer):
            await self.run(tasks, lambda: self.machine.is_finished, self._close)

    async def until(self, condition: Condition, seconds: float | None = None) -> None:
        """Wait until the condition holds, or the machine is finished, or for this long."""
        await self.changes.until(lambda: self.is_finished or condition(), seconds)

    def step(self) -> None:
        """Carry out what the machine now asks for. After a failure, nothing more is done."""
        if self.failure is None:
            try:
                for effect in self.machine.effects(self.now()):
                    self._carry_out(effect)
                self._deadline = self.machine.deadline
                self._set_alarm()
            except Exception as error:
                self.fail(error)
        self.changes.notify()

    def quit(self) -> None:
        self.machine.quit()
        self.step()

    def announce(self, event: object) -> None:
        for listener in self.listeners:
            listener(event)

    def report(self, error: TorosnetError) -> None:
        """Only a failing disk stops play: nobody who connects may be able to."""
        if isinstance(error, StorageError):
            self.fail(error)
        else:
            self.announce(events.Error.of(error))

    def fail(self, error: Exception) -> None:
        if isinstance(error, StorageError) and self.writer.has_saved:
            error.exit_code = EXIT_CODES["unfinished"]
        super().fail(error)

    async def use_link(
        self: "Driver[LinkedMachine]",
        link: Link,
        peer: Player,
        address: str | None = None,
        *,
        key_changed: bool = False,
    ) -> None:
        """Make this the machine's one link, in place of any other, for as long as it lasts."""
        self.peer_address = address
        self.machine.connected(peer, key_changed=key_changed)
        await self.listen(0, link, self.machine.receive, self.machine.disconnected)

    async def listen(
        self,
        number: int,
        link: Link,
        receive: Callable[[bytes, float], None],
        disconnected: Callable[[], None],
    ) -> None:
        """Pass on what comes on the link with this number, until either end hangs up."""
        if earlier := self._links.get(number):
            earlier.hang_up()
        self._links[number] = link
        self.step()
        try:
            async for message in link:
                if self._links.get(number) is not link or self.is_finished:
                    break
                receive(message, self.now())
                self.step()
        finally:
            link.hang_up()
            if self._links.get(number) is link:
                del self._links[number]
                disconnected()
                self.step()

    def add_own_seat(self: "Driver[SeatedMachine]", *, plays: bool) -> InterfaceSeat:
        """A seat for this computer's own user, which is also told all that is announced."""
        seat = self.attach_seat(number := self.machine.add_seat(), plays=plays)
        inbox = self._inboxes[number]
        self._own_seats.add(number)
        self.listeners.append(lambda event: inbox.tell(Update(event, inbox.view)))
        return seat

    def attach_seat(
        self: "Driver[SeatedMachine]", number: int, *, plays: bool = True
    ) -> InterfaceSeat:
        """The seat to which the machine has just given this number."""
        inbox = self._inboxes[number] = Inbox(plays=plays)
        seat = InterfaceSeat(inbox, partial(self._submit, number))
        self._numbers[seat] = number
        self.step()
        if self._is_closed:
            inbox.close(self.failure)
        return seat

    def remove_seat(self: "Driver[SeatedMachine]", seat: InterfaceSeat) -> None:
        if number := self._numbers.pop(seat, None):
            self._inboxes.pop(number).close()
            self.machine.remove_seat(number)
            self.step()

    def _close(self) -> None:
        self.quit()
        self._is_closed = True
        if self._alarm:
            self._alarm.cancel()
        for inbox in self._inboxes.values():
            inbox.close(self.failure)
        for link in self._links.values():
            link.hang_up()

    def _carry_out(self, effect: effects.Effect) -> None:
        match effect:
            case effects.Notify(number, update):
                self._inboxes[number].tell(Update(self.writer.locate(update.event), update.view))
            case effects.Announce(event):
                self.announce(self.writer.locate(event))
            case effects.Send(message, number, is_optional):
                if (link := self._links.get(number)) and not (is_optional and link.is_busy):
                    link.send(message)
            case effects.Hangup(number):
                if link := self._links.pop(number, None):
                    link.hang_up()
            case effects.Write():
                if isinstance(effect, effects.Conclude):
                    self.conclusion = effect
                if trouble := self.writer.write(effect, self.peer_address):
                    self.announce(events.Error.of(trouble))

    def _submit(
        self: "Driver[SeatedMachine]", number: int, action: actions.Action | TorosnetError
    ) -> None:
        if number not in self._inboxes or self.is_finished:
            return
        try:
            if isinstance(action, TorosnetError):
                self.machine.refuse(number, action)
            elif not isinstance(action, actions.Allow | actions.Deny):
                self.machine.act(number, action, self.now())
            elif self._on_answer and number in self._own_seats:
                self._on_answer(action)
            else:
                raise name_questions.not_asked(action.player)
        except InputError as error:
            self.machine.refuse(number, error)
        self.step()

    def _set_alarm(self) -> None:
        """While the machine has a deadline, look at the clock at every tick."""
        self._clock.is_watched = self._deadline is not None and not self.is_finished
        if self._clock.is_watched and not self._alarm:
            # All of a party's drivers tick together, so that the program wakes once for them.
            loop = asyncio.get_running_loop()
            self._alarm = loop.call_at((round(loop.time() / TICK) + 1) * TICK, self._ring)

    def _ring(self) -> None:
        self._alarm = None
        if self._deadline is not None and self.now() >= self._deadline and not self.is_finished:
            self.step()
        else:
            self._set_alarm()
