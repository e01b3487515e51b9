"""Record files: where they go, and reading and writing them."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from torosnet.core import record
from torosnet.core.entries import Entry
from torosnet.core.referee import Referee
from torosnet.errors import N_, InputError
from torosnet.store import files, location

_CHUNK = 256 * 1024


def text_of(path: Path) -> Iterator[str]:
    """A file's text in chunks. Undecodable bytes damage only the entry that holds them."""
    try:
        with path.open("rb") as file, files.as_text(file) as text:
            while chunk := text.read(_CHUNK):
                yield chunk
    except OSError as error:
        raise unreadable(path, error.strerror) from error


def unreadable(path: Path, cause: str | None) -> InputError:
    said = N_("Cannot read {path}: {cause}. Check the name of the file.")
    return InputError("unreadable_file", said, path=path, cause=cause)


def file_name(match: str) -> str:
    """A record's file name. It is made from the match's id, never from text that a player sent."""
    return f"{match[:16]}.jsonl"


class RecordPaths:
    """The paths for `--record`: files in a folder, or FILE, then FILE-2, FILE-3 for rematches."""

    def __init__(self, place: str | os.PathLike[str]) -> None:
        self._path = Path(location.with_home(place)).absolute()
        with files.reporting(self._path):
            self.is_folder = os.fspath(place).endswith(("/", os.sep)) or self._path.is_dir()
        self._used = 0

    def check(self, *, by_trying: bool = True) -> None:
        """Raise now if the record cannot be written, rather than after a whole match.

        On Windows only trying shows that, since `os.access` there knows of no folder's permissions.
        """
        folder = self._path if self.is_folder else self._path.parent
        files.check_name(self._path)
        with files.reporting(folder):
            folder.mkdir(parents=True, exist_ok=True)
            if not os.access(self._path if self._path.exists() else folder, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            if by_trying and (self.is_folder or not self._path.exists()):
                # Its name holds the record's, so a name that the system refuses is refused here.
                trial = folder / f".{os.urandom(4).hex()}{self._path.name[-200:]}"
                trial.touch(exist_ok=False)
                trial.unlink()

    def place_for(self, match: str) -> Path:
        if self.is_folder:
            return self._path / file_name(match)
        self._used += 1
        suffix = f"-{self._used}" if self._used > 1 else ""
        return self._path.with_stem(self._path.stem + suffix)

    def give_back(self) -> None:
        """Free the last path for the next match, because no record was written to it."""
        self._used -= 1


def catch_up(referee: Referee, paths: Iterable[Path]) -> list[Entry]:
    """Add the entries that these records hold of the referee's match, and return the new ones.

    After a backup is restored, a record may be ahead of the database.
    """
    held = len(referee)
    for path in paths:
        with suppress(InputError):
            if os.path.isfile(path) and record.match_of(text_of(path)) == referee.match:
                record.read_into(referee, text_of(path))
    return referee.latest(len(referee) - held)


def write(path: Path, referee: Referee) -> Path | None:
    """Write a record, and lose no entry that the file held.

    An earlier copy of the same match is merged in. Another match's record, or a damaged one, is
    kept under a new name, which is returned.
    """
    data, kept = record.write(referee), None
    with files.reporting(path):
        is_start = path.is_file() and _is_start_of(data, path)
        if is_start and path.stat().st_size == len(data):
            return None
        if path.is_file() and not is_start:
            merged = Referee()
            for entry in referee.in_order():
                merged.add(entry, trusted=True)
            has_damage = record.read_into(merged, text_of(path))
            data = record.write(merged)
            if has_damage and any('"sig"' in chunk for chunk in text_of(path)):
                # A record that is sound by itself, but does not fit ours, is another match's.
                is_other = not record.read_into(Referee(), text_of(path))
                ending = f".old{{}}{path.suffix}" if is_other else f"{path.suffix}.damaged{{}}"
                kept = files.unused_name(path.parent, path.stem + ending)
                files.write(kept, path.read_bytes())
    files.write(path, data)
    return kept


def _is_start_of(data: bytes, path: Path) -> bool:
    return path.stat().st_size <= len(data) and data.startswith(path.read_bytes())
