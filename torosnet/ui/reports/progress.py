"""A progress bar on standard error, if that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from torosnet.ui import display


@contextmanager
def bar(title: str, total: int, *, is_wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives the function to call with each amount that has been done."""
    if not (is_wanted and sys.stderr.isatty()) or display.is_dumb():
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as progress:
        task = progress.add_task(title, total=total)
        yield lambda amount: progress.advance(task, amount)
