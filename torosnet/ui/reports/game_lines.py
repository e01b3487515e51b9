"""A game that was found on the network, as a line of text."""

from torosnet.net.game_browser import Game
from torosnet.ui.present import messages, rule_words
from torosnet.ui.present.i18n import _, as_name


def line_for(game: Game) -> str:
    parts = [as_name(game.name), str(game.endpoint), messages.game_state(game.state)]
    if game.needs_code:
        parts.append(_("needs a code"))
    return "   ".join([*parts, rule_words.line(game.rules) if game.rules else ""]).rstrip()
