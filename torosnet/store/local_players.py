"""The players of this computer: people, phones and bots, each with a name and a key of its own.

They are files, and not rows, so that no damage to the database can cost anyone their key. The
first player's key is `identity.key`, and its name is the remembered one. Each other player has
`players/ID.key` and `players/ID.json`.
"""

import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from torosnet.core import names
from torosnet.core.crypto import SigningKey
from torosnet.core.entries import Name
from torosnet.errors import N_, InputError, StorageError
from torosnet.store import files, json_files, preferences
from torosnet.store.player_name import usual_name

FIRST = "first"

# A file's inode, size and time of change.
_Version = tuple[int, int, int]


class _Details(Struct, frozen=True, omit_defaults=True):
    name: Name
    # For a bot, its level or its command, after "NAME=" if a party's organiser named it.
    bot: str | None = None
    hidden: bool = False


class LocalPlayer(Struct, frozen=True):
    """A `hidden` player keeps its key and its matches, but the menu does not offer it."""

    id: str
    name: str
    bot: str | None = None
    hidden: bool = False


class LocalPlayers:
    """Finds, makes, renames and hides them. Case and accents never make a second player."""

    def __init__(self, folder: Path, locked: Callable[[], AbstractContextManager[object]]) -> None:
        self._first_key, self._folder = folder / "identity.key", folder / "players"
        self._locked = locked
        # A party looks through the players for each phone, so an unchanged file is read only once.
        self._already_read: dict[str, tuple[_Version | None, _Details | None]] = {}

    @property
    def first(self) -> LocalPlayer:
        details = self._details(FIRST)
        return LocalPlayer(FIRST, usual_name(), hidden=bool(details and details.hidden))

    def all(self) -> list[LocalPlayer]:
        """The first player, if it has a name or a key yet, and then the others by name."""
        with files.reporting(self._folder):
            versions = _versions_in(self._folder)
            ids = [path.stem for path in self._folder.glob("*.key")]
            others = [self._player(id, versions.get(f"{id}.json")) for id in ids]
            has_first = self._first_key.exists() or preferences.recall("name")
        others.sort(key=lambda player: (names.identity(player.name), player.id))
        return [self.first, *others] if has_first else others

    def people(self) -> list[LocalPlayer]:
        return [player for player in self.all() if player.bot is None]

    def find(self, name: str) -> LocalPlayer | None:
        """If several stored names are the same, each is still found by its exact spelling."""
        name = names.read_name(name)
        found = [player for player in self.people() if names.same(player.name, name)]
        return min(found, key=lambda player: player.name != name, default=None)

    def named(self, name: str | None) -> LocalPlayer:
        """The person of this name, who is made on first use; or, with no name, the first player."""
        if name is None:
            return self.first
        return self._found_or_made(lambda: self.find(name), _Details(names.read_name(name)))

    def bot(self, spelling: str) -> LocalPlayer:
        return self._found_or_made(partial(self._find_bot, spelling), _Details("bot", spelling))

    def named_bot(
        self, spelling: str, name: str, last_name: Callable[[str], str | None]
    ) -> LocalPlayer:
        """The bot that was added as NAME=BOT. `last_name` gives the name that a key last had.

        If a bot of this spelling last played under this name, its key and results are this one's.
        """
        own = f"{names.identity(name)}={spelling}"
        if found := self._find_bot(own):
            return found
        copy = re.compile(rf"{re.escape(spelling)}( \d+)?")
        for key, player in self.by_key().items():
            if copy.fullmatch(player.bot or "") and names.same(last_name(key) or "", name):
                with files.reporting(self._folder):
                    return self._write(player.id, _Details("bot", own))
        return self.bot(own)

    def key_of(self, player: LocalPlayer) -> SigningKey:
        """The first player's key is made on first use."""
        path = self._first_key if player.id == FIRST else self._folder / f"{player.id}.key"
        with files.reporting(path.parent):
            if not path.exists():
                with self._locked():
                    if not path.exists():
                        _write_key(path, SigningKey())
            try:
                with path.open("rb") as file:
                    key = SigningKey(bytes.fromhex(files.as_text(file).read(1024)))
            except ValueError as error:
                raise _damaged(path) from error
        # The id is the start of the public key, so even one changed digit shows.
        if player.id != FIRST and not key.public.startswith(player.id):
            raise _damaged(path)
        return key

    def by_key(self) -> dict[str, LocalPlayer]:
        """By public key. A player whose key is damaged or not yet made is left out."""
        found = {}
        for player in self.all():
            with suppress(StorageError):
                if player.id != FIRST or self._first_key.exists():
                    found[self.key_of(player).public] = player
        return found

    def key_for(self, public: str) -> SigningKey:
        """The key of whoever has this public key, or else the first player's."""
        owner = next((each for each in self.all() if public.startswith(each.id)), self.first)
        return self.key_of(owner)

    def rename(self, player: LocalPlayer, name: str) -> LocalPlayer:
        name = names.read_name(name)
        with files.reporting(self._folder), self._locked():
            if (other := self.find(name)) and other.id != player.id:
                raise InputError(
                    "name_taken",
                    N_("{name} is another player of this computer. Choose a different name."),
                    name=other.name,
                )
            if player.id == FIRST:
                preferences.remember("name", name)
                return self.first
            return self._write(player.id, _Details(name, player.bot, player.hidden))

    def hide(self, player: LocalPlayer, *, hidden: bool) -> None:
        self._write(player.id, _Details(player.name, player.bot, hidden))

    def _find_bot(self, spelling: str) -> LocalPlayer | None:
        return next((player for player in self.all() if player.bot == spelling), None)

    def _found_or_made(self, find: Callable[[], LocalPlayer | None], new: _Details) -> LocalPlayer:
        with files.reporting(self._folder):
            if found := find():
                return found
            with self._locked():
                if found := find():
                    return found
                key = SigningKey()
                # The player exists once its key does, so the details are written first.
                player = self._write(key.public[:16], new)
                _write_key(self._folder / f"{player.id}.key", key)
                return player

    def _player(self, id: str, version: _Version | None = None) -> LocalPlayer:
        # If its details are damaged, or its name cannot be seen, it goes by its id until renamed.
        details = self._details(id, version) or _Details(id[:8])
        name = details.name if names.can_be_seen(details.name) else id[:8]
        return LocalPlayer(id, name, details.bot, details.hidden)

    def _details(self, id: str, version: _Version | None = None) -> _Details | None:
        """With no `version`, the file is always read."""
        version_read, details = self._already_read.get(id, (None, None))
        if version is None or version != version_read:
            try:
                details = json_files.read(self._folder / f"{id}.json", _Details)
            except OSError:
                return None
            self._already_read[id] = version, details
        return details

    def _write(self, id: str, details: _Details) -> LocalPlayer:
        files.make_private_folder(self._folder)
        json_files.write(self._folder / f"{id}.json", details)
        return self._player(id)


def _versions_in(folder: Path) -> dict[str, _Version]:
    """By file name. On Windows the listing holds them, so no file is opened."""
    with suppress(OSError), os.scandir(folder) as entries:
        found = {entry.name: entry.stat() for entry in entries if entry.name.endswith(".json")}
        return {name: (each.st_ino, each.st_size, each.st_mtime_ns) for name, each in found.items()}
    return {}


def _write_key(path: Path, key: SigningKey) -> None:
    files.write(path, f"{key.private.hex()}\n".encode(), mode=0o600)


def _damaged(path: Path) -> StorageError:
    return StorageError(
        "bad_identity",
        N_(
            "The key in {path} is damaged. Put back a copy from a backup, "
            "or move it away to get a new key."
        ),
        path=path,
    )
