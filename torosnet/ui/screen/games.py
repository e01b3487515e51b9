"""The network's games, as they come and go."""

import textwrap
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from textual.content import Content
from textual.widgets.option_list import Option

from torosnet.ui import sentences
from torosnet.ui.screen.parts import FAINT, clipped, stacked, text
from torosnet.ui.words import _

if TYPE_CHECKING:
    from torosnet.net.endpoint import Endpoint
    from torosnet.net.lookout import Game

# The state of a game that is advertised but does not answer. It is listed, and cannot be chosen.
BLOCKED = "blocked"
# A menu does not wrap its lines, and this many columns fit in the narrowest.
ADVICE_WIDTH = 46


async def follow(bind: str | None, show: "Callable[[list[Game]], None]") -> NoReturn:
    """Show the games whenever they change, until cancelled."""
    from torosnet.net.lookout import Lookout, offers_a_game

    shown: list[Game] = []
    async with Lookout(bind, offers_a_game) as lookout:
        while True:
            await lookout.change()
            games = [game for game in lookout.games if game.is_hosted]
            games += [_blocked_game(*each) for each in lookout.blocked.items()]
            if games != shown:
                show(shown := games)


def option_for(game: "Game") -> Option:
    if game.state == BLOCKED:
        from torosnet.ui import choosing

        advice = textwrap.wrap(choosing.blocked(str(game.endpoint)), ADVICE_WIDTH)
        return Option(stacked(map(text, advice)), option_id(game), disabled=True)
    name = clipped(game.name, 20)
    if game.state == "playing":
        offer = text(_("Watch the game of {name}", name=name))
    else:
        offer = text(_("Play with {name}", name=name), "bold")
    remarks = [game.endpoint.host]
    if game.state == "gathering":
        remarks.append(sentences.game_state(game.state))
    if game.needs_code:
        remarks.append(_("needs a code"))
    lines = [Content.assemble(offer, "  ", text(" · ".join(remarks), FAINT))]
    if game.rules:
        lines.append(text(f"  {sentences.rules(game.rules)}", FAINT))
    return Option(stacked(lines), option_id(game))


def option_id(game: "Game") -> str:
    return f"game {game.id}"


def _blocked_game(game_id: str, endpoint: "Endpoint") -> "Game":
    from torosnet.net.lookout import Game

    return Game(
        id=game_id,
        name="",
        key="",
        state=BLOCKED,
        rules=None,
        needs_code=False,
        is_advertised=True,
        channel=None,
        endpoint=endpoint,
        addresses=(endpoint.host,),
    )
