"""A game that was found on the network, as a line of text or as JSON."""

from torosnet.net.game_browser import Game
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
