"""Taking the terminal, and giving it back with a word on how the match stands."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from torosnet.core.verdict import EXIT_CODES
from torosnet.errors import INTERRUPTED, TorosnetError
from torosnet.runtime.options import Options
from torosnet.store.data_dir import DataDir
from torosnet.ui import output
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.app import TorosApp
from torosnet.ui.screen.textual_patches import lent_to_textual
from torosnet.ui.signals import stopping_on_signals

if TYPE_CHECKING:
    from torosnet.ui.laying import MakeSession


async def run(data_dir: DataDir, options: Options, lay: "MakeSession | None" = None) -> int:
    """Open at the front door, or at the table that `lay` lays. Give the exit status."""
    app = TorosApp(data_dir, options, (lay, lay()) if lay else None)
    with stopping_on_signals(app.interrupt), lent_to_textual():
        try:
            await app.run_async()
        finally:
            if app.sitting:
                await app.sitting.end()
    _say_farewell(app)
    failure = app.failure or (app.sitting.failure if lay and app.sitting else None)
    if isinstance(failure, TorosnetError):
        raise failure
    if not lay and not failure:
        return 0
    if app.sitting and app.sitting.verdict:
        return app.sitting.verdict.exit_code
    return INTERRUPTED if app.was_interrupted else EXIT_CODES["unfinished"]


def _say_farewell(app: TorosApp) -> None:
    # After a hang-up there is no terminal left to speak to.
    with suppress(OSError):
        if app.failure and not isinstance(app.failure, TorosnetError):
            apology = _(
                "The screen failed ({cause}). If it happens again, play with --plain.",
                cause=repr(app.failure),
            )
            output.say(apology, file=sys.stderr)
        if app.sitting:
            output.say(*app.sitting.farewell())
