"""Carries out the effects that touch the disk."""

from pathlib import Path

from msgspec.structs import replace

from torosnet.core.rules import SideName
from torosnet.errors import StorageError
from torosnet.side.effects import Conclude, Meet, Save, Saved
from torosnet.store import files, records
from torosnet.store.home import Home
from torosnet.store.matches import Summary
from torosnet.store.stored_match import Arrangement, StoredMatch


class Keeper:
    """With no `side`, as for a spectator, only the record is kept."""

    def __init__(
        self,
        home: Home,
        record: str | None,
        side: SideName | None = None,
        arrangement: Arrangement = Arrangement(),  # noqa: B008 - it is immutable
        *,
        listed: bool = True,
    ) -> None:
        self.arrangement = arrangement
        self.record: Path | None = None
        self.has_saved = False
        self._home, self._side, self._listed = home, side, listed
        self._shelf = records.Shelf(record or f"{home.records}/")
        self._shelf.check()
        self._is_record_chosen = record is not None
        self._match: str | None = None
        self._stored: StoredMatch | None = None
        self._written = 0

    def take_up(self, held: Summary) -> Saved:
        """Hold a stored match, and give back all that the database and its records have of it."""
        self._turn_to(held.match)
        assert self._stored
        if self.arrangement.record and not self._is_record_chosen:
            self.record = Path(self.arrangement.record)
        try:
            saved = self._stored.load()
            if newer := records.catch_up(saved.referee, self._home.copies_of(held)):
                self._stored.save(Save(saved.referee, tuple(newer)))
        except StorageError:
            self.close()
            raise
        self.has_saved = True
        return saved

    def save(self, save: Save) -> None:
        is_new = self._turn_to(save.referee.match)
        assert self._stored
        if is_new:
            chosen = str(self.record) if self._is_record_chosen else None
            self._stored.create(save, replace(self.arrangement, record=chosen), listed=self._listed)
        else:
            self._stored.save(save)
        self.has_saved = True

    def conclude(self, conclusion: Conclude) -> StorageError | None:
        """If the record cannot go where it was wanted, it goes to the data folder; say why."""
        self._turn_to(conclusion.referee.match)
        trouble = None
        if self._written != len(conclusion.referee):
            assert self.record and self._match
            # Both sides of a match may write one file, and each merges what the other wrote.
            with files.reporting(self._home.path), self._home.locked():
                try:
                    records.write(self.record, conclusion.referee)
                except StorageError as error:
                    trouble, self.record = error, self._home.record_of(self._match)
                    records.write(self.record, conclusion.referee)
            self._written = len(conclusion.referee)
        if self._stored:
            self._stored.conclude(conclusion)
            if conclusion.standing == "done":
                self._stored.release(for_good=True)
        return trouble

    def discard(self) -> None:
        if self._stored:
            self._stored.discard()
            self._stored.release(for_good=True)
            self._shelf.give_back()

    def meet(self, meeting: Meet, address: str | None) -> None:
        if not self.arrangement.against:
            self._home.players.played(meeting.opponent, address, trust=meeting.is_trusted)

    def close(self) -> None:
        if self._stored:
            self._stored.release()

    def _turn_to(self, match: str | None) -> bool:
        assert match
        if match == self._match:
            return False
        self.close()
        self._match, self._written = match, 0
        self.record = self._shelf.place_for(match)
        if self._side:
            self._stored = self._home.matches.open(match, self._side)
            self._stored.hold()
        return True
