"""Runs a party, or a stay at one, on the full screen."""

import asyncio
from collections.abc import Callable

from textual.app import App

from torosnet.runtime.client.game_query import SeveralGames
from torosnet.runtime.party.entrant import ENDING_TIME, REST_TIME, Entrant
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.session import Session
from torosnet.ui import running
from torosnet.ui.screen.game.screen import GameScreen
from torosnet.ui.screen.menu.match_runner import pick_game, pop_to
from torosnet.ui.screen.menu.state import AppState
from torosnet.ui.screen.party.lobby import LobbyScreen
from torosnet.ui.screen.party.organiser import OrganiserScreen
from torosnet.ui.web.party_pages import PartyPages


async def organise(app: App[None], state: AppState, host: PartyHost) -> None:
    state.party = asyncio.current_task()
    async with host.running(PartyPages(host)):
        depth, screen = len(app.screen_stack), OrganiserScreen(host, state.proof_of)
        await app.push_screen(screen)
        await screen.follow()
        await pop_to(app, depth)


async def attend(
    app: App[None],
    state: AppState,
    make: Callable[[str | None], Entrant],
    party: str | None,
    opened: Callable[[Entrant], None] = lambda entrant: None,
) -> None:
    state.party = asyncio.current_task()
    opened(entrant := make(party))
    depth = len(app.screen_stack)

    async def play(session: Session) -> None:
        async with running.started(session, entrant.options) as seat:
            screen = GameScreen(seat, None, state.proof_of)
            await app.push_screen(screen)
            following = asyncio.create_task(screen.follow())
            try:
                await session.finished()
                # A review or a proof that is being read stays until it is closed.
                while not (await asyncio.wait([following], timeout=ENDING_TIME))[0]:
                    if app.screen is screen:
                        break
            finally:
                following.cancel()
        await pop_to(app, depth + 1)

    await app.push_screen(LobbyScreen(entrant))
    try:
        await entrant.run(play, REST_TIME)
    except SeveralGames as several:
        await pop_to(app, depth)
        if address := await pick_game(app, several):
            await attend(app, state, make, address, opened)
    except Exception:
        # A cancellation is left alone: it means that the application is closing.
        await pop_to(app, depth)
        raise
    await pop_to(app, depth)
