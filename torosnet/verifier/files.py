"""Reading record files into verdicts, on all the cores that there are."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from torosnet.core import record
from torosnet.core.entries import Entry
from torosnet.core.referee import Referee
from torosnet.core.verdict import Verdict
from torosnet.store import records
from torosnet.threads import cores

# Told how many more bytes have been read.
Advance = Callable[[int], None]

# With less than this to share out, starting threads or processes costs more than it saves.
_ENTRIES_WORTH_SHARING = 200
_MATCHES_WORTH_SHARING = 100


def judge_files(
    paths: Sequence[Path], advance: Advance = lambda _: None, spread: record.Spread | None = None
) -> Verdict:
    """One verdict on copies of one match."""

    def text_of(path: Path) -> Iterator[str]:
        for chunk in records.text_of(path):
            yield chunk
            advance(len(chunk))

    referee = Referee()
    damage = [
        finding
        for path in paths
        for finding in record.read_into(
            referee, text_of(path), name_of(path), spread or _in_threads
        )
    ]
    return referee.verdict(damage)


def judge_each(matches: Sequence[Sequence[Path]], advance: Advance) -> Iterator[Verdict]:
    # Another process could not read a pipe of ours.
    if len(matches) < _MATCHES_WORTH_SHARING or any(is_pipe(paths[0]) for paths in matches):
        yield from (judge_files(paths, advance) for paths in matches)
        return
    from torosnet import processes

    verdicts = processes.map_in_processes(_judge_alone, matches, cores(), at_a_time=16)
    for paths, verdict in zip(matches, verdicts, strict=True):
        advance(size_of(paths))
        yield verdict


def size_of(paths: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in paths)


def is_pipe(path: Path) -> bool:
    return os.path.exists(path) and not path.is_file()


def name_of(path: Path) -> str:
    return str(path).encode(errors="replace").decode()


def _judge_alone(paths: Sequence[Path]) -> Verdict:
    return judge_files(paths, spread=map)


def _in_threads(check: Callable[[Entry], bool], entries: Sequence[Entry]) -> list[bool]:
    """Recent versions of cryptography let go of the interpreter's lock to check a signature."""
    if len(entries) < _ENTRIES_WORTH_SHARING or cores() == 1:
        return list(map(check, entries))
    from concurrent.futures import ThreadPoolExecutor

    size = len(entries) // min(cores(), 8) + 1
    shares = [entries[start : start + size] for start in range(0, len(entries), size)]
    with ThreadPoolExecutor(len(shares)) as pool:
        results = pool.map(lambda share: list(map(check, share)), shares)
        return [result for share in results for result in share]
