"""A progress bar on standard error, if that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from torosnet.ui import terminal


@contextmanager
def bar(title: str, total: int, *, is_wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives the function to call with each amount that has been done."""
    with changing_bar(is_wanted=is_wanted) as set_bar:
        done = 0

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            if set_bar:
                set_bar(title, done, total)

        advance(0)
        yield advance


@contextmanager
def changing_bar(*, is_wanted: bool = True) -> Iterator[Callable[[str, int, int], None] | None]:
    """Gives the function that sets the title, the amount done and the total, if there is a bar."""
    if not (is_wanted and sys.stderr.isatty()) or terminal.is_dumb():
        yield None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    with Progress(
        *(BarColumn(20), TaskProgressColumn(), TimeRemainingColumn()),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as progress:
        task = progress.add_task("", total=None)
        yield lambda title, done, total: progress.update(
            task, description=title, completed=done, total=total
        )
