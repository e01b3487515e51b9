"""A list of games, and the question of which to join."""

from collections.abc import Sequence

from torosnet.net.game_browser import Game
from torosnet.ui.lines.stdin import Lines
from torosnet.ui.output import say
from torosnet.ui.present import messages
from torosnet.ui.present.i18n import _, as_text


def as_json(game: Game) -> dict[str, object]:
    return {
        "name": game.name,
        "addresses": list(dict.fromkeys([game.endpoint.host, *game.addresses])),
        "port": game.endpoint.port,
        "state": game.state,
        "rules": game.rules,
        "code": game.needs_code,
    }


def line_for(game: Game) -> str:
    parts = [as_text(game.name), str(game.endpoint), messages.game_state(game.state)]
    if game.needs_code:
        parts.append(_("needs a code"))
    return "   ".join([*parts, messages.rules(game.rules) if game.rules else ""]).rstrip()


async def which(games: Sequence[Game], lines: Lines) -> Game | None:
    """The game that the player picks, or None if the input ends first."""
    numbered = {str(number): game for number, game in enumerate(games, 1)}
    say(_("There are several games:"), *(f"{n:>4}   {line_for(g)}" for n, g in numbered.items()))
    while True:
        say(_("Which one? Type its number."))
        line = await lines.next()
        if line is None or line.strip() in numbered:
            return line if line is None else numbered[line.strip()]
