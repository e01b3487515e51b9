"""Runs the full screen, and afterwards prints how the match stands."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from torosnet.core.verdict import EXIT_CODES
from torosnet.errors import TorosnetError
from torosnet.runtime.options import Options
from torosnet.store.data_dir import DataDir
from torosnet.ui import output, running
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.app import First, TorosApp
from torosnet.ui.screen.menu.state import AppState
from torosnet.ui.screen.textual_patches import patched_streams

if TYPE_CHECKING:
    from torosnet.runtime.factory import MakeSession
    from torosnet.runtime.party.entrant import Entrant
    from torosnet.runtime.party.host import PartyHost
    from torosnet.runtime.session import Session


async def run(data_dir: DataDir, options: Options, make: "MakeSession | None" = None) -> int:
    """Open at the main menu, or at the match that `make` makes. Give the exit status."""
    state = AppState(data_dir, options)
    app = await _run(state, playing(make) if make else None)
    if state.session and (make or app.failure):
        return running.exit_status(state.session, was_interrupted=app.was_interrupted)
    return EXIT_CODES["unfinished"] if make or app.failure else 0


def playing(make: "MakeSession") -> First:
    """The session is made at once, so that a refusal comes before the screen opens."""
    from torosnet.ui.screen.menu.runners import MatchRunner  # It loads the network.

    session = make()
    return lambda app: MatchRunner(app, app.state).play(make, session)


async def run_party(data_dir: DataDir, options: Options, host: "PartyHost") -> None:
    from torosnet.ui.screen.menu import runners

    state = AppState(data_dir, options)
    await _run(state, lambda app: runners.organise(app, state, host))


async def run_entrant(
    data_dir: DataDir, options: Options, make: "Callable[[str | None], Entrant]", party: str | None
) -> str:
    """Give "over" if the party was over when the player left."""
    from torosnet.ui.screen.menu import runners

    state = AppState(data_dir, options)
    entrants: list[Entrant] = []
    await _run(state, lambda app: runners.attend(app, state, make, party, entrants.append))
    return "over" if entrants and entrants[-1].machine.is_over else "quit"


async def _run(state: AppState, first: First | None) -> TorosApp:
    app = TorosApp(state, first)
    with running.stopping_on_signals(app.interrupt), patched_streams():
        try:
            await app.run_async()
        finally:
            if state.session:
                state.session.stop()
                await state.session.finished()
            if state.party:
                await asyncio.wait([state.party])
    _print_outcome(app.failure, state.session)
    if isinstance(app.failure, TorosnetError):
        raise app.failure
    return app


def _print_outcome(failure: Exception | None, session: "Session | None") -> None:
    # After a hang-up there is no terminal left to print on.
    with suppress(OSError):
        if failure and not isinstance(failure, TorosnetError):
            apology = _(
                "The screen failed ({cause}). If it happens again, play with --plain.",
                cause=repr(failure),
            )
            output.say(apology, file=sys.stderr)
        if ending := session and session.seat and session.seat.last_ending:
            from torosnet.ui.lines import transcript  # The menu opens sooner without it.

            output.say(*transcript.farewell(ending))
