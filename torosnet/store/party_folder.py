"""A party's folder: its log, and a record for each match."""

import os
from collections.abc import Iterable
from pathlib import Path

from torosnet.core.referee import Referee
from torosnet.errors import N_, StorageError
from torosnet.party import stored
from torosnet.party.stored import StoredParty
from torosnet.store import files, records

LOG_NAME = "party.log"
# A league of 128 writes a tenth of this.
_MAX_LOG_CHARACTERS = 100_000_000


class PartyFolder:
    """Reads and writes it. A record is always written before the line that rests on it."""

    def __init__(self, path: Path) -> None:
        self.path, self.log_path = path, path / LOG_NAME

    @property
    def has_party(self) -> bool:
        return os.path.isfile(self.log_path)

    def record_path(self, match: str) -> Path:
        return self.path / records.file_name(match)

    def load(self) -> StoredParty:
        return stored.read(self.log_text(), self.find_record)

    def log_text(self) -> str:
        chunks, size = [], 0
        for chunk in records.text_of(self.log_path):
            chunks.append(chunk)
            if (size := size + len(chunk)) > _MAX_LOG_CHARACTERS:
                break
        return "".join(chunks)

    def find_record(self, match: str) -> list[tuple[str, Iterable[str]]]:
        return [(records.file_name(match), records.text_of(self.record_path(match)))]

    def keep_sound_lines(self, found: StoredParty) -> StorageError | None:
        """Make the log fit to be added to. A damaged one is kept beside it, and reported."""
        trouble = None
        if found.has_damage:
            kept = files.unused_name(self.path, f"{LOG_NAME}.damaged{{}}")
            with files.reporting(self.log_path):
                files.write(kept, self.log_path.read_bytes())
            said = N_(
                "The party's log was damaged at line {line}, so the party goes on from there. "
                "The damaged log is kept as {path}."
            )
            trouble = StorageError(
                "damaged_party", said, line=len(found.sound_lines) + 1, path=kept
            )
        files.write(self.log_path, "".join(f"{line}\n" for line in found.sound_lines).encode())
        return trouble

    def append(self, lines: Iterable[bytes]) -> None:
        with files.reporting(self.log_path), self.log_path.open("ab") as file:
            file.write(b"".join(lines))
            file.flush()
            os.fsync(file.fileno())

    def write_record(self, referee: Referee) -> None:
        assert referee.match
        records.write(self.record_path(referee.match), referee)
