"""Who plays on our side, and what they propose. A lone player is a team of one."""

from torosnet.core import names
from torosnet.core.verdict import Player
from torosnet.engine.views import Member


class Team:
    def __init__(self, captain: str, size: int) -> None:
        self.captain = captain
        self.size = size
        self._teammates: dict[Player, str] = {}
        self._proposals: dict[str, str] = {}
        self._attempt: object = None

    @property
    def names(self) -> tuple[str, ...]:
        return (self.captain, *self._teammates.values())

    @property
    def members(self) -> tuple[Member, ...]:
        return tuple(Member(name, self._proposals.get(name)) for name in self.names)

    @property
    def is_full(self) -> bool:
        return len(self.names) >= self.size

    @property
    def agreed(self) -> str | None:
        """The guess that everyone present backs."""
        backed = {self._proposals.get(name) for name in self.names}
        return backed.pop() if len(backed) == 1 else None

    def add(self, teammate: Player) -> str:
        """Seat a teammate, under a name that looks like that of nobody else present."""
        name = self._teammates[teammate] = names.unused(names.shown(teammate.name), self.names)
        return name

    def remove(self, name: str) -> None:
        self._teammates = {who: seated for who, seated in self._teammates.items() if seated != name}
        self.withdraw(name)

    def propose(self, name: str, guess: str) -> None:
        self._proposals[name] = guess

    def proposal_of(self, name: str) -> str | None:
        return self._proposals.get(name)

    def withdraw(self, name: str) -> None:
        self._proposals.pop(name, None)

    def turn_to(self, attempt: object) -> None:
        """Say which attempt is under debate. Proposals for an earlier one are dropped."""
        if attempt != self._attempt:
            self._attempt, self._proposals = attempt, {}
