"""Runs a user's FILE.py:FUNCTION as a program that speaks JSON lines.

In its own process, a strategy can print, hang or exit without harming the match.
"""

import importlib.util
import json
import os
import random
import sys
import traceback
from collections.abc import Coroutine
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from types import ModuleType
from typing import Any, TextIO

import msgspec

from torosnet.bots import levels
from torosnet.core.board import Board
from torosnet.core.rules import Attempt, Rules


def main(file: str, function: str, seed: str) -> None:
    """Load a strategy, and answer each turn with its guess.

    If `function` is empty, the file's `play` is used. If `file` is empty, `function` names a
    built-in level.
    """
    events, replies = _take_over_the_pipes()
    path = Path(os.path.expanduser(file)).absolute()
    sys.argv[:] = [path.name]
    random.seed(json.loads(seed))
    try:
        strategy = _load(path, function) if file else levels.bot(function, json.loads(seed))
    except BaseException as error:
        _reply(replies, _failure(error, path))
        return
    _reply(replies, {"do": "ready"})
    rules = Rules()
    while event := events.get():
        if event["event"] == "match_started":
            rules = msgspec.convert(event["rules"], Rules)
        elif event["event"] == "your_turn":
            history = msgspec.convert(event["history"], tuple[Attempt, ...])
            try:
                guess: object = strategy(Board(rules, history, event["round"]))
                if isinstance(guess, Coroutine):
                    guess = _runner().run(guess)
                _reply(replies, {"do": "guess", "guess": guess})
            except BaseException as error:
                _reply(replies, _failure(error, path))


def _load(path: Path, function: str) -> Any:
    # A file that is given without a function may be in a folder with a whole school class's bots.
    # That folder goes last in the path, so that one pupil's statistics.py does not replace the
    # standard module for all the others.
    sys.path.insert(0 if function else len(sys.path), str(path.parent))
    function = function or "play"
    code = compile(path.read_bytes(), str(path), "exec")
    os.chdir(path.parent)
    # Pickle finds a class or a function by its module's name. So the file has its own name if an
    # import would find it by that, and otherwise the one that multiprocessing gives to a script.
    # It is also `__main__`, under which its classes were pickled when it was run by itself.
    module = ModuleType(path.stem if _is_importable(path) else "__mp_main__")
    module.__file__ = str(path)
    sys.modules[module.__name__] = sys.modules["__mp_main__"] = sys.modules["__main__"] = module
    exec(code, vars(module))
    strategy = vars(module).get(function)
    if not callable(strategy):
        raise NameError(f"{path.name} has no function {function}")
    return strategy


def _is_importable(path: Path) -> bool:
    if "." in path.stem or path.stem in sys.modules:
        return False
    found = importlib.util.find_spec(path.stem)
    return found is not None and found.origin == str(path)


@cache
def _runner() -> Any:
    """One event loop for all the moves of an `async def`. Only such a bot waits for the import."""
    import asyncio

    return asyncio.Runner()


def _take_over_the_pipes() -> tuple["SimpleQueue[Any]", TextIO]:
    """Keep both pipes for ourselves. The strategy reads nothing, and prints to standard error."""
    incoming, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    events: SimpleQueue[Any] = SimpleQueue()

    def read_events() -> None:
        for line in incoming:
            events.put(json.loads(line))
        # The parent has closed the pipe. Exit at once: the strategy may never return.
        os._exit(0)

    Thread(target=read_events, daemon=True).start()
    return events, replies


def _reply(replies: TextIO, command: dict[str, object]) -> None:
    try:
        print(json.dumps(command, default=lambda value: [repr(value)]), file=replies, flush=True)
    except OSError:
        # The parent has exited.
        os._exit(0)


def _failure(error: BaseException, path: Path) -> dict[str, object]:
    """Show the traceback from the user's own code down, and name the error."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename != str(path):
        frames = frames.tb_next
    if frames or isinstance(error, SyntaxError):
        traceback.print_exception(type(error), error, frames)
    ours = [
        line for frame, line in traceback.walk_tb(frames) if frame.f_code.co_filename == str(path)
    ]
    # A SyntaxError names its own line, in this same form.
    place = f" ({path.name}, line {ours[-1]})" if ours else ""
    return {"do": "fail", "cause": f"{type(error).__name__}: {error}{place}"}


if __name__ == "__main__":
    main(*sys.argv[1:])
