"""What every state machine has in common: a side, a teammate, a spectator, practice and a party."""

from collections.abc import Iterable, Mapping
from typing import Generic, Protocol, TypeVar

from torosnet.actions import Action
from torosnet.core.verdict import Player
from torosnet.engine.effects import Effect
from torosnet.errors import TorosnetError

Stage = TypeVar("Stage", bound=str)


class Lifecycle(Generic[Stage]):
    """The stage that a machine is in. It changes only as its table allows.

    For each stage, the table gives the steps that may be taken there, and where each one leads. The
    first stage in the table is the one to start in. Any other step is a fault of our own.
    """

    def __init__(self, table: Mapping[Stage, Mapping[str, Stage]]) -> None:
        self._table, self._stage = table, next(iter(table))

    @property
    def stage(self) -> Stage:
        return self._stage

    def allows(self, step: str) -> bool:
        return step in self._table[self._stage]

    def take(self, step: str) -> None:
        self._stage = self._table[self._stage][step]


class StateMachine(Protocol):
    """It does no I/O, and reads no clock. Say what happened, then ask for its `effects`."""

    @property
    def deadline(self) -> float | None:
        """When `effects` should be called even if nothing happens."""

    @property
    def is_finished(self) -> bool: ...

    def quit(self) -> None: ...

    def effects(self, now: float) -> Iterable[Effect]:
        """Everything to do since the last call, in order. Take it all before the next call."""


class SeatedMachine(StateMachine, Protocol):
    """A state machine with seats, at which people or bots play or watch."""

    def add_seat(self) -> int: ...

    def remove_seat(self, seat: int) -> None: ...

    def act(self, seat: int, action: Action, now: float) -> None: ...

    def refuse(self, seat: int, error: TorosnetError) -> None:
        """Tell a seat that what it sent was not a valid action, and ask its question again."""


class LinkedMachine(StateMachine, Protocol):
    """A state machine that has a link to one other program."""

    def connected(self, peer: Player, *, key_changed: bool = False) -> None:
        """A link is up, in place of any earlier one."""

    def disconnected(self) -> None: ...

    def receive(self, data: bytes, now: float) -> None: ...
