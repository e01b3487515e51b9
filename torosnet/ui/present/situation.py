"""How a match stands, read from a view, in the same way by every interface."""

from torosnet.core import wordlist
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.core.verdict import Round
from torosnet.engine.views import View
from torosnet.ui.present import verdicts
from torosnet.ui.present.i18n import _


def sides(view: View) -> tuple[SideName, ...]:
    """Those who guess, ours first."""
    if view.is_solo:
        return ("guest",)
    return (view.side, OTHER[view.side]) if view.side else SIDES


def names(view: View) -> dict[SideName, str]:
    return verdicts.names(view.players)


def opponent(view: View) -> str:
    """What to call the other side."""
    if view.side and view.players:
        return verdicts.names(view.players)[OTHER[view.side]]
    return _("Your opponent")


def has_key(view: View) -> bool:
    """Whether this seat's side signs a match."""
    return bool(view.match and view.side and not view.puzzle)


def own_key(view: View) -> str:
    assert view.side
    return my_key(view.players[view.side].key)


def my_key(key: str) -> str:
    return _("My key: {words}", words=wordlist.key_words(key))


def key_warning(view: View) -> list[str]:
    """If the opponent's key has changed. The last line is to be compared with their `own_key`."""
    if not (view.key_changed and view.side and view.players):
        return []
    them = view.players[OTHER[view.side]]
    return [
        _(
            "Careful: you know {name} by another key. This may be a new computer, or someone else.",
            name=them.name,
        ),
        _("Ask {name} to read you “My key” from their screen. It should say:", name=them.name),
        wordlist.key_words(them.key),
    ]


def guesser(view: View) -> SideName | None:
    """The side that must guess now."""
    return view.turn.side if view.turn and view.turn.due == "guess" else None


def is_our_guess(view: View) -> bool:
    return view.side is not None and guesser(view) == view.side


def is_asked(view: View) -> bool:
    """The match needs a secret or a guess from this seat."""
    return "secret" in view.actions or "guess" in view.actions


def is_guess_on_its_way(view: View) -> bool:
    """Our guess is played, and only waits for the link to come back."""
    return view.role == "captain" and is_our_guess(view) and "guess" not in view.actions


def is_stopped(view: View) -> bool:
    """The other side stopped for now, rather than lost the link."""
    return view.paused_by == "stopped" and view.side is not None


def has_ended_decided(view: View) -> bool:
    """The match was decided, and a side chose not to play the rest, which is no fault of theirs."""
    verdict = view.verdict
    if not (verdict and view.decided and view.round and view.rules) or verdict.cheater:
        return False
    is_played_out = view.round.round == view.rules.rounds and view.round.winner
    has_closed = any(found.kind in ("left", "resigned") for found in verdict.findings)
    return verdict.winner == view.decided and has_closed and not is_played_out


def is_a_rematch(view: View) -> bool:
    """Someone has won an earlier match on this connection."""
    return sum(view.tally.values()) > bool(view.verdict and view.verdict.winner)


def heat_title(heat: tuple[int, int] | None) -> str:
    return _("Heat {heat} of {heats}", heat=heat[0], heats=heat[1]) if heat else _("A run")


def is_lesson(view: View) -> bool:
    return view.puzzle is not None and view.puzzle.kind == "lesson"


def has_team(view: View) -> bool:
    """The side has seats for teammates, taken or not. Its chat is then private by default."""
    return view.team_size > 1 or view.role == "teammate"


def is_conferring(view: View) -> bool:
    """A teammate is present now."""
    return len(view.team) > 1


def our_proposal(view: View) -> str | None:
    return next((each.proposal for each in view.team if each.name == view.name), None)


def round_on_show(view: View) -> Round:
    """The present round. A finished one stays until the next begins, and one with a lie stays."""
    assert view.round
    if view.verdict:
        lied_in = [found.round for found in view.verdict.findings if found.is_proof]
        last = view.round
        if has_ended_decided(view) and not any(last.hand(side).attempts for side in SIDES):
            # The round after the one that decided the match was never played.
            last = next((r for r in view.verdict.rounds if r.round == last.round - 1), last)
        return next((r for r in view.verdict.rounds if r.round in lied_in), last)
    is_choosing = view.turn and view.turn.due == "commit" and "peek" not in view.actions
    return view.previous if view.previous and is_choosing else view.round


def next_attempt(view: View) -> int | None:
    """The number that our side's next guess will have."""
    if not (view.side and view.round):
        return None
    is_unanswered = view.turn and view.turn.due == "answer" and view.turn.side != view.side
    return len(view.round.hand(view.side).attempts) + (2 if is_unanswered else 1)
