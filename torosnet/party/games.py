"""The game that a party plays, from what its organiser asks for."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from torosnet.core import crypto, runs
from torosnet.core.rules import Rules
from torosnet.errors import N_, InputError
from torosnet.party.log import Fact, Game, InTeams


def keeper_of(organiser: crypto.SigningKey) -> crypto.SigningKey:
    """It is not the organiser's own key, so that the organiser can run too."""
    return crypto.derived_key(organiser, "keeper")


def checked(
    organiser: crypto.SigningKey, rules: Rules, swiss_rounds: int | None, heats: int | None
) -> Game:
    if heats and swiss_rounds:
        raise InputError("bad_rules", N_("Choose a race or Swiss rounds, and not both."))
    if rules.head_start:
        said = N_(
            "At a party a head start belongs to a player. Once they are in, choose them on the "
            "screen, or type: /headstart NAME 2"
        )
        raise InputError("bad_rules", said)
    # This raises if the rules do not suit a run.
    rules = replace(replace(rules, one_way=bool(heats)), one_way=False)
    return Game(rules, swiss_rounds, heats, keeper_of(organiser).public if heats else None)


def first_facts(game: Game, team_size: int | None) -> list[Fact]:
    """What must follow a log's first line, which cannot say that it is a race or has teams."""
    return [*([game] if game.heats else []), *([InTeams(team_size)] if team_size else [])]


def usual_attempts(heats: int | None) -> int:
    return runs.USUAL_ATTEMPTS if heats else Rules().max_attempts


def rules_for(game: Game, heats: int | None, *, is_limit_chosen: bool = False) -> Rules:
    """The game's rules for another format. A limit that nobody chose becomes that format's."""
    rules = replace(game.rules, rounds=1) if heats else game.rules
    is_usual = rules.max_attempts == usual_attempts(game.heats) and not is_limit_chosen
    return replace(rules, max_attempts=usual_attempts(heats)) if is_usual else rules


def changed(rules: Rules, changes: Mapping[str, object]) -> Rules:
    try:
        return msgspec.convert(msgspec.to_builtins(rules) | changes, Rules)
    except msgspec.ValidationError as error:
        raise InputError("bad_rules", N_("Those are no rules: {cause}"), cause=error) from error
