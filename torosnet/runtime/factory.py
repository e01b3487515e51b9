"""Makes a `Session` for each way to play. Whatever can be refused is refused before it runs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from torosnet.bots.runner import load
from torosnet.core import wordlist
from torosnet.core.entries import MAX_NAME
from torosnet.core.rules import LENGTHS, Rules, SideName, tidy
from torosnet.endpoint import split_off_endpoint
from torosnet.engine.config import SideConfig, read_name
from torosnet.engine.effects import Saved
from torosnet.engine.machine import StateMachine
from torosnet.engine.side import Side
from torosnet.engine.spectator import SpectatorClient
from torosnet.engine.teammate import TeammateClient
from torosnet.net import addresses
from torosnet.runtime import bot_player, local_link, resuming
from torosnet.runtime.client.game_query import ClientRole, GameQuery
from torosnet.runtime.client.reconnect import Connector, GuestConnector
from torosnet.runtime.driver import Driver, Task
from torosnet.runtime.match_writer import MatchWriter
from torosnet.runtime.options import Options
from torosnet.runtime.server.match_server import MatchServer
from torosnet.runtime.session import Session
from torosnet.store import files
from torosnet.store.data_dir import DataDir
from torosnet.store.matches import Summary
from torosnet.store.stored_match import StoredOptions

PHONE = "phone"

# A function of this module with its arguments filled in. If it finds several games, it is called
# again with the address of the one that the player picks.
MakeSession = Callable[..., Session]


def host(
    data_dir: DataDir,
    options: Options,
    rules: Rules,
    *,
    code: bool = False,
    port: int | None = None,
    advertise: bool = True,
    spectators: bool = True,
) -> Session:
    kept = StoredOptions(
        code=wordlist.new_code() if code else None, advertise=advertise, spectators=spectators
    )
    return _on_the_network(data_dir, options, "host", kept, rules=rules, port=port)


def join(
    data_dir: DataDir,
    options: Options,
    game: str | None = None,
    *,
    code: str | None = None,
    wait: float | None = None,
) -> Session:
    if options.secret is not None:
        # Only the host knows how long it must be, but the rest can be said now.
        length = min(max(len(tidy(options.secret)), LENGTHS[0]), LENGTHS[-1])
        Rules(digits=length).read(options.secret)
    kept = StoredOptions(code=code and wordlist.read_code(code))
    return _on_the_network(data_dir, options, "guest", kept, game=game, wait=wait)


def team(data_dir: DataDir, options: Options, typed: str, wait: float | None = None) -> Session:
    """`typed` is the team's code, with or without the captain's address beside it."""
    address, code = split_off_endpoint(typed)
    query = _query(options, "teammate", address, code, wait)
    return _as_a_client(data_dir, options, TeammateClient(query.name), query)


def watch(
    data_dir: DataDir,
    options: Options,
    game: str | None = None,
    *,
    code: str | None = None,
    wait: float | None = None,
) -> Session:
    query = _query(options, "spectator", game, code, wait)
    # A program that watches gets its verdict when the host stops; a person or a television waits.
    spectator = SpectatorClient(query.name, is_patient=options.rematch or options.web)
    return _as_a_client(data_dir, options, spectator, query)


def against(
    data_dir: DataDir, options: Options, rules: Rules, opponent: str, *, called: str | None = None
) -> Session:
    """A match with both sides on this machine. `opponent` is a bot's spelling, or `PHONE`."""
    spelling, folder = load.pinned(opponent)
    files.check_name(Path(folder or "", spelling))
    kept = StoredOptions(against=spelling, bot_folder=folder)
    theirs = SideConfig("host", read_name((called or opponent)[-MAX_NAME:]), rules)
    return _on_this_machine(data_dir, options, kept, theirs)


def resume(
    data_dir: DataDir,
    options: Options,
    wanted: str | None = None,
    *,
    address: str | None = None,
    port: int | None = None,
) -> Session:
    stored = resuming.find(data_dir, wanted)
    kept = stored.stored_options
    if kept.against:
        return _on_this_machine(data_dir, options, kept, stored)
    options = replace(options, team_size=kept.team_size)
    return _on_the_network(
        data_dir, options, stored.side, kept, stored=stored, game=address, port=port
    )


def leave(data_dir: DataDir, options: Options, wanted: str | None = None) -> Session:
    """A stored match, with no link, that closes as soon as it runs."""
    stored, key = resuming.find(data_dir, wanted), options.key or data_dir.key
    writer = MatchWriter(data_dir, options.record, stored.side, stored.stored_options)
    saved = resuming.load(writer, stored, key, to_play=False)
    side = Side(SideConfig(stored.side, saved.referee.players[stored.side].name), key, saved)
    side.state.close("leave")
    return Session(Driver(side, writer))


def _on_the_network(
    data_dir: DataDir,
    options: Options,
    side: SideName,
    kept: StoredOptions,
    *,
    rules: Rules | None = None,
    stored: Summary | None = None,
    game: str | None = None,
    wait: float | None = None,
    port: int | None = None,
) -> Session:
    addresses.check_bind(options.bind)
    # Find out now if the database cannot be opened.
    data_dir.matches.recent(1)
    if options.team_size > 1:
        team_code = kept.team_code or wordlist.new_code()
        kept = replace(kept, team_size=options.team_size, team_code=team_code)
    key, saved = options.key or data_dir.key, Saved()
    writer = MatchWriter(data_dir, options.record, side, kept)
    if stored:
        saved = resuming.load(writer, stored, key)
        options = replace(options, name=saved.referee.players[side].name)
    driver = Driver(Side(options.config(side, saved.referee.rules or rules), key, saved), writer)
    tasks: list[Task] = []
    if side == "host" or kept.team_code:
        server = MatchServer(driver, data_dir, kept, options.bind, port)
        writer.stored_options = replace(kept, port=server.port)
        tasks.append(server.run)
    if side == "guest":
        query = _query(options, "opponent", game, kept.code, wait)
        tasks.append(GuestConnector(driver, data_dir, key, query).run)
    return _session(driver, options, *tasks, is_advertised=kept.advertise)


def _on_this_machine(
    data_dir: DataDir, options: Options, kept: StoredOptions, opponent: SideConfig | Summary
) -> Session:
    """We are the guest, who opens the first round. `opponent` is new, or a stored match."""
    assert kept.against
    key, friendly = options.key or data_dir.key, kept.against == PHONE
    our_writer = MatchWriter(data_dir, options.record, "guest", kept)
    their_writer = MatchWriter(data_dir, None, "host", replace(kept, record=None), listed=False)
    ours_saved, theirs_saved = Saved(), Saved()
    if isinstance(opponent, Summary):
        ours_saved = resuming.load(our_writer, opponent, key)
        theirs_saved = resuming.load(their_writer, opponent, key)
        players = ours_saved.referee.players
        options = replace(options, name=players["guest"].name)
        opponent = SideConfig("host", players["host"].name, ours_saved.referee.rules)
    our_config = replace(
        options.config("guest", opponent.rules), their_time=None, friendly=friendly
    )
    their_config = replace(opponent, offers_rematch=True, friendly=friendly)
    ours = Driver(Side(our_config, key, ours_saved), our_writer)
    theirs = Driver(Side(their_config, key, theirs_saved), their_writer)
    our_end, *their_tasks = local_link.link(ours, theirs)
    if not friendly:
        bot = load.load(kept.against, options.seed, kept.bot_folder)
        their_tasks.append(partial(bot_player.play, theirs, bot, options.move_time, ours.announce))
    other_side = Session(theirs, *their_tasks, has_bot=not friendly)
    return _session(ours, options, other_side.play, our_end, opponent=other_side)


def _as_a_client(
    data_dir: DataDir, options: Options, machine: StateMachine, query: GameQuery
) -> Session:
    driver = Driver(machine, MatchWriter(data_dir, options.record))
    connector = Connector(driver, data_dir, options.key or data_dir.key, query)
    return _session(driver, options, connector.run)


def _query(
    options: Options, role: ClientRole, game: str | None, code: str | None, wait: float | None
) -> GameQuery:
    addresses.check_bind(options.bind)
    code = None if code is None else wordlist.read_code(code)
    return GameQuery(role, options.player_name(), game, code, options.bind, wait)


def _session(
    driver: Driver[StateMachine],
    options: Options,
    *tasks: Task,
    is_advertised: bool = False,
    opponent: Session | None = None,
) -> Session:
    if bot := options.bot:
        tasks += (partial(bot_player.play, driver, bot, options.move_time, driver.announce),)
    has_bot = bot is not None
    return Session(driver, *tasks, has_bot=has_bot, is_advertised=is_advertised, opponent=opponent)
