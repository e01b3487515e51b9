"""The results of a match's finished rounds. A view holds only the latest, so they are collected."""

from collections.abc import Iterator

from torosnet import events
from torosnet.core.rules import SideName
from torosnet.engine.views import View
from torosnet.ui.present import messages, situation


class PastRounds:
    def __init__(self) -> None:
        self._match: str | None = None
        # By round: its winner, if any, and the attempts that the winner needed.
        self._results: dict[int, tuple[SideName | None, int]] = {}

    def follow(self, view: View, event: events.Event | None = None) -> None:
        if view.match != self._match:
            self._match, self._results = view.match, {}
        if isinstance(event, events.RoundOver):
            attempts = event.attempts[event.winner] if event.winner else 0
            self._results[event.round] = (event.winner, attempts or 0)
        for round in view.verdict.rounds if view.verdict else filter(None, [view.previous]):
            if round.winner == "draw":
                self._results[round.round] = (None, 0)
            elif round.winner:
                self._results[round.round] = (round.winner, len(round.hand(round.winner).attempts))

    def sentences(self, view: View, most: int) -> Iterator[str]:
        """For the latest few of the rounds before the one on show, oldest first."""
        on_show = situation.round_on_show(view).round if view.round else 0
        for number in range(max(1, on_show - most), on_show):
            if number in self._results:
                yield messages.round_result(view, number, *self._results[number])
