"""What the people at a side say: who is on the team, what they propose, and the chat."""

from collections import defaultdict, deque
from collections.abc import Iterable

from torosnet import events
from torosnet.core import names
from torosnet.core.verdict import Player
from torosnet.engine.messages import MAX_CHAT
from torosnet.engine.timing import RateLimit
from torosnet.engine.views import Member
from torosnet.errors import N_, InputError


class Team:
    """With no fixed `captain`, the teammate who has been present longest leads."""

    def __init__(self, captain: str | None, size: int) -> None:
        self.captain = captain
        self.size = size
        self._teammates: dict[Player, str] = {}
        self._proposals: dict[str, str] = {}
        self._attempt: object = None

    @property
    def names(self) -> tuple[str, ...]:
        return (*filter(None, [self.captain]), *self._teammates.values())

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


LINES_KEPT = 10


class ChatLog:
    """The latest lines of chat.

    Each of our seats has its own rate limit, and all the other side's seats share one.
    """

    def __init__(self, earlier: Iterable[events.Chat]) -> None:
        self.lines = deque(earlier, maxlen=LINES_KEPT)
        self._ours: dict[str, RateLimit] = defaultdict(lambda: RateLimit(burst=10, per_second=2))
        self._theirs = RateLimit(burst=40, per_second=6)

    def say(self, line: events.Chat, now: float) -> None:
        if not 1 <= len(line.text) <= MAX_CHAT:
            raise InputError("bad_chat", N_("Write from 1 to {most} characters."), most=MAX_CHAT)
        if not self._ours[line.sender].allows(now):
            raise InputError("too_fast", N_("You are writing too fast. Wait a moment."))
        self.lines.append(line)

    def hear(self, line: events.Chat, now: float) -> bool:
        """Keep a line from the other side, unless it is part of a flood."""
        is_kept = self._theirs.allows(now)
        if is_kept:
            self.lines.append(line)
        return is_kept
