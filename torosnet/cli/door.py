"""`torosnet` alone. It loads no network, so that the front door opens at once."""

import sys
from contextlib import closing

from torosnet.match.choices import Choices
from torosnet.match.loop import run
from torosnet.net import addresses
from torosnet.store import preferences
from torosnet.store.home import Home
from torosnet.ui import words


def front_door(bind: str | None) -> int:
    from torosnet.ui import screen

    addresses.check_bind(bind)
    with closing(Home()) as home:
        if "--lang" in " ".join(sys.argv):
            preferences.remember("language", words.current())
        return run(screen.run(home, Choices(bind=bind, rematch=True)))
