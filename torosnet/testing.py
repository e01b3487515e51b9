"""Two connected seats for a test. They use no network, and store nothing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing

from torosnet.api import arguments
from torosnet.api.strategies import as_bot
from torosnet.bots.runner.bot import AnyStrategy
from torosnet.core.rules import SIDES, Rules
from torosnet.errors import N_, InputError
from torosnet.runtime import local_match
from torosnet.runtime.options import Options
from torosnet.runtime.seat import Seat

__all__ = ["seats"]


@asynccontextmanager
async def seats(
    rules: Rules | None = None,
    *,
    secrets: tuple[str, str] | None = None,
    host: AnyStrategy | None = None,
    guest: AnyStrategy | None = None,
) -> AsyncIterator[tuple[Seat, Seat]]:
    """The host's seat and the guest's, at a match that has just begun.

    `secrets` are theirs for the first round, and are then not asked for. A strategy given as `host`
    or `guest` makes that side's moves.
    """
    rules, loop = arguments.read_rules(rules), asyncio.get_running_loop()
    given = arguments.read_secrets(secrets, rules)
    if any(len(each) > 1 for each in given.values()):
        raise InputError("bad_call", N_("Give each side one secret, for the first round."))
    with ExitStack() as bots:
        options = {}
        for side, strategy in zip(SIDES, (host, guest), strict=True):
            bot = (
                None
                if strategy is None
                else bots.enter_context(closing(as_bot(strategy, loop=loop)))
            )
            options[side] = Options(name=side, secret=next(iter(given[side]), None), bot=bot)
        hosting, joining = local_match.unsaved(rules, options["host"], options["guest"])
        async with hosting.running() as hosts, joining.running() as guests:
            await hosting.driver.until(lambda: hosts.view.match)
            await joining.driver.until(lambda: guests.view.match)
            yield hosts, guests
