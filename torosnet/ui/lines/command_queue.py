"""Passes commands from standard input to a seat. One that comes early waits for its turn."""

from collections import deque
from collections.abc import Callable

from torosnet import actions
from torosnet.runtime.seat import InterfaceSeat
from torosnet.ui.lines.stdin import Lines
from torosnet.ui.present import paper, situation
from torosnet.waiting import Changes

# A bare number is a secret, a guess or a proposal: whichever is asked for when its turn comes.
Command = actions.Action | str

_ENDINGS = actions.Resign | actions.Leave | actions.LeaveParty | actions.Quit
_HINTS = actions.Hint | actions.CopyHint
_IN_ORDER = str | actions.Guess | actions.Propose | actions.GiveUp | _HINTS | _ENDINGS
_MOST_WAITING = 10_000


class CommandQueue:
    """Holds each command until the seat may take it, so that a whole match can be piped in."""

    def __init__(self, seat: InterfaceSeat, lines: Lines) -> None:
        self._seat, self._lines = seat, lines
        self.changes = Changes()
        self._secrets: deque[Command] = deque()
        self._chat: deque[Command] = deque()
        self._moves: deque[Command] = deque()
        self._proposed_at: tuple[int, int] | None = None
        self._has_ended = False

    async def read(self, parse: Callable[[str], Command | None]) -> None:
        async def take(line: str) -> None:
            if (command := parse(line)) is not None:
                await self._take(command)
            await self.changes.until(self._has_room)

        await self._lines.each(take, self._seat.refuse)
        self._has_ended = True
        await self.release()

    def forget_moves(self) -> None:
        self._moves.clear()

    async def release(self) -> None:
        """Take every waiting action whose time has come. Call this after each update."""
        for queue in (self._secrets, self._chat, self._moves):
            while queue and (action := self._if_due(queue[0], is_fresh=False)):
                queue.popleft()
                await self._act(action)
        self.changes.notify()
        if self._has_ended and self._is_move_needed():
            await self._seat.act(actions.Quit())

    async def _take(self, command: Command) -> None:
        view = self._seat.view
        is_urgent = isinstance(command, _ENDINGS | _HINTS) and (
            self._lines.is_terminal or view.phase == "paused"
        )
        queue = self._queue_for(command)
        if not isinstance(command, str) and (
            queue is None or is_urgent or self._is_not_ours(command)
        ):
            await self._act(command)
        elif not queue and (action := self._if_due(command, is_fresh=True)):
            await self._act(action)
        elif queue is not None:
            queue.append(command)

    def _queue_for(self, command: Command) -> deque[Command] | None:
        if paper.is_thinking(self._seat.view) and not isinstance(command, str):
            # The computer guesses at once, so nothing can come early.
            return None
        if isinstance(command, actions.Secret):
            return self._secrets
        if isinstance(command, actions.Chat):
            return self._chat if command.to == "all" else None
        return self._moves if isinstance(command, _IN_ORDER) else None

    def _is_not_ours(self, action: actions.Action) -> bool:
        """Whether its turn will never come, so that it is better refused at once."""
        role = self._seat.view.role
        if isinstance(action, actions.Chat | _ENDINGS) and role == "captain":
            return False
        is_for_teammates = isinstance(action, actions.Propose | actions.Chat)
        return (
            not self._seat.plays
            or role == "spectator"
            or (role == "teammate" and not is_for_teammates)
        )

    def _if_due(self, command: Command, *, is_fresh: bool) -> actions.Action | None:
        view = self._seat.view
        if isinstance(command, str):
            if "secret" in view.actions:
                return actions.Secret(command.strip() or None)
            play = actions.Propose if situation.is_conferring(view) else actions.Guess
            command = play(command)
        if isinstance(command, actions.Chat):
            return command if view.match else None
        if isinstance(command, _HINTS):
            # A hint waits for our turn only, so that it blocks no move when hints are off.
            return command if "guess" in view.actions else None
        # A proposal just typed replaces the last. Queued ones are made one for each attempt.
        if isinstance(command, actions.Propose) and not is_fresh and self._has_proposed():
            return None
        return command if command.name in view.actions else None

    async def _act(self, action: actions.Action) -> None:
        if isinstance(action, actions.Propose):
            self._proposed_at = self._attempt()
        await self._seat.act(action)

    def _attempt(self) -> tuple[int, int] | None:
        view = self._seat.view
        if not (view.round and view.side):
            return None
        return view.round.round, len(view.round.hand(view.side).attempts)

    def _has_proposed(self) -> bool:
        return self._proposed_at is not None and self._proposed_at == self._attempt()

    def _is_move_needed(self) -> bool:
        view = self._seat.view
        if not {"secret", "answer", "rematch"}.isdisjoint(view.actions):
            return True
        may_move = ("propose" if view.role == "teammate" else "guess") in view.actions
        return may_move and situation.is_our_guess(view) and not self._has_proposed()

    def _has_room(self) -> bool:
        return len(self._secrets) + len(self._chat) + len(self._moves) < _MOST_WAITING
