"""What a computer remembers from one run of `torosnet party` to the next."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath

from msgspec import Struct
from msgspec.structs import replace

from torosnet.errors import N_, InputError
from torosnet.store import files, json_files
from torosnet.store.stored_match import Port


class AddedBot(Struct, frozen=True):
    """A bot's spelling, and the folder in which its command runs."""

    spelling: str
    folder: str | None = None


class PartyMemory(Struct, frozen=True, omit_defaults=True):
    """The addresses outlast a party, so that next week's has the same QR code."""

    port: Port | None = None
    web_port: Port | None = None
    tokens: dict[str, str] = {}
    last_champions: tuple[str, ...] = ()
    # Of the latest party, until its end has been shown.
    folder: str | None = None
    record: str | None = None
    code: str | None = None
    wanted: int | None = None
    bots: dict[str, AddedBot] = {}


def recall(data_folder: Path) -> PartyMemory:
    """If it is damaged, only the addresses are lost: the party itself is in its own folder."""
    with suppress(OSError):
        if memory := json_files.read(data_folder / "party.json", PartyMemory):
            return _within(data_folder, memory)
    logs = sorted(data_folder.glob("parties/*/party.log"), key=lambda path: path.stat().st_mtime)
    return PartyMemory(folder=str(logs[-1].parent) if logs else None)


def _within(data_folder: Path, memory: PartyMemory) -> PartyMemory:
    """A party with no `--record` is in the data folder, even after that was copied or moved."""
    if memory.record or not memory.folder:
        return memory
    # A Windows path splits at either kind of slash, so this suits a folder from any system.
    name = PureWindowsPath(memory.folder).name
    return replace(memory, folder=str(data_folder / "parties" / name))


def remember(data_folder: Path, memory: PartyMemory) -> None:
    json_files.write(data_folder / "party.json", memory, mode=0o600)


@contextmanager
def held(data_folder: Path) -> Iterator[None]:
    """Keep a second party from running on this data folder."""
    files.make_private_folder(data_folder)
    if not (lock := files.try_lock(data_folder / "party.lock")):
        said = N_("A party is running in another window. Use that one, or close it first.")
        raise InputError("party_in_use", said)
    try:
        yield
    finally:
        lock.release()
