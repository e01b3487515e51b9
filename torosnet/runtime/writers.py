"""Carries out the effects that touch the disk: for a match, and for practice."""

from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from torosnet.core.rules import SideName
from torosnet.engine import effects
from torosnet.engine.effects import Conclude, Save, SavedMatch
from torosnet.engine.practice_log import PracticeLog
from torosnet.errors import StorageError, TorosnetError
from torosnet.events import MatchOver
from torosnet.store import files, records
from torosnet.store.data_dir import DataDir
from torosnet.store.entries_and_secrets import StoredMatch, StoredOptions, WebState
from torosnet.store.matches import MatchSummary

Event = TypeVar("Event", bound=Struct)


class Writer:
    """A driver's way to the disk. This one is for a machine that stores nothing."""

    # Whether there is anything on the disk to go on with later.
    has_saved = False

    def write(self, effect: effects.Write, peer_address: str | None) -> TorosnetError | None:
        """An error is raised if play must stop, and is returned if it can go on."""
        raise NotImplementedError(effect)

    def locate(self, event: Event) -> Event:
        """The event with its paths filled in, since a machine knows none."""
        return event

    def close(self) -> None:
        pass


class Forgetter(Writer):
    """Drops every write, for a match that is to leave no trace."""

    def write(self, effect: effects.Write, peer_address: str | None) -> None:
        pass


class PracticeWriter(Writer):
    """Keeps the practice of the player with this key."""

    def __init__(self, data_dir: DataDir, key: str) -> None:
        self._data_dir, self._id = data_dir, key[:16]

    def load(self) -> PracticeLog:
        return self._data_dir.items.get("practice", self._id, PracticeLog) or PracticeLog()

    def write(self, effect: effects.Write, peer_address: str | None) -> StorageError | None:
        assert isinstance(effect, effects.SavePractice)
        try:
            with files.reporting(self._data_dir.path), self._data_dir.locked():
                self._data_dir.items.put("practice", self._id, self.load().merged(effect.log))
        except StorageError as error:
            return error
        return None


class MatchWriter(Writer):
    """Saves a session's matches, and writes their records. With no `side`, only the records."""

    def __init__(
        self,
        data_dir: DataDir,
        record: str | None,
        side: SideName | None = None,
        stored_options: StoredOptions = StoredOptions(),  # noqa: B008 - it is immutable
        *,
        listed: bool = True,
    ) -> None:
        self.stored_options = stored_options
        self.record: Path | None = None
        self._data_dir, self.side, self._listed = data_dir, side, listed
        self._record_paths = records.RecordPaths(record or f"{data_dir.records}/")
        self._record_paths.check(by_trying=record is not None)
        self._is_record_chosen = record is not None
        self._match: str | None = None
        self._stored: StoredMatch | None = None
        self._written = 0

    def load(self, stored: MatchSummary) -> SavedMatch:
        """Hold a stored match, and give back all that the database and its records have of it."""
        self._turn_to(stored.match)
        assert self._stored
        if self.stored_options.record and not self._is_record_chosen:
            self.record = self._data_dir.path / self.stored_options.record
        saved = self._stored.load()
        if newer := records.catch_up(saved.referee, self._data_dir.copies_of(stored)):
            self._stored.save(Save(saved.referee, tuple(newer)))
        if self.side == stored.side and self.stored_options.bind != stored.stored_options.bind:
            self._stored.save_options(self.stored_options)
        self.has_saved = True
        return saved

    def write(self, effect: effects.Write, peer_address: str | None) -> StorageError | None:
        match effect:
            case Save():
                self._save(effect)
            case Conclude():
                return self._conclude(effect)
            case effects.Discard():
                self._discard()
            case effects.RememberOpponent(opponent, is_trusted):
                # At a party the organiser chooses the names, and holds the keys of the phones.
                if not (self.stored_options.against or self.stored_options.pairing):
                    self._data_dir.known_players.played(opponent, peer_address, trust=is_trusted)
            case _:
                raise NotImplementedError(effect)
        return None

    def locate(self, event: Event) -> Event:
        return replace(event, record=str(self.record)) if isinstance(event, MatchOver) else event

    def keep_web_state(self, state: WebState) -> None:
        """Store it with the match in play, if there is one, and with every later one."""
        self.stored_options = replace(self.stored_options, web=state)
        if self._stored:
            self._stored.save_options(self.stored_options)

    def close(self) -> None:
        if self._stored:
            self._stored.release()

    def _save(self, save: Save) -> None:
        is_new = self._turn_to(save.referee.match)
        assert self._stored and self.record
        if is_new:
            chosen = self._data_dir.to_store(self.record) if self._is_record_chosen else None
            self.stored_options = replace(self.stored_options, record=chosen)
            self._stored.create(save, self.stored_options, listed=self._listed)
        else:
            self._stored.save(save)
        self.has_saved = True

    def _conclude(self, conclusion: Conclude) -> StorageError | None:
        """If the record cannot go where it was wanted, it goes to the data folder; say why."""
        self._turn_to(conclusion.referee.match)
        trouble = None
        if self._written != len(conclusion.referee):
            assert self.record and self._match
            # Both sides of a match may write one file, and each merges what the other wrote.
            with files.reporting(self._data_dir.path), self._data_dir.locked():
                try:
                    records.write(self.record, conclusion.referee)
                except StorageError as error:
                    trouble, self.record = error, self._data_dir.record_of(self._match)
                    records.write(self.record, conclusion.referee)
            self._written = len(conclusion.referee)
        if self._stored:
            self._stored.conclude(conclusion)
            if conclusion.standing == "done":
                self._stored.release(for_good=True)
        return trouble

    def _discard(self) -> None:
        if self._stored:
            self._stored.discard()
            self._stored.release(for_good=True)
            self._record_paths.give_back()
            self._stored = self._match = None

    def _turn_to(self, match: str | None) -> bool:
        assert match
        if match == self._match:
            return False
        self.close()
        self._match, self._written = match, 0
        self.record = self._record_paths.place_for(match)
        if self.side:
            self._stored = self._data_dir.matches.open(match, self.side)
            self._stored.hold()
        return True
