"""The parties that this computer has run: which is the latest, and two copies of each.

One copy is the party's folder, which anyone can check. The other is in the database. Every line and
record is signed, so whichever copy is sound can be trusted, and puts the other right.
"""

import itertools
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from torosnet.core import record
from torosnet.core.referee import Referee
from torosnet.core.verdict import Verdict
from torosnet.errors import N_, InputError, StorageError, TorosnetError
from torosnet.party import log, stored
from torosnet.party.actions import Door
from torosnet.party.past import Past
from torosnet.party.state import Pairing, Party
from torosnet.party.stored import StoredParty
from torosnet.store import database, files, records
from torosnet.store.data_dir import DataDir
from torosnet.store.entries_and_secrets import Port
from torosnet.store.party_folder import LOG_NAME, PartyFolder

# To mend a longer line of a log would take too long.
_LONGEST_LINE = 8 * 1024

_MATCH_IN_A_LINE = re.compile(r'"match":"([0-9a-f]{64})"')

_RESTORED = N_(
    "Part of the party's folder {path} was damaged or missing. It has been put back from another "
    "copy on this computer, and nothing is lost."
)
_LOG_LOST = N_(
    "The log of the party in {path} is damaged or missing, and there is no other copy. Put it back "
    "from a backup, or begin another party with: torosnet party --new"
)
_LINES_LOST = N_(
    "The party's log was damaged at line {line}, and there is no other copy, so the party goes on "
    "from there. That blames nobody. The damaged log is kept as {path}."
)
_END_LOST = N_(
    "The end of the party's log is missing, and there is no other copy, so the party goes on from "
    "an earlier moment. That blames nobody. Later records, now kept as .old files: {count}."
)
_RECORD_LOST = N_(
    "The record of {host} against {guest} is damaged, and there is no other copy, so that match "
    "counts for nobody at this party. That blames nobody."
)
_OTHER_KEY = N_(
    "The party in {path} was run with another key. Put back identity.key from a backup, or begin "
    "another party with: torosnet party --new"
)


class AddedBot(Struct, frozen=True):
    """A bot's spelling, and the folder in which its command runs."""

    spelling: str
    folder: str | None = None


class PartyMemory(Struct, frozen=True, omit_defaults=True):
    """What is remembered from one run of `torosnet party` to the next.

    The addresses outlast a party, so that next week's has the same QR code.
    """

    port: Port | None = None
    web_port: Port | None = None
    tokens: dict[str, str] = {}
    last_champions: tuple[str, ...] = ()
    door: Door = "open"
    # Whether the organiser plays at this computer's keyboard.
    plays_here: bool = False
    # The rest is about the latest party. `folder` is None once its end has been shown.
    party: str | None = None
    folder: str | None = None
    # The folder that the organiser chose with --record.
    record: str | None = None
    # Where the data folder was, so that a copy of it can tell that it is one.
    home: str | None = None
    code: str | None = None
    bind: str | None = None
    wanted: int | None = None
    # The limit of --minutes, and the seconds of it that have been played.
    minutes: int | None = None
    played: float = 0.0
    # The seconds that the organiser has added to the heat that is under way.
    added: float = 0.0
    bots: dict[str, AddedBot] = {}


class Restored(Struct, frozen=True):
    """A party whose two copies are now sound and equal, and what must be said about it."""

    stored: StoredParty
    notices: list[TorosnetError]


class Parties:
    """Writes and restores them. A record is always written before the line that rests on it."""

    def __init__(self, data_dir: DataDir) -> None:
        self._data_dir = data_dir

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep a second party from running on this data folder."""
        files.make_private_folder(self._data_dir.path)
        if not (lock := files.try_lock(self._data_dir.path / "party.lock")):
            said = N_("A party is running in another window. Use that one, or close it first.")
            raise InputError("party_in_use", said)
        try:
            yield
        finally:
            lock.release()

    def recall(self) -> PartyMemory | None:
        """None if there has been no party here, or if what was remembered is lost."""
        return self._data_dir.items.get("party", "latest", PartyMemory)

    def remember(self, memory: PartyMemory) -> None:
        if memory != self.recall():
            self._data_dir.items.put("party", "latest", memory)

    def past(self) -> Past:
        return self._data_dir.items.get("party", "past", Past) or Past()

    def remember_past(self, past: Past) -> None:
        self._data_dir.items.put("party", "past", past)

    def folders(self) -> dict[str, PartyFolder]:
        """By the party's id. A folder that was emptied and used again is its latest party's."""
        owners = {path: id for id, path in self._data_dir.items.all("party folder", str).items()}
        return {id: PartyFolder(self._data_dir.path / path) for path, id in owners.items()}

    def newest_folder(self) -> PartyFolder | None:
        logs = self._data_dir.path.glob(f"parties/*/{LOG_NAME}")
        newest = max(logs, key=lambda path: path.stat().st_mtime, default=None)
        return PartyFolder(newest.parent) if newest else None

    def free_folder(self, chosen: str | None, day: str) -> PartyFolder:
        """A folder holds one party, so the next goes into DIR-2, and then DIR-3."""
        path = self._data_dir.path / (chosen or f"parties/{day}")
        folders = (PartyFolder(Path(f"{path}-{n}") if n > 1 else path) for n in itertools.count(1))
        folder = next(each for each in folders if not each.has_party)
        records.RecordPaths(f"{folder.path}/").check()
        return folder

    def add(
        self, party: str, folder: PartyFolder, lines: bytes, ended: Iterable[Referee] = ()
    ) -> None:
        """Add these lines to the log, with the records of the matches that they end."""
        texts, verdicts = {}, []
        for referee in ended:
            assert referee.match
            records.write(folder.record_path(referee.match), referee)
            texts[referee.match] = record.write(referee).decode()
            verdicts.append((referee.verdict(), texts[referee.match]))
        if folder.has_party:
            files.append(folder.log_path, lines)
        else:
            files.write(folder.log_path, lines)
            self._note(party, folder)
        self._copy(party, lines.decode(), texts)
        self._keep_verdicts(verdicts)

    def check(self, party: str, folder: PartyFolder) -> list[TorosnetError]:
        """Restore the party if its two copies differ, and give what must be said about that."""
        lines = self._copy_of_log(party)
        copies = {match: self._copy_of_record(match) for match in _MATCH_IN_A_LINE.findall(lines)}
        is_whole = _text_of(folder.log_path) == lines and all(
            text in ("", _text_of(folder.record_path(match))) for match, text in copies.items()
        )
        return [] if is_whole else self.restore(self.read(party, folder), folder).notices

    def read(self, party: str | None, folder: PartyFolder) -> StoredParty:
        """The log, from the copy that goes furthest. With no id, it is the folder's party."""
        text = folder.log_text() if folder.has_party else ""
        # Two copies that agree have not been damaged since they were signed.
        is_trusted = bool(party) and self._copy_of_log(party or "") == text
        copies = [stored.read_log(text, is_trusted=is_trusted)]
        party = party or copies[0].end_of_log.party_id
        if (other := self._copy_of_log(party)) != text:
            copies.append(stored.read_log(other))
        ours = [each for each in copies if each.party and each.party.id == party]
        best = max(ours, key=_reach, default=StoredParty())
        # Lines that were never copied, such as an earlier release's, exist only in the folder.
        if sum(bool(line.strip()) for line in text.split("\n")) > len(best.sound_lines):
            mended = _mended(folder, copies[0])
            if mended.party and party in ("", mended.party.id):
                best = max(best, mended, key=_reach)
        if not best.party:
            raise StorageError("damaged_party", _LOG_LOST, path=folder.path)
        key = best.party.opened.key
        if self._data_dir.local_players.key_for(key).public != key:
            raise InputError("other_identity", _OTHER_KEY, path=folder.path)
        return best

    def restore(
        self, found: StoredParty, folder: PartyFolder, original: PartyFolder | None = None
    ) -> Restored:
        """Make both copies sound. With an `original`, that is only read, and `folder` is written.

        What no copy holds any more is taken out of the log, so that the party still has a table.
        """
        assert found.party
        source, notices = original or folder, list[TorosnetError]()
        text = source.log_text() if source.has_party else ""
        sound_lines = [line.strip() for line in found.sound_lines]
        was_damaged = sound_lines != list(map(str.strip, text.split("\n")))[: len(sound_lines)]
        if found.has_damage or (was_damaged and _is_another_log(text, found)):
            kept = files.unused_name(folder.path, f"{LOG_NAME}.damaged{{}}")
            files.write(kept, text.encode())
        if found.has_damage:
            line = len(sound_lines) + 1
            notices.append(StorageError("damaged_party", _LINES_LOST, line=line, path=kept))

        if not original and (count := _set_aside_unlogged(found.party, folder)):
            notices.append(StorageError("damaged_party", _END_LOST, count=count))
        was_damaged |= self._restore_records(found, source, folder)
        if lost := [each for each in found.unproved if isinstance(each.end, log.Decided)]:
            sound_lines = stored.with_void(
                found, {each.number for each in lost}, self._data_dir.key
            )
            for pairing in lost:
                host, guest = (found.party.player(each).called for each in pairing.keys.values())
                notices.append(StorageError("damaged_party", _RECORD_LOST, host=host, guest=guest))

        sound = "".join(f"{line}\n" for line in sound_lines)
        if sound != text or original:
            files.write(folder.log_path, sound.encode())
        if sound != self._copy_of_log(found.party.id):
            self._copy(found.party.id, sound, {}, is_whole_log=True)
        self._note(found.party.id, folder)
        if was_damaged and not notices:
            notices.append(StorageError("party_restored", _RESTORED, path=source.path))
        return Restored(
            stored.read(sound, folder.find_record) if found.unproved else found, notices
        )

    def _restore_records(self, found: StoredParty, source: PartyFolder, to: PartyFolder) -> bool:
        """Give each ended pairing its verdict, and say whether the folder lacked any entry."""
        party, was_damaged = found.party, False
        assert party

        def in_both_copies(match: str) -> list[tuple[str, Iterable[str]]]:
            texts = (_text_of(source.record_path(match)), self._copy_of_record(match))
            return [(match, [text]) for text in dict.fromkeys(texts) if text]

        def anywhere(match: str) -> list[tuple[str, Iterable[str]]]:
            return [*in_both_copies(match), *((match, [text]) for text in self._played_here(match))]

        unknown = [each for each in party.ended if not self._recall_verdict(each, to)]
        stored.judge(found, unknown, in_both_copies)
        in_doubt: list[Pairing] = found.unproved
        stored.judge(found, in_doubt, anywhere)
        copies = {}
        for pairing in unknown:
            if not (match := pairing.match):
                continue
            text = _text_of(to.record_path(match))
            if pairing not in in_doubt and text == self._copy_of_record(match):
                continue
            find = anywhere if pairing in in_doubt else in_both_copies
            if (referee := stored.referee_of(party, pairing, find)).match:
                copies[match] = record.write(referee).decode()
                if copies[match] != text:
                    was_damaged |= copies[match] != _text_of(source.record_path(match))
                    records.write(to.record_path(match), referee)
        self._copy(party.id, "", copies)
        proved = (each.verdict for each in unknown if each.verdict and each.is_proved)
        self._keep_verdicts([(each, self._copy_of_record(each.match or "")) for each in proved])
        return was_damaged

    def _keep_verdicts(self, verdicts: list[tuple[Verdict, str]]) -> None:
        """Each is given with the text of its record."""
        written = (
            (each.match, msgspec.json.encode(each).decode(), text) for each, text in verdicts
        )
        rows = [(match, verdict, _checksum(text, verdict)) for match, verdict, text in written]
        with database.reporting(self._data_dir.database_path), self._data_dir.connection as db:
            db.executemany("REPLACE INTO party_verdicts VALUES (?, ?, ?)", rows)

    def _recall_verdict(self, pairing: Pairing, folder: PartyFolder) -> bool:
        """Give the pairing its verdict, if neither copy of its record has changed since then."""
        if not (match := pairing.match) or not isinstance(pairing.end, log.Decided):
            return False
        text = self._copy_of_record(match)
        with suppress(OSError, StorageError, InputError, msgspec.DecodeError):
            kept = self._text(
                "SELECT checksum || verdict FROM party_verdicts WHERE match = ?", match
            )
            checksum, verdict = kept[:8], kept[8:]
            path = folder.record_path(match)
            is_same = (
                path.stat().st_size == len(data := text.encode()) and path.read_bytes() == data
            )
            if is_same and checksum == _checksum(text, verdict):
                pairing.verdict = msgspec.json.decode(verdict, type=Verdict)
                return pairing.is_proved
        return False

    def _played_here(self, match: str) -> Iterator[str]:
        """The copies that the party's own phones and bots have of a match."""
        yield _text_of(self._data_dir.record_of(match))
        matches = self._data_dir.matches
        with suppress(InputError, StorageError):
            for side in matches.find(match):
                yield record.write(matches.open(match, side.side).load().referee).decode()

    def _note(self, party: str, folder: PartyFolder) -> None:
        items, path = self._data_dir.items, self._data_dir.to_store(folder.path)
        if items.get("party folder", party, str) != path:
            items.put("party folder", party, path)

    def _copy(
        self, party: str, lines: str, texts: dict[str, str], *, is_whole_log: bool = False
    ) -> None:
        with database.reporting(self._data_dir.database_path), self._data_dir.connection as db:
            if is_whole_log:
                db.execute("DELETE FROM party_lines WHERE party = ?", (party,))
            if lines:
                db.execute("INSERT INTO party_lines VALUES (?, ?)", (party, lines))
            db.executemany("REPLACE INTO party_records VALUES (?, ?)", texts.items())

    def _copy_of_log(self, party: str) -> str:
        return self._text("SELECT lines FROM party_lines WHERE party = ? ORDER BY rowid", party)

    def _copy_of_record(self, match: str) -> str:
        return self._text("SELECT record FROM party_records WHERE match = ?", match)

    def _text(self, query: str, value: str) -> str:
        with database.reporting(self._data_dir.database_path):
            rows = self._data_dir.connection.execute(query, (value,))
            return "".join(str(text) for (text,) in rows)


def _checksum(text: str, verdict: str) -> str:
    return f"{zlib.crc32((text + verdict).encode()):08x}"


def _set_aside_unlogged(party: Party, folder: PartyFolder) -> int:
    """Rename the records of this party that its log knows nothing of, and say how many."""
    logged = {folder.record_path(each.match) for each in party.pairings.values() if each.match}
    unlogged = []
    for path in set(folder.path.glob("*.jsonl")) - logged:
        record.read_into(referee := Referee(), [_text_of(path)])
        is_ours = referee.offer and (referee.offer.ext or {}).get("party") == party.id
        # A crash can come between a record and the lines that begin and end its match.
        if is_ours and not any(party.is_match_for(each, referee) for each in party.open.values()):
            unlogged.append(path)
    for path in unlogged:
        with files.reporting(path):
            path.rename(files.unused_name(folder.path, f"{path.name}.old{{}}"))
    return len(unlogged)


def _is_another_log(text: str, found: StoredParty) -> bool:
    other = stored.read_log(text.lstrip().partition("\n")[0]).end_of_log.party_id
    return other not in ("", found.end_of_log.party_id)


def _reach(found: StoredParty) -> tuple[int, bool]:
    return len(found.sound_lines), not found.has_damage


def _mended(folder: PartyFolder, found: StoredParty) -> StoredParty:
    """The log with its first damaged line put right, if only one bit of that line has changed."""
    sound = "".join(f"{line}\n" for line in found.sound_lines)
    with files.reporting(folder.log_path), folder.log_path.open("rb") as file:
        file.seek(len(sound.encode()))
        # The damage may have made a line end, or taken one away, so two lines are tried.
        damaged = file.readline(_LONGEST_LINE) + file.readline(_LONGEST_LINE)
        for candidate in files.with_a_bit_flipped(damaged):
            line, is_ended, _rest = candidate.partition(b"\n")
            is_changed = not damaged.startswith(line + is_ended)
            if is_changed and found.end_of_log.could_take(line):
                return stored.read_log(sound + (candidate + file.read()).decode(errors="replace"))
    return found


def _text_of(path: Path) -> str:
    if os.path.isfile(path) and path.stat().st_size <= record.MAX_RECORD_BYTES:
        with suppress(InputError):
            return "".join(records.text_of(path))
    return ""
