"""Finds the records and the parties in what a command names: files, folders and stored matches.

`verify`, `standings` and `export` all read their arguments through this. It writes nothing.
"""

import errno
import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from torosnet.core import record
from torosnet.core.referee import Referee
from torosnet.errors import N_, InputError
from torosnet.party import stored
from torosnet.party.stored import StoredParty
from torosnet.store import location, records
from torosnet.store.party_folder import LOG_NAME, PartyFolder
from torosnet.verifier import files, receipts
from torosnet.verifier.files import Embedded, Source

if TYPE_CHECKING:
    from torosnet.store.data_dir import DataDir


class PartyLog(Struct, frozen=True):
    """A party's log, the folder or the receipt that holds it, and the records beside it."""

    name: str
    text: str
    beside: list[Source]


class Sources:
    """The records and the parties' logs that a command's arguments name.

    A file that cannot be read raises an error. If `on_error` is given, the error is passed to it
    instead.
    """

    def __init__(
        self, arguments: Sequence[str], on_error: Callable[[InputError], None] | None = None
    ) -> None:
        # The copies of each match, keyed by the match id that they claim. A copy with no readable
        # id is keyed by itself, and so is verified alone.
        self.copies: dict[object, list[Source]] = {}
        self.logs: list[PartyLog] = []
        self.receipts: list[Path] = []
        # What the folders hold besides records, receipts and logs.
        self.passed_over: list[Path] = []
        # The records that were asked for by name, and not only as part of a party.
        self.named: set[Source] = set()
        self._on_error = on_error
        self._read: dict[Path, list[Source]] = {}
        for argument in arguments:
            if os.path.isdir(argument):
                self._add_folder(Path(argument))
            elif os.path.lexists(argument):
                self.named.update(self._add_file(Path(argument)))
            elif is_match(argument) and (data_dir := data_dir_if_used()):
                referee = stored_referee(data_dir, argument)
                self.named.add(copy := Embedded(argument, record.write(referee).decode()))
                self.copies.setdefault(referee.match, []).append(copy)
            else:
                raise records.unreadable(Path(argument), os.strerror(errno.ENOENT))

    def party_of(self, log: PartyLog) -> StoredParty:
        """Read a party from its log, using every copy of its matches from any of the sources."""

        def find(match: str) -> Iterable[tuple[str, Iterable[str]]]:
            return [text for copy in self.copies.get(match, ()) for text in files.texts_of(copy)]

        return stored.read(log.text, find)

    def _add_folder(self, path: Path) -> None:
        folder, found, held = PartyFolder(path), [], len(self._read)
        try:
            paths = sorted(each for each in path.iterdir() if not each.name.startswith("."))
        except OSError as error:
            raise records.unreadable(path, error.strerror) from error
        for each in paths:
            suffix = each.suffix.lower()
            if suffix == ".jsonl" or (suffix in (".html", ".htm") and _may_be_receipt(each)):
                found += self._add_file(each)
            elif each.name != LOG_NAME:
                self.passed_over.append(each)
        if folder.has_party:
            self.logs.append(PartyLog(files.name_of(path), folder.log_text(), found))
        elif found or len(self._read) > held:
            self.named.update(found)
        else:
            said = N_("{path} holds no .jsonl file. Name the records themselves.")
            raise InputError("no_records", said, path=path)

    def _add_file(self, path: Path) -> list[Source]:
        """Add a file, and return the records in it.

        A party's receipt returns none, because its records are kept with its log in `logs`.
        """
        if path not in self._read:
            self._read[path] = []
            try:
                self._read[path] = self._records_in(path)
            except InputError as error:
                if not self._on_error:
                    raise
                self._on_error(error)
        return self._read[path]

    def _records_in(self, path: Path) -> list[Source]:
        # A pipe can be read only once, so its match is not looked for.
        match = None if files.is_pipe(path) else record.match_of(records.text_of(path))
        if match or files.is_pipe(path) or not (page := receipts.page_in(records.text_of(path))):
            self.copies.setdefault(match or path, []).append(path)
            return [path]
        self.receipts.append(path)
        log = receipts.log_in(page)
        embedded: list[Source] = list(files.embedded_in(page, path, may_be_empty=log is not None))
        for copy in embedded:
            assert isinstance(copy, Embedded)
            self.copies.setdefault(record.match_of([copy.text]) or copy, []).append(copy)
        if log is None:
            return embedded
        self.logs.append(PartyLog(files.name_of(path), log, embedded))
        return []


def stored_referee(data_dir: "DataDir", wanted: str) -> Referee:
    """A referee with every entry of a match that is stored here, from either side."""
    sides = data_dir.matches.find(wanted)
    referee, *others = (
        data_dir.matches.open(held.match, held.side).load().referee for held in sides
    )
    for other in others:
        for entry in other.in_order():
            referee.add(entry, trusted=True)
    records.catch_up(referee, {path: None for held in sides for path in data_dir.copies_of(held)})
    return referee


def data_dir_if_used() -> "DataDir | None":
    if not os.path.exists(Path(location.location(), location.DATABASE)):
        return None
    from torosnet.store.data_dir import DataDir

    return DataDir(read_only=True)


def is_match(source: str) -> bool:
    from torosnet.store.matches import LAST

    return source.lower() in LAST or bool(re.fullmatch("[0-9a-fA-F]+", source))


def _may_be_receipt(page: Path) -> bool:
    try:
        return os.path.isfile(page) and receipts.is_receipt(next(records.text_of(page), ""))
    except InputError:
        # It is reported like any other file that cannot be read.
        return True
