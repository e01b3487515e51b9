"""`torosnet` alone. It loads no network, so that the main menu opens at once."""

import sys
from contextlib import closing

from torosnet.net import addresses
from torosnet.runtime.event_loop import run
from torosnet.runtime.options import Options
from torosnet.store import preferences
from torosnet.store.data_dir import DataDir
from torosnet.ui.present import i18n


def main_menu(bind: str | None) -> int:
    from torosnet.ui.screen import main

    addresses.check_bind(bind)
    with closing(DataDir()) as data_dir:
        if "--lang" in " ".join(sys.argv):
            preferences.remember("language", i18n.current())
        return run(main.run(data_dir, Options(bind=bind, rematch=True)))
