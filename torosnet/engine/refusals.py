"""Why one end would not go on with the other. A reason and a detail cross the wire."""

from torosnet.engine.rate_limit import RateLimit
from torosnet.errors import N_, NoGameError, as_detail

_SENTENCES = {
    "taken": N_("That game is taken. Ask for another, or look on with: torosnet watch"),
    "busy": N_("That host is full. Try again in a moment."),
    "not_ready": N_("That host is still gathering its team. Try again in a moment."),
    "unknown_match": N_("That host is not playing this match. Ask them to run: torosnet resume"),
    "code_needed": N_("That game needs a code. Ask its host, and add: --code CODE"),
    "code_not_asked": N_(
        "You have a code, but that host asks for none, so it may not be the game you want. "
        "Check with its player, or leave --code out."
    ),
    "wrong_code": N_("That code is wrong. Check it word by word, and try again."),
    "code_withdrawn": N_(
        "The code was withdrawn after too many wrong tries. Start again to get a new one."
    ),
    "no_spectators": N_("That game does not allow spectators. Ask its host for the record."),
    "no_team": N_("Nobody is gathering a team there. Check the address with your captain."),
    "team_full": N_("That team is full. You can look on with: torosnet watch"),
    "party": N_("That is a party, not a game. Come in with: torosnet enter"),
    "no_party": N_("That is a game, not a party. Play it with: torosnet join"),
    "party_full": N_("The party is full: it takes 64 players. Ask the organiser to make room."),
    "already_in": N_("That player is at the party on another device. Choose another name."),
    "name_asked": N_(
        "Your name looks like one that is in use at the party. Ask the organiser to say yes, or "
        "come in under another, with: --name NAME"
    ),
    "name_denied": N_("The organiser said no to your name. Choose another, with: --name NAME"),
    "party_over": N_("That party is over. Wait for the organiser to begin another."),
    "removed": N_("The organiser has taken you out of this party. You can come to the next."),
    "replaced": N_("You took this seat from another window. Play there."),
    "version": N_("The other program is of another version. Update torosnet on both machines."),
    "bad_proof": N_(
        "The other end could not prove who it is: something may be relaying the connection. "
        "Check the address, and try again."
    ),
}
# The reasons that a detail adds to. The others are everyday ones, with nothing broken.
_DETAILED = {
    "version": N_(
        "The other program is of another version ({detail}). Update torosnet on both machines."
    ),
    "bad_proof": _SENTENCES["bad_proof"],
}
_UNKNOWN_DETAILED = N_(
    "The other end refused the connection ({reason}: {detail}). Update torosnet and try again."
)
_UNKNOWN = N_("The other end refused the connection ({reason}). Update torosnet and try again.")


def refusal(reason: str, detail: object = None) -> NoGameError:
    """Either argument may come from the other end."""
    reason, detail = as_detail(reason), as_detail(detail) if isinstance(detail, str) else None
    if detail and reason in _DETAILED:
        return NoGameError(reason, _DETAILED[reason], detail=detail)
    if reason in _SENTENCES:
        return NoGameError(reason, _SENTENCES[reason])
    if detail:
        return NoGameError("refused", _UNKNOWN_DETAILED, reason=reason, detail=detail)
    return NoGameError("refused", _UNKNOWN, reason=reason)


def notice_rate() -> RateLimit:
    """How often a host is told of unknown clients' mistakes, which must not flood its screen."""
    return RateLimit(burst=5, per_second=1 / 30)
