"""The organiser's seat at the keyboard, in a match that goes on whether they are at it or not."""

from torosnet import actions
from torosnet.core.verdict import Player
from torosnet.errors import TorosnetError
from torosnet.runtime.seat import InterfaceSeat
from torosnet.runtime.session import Session


def seat_at(session: Session, player: Player) -> InterfaceSeat:
    """To quit it is only to get up from it, so that the organiser can run the party meanwhile."""
    seat = session.add_seat(player if session.team_size > 1 else None)
    session.mark_as_shown()

    def submit(action: actions.Action | TorosnetError) -> None:
        session.remove_seat(seat) if isinstance(action, actions.Quit) else seat.submit(action)

    return seat.through(submit)
