"""The PIN that lets in whoever types the address and cannot scan it."""

import secrets
from collections import defaultdict

from torosnet.engine.timing import RateLimit
from torosnet.errors import N_, InputError

DIGITS = 6

_NEEDED = N_("Type the PIN that the television or the computer shows.")
_WRONG = N_("That is not the PIN. Type the six digits that the television or the computer shows.")
_TOO_MANY = N_("Too many wrong PINs. Wait a minute, or scan the code.")


def new() -> str:
    return f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"


class Pin:
    """Each address has its own few tries, so nobody's mistakes can lock another out.

    One device can take any number of IPv6 addresses, so those also share a larger limit. It holds
    back only addresses that have yet to give the PIN.
    """

    def __init__(self, digits: str) -> None:
        self._digits = digits
        self._tries: dict[str, RateLimit] = defaultdict(lambda: RateLimit(5, per_second=1 / 60))
        self._ipv6_tries = RateLimit(burst=100, per_second=1 / 6)
        self._admitted: set[str] = set()

    def check(self, typed: str, address: str, now: float) -> None:
        """Raise an `InputError` unless this is the PIN, and the address has a try left."""
        if len(typed) != DIGITS:
            raise InputError("pin_needed", _WRONG if typed.isdecimal() else _NEEDED)
        is_shared = ":" in address and address not in self._admitted
        if not self._tries[address].allows(now) or (is_shared and not self._ipv6_tries.allows(now)):
            raise InputError("pin_needed", _TOO_MANY)
        if not secrets.compare_digest(typed.encode(), self._digits.encode()):
            raise InputError("pin_needed", _WRONG)
        self._admitted.add(address)
        self._tries[address].give_back()
        if is_shared:
            self._ipv6_tries.give_back()
