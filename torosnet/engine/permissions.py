"""Which actions a seat may take now."""

from torosnet import actions, events
from torosnet.core.rules import OTHER
from torosnet.engine.hints import nothing_to_copy
from torosnet.engine.match_state import MatchState
from torosnet.engine.views import Role
from torosnet.errors import N_, InputError

_FOR_TEAMMATES = frozenset({"propose", "take_back", "note", "copy_hint", "chat"})


def allowed(
    role: Role,
    state: MatchState,
    *,
    can_start: bool,
    can_rematch: bool,
    can_trust: bool,
    has_proposed: bool,
    in_party: bool,
    has_team: bool,
    can_leave_party: bool,
) -> tuple[str, ...]:
    question, referee, side = state.question, state.referee, state.signer.side
    is_our_turn = isinstance(question, events.YourTurn)
    needs_secret = isinstance(question, events.NeedSecret)
    is_open = bool(referee.match) and not state.verdict
    is_live = state.is_live
    is_guessing = is_live and referee.position.round.hand(side).state == "guessing"
    is_guessing = is_guessing and OTHER[side] in referee.position.rules.keepers
    has_secrets = is_live and referee.position.round.hand(OTHER[side]).commitment is not None
    possible = {
        "secret": needs_secret,
        "guess": is_our_turn,
        "give_up": is_our_turn,
        "propose": is_guessing,
        "hint": is_guessing and has_secrets and not needs_secret and state.allows_hints,
        "take_back": is_live and (has_proposed or (role == "captain" and bool(state.unsent_guess))),
        "note": is_live,
        "copy_hint": bool(state.notes_from_hint),
        "peek": is_live and state.secret is not None,
        "resign": is_live,
        # At a party a match must have a result, so leaving is only for claiming the win.
        "leave": is_open and (not in_party or referee.position.is_beaten(OTHER[side])),
        "start": can_start,
        "rematch": can_rematch,
        "trust": can_trust and state.has_begun,
        # A race's keeper is a program, which reads no chat.
        "chat": not (referee.rules and referee.rules.one_way and in_party) or has_team,
        "leave_party": is_live and can_leave_party,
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
    if isinstance(action, actions.Hint) and "guess" in allowed:
        raise InputError(
            "no_hints", N_("Hints are off in this match. Its host can allow them, with --hints.")
        )
    if isinstance(action, actions.CopyHint):
        raise nothing_to_copy()
    if isinstance(action, actions.Answer | actions.Correct):
        raise InputError("not_now", N_("In a match, the program gives the answers."))
    raise InputError("not_now", N_("You cannot do that now. Wait for your turn."))
