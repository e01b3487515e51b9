"""What the screen calls the players, in the room that it has."""

from torosnet.core.rules import SideName
from torosnet.engine.views import Member, View
from torosnet.ui.present import situation, verdicts
from torosnet.ui.screen.widgets.basic import clipped


def names(view: View, width: int = 16) -> dict[SideName, str]:
    return {side: clipped(name, width) for side, name in verdicts.names(view.players).items()}


def rival(view: View) -> str:
    return names(view)[situation.sides(view)[1]]


def teammates(view: View) -> dict[str, Member]:
    """The others on our team, each under the key that backs their proposal."""
    return dict(zip("ab", (each for each in view.team if each.name != view.name), strict=False))
