"""What a party's organiser and its players can do. As JSON, the class is the value of `do`.

A `player` is given by name, or by the start of their key.
"""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from torosnet.actions import Allow, Deny, Leave, Quit, Start, as_one_of
from torosnet.party.log import MAX_HEATS, MAX_SWISS_ROUNDS

# Who comes in for the first time: anyone, whoever the organiser agrees to, or nobody.
Door = Literal["open", "ask", "locked"]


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
    """Take a player out. Their results stay, and their match is a walkover."""

    player: str


class Readmit(_Action, frozen=True, tag="readmit"):
    """Undo a `remove`. A match that was lost by it stays lost."""

    player: str


class SetDoor(_Action, frozen=True, tag="door"):
    """Say who may come in for the first time. Whoever is in already can always come back."""

    door: Door


class SetTeam(_Action, frozen=True, tag="team"):
    """Before the start: put a player in the team of this number. With 0, they will be dealt."""

    player: str
    team: Annotated[int, Meta(ge=0)]


class Deal(_Action, frozen=True, tag="deal"):
    """Before the start: draw all the teams afresh."""


class NewRemote(_Action, frozen=True, tag="new_remote"):
    """Replace the remote's code. `party_open` is then told again, with the new `remote_url`."""


class OpenTelevision(_Action, frozen=True, tag="television"):
    """Open the television's page in the browser of the party's computer."""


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
    """Once the party is over, begin another for those who are still here.

    It starts at once, unless it is to wait in the `lobby`.
    """

    lobby: bool = False


class AllowAll(_Action, frozen=True, tag="allow_all"):
    """Say yes to every phone that asks to be a player who is not connected."""


class Away(_Action, frozen=True, tag="away"):
    """Between matches at a party: take a break. The party waits a few minutes."""


class Back(_Action, frozen=True, tag="back"):
    """Between matches at a party: end a break."""


# What a player can do between matches.
EntrantAction = Away | Back | Leave | Quit
GameAction = Format | ChangeRules | AddTime | EndHeat
PlayerAction = Rename | HeadStart | Remove | Readmit | Walkover | SetTeam
OrganiserAction = Start | Pause | Deal | SetDoor | End | Again | Quit | GameAction | PlayerAction
# These change nothing in the party, so its machine does not take them.
PartyAction = OrganiserAction | Allow | AllowAll | Deny | NewRemote | OpenTelevision


def parse(value: object) -> PartyAction:
    action: PartyAction = as_one_of(get_args(PartyAction), value)
    return action
