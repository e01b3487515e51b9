"""The end of a round, and the end of a match."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from torosnet import events
from torosnet.core import runs
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.core.verdict import Round, Verdict
from torosnet.engine.views import View
from torosnet.ui.present import messages, puzzles, race, situation, verdicts
from torosnet.ui.present.i18n import _

Result = Literal["won", "lost", "draw", "kept", "other"]


class Ending(Struct, frozen=True):
    """`details` explain the headline, and `remarks` say what can be done now."""

    result: Result
    title: str
    headline: str
    details: list[str]
    remarks: list[str]
    has_cheater: bool
    # The daily puzzle's line, to copy.
    share: str | None = None


def ending(view: View, over: events.MatchOver | None) -> Ending | None:
    """`over` is the event that told of this verdict, if the seat heard it."""
    if view.puzzle and (outcome := view.puzzle.result):
        return Ending(
            "won" if outcome.solved else "other",
            puzzles.outcome(outcome, view),
            puzzles.headline(outcome, view),
            list(puzzles.details(outcome, view)),
            remarks=[],
            has_cheater=False,
            share=outcome.share,
        )
    if not (verdict := view.verdict):
        return None
    if verdict.is_a_run and not (over and over.resumable):
        return _of_a_run(view, verdict)
    if view.walkover and not (verdict.winner or verdict.cheater):
        return _by_walkover(view, view.walkover)
    result: Result
    if over and over.resumable and not verdict.winner:
        result, title = "kept", _("Stopped for now")
    elif verdict.winner and verdict.winner == view.side:
        result, title = "won", _("You won!")
    elif verdict.winner:
        result = "lost" if view.side else "other"
        title = _("{name} won", name=situation.names(view)[verdict.winner])
    elif view.side and verdict.claimant == view.side:
        result, title = "won", _("You claim the win")
    elif verdict.verdict == "verified":
        result, title = "draw", _("A draw")
    else:
        result, title = "other", _("End of the match")
    details = [
        *verdicts.details(_to_tell(view, verdict)),
        *_give_ups(view, situation.round_on_show(view)),
    ]
    if view.side and verdict.claimant == view.side:
        details.append(_("It counts in your own history and standings, marked as your word."))
    if over and over.reason == "timeout":
        details.insert(0, _timeout(view))
    remarks = list(_remarks(view, over))
    has_cheater = verdict.cheater is not None
    # A player has met the opponent, unless the key has changed. A spectator has met nobody, which
    # matters once someone is accused.
    if view.side:
        unknown = [OTHER[view.side]] if view.key_changed else []
    else:
        unknown = [verdict.cheater] if verdict.cheater else []
    details += verdicts.how_to_check(verdict, unknown)
    headline = verdicts.headline(verdict, unknown)
    if situation.has_ended_decided(view):
        headline = f"{verdicts.caution(verdict, unknown)} {_decided(view)}".lstrip()
    return Ending(result, title, headline, details, remarks, has_cheater)


def _decided(view: View) -> str:
    assert view.decided
    return _(
        "{name} wins {won}–{lost}. The match was decided, so the rest was not played.",
        name=situation.names(view)[view.decided],
        won=view.wins[view.decided],
        lost=view.wins[OTHER[view.decided]],
    )


def _to_tell(view: View, verdict: Verdict) -> Verdict:
    """It does not matter who ended a decided match, and no further move is due in it."""
    if not situation.has_ended_decided(view):
        return verdict
    findings = tuple(each for each in verdict.findings if each.kind not in ("left", "resigned"))
    owes = {side: debt for side, debt in verdict.owes.items() if debt not in ("commit", "guess")}
    return replace(verdict, findings=findings, owes=owes)


def _of_a_run(view: View, verdict: Verdict) -> Ending:
    attempts = runs.cracked_in(verdict)
    details = [race.cost_of_the_heat(view.rules, attempts)] if view.heat and view.rules else []
    if verdict.cheater:
        details += verdicts.details(verdict)
    if attempts and not verdict.cheater:
        title = _("You found it!")
    elif any(found.why == "party" for found in verdict.findings):
        title = _("The heat is over")
    else:
        title = _("Not this time")
    result: Result = "won" if attempts else "other"
    return Ending(result, title, verdicts.headline(verdict), details, [], bool(verdict.cheater))


def _by_walkover(view: View, winner: SideName) -> Ending:
    """The record has no winner, but the party has given the points."""
    names, is_ours = situation.names(view), winner == view.side
    return Ending(
        "won" if is_ours else "lost",
        _("You won!") if is_ours else _("{name} won", name=names[winner]),
        _("{winner} beat {loser} by a walkover.", winner=names[winner], loser=names[OTHER[winner]]),
        details=[],
        remarks=[],
        has_cheater=False,
    )


def _last_round(view: View) -> list[str]:
    """How the last of several rounds ended, which the match's result does not say."""
    verdict, round = view.verdict, view.round and situation.round_on_show(view)
    if not (verdict and round and round.round > 1 and round.winner and round.is_checked):
        return []
    return [] if verdict.cheats else [_result_of(view, round)]


def round_result(view: View) -> list[str]:
    """How the round on show ended, while the next has not begun or if there is none."""
    if view.verdict:
        return _last_round(view)
    round = view.previous
    if not round or round is not situation.round_on_show(view):
        return []
    return [_result_of(view, round), *_give_ups(view, round)]


def _result_of(view: View, round: Round) -> str:
    winner = None if round.winner == "draw" else round.winner
    attempts = len(round.hand(winner).attempts) if winner else 0
    return messages.round_result(view, round.round, winner, attempts)


def _give_ups(view: View, round: Round) -> Iterator[str]:
    for side in SIDES:
        if round.hand(side).state == "gave_up":
            name = situation.names(view)[side]
            yield _("{name} gave up in round {round}.", name=name, round=round.round)


def _timeout(view: View) -> str:
    return _("{name} took too long, so we stopped waiting.", name=situation.opponent(view))


def _remarks(view: View, over: events.MatchOver | None) -> Iterator[str]:
    # After a fault, the error has said what to do, and carrying on may not be it.
    if over and over.resumable and over.reason != "fault":
        yield _("Nothing is lost: this match can be continued.")
    if view.unsent_guess and over and over.resumable:
        yield _("Your guess {guess} was not sent. Play it again then.", guess=view.unsent_guess)
    if situation.is_a_rematch(view):
        yield messages.matches_won(view)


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
