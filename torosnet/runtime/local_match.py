"""Makes the `Session` for a match with both sides on this machine.

We are the guest, who opens the first round. The host is a bot, a phone, or another person at this
keyboard, with a key of its own.
"""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from torosnet import clock
from torosnet.bots.runner import load
from torosnet.core.crypto import SigningKey
from torosnet.core.entries import MAX_NAME
from torosnet.core.names import read_name
from torosnet.core.rules import Rules
from torosnet.core.verdict import Player
from torosnet.engine.config import SideConfig
from torosnet.engine.side import Side
from torosnet.errors import TorosnetError
from torosnet.runtime import bot_player, local_link, side_factory
from torosnet.runtime.driver import Driver
from torosnet.runtime.newcomers import Newcomers, PhoneOpponent, both_sides
from torosnet.runtime.options import Options
from torosnet.runtime.session import Session
from torosnet.runtime.writers import Forgetter, MatchWriter
from torosnet.store import files
from torosnet.store.data_dir import DataDir
from torosnet.store.entries_and_secrets import StoredOptions
from torosnet.store.local_players import LocalPlayer
from torosnet.store.matches import MatchSummary

PHONE, PLAYER = "phone", "player"


def against(
    data_dir: DataDir, options: Options, rules: Rules, opponent: str, *, called: str | None = None
) -> Session:
    """`opponent` is a bot's spelling, `PHONE`, or `player:NAME`. `called` is a bot's name."""
    key, options = options.identity(data_dir)
    players, name = data_dir.local_players, (called or opponent)[-MAX_NAME:]
    if opponent == PHONE:
        # This key signs nothing. The phone's name will choose the real one.
        keys = (key, SigningKey())
        return _session(data_dir, options, StoredOptions(against=PHONE), keys, name, rules)
    if opponent.startswith(f"{PLAYER}:"):
        player = players.named(opponent.partition(":")[2])
        kept, name = StoredOptions(against=PLAYER), player.name
    else:
        spelling, folder = load.pinned(opponent)
        files.check_name(Path(folder or "", spelling))
        kept = StoredOptions(against=spelling, bot_folder=folder)
        player = players.bot(spelling)
    keys = (key, _opponents_key(data_dir, player, key))
    return _session(data_dir, options, kept, keys, read_name(name), rules)


def resume(data_dir: DataDir, options: Options, stored: MatchSummary) -> Session:
    assert options.key
    keys = (options.key, data_dir.local_players.key_for(stored.players["host"].key))
    return _session(data_dir, options, stored.stored_options, keys, "", stored.rules, stored)


def leave(data_dir: DataDir, ours: Driver[Side], stored: MatchSummary) -> Session:
    """The other side is on this machine, so it learns at once that we have left, and replies."""
    them = stored.players["host"]
    key = data_dir.local_players.key_for(them.key)
    writer = MatchWriter(data_dir, None, "host", replace(stored.stored_options, record=None))
    try:
        theirs = side_factory.drive(
            SideConfig("host", them.name), key, writer, stored, to_play=False
        )
    except TorosnetError:
        ours.machine.leave(now=0.0)
        return Session(ours)
    # With a link on its way, our side waits for the reply before it gives its verdict.
    ours.machine.connected(them)
    ours.machine.leave(now=0.0)
    our_end, their_end = local_link.link(ours, theirs, None)
    return Session(ours, our_end, opponent=Session(theirs, their_end))


def unsaved(rules: Rules, host: Options, guest: Options) -> tuple[Session, Session]:
    """The host's session and the guest's, with new keys. Nothing of their match is stored."""
    hosting, joining = (
        Driver(Side(config, SigningKey()), Forgetter())
        for config in (host.config("host", rules), guest.config("guest", rules))
    )
    hosts_end, guests_end = local_link.link(hosting, joining, None)

    async def until_the_host_has_gone() -> None:
        await guests_end()
        joining.quit()

    return Session.of(hosting, host, hosts_end), Session.of(joining, guest, until_the_host_has_gone)


def _opponents_key(data_dir: DataDir, opponent: LocalPlayer, ours: SigningKey) -> SigningKey:
    theirs = data_dir.local_players.key_of(opponent)
    if theirs.public == ours.public:
        raise both_sides(opponent.name)
    return theirs


def _session(
    data_dir: DataDir,
    options: Options,
    kept: StoredOptions,
    keys: tuple[SigningKey, SigningKey],
    their_name: str,
    rules: Rules,
    stored: MatchSummary | None = None,
) -> Session:
    kept = replace(kept, bind=options.bind or kept.bind)
    assert kept.against
    is_shared, is_a_person = kept.against == PLAYER, kept.against in (PHONE, PLAYER)
    # At one keyboard, either side may be the one that says where the record is.
    their_record, their_kept = (
        (options.record, kept) if is_shared else (None, replace(kept, record=None))
    )
    our_writer = MatchWriter(data_dir, options.record, "guest", kept)
    their_writer = MatchWriter(data_dir, their_record, "host", their_kept, listed=False)
    shared = {"friendly": is_a_person, "one_computer": True, "utc_time": clock.utc_time}
    our_config = replace(options.config("guest", rules), their_time=None, **shared)
    their_config = replace(SideConfig("host", their_name, rules, options.clock), **shared)
    if is_a_person:
        their_config = replace(
            their_config, our_time=options.move_time, move_time=options.move_time
        )
    offers_rematch = our_config.offers_rematch or not is_shared
    their_config = replace(their_config, offers_rematch=offers_rematch, is_bot=not is_a_person)
    # The questions are told to our own seat, and our own seat answers them.
    newcomers = Newcomers(data_dir, lambda event: ours.announce(event))
    ours: Driver[Side] = side_factory.drive(
        our_config, keys[0], our_writer, stored, on_answer=newcomers.answer
    )
    their_config = replace(their_config, is_vacant=kept.against == PHONE and not stored)
    theirs = side_factory.drive(their_config, keys[1], their_writer, stored)
    phone = None
    if kept.against == PHONE:
        us = Player(ours.machine.config.name, keys[0].public)
        phone = PhoneOpponent(theirs.machine, us, newcomers, data_dir.local_players)
    our_end, *their_tasks = local_link.link(ours, theirs, phone.is_known if phone else None)
    if not is_a_person:
        bot = load.load(kept.against, options.seed, kept.bot_folder)
        their_tasks.append(partial(bot_player.play, theirs, bot, options.move_time, ours.announce))
    other_side = Session(theirs, *their_tasks, has_bot=not is_a_person, phone_opponent=phone)
    return Session.of(ours, options, our_end, opponent=other_side, shares_keyboard=is_shared)
