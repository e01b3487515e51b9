"""Who takes part, from the arena's arguments: BOT, NAME=BOT, or a folder of bots."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from torosnet.bots import levels
from torosnet.bots.runner.bot import AnyStrategy
from torosnet.core import names
from torosnet.errors import BotError, InputError
from torosnet.modes.arena import hand_ins


class ArenaBot(Struct, frozen=True):
    """A bot in the arena. `bot` is a BOT argument, or the name of the `function` that plays."""

    name: str
    bot: str
    # If a bot that was found in a folder does not load, it is ranked last. If a bot that was named
    # by itself does not load, the arena stops with an error.
    is_from_folder: bool = False
    function: AnyStrategy | None = None
    # Why what a pupil handed in is no bot.
    error: BotError | None = None


def read(argument: str) -> Iterator[ArenaBot | InputError]:
    """The entrants that one argument names, and an error for each file that is skipped."""
    path = os.path.expanduser(argument)
    name, equals, bot = argument.partition("=")
    if levels.level_named(argument) or argument.startswith("exec:"):
        yield ArenaBot(argument, argument)
    elif os.path.isdir(path):
        yield from _in_folder(Path(path))
    elif os.path.isfile(path):
        yield ArenaBot(Path(path).stem, argument)
    elif equals and name.strip() and not os.path.isfile(path.rpartition(":")[0]):
        yield ArenaBot(name, bot)
    else:
        yield ArenaBot(argument, argument)


def with_distinct_names(entrants: Iterable[ArenaBot]) -> tuple[ArenaBot, ...]:
    """A name that looks like one that is taken gets a number: `medium`, `medium (2)`."""
    named: dict[str, ArenaBot] = {}
    for entrant in entrants:
        name = names.tidy_text(entrant.name) or "?"
        # Only names that the user gave are checked, so that an odd file name in a folder does not
        # stop the arena. The check is on the shortened name, since the arena allows long ones.
        if not entrant.is_from_folder:
            names.read_name(names.shortened(name))
        name = names.unused(names.shown(name), named, "{} ({})")
        named[name] = replace(entrant, name=name)
    return tuple(named.values())


def _in_folder(folder: Path) -> Iterator[ArenaBot | InputError]:
    handed_in = []
    for found in hand_ins.in_folder(folder):
        if isinstance(found, InputError):
            yield found
        else:
            handed_in.append(found)
    # Where ana.py and ana.js are both bots, each keeps its extension.
    stems = Counter(each.pupil.casefold() for each in handed_in if not each.error)
    for each in handed_in:
        pupil, path = each.pupil, each.path
        is_clear = stems[pupil.casefold()] <= (0 if each.error else 1) or path.parent != folder
        # Without a folder in front, a file called "easy" would be taken for the level.
        bot = str(path) if path.parent.parts else os.curdir + os.sep + path.name
        yield ArenaBot(pupil if is_clear else path.name, bot, is_from_folder=True, error=each.error)
