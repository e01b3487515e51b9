"""The seats of a side, and what each has been told."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from torosnet import events
from torosnet.engine.effects import Notify
from torosnet.engine.views import Role, Update, View

Question = events.NeedSecret | events.YourTurn | events.NeedAnswer


@dataclass
class SeatState:
    """One seat, with the view and the question that it was last given."""

    role: Role
    name: str
    private_news: list[events.Event] = field(default_factory=list)
    view: View | None = None
    asked: Question | None = None

    def refuse(self, error: events.Error) -> None:
        """Tell this seat alone, and ask its question again."""
        self.private_news.append(error)
        self.asked = None


class Seats(dict[int, SeatState]):
    """The seats by number. `tell` gives each only what is new to it."""

    def __init__(self) -> None:
        self._numbers = count(1)

    def add(self, role: Role, name: str) -> int:
        number = next(self._numbers)
        self[number] = SeatState(role, name)
        return number

    def tell(
        self,
        news: Sequence[events.Event],
        view_for: Callable[[SeatState], View],
        question: Question | None = None,
    ) -> Iterator[Notify]:
        """Seats with one role and one name share a view."""
        views: dict[tuple[Role, str], View] = {}
        for number, seat in self.items():
            if (view := views.get((seat.role, seat.name))) is None:
                view = views[seat.role, seat.name] = view_for(seat)
            told = [*news, *seat.private_news]
            seat.private_news.clear()
            theirs = question if seat.role == "captain" or _is_for_all(question) else None
            if theirs and theirs != seat.asked:
                told.append(theirs)
            if seat.view is None or (not told and view != seat.view):
                told.insert(0, events.Changed())
            seat.view, seat.asked = view, theirs
            yield from (Notify(number, Update(event, view)) for event in told)


def _is_for_all(question: Question | None) -> bool:
    return isinstance(question, events.YourTurn)
