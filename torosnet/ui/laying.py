"""How an interface gets its table."""

from collections.abc import Callable

from torosnet.engine.machine import StateMachine
from torosnet.runtime.driver import Driver
from torosnet.runtime.options import Options

# Given nothing, or the address of the game that the player picked.
MakeSession = Callable[..., Driver[StateMachine]]


def invite_phones(driver: Driver[StateMachine], options: Options) -> None:
    """Offer our own seats if they were asked for, and an opposite side that has no bot."""
    opposite = driver.opposite if driver.opposite and not driver.opposite.has_bot else None
    if options.web or opposite:
        from torosnet.ui import web

        web.open_seats(driver, options.bind, ours=options.web, opposite=opposite)
