"""Makes a bot from a BOT argument: a level, FILE.py:FUNCTION or exec:COMMAND."""

import os
from pathlib import Path

from torosnet.bots import levels
from torosnet.bots.runner.bot import Bot
from torosnet.errors import N_, BotError


def load(spec: str, seed: int | None = None, folder: str | None = None) -> Bot:
    """The bot that a command line names. An `exec:` bot runs in `folder`, or else here."""
    if level := levels.level_named(spec):
        return Bot(levels.bot(level, seed))
    from torosnet.bots.runner import program

    if spec.startswith("exec:"):
        return program.from_command(spec.removeprefix("exec:"), folder)
    file, _, function = spec.rpartition(":")
    if file.lower().endswith(".py") and function:
        return program.from_file(file, function, seed)
    raise BotError(
        "unknown_bot",
        N_("{bot} is no bot. Give easy, medium, hard, optimal, FILE.py:FUNCTION or exec:COMMAND."),
        bot=spec,
    )


def pinned(spec: str) -> tuple[str, str | None]:
    """The arguments with which `load` finds this same bot from any working directory."""
    file, _, function = spec.rpartition(":")
    if spec.startswith("exec:"):
        return spec, str(Path.cwd())
    if file:
        return f"{Path(os.path.expanduser(file)).absolute()}:{function}", None
    return levels.level_named(spec) or spec, None
