"""The latest lines of chat, which no record keeps, and the limits on them."""

from collections import defaultdict, deque
from collections.abc import Iterable

from torosnet import events
from torosnet.engine.messages import MAX_CHAT
from torosnet.engine.rate_limit import RateLimit
from torosnet.errors import N_, InputError

LINES_KEPT = 10


class ChatLog:
    """Each of our seats has a rate limit of its own, and the other side has one for all of its."""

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
