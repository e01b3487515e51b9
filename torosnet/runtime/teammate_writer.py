"""A teammate's way to the disk: each match's record, and its result in their own history."""

from torosnet.core.verdict import Player
from torosnet.engine import effects
from torosnet.engine.teammate import ConcludeAsMember
from torosnet.errors import StorageError
from torosnet.runtime.writers import MatchWriter
from torosnet.store import files
from torosnet.store.data_dir import DataDir
from torosnet.store.entries_and_secrets import StoredOptions


class TeammateWriter(MatchWriter):
    """`key` is the teammate's own."""

    def __init__(self, data_dir: DataDir, record: str | None, key: str) -> None:
        super().__init__(data_dir, record)
        self._key = key

    def write(self, effect: effects.Write, peer_address: str | None) -> StorageError | None:
        trouble = super().write(effect, peer_address)
        if isinstance(effect, ConcludeAsMember):
            try:
                self._keep(effect)
            except StorageError as error:
                # The record is written, so the teammate can still be shown the result.
                return error
        return trouble

    def _keep(self, end: ConcludeAsMember) -> None:
        data_dir, match, captain = self._data_dir, end.verdict.match, end.referee.players[end.side]
        assert match
        data_dir.members.add(match, captain.key, [Player(end.name, self._key)])
        if captain.key in data_dir.local_players.by_key():
            # The captain plays from this folder too, and has stored the match.
            return
        stored = data_dir.matches.open(match, end.side)
        with files.reporting(data_dir.path), data_dir.locked():
            if stored.exists:
                held = stored.load().referee
                newer = tuple(each for each in end.referee.in_order() if each.hash not in held)
                stored.save(effects.Save(end.referee, newer))
            else:
                whole = effects.Save(end.referee, tuple(end.referee.in_order()))
                stored.create(whole, StoredOptions(), listed=True, standing="done")
            stored.conclude(end)
