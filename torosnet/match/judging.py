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
from torosnet.match import checking
from torosnet.store import folder, records

if TYPE_CHECKING:
    from torosnet.store.home import Home


class Case(Struct, frozen=True):
    """One match's verdict, what it was read from, and which of its keys are known here."""

    sources: tuple[str, ...]
    verdict: Verdict
    known: tuple[SideName, ...] = ()


class Docket:
    """The matches in FILE, FOLDER and MATCH arguments. Files of one match are judged together."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._home = _home_if_used()
        self._stored: list[Case] = []
        paths: list[Path] = []
        for source in sources:
            if os.path.isdir(source):
                paths += _records_in(Path(source))
            elif self._home and _is_match(source) and not os.path.lexists(source):
                self._stored.append(Case((source,), stored_referee(self._home, source).verdict()))
            else:
                paths.append(Path(source))
        self._groups = _by_match(paths)

    def __len__(self) -> int:
        return len(self._stored) + len(self._groups)

    @property
    def size(self) -> int:
        """How many bytes there are to read."""
        return sum(map(checking.size_of, self._groups))

    def cases(self, advance: checking.Advance = lambda _: None) -> Iterator[Case]:
        yield from map(self._recognised, self._stored)
        verdicts = checking.judge_each(self._groups, advance)
        for group, verdict in zip(self._groups, verdicts, strict=True):
            yield self._recognised(Case(tuple(map(checking.name_of, group)), verdict))

    def _recognised(self, case: Case) -> Case:
        """A record needs nothing else, so a data folder that cannot be read only knows nobody."""
        with suppress(StorageError):
            if self._home:
                return _with_what_is_known(case, self._home)
        return case


def _with_what_is_known(case: Case, home: "Home") -> Case:
    known: list[SideName] = []
    findings = case.verdict.findings
    for side, player in case.verdict.players.items():
        familiarity = home.players.familiarity(player)
        if familiarity == "known" or home.has_key(player.key):
            known.append(side)
        elif familiarity == "changed":
            findings += (Finding("changed_key", side, player.key),)
    return Case(case.sources, replace(case.verdict, findings=findings), tuple(known))


def stored_referee(home: "Home", wanted: str) -> Referee:
    """All that this installation holds of a match, from either side."""
    sides = home.matches.find(wanted)
    referee, *others = (home.matches.open(held.match, held.side).load().referee for held in sides)
    for other in others:
        for entry in other.in_order():
            referee.add(entry, trusted=True)
    records.catch_up(referee, {path: None for held in sides for path in home.copies_of(held)})
    return referee


def _home_if_used() -> "Home | None":
    if not os.path.exists(Path(folder.location(), folder.DATABASE)):
        return None
    from torosnet.store.home import Home

    return Home(read_only=True)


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
