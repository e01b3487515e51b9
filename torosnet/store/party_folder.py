"""A party's folder: its log, and a record for each match."""

import os
from collections.abc import Iterable
from pathlib import Path

from torosnet.party import stored
from torosnet.store import records

LOG_NAME = "party.log"
# A league of 128 writes a tenth of this.
_MAX_LOG_CHARACTERS = 100_000_000


class PartyFolder:
    """Reads it, on any computer. `Parties` writes those of this computer."""

    def __init__(self, path: Path) -> None:
        self.path, self.log_path = path, path / LOG_NAME

    @property
    def has_party(self) -> bool:
        return os.path.isfile(self.log_path)

    def record_path(self, match: str) -> Path:
        return self.path / records.file_name(match)

    def log_text(self) -> str:
        """Of a large file whose first line is not a party's, only the start is read."""
        chunks, size = [], 0
        for chunk in records.text_of(self.log_path):
            chunks.append(chunk)
            size += len(chunk)
            is_junk = len(chunks) == 2 and not _starts_a_party(chunks[0])
            if is_junk or size > _MAX_LOG_CHARACTERS:
                break
        return "".join(chunks)

    def find_record(self, match: str) -> list[tuple[str, Iterable[str]]]:
        return [(records.file_name(match), records.text_of(self.record_path(match)))]


def _starts_a_party(text: str) -> bool:
    return stored.read_log(text.lstrip().partition("\n")[0]).party is not None
