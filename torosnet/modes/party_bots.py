"""The bots that an organiser seats at a party. The arguments are those of the arena."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from torosnet.bots import levels
from torosnet.bots.runner import load
from torosnet.core import names
from torosnet.errors import BotError, TorosnetError
from torosnet.modes.arena import entrants
from torosnet.runtime.party.opening import WantedBot

# Told of what a folder holds and cannot be seated: the error, and the name if it is a pupil's bot.
LeftOut = Callable[[TorosnetError, str | None], None]


def wanted(
    arguments: Iterable[str], left_out: LeftOut, name_of_level: Callable[[str], str] = str
) -> Iterator[WantedBot]:
    for typed, found in ((one, each) for one in arguments for each in entrants.read(one)):
        if not isinstance(found, entrants.ArenaBot):
            left_out(found, None)
        elif found.is_from_folder and (error := _why_it_does_not_load(found)):
            left_out(error, found.name)
        else:
            bot, name = levels.level_named(found.bot) or found.bot, found.name
            if name == found.bot:
                name = name_of_level(bot) if bot in levels.LEVELS else _name_of(bot)
            name = names.shown(name) if found.is_from_folder else name
            yield WantedBot(bot, name, is_named=typed == f"{found.name}={found.bot}")


def _why_it_does_not_load(found: entrants.ArenaBot) -> BotError | None:
    if found.error:
        return found.error
    try:
        load.load(found.bot).close()
    except BotError as error:
        return error
    return None


def _name_of(bot: str) -> str:
    """A user's bot is named after its file, or the last word of its command."""
    file = (
        bot.split()[-1].removeprefix("exec:") if bot.startswith("exec:") else bot.rpartition(":")[0]
    )
    return Path(file).stem or bot
