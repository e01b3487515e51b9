"""The network's games, as they come and go."""

import textwrap
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from textual.content import Content
from textual.widgets.option_list import Option

from torosnet.store.matches import MatchSummary
from torosnet.ui.present import messages, rule_words
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.widgets.basic import FAINT, clipped, stacked, text

if TYPE_CHECKING:
    from torosnet.net.discovery import Game

# A menu does not wrap its lines, and this many columns fit in the narrowest.
ADVICE_WIDTH = 46


async def follow(bind: str | None, show: "Callable[[list[Game], list[str]], None]") -> NoReturn:
    """Show the games, and why any host cannot be joined, whenever they change."""
    from torosnet.net.discovery import GameBrowser, offers_a_game

    shown: tuple[list[Game], list[str]] = ([], [])
    async with GameBrowser(bind, offers_a_game) as browser:
        while True:
            await browser.change()
            games = [game for game in browser.games if game.is_hosted or game.is_party]
            if (found := (games, [*map(messages.error, browser.problems)])) != shown:
                show(*(shown := found))


def option_for_problem(problem: str) -> Option:
    return Option(stacked(map(text, textwrap.wrap(problem, ADVICE_WIDTH))), disabled=True)


def match_at(key: str, state: str, kept: list[MatchSummary]) -> MatchSummary | None:
    """The open match that the game with this key and state is taken to be.

    A host does not say which match it is playing, so only its key can tell.
    """
    hosted = (each for each in kept if each.players["host"].key == key)
    ours = (each for each in hosted if not each.stored_options.against)
    return next(ours, None) if state == "playing" else None


def option_for(game: "Game", opponent: str | None = None) -> Option:
    """With an `opponent`, the game is the player's own open match."""
    name = clipped(game.name, 20)
    if opponent:
        offer = text(_("Continue with {name}", name=opponent), "bold")
    elif game.is_party:
        offer = text(_("Enter the party of {name}", name=name), "bold")
    elif game.state == "playing":
        offer = text(_("Watch the game of {name}", name=name))
    else:
        offer = text(_("Play with {name}", name=name), "bold")
    remarks = [game.endpoint.host]
    if game.state == "gathering":
        remarks.append(messages.game_state(game.state))
    if game.needs_code and not opponent:
        remarks.append(_("needs a code"))
    lines = [Content.assemble(offer, "  ", text(" · ".join(remarks), FAINT))]
    if game.rules:
        lines.append(text(f"  {rule_words.line(game.rules)}", FAINT))
    return Option(stacked(lines), option_id(game))


def option_id(game: "Game") -> str:
    return f"game {game.id}"
