"""One visit to a table, from sitting down to getting up."""

from typing import TYPE_CHECKING

from torosnet.engine.machine import StateMachine
from torosnet.errors import NoGameError
from torosnet.net.game_browser import Game
from torosnet.runtime import factory
from torosnet.runtime.client.game_query import SeveralGames
from torosnet.runtime.driver import Driver
from torosnet.ui.laying import MakeSession, invite_phones
from torosnet.ui.present.i18n import _
from torosnet.ui.reports import game_lines
from torosnet.ui.screen.game.screen import GameScreen
from torosnet.ui.screen.sitting import Sitting
from torosnet.ui.screen.widgets.dialogs import Choose

if TYPE_CHECKING:
    from torosnet.ui.screen.app import TorosApp

# Seconds. If two hosts go to each other's game at once, the less patient one hosts again.
SHORT_PATIENCE, LONG_PATIENCE = 2.0, 6.0


async def visit(app: "TorosApp", lay: MakeSession, driver: Driver[StateMachine]) -> None:
    try:
        while other_host := await _sit(app, driver):
            if await _go_over_to(app, other_host):
                return
            driver = lay()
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


async def _sit(app: "TorosApp", driver: Driver[StateMachine]) -> Game | None:
    """Stay until the player gets up. Give the game that they got up to join, if any."""
    depth = len(app.screen_stack)
    invite_phones(driver, app.options)
    sitting = app.sitting = Sitting(driver)
    screen = GameScreen(sitting)
    await app.push_screen(screen)
    other_host = await screen.attend()
    await sitting.end()
    while len(app.screen_stack) > depth:
        await app.pop_screen()
    if sitting.failure:
        raise sitting.failure
    return other_host
