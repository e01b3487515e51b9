"""The players of this computer: people, phones and bots, each with a name and a key of its own.

Keys are files, and not rows, so that no damage to the database can cost anyone their key. The first
player's key is `identity.key`, and its name is the remembered one. Each other player's key is
`players/ID.key`, where ID is the start of the public key.
"""

import getpass
import hashlib
import io
import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import lru_cache, partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from torosnet.core import names
from torosnet.core.crypto import SigningKey
from torosnet.core.entries import MAX_NAME, Name
from torosnet.errors import N_, InputError, StorageError
from torosnet.store import files, preferences
from torosnet.store.items import Items

FIRST = "first"


class _Details(Struct, frozen=True, omit_defaults=True):
    name: Name
    # For a bot, its level or its command, after "NAME=" if a party's organiser named it.
    bot: str | None = None
    hidden: bool = False
    # The first player's public key, by which damage to `identity.key` is noticed.
    key: str | None = None


class LocalPlayer(Struct, frozen=True):
    """A `hidden` player keeps its key and its matches, but the menu does not offer it."""

    id: str
    name: str
    bot: str | None = None
    hidden: bool = False


class LocalPlayers:
    """Finds, makes, renames and hides them. Case and accents never make a second player."""

    def __init__(
        self,
        folder: Path,
        items: Items,
        locked: Callable[[], AbstractContextManager[object]],
        *,
        read_only: bool,
    ) -> None:
        self._first_key, self._folder = folder / "identity.key", folder / "players"
        self._items, self._locked, self._read_only = items, locked, read_only

    @property
    def first(self) -> LocalPlayer:
        return LocalPlayer(FIRST, usual_name(), hidden=self._details(FIRST).hidden)

    def all(self) -> list[LocalPlayer]:
        """The first player, if it has a name or a key yet, and then the others by name."""
        details = self._items.all("player", _Details)
        with files.reporting(self._folder):
            files_there = os.listdir(self._folder) if self._folder.is_dir() else []  # noqa: PTH208
            ids = [name.removesuffix(".key") for name in files_there if name.endswith(".key")]
            has_first = self._first_key.exists() or preferences.recall("name")
        others = [_player(id, details.get(id)) for id in ids]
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
                return self._change(player.id, bot=own)
        return self.bot(own)

    def key_of(self, player: LocalPlayer) -> SigningKey:
        """The first player's key is made on first use."""
        return self._key(player.id)

    def key_for(self, public: str) -> SigningKey:
        """The key of whoever has this public key, or else the first player's."""
        with files.reporting(self._folder):
            is_another = self._path_of(public[:16]).exists()
        return self._key(public[:16] if is_another else FIRST, public)

    def holds(self, public: str) -> bool:
        """Whether the private key for this public key is here, and is sound."""
        with suppress(StorageError):
            return self.key_for(public).public == public
        return False

    def by_key(self) -> dict[str, LocalPlayer]:
        """By public key. A player whose key is damaged or not yet made is left out."""
        found = {}
        for player in self.all():
            with suppress(StorageError):
                if player.id != FIRST or self._first_key.exists():
                    found[self.key_of(player).public] = player
        return found

    def with_key(self, public: str) -> LocalPlayer | None:
        """None if its key is damaged, or is no longer here."""
        if not self.holds(public):
            return None
        id = public[:16]
        return _player(id, self._details(id)) if self._path_of(id).exists() else self.first

    def keys_of_browser(self, browser: str) -> list[str]:
        """The public keys of the players that this browser may be, the latest first."""
        owners, hashed = self._items.all("browser", str), _hashed(browser)
        return [key for key, owner in reversed([*owners.items()]) if owner == hashed]

    def give_to_browser(self, key: str, browser: str) -> None:
        """Make the player this browser's, and no other's. Only a hash of its id is kept."""
        self._items.put("browser", key, _hashed(browser))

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
            return self._change(player.id, name=name)

    def hide(self, player: LocalPlayer, *, hidden: bool) -> None:
        self._change(player.id, hidden=hidden)

    def _find_bot(self, spelling: str) -> LocalPlayer | None:
        return next((player for player in self.all() if player.bot == spelling), None)

    def _found_or_made(self, find: Callable[[], LocalPlayer | None], new: _Details) -> LocalPlayer:
        if found := find():
            return found
        with files.reporting(self._folder), self._locked():
            if found := find():
                return found
            key = SigningKey()
            # The player exists once its key does, so the details are written first.
            self._items.put("player", id := key.public[:16], new)
            files.make_private_folder(self._folder)
            _write_key(self._path_of(id), key)
            return _player(id, new)

    def _details(self, id: str) -> _Details:
        return self._items.get("player", id, _Details) or _Details(id[:8])

    def _change(self, id: str, **fields: object) -> LocalPlayer:
        with files.reporting(self._folder), self._locked():
            self._items.put("player", id, details := replace(self._details(id), **fields))
        return _player(id, details)

    def _path_of(self, id: str) -> Path:
        return self._first_key if id == FIRST else self._folder / f"{id}.key"

    def _key(self, id: str, wanted: str | None = None) -> SigningKey:
        """A key file in which one bit has changed is put right, since its public key is known."""
        path, known = self._path_of(id), self._details(id).key if id == FIRST else id
        with files.reporting(path.parent):
            if not path.exists():
                with self._locked():
                    if not path.exists():
                        _write_key(path, SigningKey())
            with path.open("rb") as file:
                text = file.read(1024)
        key, expected = _key_in(text), known or wanted or ""
        if expected and not (key and key.public.startswith(expected)):
            others = filter(None, map(_key_in, files.with_a_bit_flipped(text)))
            if mended := next((each for each in others if each.public.startswith(expected)), None):
                key = mended
                if not self._read_only:
                    with suppress(StorageError):
                        _write_key(path, key)
        # The first player's key may be replaced on purpose, as from another computer's backup.
        if not key or not (id == FIRST or key.public.startswith(id)):
            raise _damaged(path)
        if id == FIRST and key.public != known and not self._read_only:
            with suppress(StorageError):
                self._change(FIRST, key=key.public)
        return key


def usual_name() -> str:
    """The remembered name, or else the login name. One that cannot be seen is passed over."""
    with suppress(KeyError, OSError):
        for source in (partial(preferences.recall, "name"), getpass.getuser):
            if names.can_be_seen(name := names.tidy_text(source() or "")[:MAX_NAME]):
                return name
    return "torosnet"


def damage_to_the_name() -> StorageError | None:
    """Why the remembered name is not used, if its file is damaged."""
    try:
        with suppress(OSError):
            preferences.read("name")
    except UnicodeError:
        return StorageError(
            "damaged_name",
            N_(
                "Your name in {path} is damaged, so {name} is used. "
                "Choose it again with: torosnet whoami --name NAME"
            ),
            path=preferences.file_of("name"),
            name=usual_name(),
        )
    return None


@lru_cache(maxsize=4096)
def _player(id: str, details: _Details | None) -> LocalPlayer:
    """If its details are lost, or its name cannot be seen, it goes by its id until renamed."""
    details = details or _Details(id[:8])
    name = details.name if names.can_be_seen(details.name) else id[:8]
    return LocalPlayer(id, name, details.bot, details.hidden)


def _hashed(browser: str) -> str:
    return hashlib.sha256(browser.encode()).hexdigest()


def _key_in(text: bytes) -> SigningKey | None:
    with suppress(ValueError):
        return SigningKey(bytes.fromhex(files.as_text(io.BufferedReader(io.BytesIO(text))).read()))
    return None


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
