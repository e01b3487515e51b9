"""A seat on offer to phones. It outlasts any one connection, and has one phone at a time."""

import asyncio
import secrets
from collections.abc import Awaitable
from contextlib import suppress
from typing import Literal

from torosnet.core.verdict import Player
from torosnet.engine.config import read_name
from torosnet.engine.rate_limit import RateLimit
from torosnet.errors import N_, InputError, NoGameError
from torosnet.runtime.seat import InterfaceSeat
from torosnet.runtime.session import Session
from torosnet.ui.web.connection import Phone

Kind = Literal["captain", "teammate", "spectator", "opponent"]

# 100 bits, in characters that are not mistaken for each other when typed.
TOKEN_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789"
TOKEN_LENGTH = 20
# A teammate who reloads is still present, or the others' proposal would be played without them.
KEPT_FOR = 10.0
FAREWELL_TIME = 1.0


class WebSeat:
    def __init__(self, session: Session, kind: Kind) -> None:
        self.kind = kind
        self.token = "".join(secrets.choice(TOKEN_ALPHABET) for _ in range(TOKEN_LENGTH))
        self._session = session
        self._seat: InterfaceSeat | None = None
        self._phone: Phone | None = None
        self._following: asyncio.Task[None] | None = None
        self._leaving: asyncio.TimerHandle | None = None
        self._rate = RateLimit(burst=200, per_second=20)

    def is_opened_by(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), self.token.encode())

    def take(self, phone: Phone, name: str | None) -> Awaitable[None]:
        """Seat a phone in place of any other, and give its visit."""
        if self._session.seat and self._session.seat.is_closed:
            raise NoGameError("ended", N_("The game has ended on the computer."))
        if self._seat is None:
            self._seat = self._add_seat(name)
            self._following = asyncio.create_task(self._follow(self._seat))
        if self._phone:
            replaced = N_("This seat was opened on another phone, or in another tab.")
            self._phone.turn_away(NoGameError("replaced", replaced))
        if self._leaving:
            self._leaving.cancel()
        self._phone = phone
        return self._attend(phone, self._seat)

    async def close(self) -> None:
        """Wait, though not for long, until the phone has been shown how things ended."""
        if phone := self._phone:
            with suppress(TimeoutError):
                async with asyncio.timeout(FAREWELL_TIME):
                    await phone.is_gone.wait()
            phone.hang_up()
        for pending in (self._following, self._leaving):
            if pending:
                pending.cancel()

    def _add_seat(self, name: str | None) -> InterfaceSeat:
        return self._session.add_seat()

    async def _attend(self, phone: Phone, seat: InterfaceSeat) -> None:
        try:
            await phone.attend(seat, self._rate)
        finally:
            if self._phone is phone:
                self._phone = None
                self._leaving = asyncio.get_running_loop().call_later(KEPT_FOR, self._stand)

    async def _follow(self, seat: InterfaceSeat) -> None:
        # The terminal says why a table failed. That may name files, which are not a phone's affair.
        with suppress(Exception):
            async for update in seat.updates():
                if self._phone:
                    self._phone.tell(update)
        if self._phone and seat is self._seat:
            self._phone.tell_the_end()

    def _stand(self) -> None:
        if self._seat and not self._seat.is_closed:
            self._session.remove_seat(self._seat)
            self._seat = None


class TeammateWebSeat(WebSeat):
    """A teammate on the captain's own machine, who gives a name the first time."""

    def __init__(self, session: Session, number: int) -> None:
        super().__init__(session, "teammate")
        # A phone has no key, but a team tells its members apart by theirs.
        self._key = f"phone {number}"
        self._name: str | None = None

    def _add_seat(self, name: str | None) -> InterfaceSeat:
        if name is not None:
            self._name = read_name(name)
        if self._name is None:
            raise InputError("name_needed", N_("What should your team call you?"))
        return self._session.add_seat(Player(self._name, self._key))
