"""Record files: where they go, and reading and writing them."""

import errno
import os
from collections.abc import Iterator
from pathlib import Path

from torosnet.core import record
from torosnet.core.referee import Referee
from torosnet.errors import N_, InputError
from torosnet.store import files

_CHUNK = 256 * 1024


def text_of(path: Path) -> Iterator[str]:
    """A file's text, a chunk at a time. Bytes that are no text break the entry that holds them."""
    try:
        with path.open("rb") as file, files.as_text(file) as text:
            while chunk := text.read(_CHUNK):
                yield chunk
    except OSError as error:
        raise InputError(
            "unreadable_file",
            N_("Cannot read {path}: {cause}. Check the name of the file."),
            path=path,
            cause=error.strerror,
        ) from error


class Shelf:
    """Where a sitting's records go: a folder, or one file and then FILE-2, FILE-3 for rematches."""

    def __init__(self, place: str | os.PathLike[str]) -> None:
        self._path = Path(os.path.expanduser(place)).absolute()
        with files.reporting(self._path):
            self._is_folder = os.fspath(place).endswith(("/", os.sep)) or self._path.is_dir()
        self._used = 0

    def check(self) -> None:
        """Fail now, rather than after a whole match."""
        folder = self._path if self._is_folder else self._path.parent
        with files.reporting(folder):
            if any("\ud800" <= letter <= "\udfff" for letter in str(self._path)):
                raise OSError(errno.EILSEQ, os.strerror(errno.EILSEQ))
            folder.mkdir(parents=True, exist_ok=True)
            if not os.access(self._path if self._path.exists() else folder, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    def place_for(self, match: str) -> Path:
        """Names come from the match's id, never from a player."""
        if self._is_folder:
            return self._path / f"{match[:16]}.jsonl"
        self._used += 1
        suffix = f"-{self._used}" if self._used > 1 else ""
        return self._path.with_stem(self._path.stem + suffix)

    def give_back(self) -> None:
        """The last place was not needed after all."""
        self._used -= 1


def write(path: Path, referee: Referee) -> None:
    """A longer copy of the same match, as a player in the same folder may have written, stays."""
    data = record.write(referee)
    with files.reporting(path):
        if path.is_file() and path.stat().st_size > len(data):
            with path.open("rb") as earlier:
                if earlier.read(len(data)) == data:
                    return
    files.write(path, data)
