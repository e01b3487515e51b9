"""Which actions a seat may take now."""

from torosnet import actions, events
from torosnet.engine.match_state import MatchState
from torosnet.engine.views import Role
from torosnet.errors import N_, InputError

_FOR_TEAMMATES = frozenset({"propose", "note", "chat"})


def allowed(
    role: Role, play: MatchState, *, can_start: bool, can_rematch: bool, can_trust: bool
) -> tuple[str, ...]:
    question, referee, side = play.question, play.referee, play.signer.side
    is_our_turn = isinstance(question, events.YourTurn)
    is_open = bool(referee.match) and not play.verdict
    possible = {
        "secret": isinstance(question, events.NeedSecret),
        "guess": is_our_turn,
        "give_up": is_our_turn,
        "propose": play.is_live and referee.position.round.hand(side).state == "guessing",
        "note": play.is_live,
        "peek": play.is_live and play.secret is not None,
        "resign": play.is_live,
        "leave": is_open,
        "start": can_start,
        "rematch": can_rematch,
        "trust": can_trust and play.has_begun,
        "chat": True,
        "quit": True,
    }
    return tuple(
        name
        for name, is_possible in possible.items()
        if is_possible and (role == "captain" or name in _FOR_TEAMMATES)
    )


def check(action: actions.Action, role: Role, allowed: tuple[str, ...]) -> None:
    if action.name in allowed:
        return
    if role == "teammate" and action.name not in _FOR_TEAMMATES:
        raise InputError(
            "wrong_role", N_("Only the captain can do that. You can propose a guess, or chat.")
        )
    raise InputError("not_now", N_("You cannot do that now. Wait for your turn."))
