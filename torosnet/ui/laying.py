"""How an interface gets its table."""

from collections.abc import Callable

from torosnet.match.choices import Choices
from torosnet.match.table import Table
from torosnet.side.machine import Machine

# Given nothing, or the address of the game that the player picked.
Lay = Callable[..., Table[Machine]]


def invite_phones(table: Table[Machine], choices: Choices) -> None:
    """Offer our own seats if they were asked for, and an opposite side that has no bot."""
    opposite = table.opposite if table.opposite and not table.opposite.has_bot else None
    if choices.web or opposite:
        from torosnet.ui import web

        web.open_seats(table, choices.bind, ours=choices.web, opposite=opposite)
