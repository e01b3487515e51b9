"""Turns entries into the events that seats are told."""

from collections.abc import Iterator
from itertools import takewhile

from torosnet import events
from torosnet.core import entries
from torosnet.core.chain import Node
from torosnet.core.position import lies, opened
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.core.verdict import Round, Verdict
from torosnet.engine.views import decided

MAX_FINDINGS_TOLD = 50


class EventCursor:
    """Produces the events for new entries on the branch that counts, each only once.

    Entries that the referee already held when the cursor was made produce no events.
    """

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._told = referee.tip.place if referee.nodes else 0

    def news(self) -> Iterator[events.Event]:
        untold = list(takewhile(lambda node: node.place > self._told, self._referee.tip.path()))
        self._told = self._referee.tip.place
        return filter(None, map(_event_for, reversed(untold)))


def match_started(referee: Referee, side: SideName | None) -> events.MatchStarted:
    assert referee.match and referee.rules
    opponent = referee.players[OTHER[side]] if side else None
    return events.MatchStarted(referee.match, side, opponent, referee.rules, referee.players)


def match_over(verdict: Verdict, reason: events.Ending, *, resumable: bool) -> events.MatchOver:
    """The event, lacking only the path of the record, which whoever writes it fills in."""
    return events.MatchOver(
        verdict=verdict.verdict,
        winner=verdict.winner,
        cheater=verdict.cheater,
        record=None,
        match=verdict.match,
        owes=verdict.owes,
        findings=verdict.findings[:MAX_FINDINGS_TOLD],
        reason=reason,
        resumable=resumable,
        wins={side: sum(round.winner == side for round in verdict.rounds) for side in SIDES},
    )


def _event_for(node: Node) -> events.Event | None:
    body = node.entry.body
    if isinstance(body, entries.Answer):
        guesser = OTHER[body.side]
        guess = node.position.round.hand(guesser).attempts[-1].guess
        return events.Answer(body.round, guesser, body.attempt, guess, body.bulls, body.cows)
    if isinstance(body, entries.GiveUp):
        return events.GaveUp(body.round, body.side)
    if isinstance(body, entries.Reveal) and node.parent:
        round = opened(node.parent.position.round, body.side, body.opening)
        has_another = node.position.round.round > round.round
        return _round_over(round, decided(node.position) if has_another else None)
    return None


def _round_over(round: Round, match_winner: SideName | None) -> events.RoundOver | None:
    hands = {side: round.hand(side) for side in SIDES}
    secrets = {side: hand.secret for side, hand in hands.items() if hand.secret}
    if not round.is_checked or any(lies(round, side) for side in secrets):
        return None
    return events.RoundOver(
        round.round,
        None if round.winner == "draw" else round.winner,
        secrets,
        {
            side: len(hand.attempts) if hand.state == "cracked" else None
            for side, hand in hands.items()
        },
        match_winner,
    )
