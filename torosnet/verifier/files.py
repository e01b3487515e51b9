"""Verifies matches from their copies: record files, and the records in receipts."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from msgspec import Struct

from torosnet.core import record
from torosnet.core.entries import Entry
from torosnet.core.referee import Referee
from torosnet.core.verdict import Finding, Verdict
from torosnet.store import records
from torosnet.threads import cores
from torosnet.verifier import receipts


class Embedded(Struct, frozen=True):
    """A record that was taken from a receipt, or from the database."""

    name: str
    text: str


Source = Path | Embedded

# A progress callback, called with how much more has been read.
Advance = Callable[[int], None]

# With fewer entries than this, starting threads costs more than it saves.
_MIN_ENTRIES_FOR_THREADS = 200
# With fewer matches than this, starting processes costs more than it saves.
_MIN_MATCHES_FOR_PROCESSES = 100


class Merged(Struct, frozen=True):
    """The result of merging the copies of one match.

    If there is no `damage`, `texts` holds just the merged record. Otherwise it holds the text of
    each copy, as far as that was read.
    """

    referee: Referee
    texts: list[str]
    damage: list[Finding]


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
    sources: Sequence[Source],
    advance: Advance = lambda _: None,
    map_checks: record.Map = _map_in_threads,
) -> Verdict:
    """Merge several copies of one match's record, and return the verdict."""

    def counted(chunks: Iterable[str]) -> Iterator[str]:
        for chunk in chunks:
            yield chunk
            advance(len(chunk))

    referee, damage = Referee(), []
    for source in sources:
        for name, chunks in texts_of(source):
            damage += record.read_into(referee, counted(chunks), name, map_checks)
    return referee.verdict(damage)


def verify_each(groups: Sequence[Sequence[Source]], advance: Advance) -> Iterator[Verdict]:
    """A verdict for each group of copies, in order. Many groups are shared among processes."""
    # Another process could not read a pipe of ours.
    if len(groups) < _MIN_MATCHES_FOR_PROCESSES or any(is_pipe(paths[0]) for paths in groups):
        yield from (verify_files(paths, advance) for paths in groups)
        return
    from torosnet import processes

    verdicts = processes.map_in_processes(_verify_in_one_thread, groups, cores(), at_a_time=16)
    for paths, verdict in zip(groups, verdicts, strict=True):
        advance(size_of(paths))
        yield verdict


def merged(copies: Sequence[Source]) -> Merged:
    """Merge the copies of one match.

    If some are damaged and others are not, only the undamaged ones are used. But if the copies
    together prove cheating, all are kept, so that the proof cannot be lost.
    """
    referee, texts, damage = Referee(), [], []
    for name, chunks in (text for copy in copies for text in texts_of(copy)):
        read: list[str] = []
        damage += record.read_into(referee, _noting(chunks, read), name)
        texts.append("".join(read))
    if not damage:
        return Merged(referee, [record.write(referee).decode()], [])
    whole = undamaged(copies, damage)
    is_replaceable = 0 < len(whole) < len(copies) and not referee.verdict().cheater
    return merged(whole) if is_replaceable else Merged(referee, texts, damage)


def texts_of(source: Source) -> list[tuple[str, Iterable[str]]]:
    """Each record in a source, with its name. A file is read once, so it may be a pipe."""
    if isinstance(source, Embedded):
        return [(source.name, [source.text])]
    rest = records.text_of(source)
    start = next(rest, "")
    if not receipts.is_receipt(start):
        return [(name_of(source), chain([start], rest))]
    page = receipts.page_in(chain([start], rest))
    return [(each.name, [each.text]) for each in embedded_in(page, source)]


def embedded_in(page: str, path: Path, *, may_be_empty: bool = False) -> list[Embedded]:
    """The records in a receipt's page.

    If there are none, the whole page is returned as if it were a record, so that verifying it
    reports it as invalid. With `may_be_empty`, an empty list is returned instead.
    """
    found, name = receipts.records_in(page) or [page] * (not may_be_empty), name_of(path)
    return [Embedded(f"{name}#{n}" if found[1:] else name, text) for n, text in enumerate(found, 1)]


def size_of(copies: Sequence[Source]) -> int:
    return sum(
        len(each.text) if isinstance(each, Embedded) else each.stat().st_size for each in copies
    )


def is_pipe(source: Source) -> bool:
    if isinstance(source, Embedded) or os.path.isfile(source):
        return False
    return os.path.exists(source) and not os.path.isdir(source)


def undamaged(sources: Sequence[Source], damage: Sequence[Finding]) -> list[Source]:
    damaged = {finding.file for finding in damage}
    return [source for source in sources if name_of(source) not in damaged]


def name_of(source: Source) -> str:
    """As text that can be printed, even if a path's bytes are not valid UTF-8."""
    if isinstance(source, Embedded):
        return source.name
    return str(source).encode(errors="replace").decode()


def _verify_in_one_thread(copies: Sequence[Source]) -> Verdict:
    return verify_files(copies, map_checks=map)


def _noting(chunks: Iterable[str], read: list[str]) -> Iterator[str]:
    for chunk in chunks:
        read.append(chunk)
        yield chunk
