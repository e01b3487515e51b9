"""Makes a bot from a BOT argument: a level, a file, FILE.py:FUNCTION or exec:COMMAND."""

import ast
import os
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from torosnet.bots import levels
from torosnet.bots.runner.bot import Bot
from torosnet.errors import N_, BotError

FUNCTION = "play"

_INTERPRETERS = {
    ".js": "node",
    ".mjs": "node",
    ".cjs": "node",
    ".java": "java",
    ".jar": "java -jar",
    ".rb": "ruby",
    ".pl": "perl",
    ".php": "php",
    ".lua": "lua",
    ".r": "Rscript",
    ".sh": "bash",
}
# The first bytes of a script, and of a compiled program on Linux and on macOS.
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def is_bot(path: Path) -> bool:
    """Whether the file is meant as a bot. It may still fail to load."""
    return os.path.isfile(path) and (is_strategy(path) or command_for(path) is not None)


def is_strategy(path: Path) -> bool:
    """Whether this is Python that defines `play`, or that is too broken to tell."""
    if path.suffix.lower() != ".py":
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return any(map(_may_define_play, ast.walk(module)))


def command_for(path: Path) -> list[str] | None:
    """The command that runs a script or a program, or None if the file is neither."""
    file, suffix = str(path.absolute()), path.suffix.lower()
    if interpreter := _INTERPRETERS.get(suffix):
        return [*interpreter.split(), file]
    if sys.platform == "win32":
        return [file] if suffix in (".exe", ".bat", ".cmd") else None
    # A program is recognised by its first bytes. The permission to execute is unreliable: a zip
    # file loses it, and a USB stick gives it to every file. It is used only for a .py file, to tell
    # a program from a module that happens to start with #!.
    with suppress(OSError), path.open("rb") as opened:
        if opened.read(4).startswith(_PROGRAM_STARTS):
            return [file] if suffix != ".py" or os.access(path, os.X_OK) else None
    return None


def _may_define_play(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.Name(name, ast.Store()):
            return name == FUNCTION
        case ast.alias(name, other_name):
            return (other_name or name) == FUNCTION
    return False


if TYPE_CHECKING:
    from torosnet.bots.runner.program import ProcessOptions


def load(spec: str, seed: int | None = None, folder: str | None = None) -> Bot:
    """The bot that an argument names. A file runs in its own folder, and a command in `folder`."""
    if level := levels.level_named(spec):
        return Bot(levels.bot(level, seed))
    from torosnet.bots.runner.program import ProcessOptions

    return in_a_process(spec, seed, ProcessOptions(folder=folder))


def in_a_process(spec: str, seed: int | None, options: "ProcessOptions") -> Bot:
    """Like `load`, but a built-in level gets a process too, and so a core of its own."""
    from torosnet.bots.runner import program

    if level := levels.level_named(spec):
        return program.from_python(spec, "", level, seed, options)
    if spec.startswith("exec:"):
        return program.from_command(spec.removeprefix("exec:"), options)
    if function := _function_in(spec):
        return program.from_python(spec, spec.rpartition(":")[0], function, seed, options)
    path = Path(os.path.expanduser(spec))
    if os.path.isfile(path) and not is_strategy(path):  # noqa: SIM102
        if command := command_for(path):
            return program.ProgramBot(
                command, spec, replace(options, folder=str(path.absolute().parent))
            )
    if path.suffix.lower() == ".py":
        return program.from_python(spec, spec, "", seed, options)
    raise BotError(
        "unknown_bot",
        N_(
            "{bot} is no bot. Give easy, medium, hard, optimal, a bot's file, FILE.py:FUNCTION "
            "or exec:COMMAND."
        ),
        bot=spec,
    )


def pinned(spec: str) -> tuple[str, str | None]:
    """The arguments with which `load` finds this same bot from any working directory."""
    if level := levels.level_named(spec):
        return level, None
    if spec.startswith("exec:"):
        return spec, str(Path.cwd())
    path = os.path.expanduser(spec)
    return str(Path(path).absolute()) if _function_in(spec) or os.path.isfile(path) else spec, None


def _function_in(spec: str) -> str | None:
    file, _, function = spec.rpartition(":")
    return function if file.lower().endswith(".py") else None
