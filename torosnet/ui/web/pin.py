"""The PIN that lets in whoever types the address and cannot scan it."""

import secrets
from ipaddress import ip_network

from torosnet.engine.timing import RateLimit
from torosnet.errors import N_, InputError

DIGITS = 6

_NEEDED = N_("Type the PIN that the television or the computer shows.")
_WRONG = N_("That is not the PIN. Type the six digits that the television or the computer shows.")
_TOO_MANY = N_("Too many wrong PINs from this device. Wait a minute, or scan the code.")


def new() -> str:
    return f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"


class Pin:
    """Each address has its own few tries, so nobody's mistakes can lock another out."""

    def __init__(self, digits: str) -> None:
        self._digits = digits
        self._tries: dict[object, RateLimit] = {}

    def check(self, typed: str, address: str, now: float) -> None:
        """Raise an `InputError` unless this is the PIN, and the address has a try left."""
        if len(typed) != DIGITS:
            raise InputError("pin_needed", _WRONG if typed.isdecimal() else _NEEDED)
        # One device can take any number of IPv6 addresses within its network.
        device = ip_network((address.partition("%")[0], 64), False) if ":" in address else address
        tries = self._tries.setdefault(device, RateLimit(burst=5, per_second=1 / 60))
        if not tries.allows(now):
            raise InputError("pin_needed", _TOO_MANY)
        if not secrets.compare_digest(typed.encode(), self._digits.encode()):
            raise InputError("pin_needed", _WRONG)
        tries.give_back()
