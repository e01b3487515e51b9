"""What the pupils of a class have handed in: a file each, or a folder each."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from torosnet.bots.runner import load
from torosnet.errors import N_, BotError, InputError
from torosnet.store import records

# Folders that tools make.
_NOBODYS = ("__pycache__", "__MACOSX", "node_modules", "venv")
# The names of files that are someone's work, though they cannot be run. Any other file is data.
_WORK = re.compile(
    r"\.(py\.txt|py|ipynb|zip|rar|7z|tar|gz|tgz|c|cpp|cs|go|hs|kt|rs|swift|ts|docx?|odt|pdf)$",
    re.IGNORECASE,
)
# What Moodle adds to a pupil's name.
_MOODLE = re.compile(r"_\d+_assignsubmission_.*")
# Among several bots in a pupil's folder, the one that plays.
_USUAL_NAMES = ("bot", "main")
_DEEPEST = 4
_MOST_READ = 256 * 1024


class HandIn(Struct, frozen=True):
    """`path` is the pupil's bot. With an `error`, it is what they handed in instead."""

    pupil: str
    path: Path
    error: BotError | None = None


def in_folder(folder: Path) -> Iterator[HandIn | InputError]:
    """What each pupil handed in, and an error for each file that is nobody's entry."""
    try:
        paths = sorted(path for path in folder.iterdir() if path.name not in _NOBODYS)
    except OSError as error:
        raise records.unreadable(folder, error.strerror) from error
    bots = {path for path in paths if not _is_hidden(path) and load.is_bot(path)}
    code = "\n".join(map(_text_of, bots))
    for path in paths:
        if path in bots:
            yield HandIn(path.stem, path)
        elif _is_hidden(path):
            said = N_("Skipped {file}: it is a hidden file or a backup.")
            yield InputError("skipped", said, file=path)
        elif not (os.path.isdir(path) or _WORK.search(path.name)):
            said = N_("Skipped {file}: it is neither a program nor a script of a known language.")
            yield InputError("skipped", said, file=path)
        elif (found := _handed_in(path)).error and _is_used(path, code):
            yield InputError("skipped", N_("Skipped {file}: a bot beside it uses it."), file=path)
        else:
            yield found


def _handed_in(path: Path) -> HandIn:
    """A pupil's folder, or a file of theirs that is no bot."""
    if not os.path.isdir(path):
        return HandIn(_WORK.sub("", path.name), path, _no_bot(path))
    pupil, level, files = _MOODLE.sub("", path.name), [path], list[Path]()
    for _ in range(_DEEPEST):
        inside = [each for folder in level for each in _inside(folder)]
        level = [each for each in inside if os.path.isdir(each)]
        files += (each for each in inside if each not in level)
        if bots := _likeliest([each for each in inside if load.is_bot(each)]):
            if len(bots) == 1:
                return HandIn(pupil, bots[0])
            said = N_("Its folder has several bots: {files}. Call the one that plays bot or main.")
            listed = ", ".join(each.name for each in bots[:5])
            return HandIn(pupil, path, BotError("bot_not_loaded", said, files=listed))
    # The reason is told of a Python file if there is one, since that is the nearest to a bot.
    files.sort(key=lambda each: (each.suffix.lower() != ".py", not _WORK.search(each.name)))
    empty = BotError("bot_not_loaded", N_("Its folder is empty, or cannot be read."))
    return HandIn(pupil, path, _no_bot(files[0]) if files else empty)


def _likeliest(bots: list[Path]) -> list[Path]:
    """By its name; or else not a test of the bot, and a strategy rather than a script beside it."""
    named = [each for each in bots if each.stem.casefold() in _USUAL_NAMES]
    bots = named or [each for each in bots if not each.name.startswith("test_")] or bots
    return [each for each in bots if load.is_strategy(each)] or bots


def _no_bot(file: Path) -> BotError:
    said = N_("{file} is neither a program nor a script of a known language.")
    if file.suffix.lower() == ".py":
        said = N_("{file} has no function play. Give that name to the function that guesses.")
    elif file.suffix.lower() in (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz"):
        said = N_("{file} is an archive. Unpack it into a folder.")
    return BotError("bot_not_loaded", said, file=file.name)


def _inside(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(p for p in folder.iterdir() if p.name not in _NOBODYS and not _is_hidden(p))
    return []


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name.endswith("~")


def _is_used(path: Path, code: str) -> bool:
    """Whether the code imports this module, or has this file's or folder's name in quotes."""
    stem, name = re.escape(path.stem), re.escape(path.name)
    imported = rf"^\s*(from|import) +([\w.]+, *)*{stem}\b"
    return bool(re.search(rf"{imported}|[\"'](\./)?{name}[/\"']", code, re.MULTILINE))


def _text_of(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return file.read(_MOST_READ).decode(errors="replace")
    return ""
