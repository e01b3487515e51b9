"""One visit to a table, from sitting down to getting up."""

from typing import TYPE_CHECKING

from torosnet.errors import NoGameError
from torosnet.net.game_browser import Game
from torosnet.runtime import factory
from torosnet.runtime.client.game_query import SeveralGames
from torosnet.runtime.factory import MakeSession
from torosnet.runtime.session import Session
from torosnet.ui import running
from torosnet.ui.present.i18n import _
from torosnet.ui.reports import game_lines
from torosnet.ui.screen.game.screen import GameScreen
from torosnet.ui.screen.widgets.dialogs import Choose

if TYPE_CHECKING:
    from torosnet.ui.screen.app import TorosApp

# Seconds. If two hosts go to each other's game at once, the less patient one hosts again.
SHORT_PATIENCE, LONG_PATIENCE = 2.0, 6.0


async def visit(app: "TorosApp", lay: MakeSession, session: Session) -> None:
    try:
        while other_host := await _sit(app, session):
            if await _go_over_to(app, other_host):
                return
            session = lay()
    except SeveralGames as several:
        games = [(game_lines.line_for(game), game) for game in several.games]
        if game := await app.push_screen_wait(Choose(_("Which game?"), games)):
            await _sit(app, lay(str(game.endpoint)))


async def _go_over_to(app: "TorosApp", game: Game) -> bool:
    patience = SHORT_PATIENCE if app.data_dir.key.public < game.key else LONG_PATIENCE
    try:
        await _sit(app, factory.join(app.data_dir, app.options, str(game.endpoint), wait=patience))
    except NoGameError:
        return False
    return True


async def _sit(app: "TorosApp", session: Session) -> Game | None:
    """Stay until the player gets up. Give the game that they got up to join, if any."""
    depth = len(app.screen_stack)
    app.session = session
    async with running.started(session, app.options) as seat:
        screen = GameScreen(seat, is_advertised=session.is_advertised)
        await app.push_screen(screen)
        other_host = await screen.attend()
        session.stop()
    while len(app.screen_stack) > depth:
        await app.pop_screen()
    session.result()
    return other_host
