"""Runs a match, a party or a stay at one on the full screen, and returns when it is over."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager

from textual.app import App
from textual.widgets.option_list import Option

from torosnet.errors import NoGameError
from torosnet.net.discovery import Game
from torosnet.runtime import factory
from torosnet.runtime.client import SeveralGames
from torosnet.runtime.factory import MakeSession
from torosnet.runtime.party.entrant import ENDING_TIME, REST_TIME, Entrant
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.seat import InterfaceSeat
from torosnet.runtime.session import Session
from torosnet.ui import running
from torosnet.ui.present.i18n import _
from torosnet.ui.reports import network
from torosnet.ui.screen.game.screen import GameScreen
from torosnet.ui.screen.menu import game_list
from torosnet.ui.screen.menu.state import AppState
from torosnet.ui.screen.organiser import OrganiserScreen
from torosnet.ui.screen.party import LobbyScreen
from torosnet.ui.screen.widgets.dialogs import Choose
from torosnet.ui.web.match_pages import MatchPages
from torosnet.ui.web.party_pages import PartyPages
from torosnet.ui.web.seat_screen import WebSeat

# Seconds. If two hosts join each other's game at once, the one with the short wait hosts again.
SHORT_WAIT, LONG_WAIT = 2.0, 6.0


class _TeamPages(MatchPages):
    """Offers phones the teammates' seats, and not the captain's."""

    def _seats_on_offer(self) -> Iterator[WebSeat]:
        return (seat for seat in super()._seats_on_offer() if seat.kind == "teammate")


class MatchRunner:
    """Opens the game screen for a session, and for any other game that the player picks instead."""

    def __init__(self, app: App[None], state: AppState, *, invites_team: bool = False) -> None:
        """With `invites_team`, a captain's teammates can also come in from phones."""
        self._app, self._state, self._invites_team = app, state, invites_team
        self._other_hosts: dict[str | None, Game] = {}

    async def play(self, make: MakeSession, session: Session | None = None) -> None:
        """`session` is the first result of `make`, if it has been called already."""
        try:
            while other_host := await self._run(session or make()):
                if await self._join(other_host):
                    return
                session = None
        except SeveralGames as several:
            if address := await pick_game(self._app, several):
                await self._run(make(address))

    @property
    def _our_key(self) -> str:
        return self._state.options.identity(self._state.data_dir)[0].public

    async def _join(self, game: Game) -> bool:
        data_dir, options = self._state.data_dir, self._state.options
        wait = SHORT_WAIT if self._our_key < game.key else LONG_WAIT
        try:
            await self._run(factory.join(data_dir, options, str(game.endpoint), wait=wait))
        except NoGameError:
            return False
        return True

    async def _run(self, session: Session) -> Game | None:
        """Return the game that the player quit to join, if any."""
        app, depth = self._app, len(self._app.screen_stack)
        self._state.session = session
        async with self._started(session) as seat:
            follow_hosts = self._follow_hosts if session.is_advertised else None
            screen = GameScreen(seat, follow_hosts, self._state.proof_of)
            await app.push_screen(screen)
            chosen = await screen.follow()
            session.stop()
        await pop_to(app, depth)
        # This raises the session's error, if it had one.
        session.result()
        return self._other_hosts.get(chosen)

    def _started(self, session: Session) -> AbstractAsyncContextManager[InterfaceSeat]:
        options = self._state.options
        if self._invites_team and session.team_size > 1:
            return session.running(_TeamPages(session, options.bind, True, None).run)
        return running.started(session, options)

    async def _follow_hosts(self, our_port: int, show: Callable[[list[Option]], None]) -> None:
        ours = (self._our_key, our_port)

        def show_waiting(games: list[Game], problems: list[str]) -> None:
            waiting = [game for game in games if game.state == "waiting" and not game.needs_code]
            others = [game for game in waiting if (game.key, game.endpoint.port) != ours]
            self._other_hosts |= {game_list.option_id(game): game for game in others}
            show([*map(game_list.option_for, others)])

        await game_list.follow(self._state.options.bind, show_waiting)


async def pick_game(app: App[None], several: SeveralGames) -> str | None:
    """The address of the game that the player picks, if any."""
    games = [(network.line_for(game), str(game.endpoint)) for game in several.games]
    return await app.push_screen_wait(Choose(_("Which game?"), games))


async def pop_to(app: App[None], depth: int) -> None:
    """Close screens until only `depth` of them are left."""
    while len(app.screen_stack) > depth:
        await app.pop_screen()


async def organise(app: App[None], state: AppState, host: PartyHost) -> None:
    state.party = asyncio.current_task()

    async def play_own_matches() -> None:
        while True:
            await host.changes.until(lambda: host.is_own_match_due)
            session = host.own_match
            assert session
            await _play_at_a_party(app, state, host.take_own_seat(), session)
            await pop_to(app, depth + 1)

    async with host.running(PartyPages(host)):
        depth, screen = len(app.screen_stack), OrganiserScreen(host, state.proof_of)
        await app.push_screen(screen)
        playing = asyncio.create_task(play_own_matches())
        try:
            await screen.follow()
        finally:
            playing.cancel()
        await pop_to(app, depth)


async def _play_at_a_party(
    app: App[None], state: AppState, seat: InterfaceSeat, session: Session
) -> None:
    """Until the player quits the match, or its result has been on show for a while."""
    screen = GameScreen(seat, None, state.proof_of)
    await app.push_screen(screen)
    following = asyncio.create_task(screen.follow())
    try:
        await session.until(lambda: seat.is_closed)
        # A review or a proof that is being read stays until it is closed.
        while not (await asyncio.wait([following], timeout=ENDING_TIME))[0]:
            if app.screen is screen:
                break
    finally:
        following.cancel()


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
            await _play_at_a_party(app, state, seat, session)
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
