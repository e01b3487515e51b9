"""The network's games, as they come and go."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from textual.content import Content
from textual.widgets.option_list import Option

from torosnet.ui import sentences
from torosnet.ui.screen.parts import FAINT, clipped, stacked, text
from torosnet.ui.words import _

if TYPE_CHECKING:
    from torosnet.net.lookout import Game


async def follow(bind: str | None, show: "Callable[[list[Game]], None]") -> NoReturn:
    """Show the games whenever they change, until cancelled."""
    from torosnet.net.lookout import Lookout

    shown: list[Game] = []
    async with Lookout(bind, lambda _advert: True) as lookout:
        while True:
            await lookout.change()
            games = [game for game in lookout.games if game.is_hosted]
            if games != shown:
                show(shown := games)


def option_for(game: "Game") -> Option:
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
