"""Taking the terminal, and giving it back with a word on how the match stands."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from torosnet.core.verdict import EXIT_CODES
from torosnet.errors import TorosnetError
from torosnet.runtime.options import Options
from torosnet.store.data_dir import DataDir
from torosnet.ui import output, running
from torosnet.ui.lines import transcript
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.app import TorosApp
from torosnet.ui.screen.textual_patches import lent_to_textual

if TYPE_CHECKING:
    from torosnet.runtime.factory import MakeSession


async def run(data_dir: DataDir, options: Options, make: "MakeSession | None" = None) -> int:
    """Open at the main menu, or at the match that `make` makes. Give the exit status."""
    app = TorosApp(data_dir, options, (make, make()) if make else None)
    with running.stopping_on_signals(app.interrupt), lent_to_textual():
        try:
            await app.run_async()
        finally:
            if app.session:
                app.session.stop()
                await app.session.finished()
    _say_farewell(app)
    if isinstance(app.failure, TorosnetError):
        raise app.failure
    if app.session and (make or app.failure):
        return running.exit_status(app.session, was_interrupted=app.was_interrupted)
    return EXIT_CODES["unfinished"] if make or app.failure else 0


def _say_farewell(app: TorosApp) -> None:
    # After a hang-up there is no terminal left to speak to.
    with suppress(OSError):
        if app.failure and not isinstance(app.failure, TorosnetError):
            apology = _(
                "The screen failed ({cause}). If it happens again, play with --plain.",
                cause=repr(app.failure),
            )
            output.say(apology, file=sys.stderr)
        if ending := app.session and app.session.seat and app.session.seat.last_ending:
            output.say(*transcript.farewell(ending))
