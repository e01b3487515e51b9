"""Verifies a folder, or any list of record files, with one verdict for each match."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from torosnet.core import record
from torosnet.core.verdict import Verdict
from torosnet.errors import N_, InputError
from torosnet.store import records
from torosnet.threads import cores
from torosnet.verifier.files import Advance, verify_files

# With fewer matches than this, starting processes costs more than it saves.
_MIN_MATCHES_FOR_PROCESSES = 100


def records_in(folder: Path) -> list[Path]:
    if found := sorted(folder.glob("*.jsonl")):
        return found
    raise InputError(
        "no_records",
        N_("{path} holds no .jsonl file. Name the records themselves."),
        path=folder,
    )


def group_by_match(
    paths: list[Path], on_error: Callable[[InputError], None] | None = None
) -> list[list[Path]]:
    """A file that cannot be read is an error, unless there is an `on_error` to take it."""
    groups: dict[object, list[Path]] = {}
    for path in dict.fromkeys(paths):
        # A pipe can be read only once, so it gets a group of its own.
        try:
            match = None if _is_pipe(path) else record.match_of(records.text_of(path))
            groups.setdefault(match or path, []).append(path)
        except InputError as error:
            if not on_error:
                raise
            on_error(error)
    return list(groups.values())


def verify_each(groups: Sequence[Sequence[Path]], advance: Advance) -> Iterator[Verdict]:
    """A verdict for each group of files, in order. Many groups are shared among processes."""
    # Another process could not read a pipe of ours.
    if len(groups) < _MIN_MATCHES_FOR_PROCESSES or any(_is_pipe(paths[0]) for paths in groups):
        yield from (verify_files(paths, advance) for paths in groups)
        return
    from torosnet import processes

    verdicts = processes.map_in_processes(_verify_in_one_thread, groups, cores(), at_a_time=16)
    for paths, verdict in zip(groups, verdicts, strict=True):
        advance(size_of(paths))
        yield verdict


def size_of(paths: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in paths)


def _is_pipe(path: Path) -> bool:
    return os.path.exists(path) and not (path.is_file() or path.is_dir())


def _verify_in_one_thread(paths: Sequence[Path]) -> Verdict:
    return verify_files(paths, map_checks=map)
