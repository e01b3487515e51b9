"""Finds the party that was left unfinished, or else begins a new one; and writes it to the disk."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from torosnet import clock
from torosnet.bots import levels
from torosnet.bots.runner import load
from torosnet.core import crypto, names, wordlist
from torosnet.core.referee import Referee
from torosnet.core.rules import Rules
from torosnet.engine.effects import Write
from torosnet.errors import N_, InputError, StorageError, TorosnetError
from torosnet.party import events, games, log, stored
from torosnet.party.machine import BeginParty, CloseParty, RememberDoor, RememberTime, SaveLines
from torosnet.party.organiser import most_players
from torosnet.party.state import Party
from torosnet.runtime.writers import Event, Writer
from torosnet.store import location
from torosnet.store.data_dir import DataDir
from torosnet.store.parties import AddedBot, Parties, PartyMemory
from torosnet.store.party_folder import PartyFolder

_SETTINGS_LOST = N_(
    "This party's settings were lost, so it has new addresses, and computers now need its new "
    "code. Phones must scan again. Add any bot of your own again with --add-bot."
)
_TOO_MANY = N_("A league takes 64 players, and a race or Swiss rounds 200. Ask for fewer.")
_MOVED = N_("This data folder is a copy, so the party goes on in {path}, and not in {original}.")


class WantedBot(Struct, frozen=True):
    """If it `is_named` by the organiser, it is a player apart from others of its spelling."""

    spelling: str
    name: str
    is_named: bool = False


class Settings(Struct, frozen=True, kw_only=True):
    """What the organiser asks for. Most fields are the flags of `torosnet party`."""

    name: str
    rules: Rules = Rules()
    is_limit_chosen: bool = False
    clock: int | None = None
    swiss_rounds: int | None = None
    heats: int | None = None
    minutes: int | None = None
    team_size: int | None = None
    wanted: int | None = None
    bots: tuple[WantedBot, ...] = ()
    code: bool = False
    record: str | None = None
    is_new: bool = False


class PartyWriter(Writer):
    """Writes the lines and records of the party in `folder`, and then those of the next."""

    has_saved = True

    def __init__(self, data_dir: DataDir, memory: PartyMemory) -> None:
        self.memory = memory
        self.folder: PartyFolder
        self._data_dir, self._parties = data_dir, Parties(data_dir)

    def remember(self, **fields: object) -> None:
        self.memory = replace(self.memory, **fields)
        self._parties.remember(self.memory)

    def write(self, effect: Write, peer_address: str | None = None) -> TorosnetError | None:
        match effect:
            case SaveLines(party, lines, ended, are_last):
                self._parties.add(party, self.folder, lines, ended)
                # A party that is over is never taken up again, so its folder is checked now.
                if are_last:
                    return next(iter(self._parties.check(party, self.folder)), None)
            case BeginParty(party, first_line, wanted):
                folder = self._parties.free_folder(self.memory.record, party.opened.time[:10])
                self._parties.add(party.id, folder, first_line)
                self.go_on_with(party, folder, wanted=wanted, played=0.0)
            case RememberTime(played, added):
                self.remember(played=played, added=added)
            case RememberDoor(door):
                self.remember(door=door)
            case CloseParty(champions, past):
                self._parties.remember_past(past)
                self.remember(folder=None, last_champions=champions)
            case _:
                raise NotImplementedError(effect)
        return None

    def go_on_with(self, party: Party, folder: PartyFolder, **fields: object) -> None:
        self.folder, data_dir = folder, self._data_dir
        where = {"folder": data_dir.to_store(folder.path), "home": str(data_dir.path.resolve())}
        self.remember(party=party.id, **where, **fields)

    def locate(self, event: Event) -> Event:
        if isinstance(event, events.PartyOver):
            return replace(event, folder=str(self.folder.path))
        if isinstance(event, events.Result) and event.match:
            return replace(event, record=str(self.folder.record_path(event.match)))
        return event


@dataclass
class OpenParty:
    """A party whose log is ready to be added to, and what must be said before play goes on."""

    party: Party
    end_of_log: log.Log
    writer: PartyWriter
    is_resumed: bool
    bots: list[log.Entered]
    # What the folder holds of each match that is open or ended as a walkover, by its pairing.
    records: dict[int, Referee] = field(default_factory=dict)
    notices: list[TorosnetError] = field(default_factory=list)


def unfinished(data_dir: DataDir) -> PartyMemory | None:
    """What is remembered of the party that was left unfinished, if there is one."""
    memory = _recalled(data_dir)
    return memory if memory.folder else None


def open_party(data_dir: DataDir, settings: Settings) -> OpenParty:
    game = games.checked(data_dir.key, settings.rules, settings.swiss_rounds, settings.heats)
    if max(len(settings.bots), settings.wanted or 0) > most_players(game):
        raise InputError("party_full", _TOO_MANY)
    last = _recalled(data_dir)
    record = settings.record and data_dir.to_store(
        Path(location.with_home(settings.record)).resolve()
    )
    code = wordlist.new_code() if settings.code else None
    asked = replace(last, party=None, folder=None, record=record, code=code, wanted=None, bots={})
    asked = replace(asked, minutes=None, played=0.0, door="open", plays_here=False)
    if settings.is_new:
        memory = asked
    elif last.folder and record in (None, last.record):
        memory = replace(last, code=last.code or code)
    else:
        memory = _in_the_chosen_folder(data_dir, asked)
    memory = replace(memory, wanted=settings.wanted or memory.wanted)
    if settings.minutes and settings.minutes != memory.minutes:
        memory = replace(memory, minutes=settings.minutes, played=0.0)
    if memory.folder:
        return _resume(data_dir, settings, memory)
    return _begin(data_dir, settings, game, memory)


def _begin(data_dir: DataDir, settings: Settings, game: log.Game, memory: PartyMemory) -> OpenParty:
    bots = _bots(data_dir, settings, None)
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
    end_of_log = log.Log()
    first_line = end_of_log.sign(first, data_dir.key)
    party = Party(first, end_of_log.party_id)
    for fact in games.first_facts(game, settings.team_size):
        party.apply(fact)
        first_line += end_of_log.sign(fact, data_dir.key)
    writer = PartyWriter(data_dir, replace(memory, bots={e.key: bot for e, bot in bots.items()}))
    writer.write(BeginParty(party, first_line, memory.wanted))
    return OpenParty(party, end_of_log, writer, is_resumed=False, bots=[*bots])


def _resume(data_dir: DataDir, settings: Settings, memory: PartyMemory) -> OpenParty:
    assert memory.folder
    parties, notices = Parties(data_dir), list[TorosnetError]()
    folder, original = PartyFolder(data_dir.path / memory.folder), None
    found = parties.read(memory.party, folder)
    assert found.party
    _check_same_game(found.party, settings)
    bots = _bots(data_dir, settings, found.party)
    if _belongs_to_another(data_dir, memory, folder):
        folder, original = parties.free_folder(None, folder.path.name), folder
        memory = replace(memory, record=None)
        notices.append(InputError("party_moved", _MOVED, path=folder.path, original=original.path))
    if not parties.recall():
        notices.append(StorageError("damaged_party", _SETTINGS_LOST))
    restored = parties.restore(found, folder, original)
    party = restored.stored.party
    assert party
    writer = PartyWriter(data_dir, memory)
    writer.go_on_with(party, folder, bots=memory.bots | {e.key: bot for e, bot in bots.items()})
    records = {
        number: stored.referee_of(party, pairing, folder.find_record)
        for number, pairing in party.pairings.items()
        if pairing.match and not isinstance(pairing.end, log.Decided)
    }
    end_of_log = restored.stored.end_of_log
    return OpenParty(party, end_of_log, writer, True, [*bots], records, restored.notices + notices)


def _belongs_to_another(data_dir: DataDir, memory: PartyMemory, folder: PartyFolder) -> bool:
    """Whether our data folder is a copy, and the party's folder is still the original's."""
    home = Path(memory.home or data_dir.path)
    is_a_copy = home.is_dir() and not home.samefile(data_dir.path)
    return is_a_copy and not folder.path.is_relative_to(data_dir.path)


def _in_the_chosen_folder(data_dir: DataDir, asked: PartyMemory) -> PartyMemory:
    """If --record names a folder that holds an unfinished party of ours, that one goes on."""
    folder = PartyFolder(data_dir.path / (asked.record or ""))
    if asked.record and (party := _unfinished_in(data_dir, folder)):
        return replace(asked, party=party.id, folder=asked.record)
    return asked


def _recalled(data_dir: DataDir) -> PartyMemory:
    if not (memory := Parties(data_dir).recall()):
        return _worked_out(data_dir)
    # An earlier release kept only the folder's name, with no checksum.
    is_unchecked = memory.folder and not (memory.party or memory.record)
    if is_unchecked and not PartyFolder(data_dir.path / (memory.folder or "")).has_party:
        return replace(memory, folder=_worked_out(data_dir).folder or memory.folder)
    return memory


def _worked_out(data_dir: DataDir) -> PartyMemory:
    """With nothing remembered, the newest party goes on. It may have had a code, so it gets one."""
    folder = Parties(data_dir).newest_folder()
    if not (folder and (party := _unfinished_in(data_dir, folder))):
        return PartyMemory()
    path, bots = data_dir.to_store(folder.path), dict(_levels_in(data_dir, party))
    return PartyMemory(party=party.id, folder=path, code=wordlist.new_code(), bots=bots)


def _unfinished_in(data_dir: DataDir, folder: PartyFolder) -> Party | None:
    party = stored.read_log(folder.log_text()).party if folder.has_party else None
    is_ours = party is not None and data_dir.local_players.holds(party.opened.key)
    return party if party and is_ours and party.phase != "over" else None


def _levels_in(data_dir: DataDir, party: Party) -> Iterator[tuple[str, AddedBot]]:
    """The party's bots that are built in, by key. A user's own would also need its folder."""
    for key, player in data_dir.local_players.by_key().items():
        found = re.fullmatch(r"(?:.*=)?(\w+)(?: \d+)?", player.bot or "")
        if key in party.members and found and found[1] in levels.LEVELS:
            yield key, AddedBot(found[1])


def _check_same_game(party: Party, settings: Settings) -> None:
    opened = party.opened
    asked = (settings.rules, settings.clock, settings.swiss_rounds, settings.heats)
    usual = (Rules(), None, None, None)
    stored = (opened.rules, opened.clock, opened.swiss_rounds, party.heat_count)
    if asked not in (usual, stored) or settings.team_size not in (None, party.team_size):
        raise InputError(
            "party_unfinished",
            N_(
                "The last party is unfinished, and has other rules. "
                "Run `torosnet party` alone to go on with it, or add --new."
            ),
        )


def _bots(data_dir: DataDir, settings: Settings, last: Party | None) -> dict[log.Entered, AddedBot]:
    """A bot that is added twice is two players. The order of different bots changes no key."""
    players, found = data_dir.local_players, dict[log.Entered, AddedBot]()
    copies: Counter[tuple[str, str | None]] = Counter()
    # A named bot may take over the key that an unnamed one had, so the named ones are found first.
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
