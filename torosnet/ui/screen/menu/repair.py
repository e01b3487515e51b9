"""The offer to repair a damaged database."""

import asyncio

from textual.app import App

from torosnet.store.data_dir import DataDir
from torosnet.store.repair import repair
from torosnet.ui.present.i18n import _
from torosnet.ui.reports import history
from torosnet.ui.screen.widgets.basic import text
from torosnet.ui.screen.widgets.dialogs import Choose, Notice


async def offer(app: App[None], data_dir: DataDir) -> bool:
    """Ask, repair and report. Return whether it was done."""
    question = _(
        "The database of your matches is damaged. A repair recovers all that it can, and keeps "
        "a copy of the old one. Your key and your records are not changed."
    )
    answers = [(_("Repair it now"), True), (_("Not now"), False)]
    if not await app.push_screen_wait(Choose(_("Repair"), answers, [text(question)])):
        return False
    # Only the thread that opened a connection may close it.
    data_dir.close()
    report = await asyncio.to_thread(repair, data_dir)
    await app.push_screen_wait(Notice(_("Repair"), [*map(text, history.repaired(report))]))
    return True
