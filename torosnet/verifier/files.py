"""Verifies one match from its record files."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from torosnet.core import record
from torosnet.core.entries import Entry
from torosnet.core.referee import Referee
from torosnet.core.verdict import Verdict
from torosnet.store import records
from torosnet.threads import cores

# A progress callback, called with how much more has been read.
Advance = Callable[[int], None]

# With fewer entries than this, starting threads costs more than it saves.
_MIN_ENTRIES_FOR_THREADS = 200


def _map_in_threads(check: Callable[[Entry], bool], entries: Sequence[Entry]) -> list[bool]:
    """Threads help because recent versions of cryptography release the GIL to check a signature."""
    if len(entries) < _MIN_ENTRIES_FOR_THREADS or cores() == 1:
        return list(map(check, entries))
    from concurrent.futures import ThreadPoolExecutor

    size = len(entries) // min(cores(), 8) + 1
    shares = [entries[start : start + size] for start in range(0, len(entries), size)]
    with ThreadPoolExecutor(len(shares)) as pool:
        results = pool.map(lambda share: list(map(check, share)), shares)
        return [result for share in results for result in share]


def verify_files(
    paths: Sequence[Path],
    advance: Advance = lambda _: None,
    map_checks: record.Map = _map_in_threads,
) -> Verdict:
    """Merge several copies of one match's record, and return the verdict."""

    def text_of(path: Path) -> Iterator[str]:
        for chunk in records.text_of(path):
            yield chunk
            advance(len(chunk))

    referee, damage = Referee(), []
    for path in paths:
        damage += record.read_into(referee, text_of(path), name_of(path), map_checks)
    return referee.verdict(damage)


def name_of(path: Path) -> str:
    """A path as text that can be printed, even if its bytes are not valid UTF-8."""
    return str(path).encode(errors="replace").decode()
