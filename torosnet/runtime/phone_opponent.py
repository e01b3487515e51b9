"""Who plays the phone's side of a match on this machine."""

import asyncio

from torosnet.core import names
from torosnet.core.verdict import Player
from torosnet.engine.side import Side
from torosnet.errors import N_, InputError
from torosnet.runtime.newcomers import Newcomers, Phone, Seated
from torosnet.store.local_players import LocalPlayers


class PhoneOpponent:
    """The first phone's name chooses the player. After that, only that player has the seat."""

    def __init__(self, side: Side, us: Player, newcomers: Newcomers, players: LocalPlayers) -> None:
        self._side, self._us, self._newcomers, self._players = side, us, newcomers, players
        self.is_known = asyncio.Event()
        if not side.config.is_vacant:
            self.is_known.set()

    def admit(self, phone: Phone, *, is_seat_connected: bool) -> None:
        """An `InputError` says what the phone must do first."""
        side = self._side
        seated = [Seated(self._us.key, self._us.name, "connected", is_for_phones=False)]
        if self.is_known.is_set():
            if side.key.public in self._newcomers.keys_of(phone.browser):
                return
            name = names.shown(side.config.name)
            seated.append(
                Seated(side.key.public, name, "connected" if is_seat_connected else "absent")
            )
        if not (player := self._newcomers.admit_phone(phone, seated, self._check)):
            raise InputError("name_needed", N_("What is your name?"))
        if not self.is_known.is_set():
            side.hand_to(player.name, self._players.key_for(player.key))
            self.is_known.set()

    def _check(self, key: str | None) -> None:
        if self.is_known.is_set() and key != self._side.key.public:
            said = N_("This seat is for {name}. If that is you, type that name.")
            raise InputError("other_player", said, name=self._side.config.name)
        if key == self._us.key:
            raise both_sides(self._us.name)


def both_sides(name: str) -> InputError:
    said = N_("{name} cannot play both sides. Choose another player.")
    return InputError("same_player", said, name=name)
