"""How a match stands, read from a view."""

from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.core.verdict import Round
from torosnet.side.views import Member, View
from torosnet.ui import verdicts
from torosnet.ui.screen.parts import clipped


def sides(view: View) -> tuple[SideName, SideName]:
    """From left to right: ours first."""
    return (view.side, OTHER[view.side]) if view.side else SIDES


def names(view: View, width: int) -> dict[SideName, str]:
    return {side: clipped(name, width) for side, name in verdicts.names(view.players).items()}


def rival(view: View) -> str:
    return names(view, 16)[sides(view)[1]]


def is_stopped(view: View) -> bool:
    """The other side stopped for now, rather than lost the link."""
    return view.paused_by == "stopped" and view.side is not None


def guesser(view: View) -> SideName | None:
    """The side that must guess now."""
    return view.turn.side if view.turn and view.turn.due == "guess" else None


def round_on_show(view: View) -> Round:
    """The present round. A finished one stays until the next begins, and one with a lie stays."""
    assert view.round
    if view.verdict:
        lied_in = [found.round for found in view.verdict.findings if verdicts.is_proof(found)]
        played = [r for r in view.verdict.rounds if r.host.attempts or r.guest.attempts]
        return next((r for r in played if r.round in lied_in), played[-1] if played else view.round)
    is_choosing = view.turn is not None and view.turn.due == "commit"
    return view.previous if view.previous and is_choosing else view.round


def unanswered(view: View, side: SideName) -> str | None:
    """A guess that awaits its answer, or that a lone player has left ready for their turn."""
    if view.turn and view.turn.due == "answer" and view.turn.side != side:
        return view.turn.guess
    return view.team[0].proposal if side == view.side and len(view.team) == 1 else None


def is_guess_on_its_way(view: View) -> bool:
    """Our guess is played, and only waits for the link to come back."""
    return view.role == "captain" and guesser(view) == view.side and "guess" not in view.actions


def is_conferring(view: View) -> bool:
    return len(view.team) > 1


def teammates(view: View) -> dict[str, Member]:
    """The others on our team, each under the key that backs their proposal."""
    return dict(zip("ab", (each for each in view.team if each.name != view.name), strict=False))


def our_proposal(view: View) -> str | None:
    return next((each.proposal for each in view.team if each.name == view.name), None)
