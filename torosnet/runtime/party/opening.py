"""Finds the party that was left unfinished, or else begins a new one."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from torosnet import clock
from torosnet.bots.runner import load
from torosnet.core import crypto, names, wordlist
from torosnet.core.rules import Rules
from torosnet.errors import N_, InputError, StorageError
from torosnet.party import log
from torosnet.party.organiser import MAX_PLAYERS
from torosnet.party.state import Party
from torosnet.party.stored import StoredParty
from torosnet.store import files, location, party_memory, records
from torosnet.store.data_dir import DataDir
from torosnet.store.party_folder import PartyFolder
from torosnet.store.party_memory import AddedBot, PartyMemory


class WantedBot(Struct, frozen=True):
    """If it `is_named` by the organiser, it is a player apart from others of its spelling."""

    spelling: str
    name: str
    is_named: bool = False


class Settings(Struct, frozen=True, kw_only=True):
    """What the organiser asks for. Most fields are the flags of `torosnet party`."""

    name: str
    rules: Rules = Rules()
    clock: int | None = None
    swiss_rounds: int | None = None
    wanted: int | None = None
    bots: tuple[WantedBot, ...] = ()
    code: bool = False
    record: str | None = None
    is_new: bool = False
    # The phones and bots that come straight from the last party. Its code is kept too.
    carried: tuple[log.Entered, ...] | None = None
    # The head starts of the last party, by key.
    head_starts: dict[str, int] = {}


@dataclass
class OpenParty:
    """A party whose log is ready to be added to."""

    folder: PartyFolder
    party: Party
    end_of_log: log.Log
    memory: PartyMemory
    is_resumed: bool
    trouble: StorageError | None = None
    # The added bots, and the players who are carried over from the last party.
    entering: list[log.Entered] = field(default_factory=list)
    # By key, for each player as they enter.
    head_starts: dict[str, int] = field(default_factory=dict)


def has_unfinished(data_dir: DataDir) -> bool:
    folder = party_memory.recall(data_dir.path).folder
    return folder is not None and PartyFolder(Path(folder)).has_party


def open_party(data_dir: DataDir, settings: Settings) -> OpenParty:
    """Whatever can be refused is refused before anything is written."""
    if settings.rules.head_start:
        said = N_(
            "At a party a head start belongs to a player. Once they are in, choose them on the "
            "screen, or type: /headstart NAME 2"
        )
        raise InputError("bad_rules", said)
    memory = party_memory.recall(data_dir.path)
    record = settings.record and str(Path(location.with_home(settings.record)).resolve())
    is_remembered = record in (None, memory.record) and memory.folder is not None
    path = memory.folder if is_remembered else record
    folder = PartyFolder(Path(path)) if path and not settings.is_new else None
    stored = folder.load() if folder and folder.has_party else StoredParty()
    party = stored.party
    bots = _bots(data_dir, settings, party)
    is_ours = party is not None and party.opened.key == data_dir.key.public
    if folder and party and is_ours and (is_remembered or party.phase != "over"):
        _check_same_game(party, settings)
        trouble = folder.keep_sound_lines(stored)
        opened = OpenParty(
            folder, party, stored.end_of_log, memory, is_resumed=True, trouble=trouble
        )
    else:
        opened = _begin(data_dir, settings, record, memory)
    goes_on = (opened.is_resumed and is_remembered) or settings.carried is not None
    kept = memory if goes_on else PartyMemory()
    opened.memory = replace(
        memory,
        folder=str(opened.folder.path),
        record=record or kept.record,
        code=kept.code or (wordlist.new_code() if settings.code else None),
        wanted=settings.wanted or kept.wanted,
        bots=kept.bots | {entered.key: bot for entered, bot in bots.items()},
    )
    party_memory.remember(data_dir.path, opened.memory)
    opened.entering = [*bots, *(settings.carried or ())]
    opened.head_starts = settings.head_starts
    return opened


def _begin(
    data_dir: DataDir, settings: Settings, record: str | None, memory: PartyMemory
) -> OpenParty:
    first = log.Opened(
        nonce=crypto.random_hex(),
        name=names.read_name(settings.name),
        key=data_dir.key.public,
        time=clock.utc_time(),
        rules=settings.rules,
        clock=settings.clock,
        swiss_rounds=settings.swiss_rounds,
        v=log.VERSION,
    )
    path = record or str(data_dir.path / "parties" / first.time[:10])
    # A folder holds one party, so the next goes into DIR-2, then DIR-3.
    folders = (PartyFolder(Path(path if n == 1 else f"{path}-{n}")) for n in count(1))
    folder = next(each for each in folders if not each.has_party)
    records.RecordPaths(f"{folder.path}/").check()
    end_of_log = log.Log()
    files.write(folder.log_path, end_of_log.sign(first, data_dir.key))
    party = Party(first, end_of_log.party_id)
    return OpenParty(folder, party, end_of_log, memory, is_resumed=False)


def _check_same_game(party: Party, settings: Settings) -> None:
    opened = party.opened
    asked = (settings.rules, settings.clock, settings.swiss_rounds)
    usual = (Rules(), None, None)
    if asked not in (usual, (opened.rules, opened.clock, opened.swiss_rounds)):
        raise InputError(
            "party_unfinished",
            N_(
                "The last party is unfinished, and has other rules. "
                "Run `torosnet party` alone to go on with it, or add --new."
            ),
        )


def _bots(data_dir: DataDir, settings: Settings, last: Party | None) -> dict[log.Entered, AddedBot]:
    """A bot that is added twice is two players. The order of different bots changes no key."""
    if len(settings.bots) > MAX_PLAYERS:
        raise InputError("party_full", N_("A party takes 64 players. Add fewer bots."))
    players, found = data_dir.local_players, dict[log.Entered, AddedBot]()
    copies: Counter[tuple[str, str | None]] = Counter()
    # Those with names come first, since one may turn out to hold the key of a bot with none.
    keys: dict[int, tuple[str, AddedBot]] = {}
    for place, wanted in sorted(enumerate(settings.bots), key=lambda each: not each[1].is_named):
        name = names.read_name(names.shortened(wanted.name.strip()))
        bot = AddedBot(*load.pinned(wanted.spelling))
        load.load(bot.spelling, None, bot.folder).close()
        copies[which := (bot.spelling, names.identity(name) if wanted.is_named else None)] += 1
        number = f" {copies[which]}" if copies[which] > 1 else ""
        if wanted.is_named:
            last_name = partial(_last_name, data_dir, last)
            player = players.named_bot(bot.spelling, name + number, last_name)
        else:
            player = players.bot(bot.spelling + number)
        keys[place] = players.key_of(player).public, bot
    for place, wanted in enumerate(settings.bots):
        key, bot = keys[place]
        name = names.unused(names.shortened(wanted.name.strip()), (each.name for each in found))
        found[log.Entered(key, names.read_name(name), "bot")] = bot
    return found


def _last_name(data_dir: DataDir, last: Party | None, key: str) -> str | None:
    """What this key was last called here, if it has played."""
    if last and key in last.members:
        return last.members[key].name
    own = data_dir.matches.only(lambda match: any(p.key == key for p in match.players.values()))
    players = (player for match in own.recent(1) for player in match.players.values())
    return next((player.name for player in players if player.key == key), None)
