"""From files and stored matches to verdicts. Judging never changes what is remembered."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from torosnet.core import record
from torosnet.core.referee import Referee
from torosnet.core.rules import SideName
from torosnet.core.verdict import Finding, Verdict
from torosnet.errors import N_, InputError, StorageError
from torosnet.store import location, records
from torosnet.verifier import files as checking

if TYPE_CHECKING:
    from torosnet.store.data_dir import DataDir


class Judgement(Struct, frozen=True):
    """One match's verdict, what it was read from, and which of its keys are known here."""

    sources: tuple[str, ...]
    verdict: Verdict
    known: tuple[SideName, ...] = ()


class Verification:
    """The matches in FILE, FOLDER and MATCH arguments. Files of one match are judged together."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._data_dir = _home_if_used()
        self._stored: list[Judgement] = []
        paths: list[Path] = []
        for source in sources:
            if os.path.isdir(source):
                paths += _records_in(Path(source))
            elif self._data_dir and _is_match(source) and not os.path.lexists(source):
                self._stored.append(
                    Judgement((source,), stored_referee(self._data_dir, source).verdict())
                )
            else:
                paths.append(Path(source))
        self._groups = _by_match(paths)

    def __len__(self) -> int:
        return len(self._stored) + len(self._groups)

    @property
    def size(self) -> int:
        """How many bytes there are to read."""
        return sum(map(checking.size_of, self._groups))

    def cases(self, advance: checking.Advance = lambda _: None) -> Iterator[Judgement]:
        yield from map(self._recognised, self._stored)
        verdicts = checking.judge_each(self._groups, advance)
        for group, verdict in zip(self._groups, verdicts, strict=True):
            yield self._recognised(Judgement(tuple(map(checking.name_of, group)), verdict))

    def _recognised(self, case: Judgement) -> Judgement:
        """A record needs nothing else, so a data folder that cannot be read only knows nobody."""
        with suppress(StorageError):
            if self._data_dir:
                return _with_what_is_known(case, self._data_dir)
        return case


def _with_what_is_known(case: Judgement, data_dir: "DataDir") -> Judgement:
    known: list[SideName] = []
    findings = case.verdict.findings
    for side, player in case.verdict.players.items():
        familiarity = data_dir.players.familiarity(player)
        if familiarity == "known" or data_dir.has_key(player.key):
            known.append(side)
        elif familiarity == "changed":
            findings += (Finding("changed_key", side, player.key),)
    return Judgement(case.sources, replace(case.verdict, findings=findings), tuple(known))


def stored_referee(data_dir: "DataDir", wanted: str) -> Referee:
    """All that this installation holds of a match, from either side."""
    sides = data_dir.matches.find(wanted)
    referee, *others = (
        data_dir.matches.open(held.match, held.side).load().referee for held in sides
    )
    for other in others:
        for entry in other.in_order():
            referee.add(entry, trusted=True)
    records.catch_up(referee, {path: None for held in sides for path in data_dir.copies_of(held)})
    return referee


def _home_if_used() -> "DataDir | None":
    if not os.path.exists(Path(location.location(), location.DATABASE)):
        return None
    from torosnet.store.data_dir import DataDir

    return DataDir(read_only=True)


def _is_match(source: str) -> bool:
    from torosnet.store.matches import LAST

    return source.lower() in LAST or bool(re.fullmatch("[0-9a-fA-F]+", source))


def _records_in(directory: Path) -> list[Path]:
    if found := sorted(directory.glob("*.jsonl")):
        return found
    raise InputError(
        "no_records",
        N_("{path} holds no .jsonl file. Name the records themselves."),
        path=directory,
    )


def _by_match(paths: list[Path]) -> list[list[Path]]:
    groups: dict[object, list[Path]] = {}
    for path in dict.fromkeys(paths):
        # A pipe can be read only once, so it stands alone.
        match = None if checking.is_pipe(path) else record.match_of(records.text_of(path))
        groups.setdefault(match or path, []).append(path)
    return list(groups.values())
