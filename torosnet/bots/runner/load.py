"""From the way that a command line spells a bot to the bot itself."""

import os
from pathlib import Path

from torosnet.bots import levels
from torosnet.bots.runner.bot import Bot
from torosnet.errors import N_, BotError


def load(spelling: str, seed: int | None = None, folder: str | None = None) -> Bot:
    """The bot that a command line names. An `exec:` bot runs in `folder`, or else here."""
    if level := levels.level_named(spelling):
        return Bot(levels.bot(level, seed))
    from torosnet.bots.runner import program

    if spelling.startswith("exec:"):
        return program.from_command(spelling.removeprefix("exec:"), folder)
    file, _, function = spelling.rpartition(":")
    if file.lower().endswith(".py") and function:
        return program.from_file(file, function, seed)
    raise BotError(
        "unknown_bot",
        N_("{bot} is no bot. Give easy, medium, hard, optimal, FILE.py:FUNCTION or exec:COMMAND."),
        bot=spelling,
    )


def pinned(spelling: str) -> tuple[str, str | None]:
    """The spelling and the folder with which `load` finds this same bot from anywhere."""
    file, _, function = spelling.rpartition(":")
    if spelling.startswith("exec:"):
        return spelling, str(Path.cwd())
    if file:
        return f"{Path(os.path.expanduser(file)).absolute()}:{function}", None
    return levels.level_named(spelling) or spelling, None
