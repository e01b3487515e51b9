"""What a party's organiser and its players can do. As JSON, the class is the value of `do`.

A `player` is given by name, or by the start of their key.
"""

from typing import Annotated, get_args

from msgspec import Meta, Struct

from torosnet.actions import Allow, Deny, Leave, Quit, Start, as_one_of
from torosnet.party.log import MAX_HEATS, MAX_SWISS_ROUNDS


class _Action(Struct, frozen=True, tag_field="do"):
    pass


class Pause(_Action, frozen=True, tag="pause"):
    """Stop every clock, and begin no more matches, until the next `start`."""


class Rename(_Action, frozen=True, tag="rename"):
    """Change what a player is called at this party."""

    player: str
    name: str


class HeadStart(_Action, frozen=True, tag="head_start"):
    """Take attempts off a player's cost, from their next pairing on. 0 ends that."""

    player: str
    attempts: int


class Remove(_Action, frozen=True, tag="remove"):
    """Take a player out for good. Their results stay, and their match is a walkover."""

    player: str


class Walkover(_Action, frozen=True, tag="walkover"):
    """End this player's match, and give it to them unless its record says otherwise."""

    player: str


class Format(_Action, frozen=True, tag="format"):
    """Before the start: play a `race` of this many heats, or Swiss `matches`, or else a league."""

    race: Annotated[int, Meta(ge=1, le=MAX_HEATS)] | None = None
    matches: Annotated[int, Meta(ge=1, le=MAX_SWISS_ROUNDS)] | None = None


class ChangeRules(_Action, frozen=True, tag="rules"):
    """Before the start: change these rules, by their names in `Rules`, and keep the others."""

    rules: dict[str, int | bool | str]


class AddTime(_Action, frozen=True, tag="add_time"):
    """Give the heat's countdown more seconds."""

    seconds: Annotated[int, Meta(ge=1, le=3600)] = 60


class EndHeat(_Action, frozen=True, tag="end_heat"):
    """End the heat now. A run that is not cracked costs the limit plus one."""


class End(_Action, frozen=True, tag="end"):
    """End the party as it stands."""


class Again(_Action, frozen=True, tag="again"):
    """Once the party is over, begin another for those who are still here."""


class AllowAll(_Action, frozen=True, tag="allow_all"):
    """Say yes to every phone that asks to be a player who is not connected."""


class Away(_Action, frozen=True, tag="away"):
    """Between matches at a party: take a break. The party waits a few minutes."""


class Back(_Action, frozen=True, tag="back"):
    """Between matches at a party: end a break."""


# What a player can do between matches.
EntrantAction = Away | Back | Leave | Quit
GameAction = Format | ChangeRules | AddTime | EndHeat
OrganiserAction = (
    Start | Pause | Rename | HeadStart | Remove | Walkover | End | Again | Quit | GameAction
)
# A yes or a no about a name is no fact of the party, so its machine does not take those.
PartyAction = OrganiserAction | Allow | AllowAll | Deny


def parse(value: object) -> PartyAction:
    action: PartyAction = as_one_of(get_args(PartyAction), value)
    return action
