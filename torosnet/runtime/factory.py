"""Laying a table for each way to play. Whatever can be refused is refused here, before it runs."""

from pathlib import Path

from msgspec.structs import replace

from torosnet.bots.runner import bot as runner
from torosnet.core import wordlist
from torosnet.core.entries import MAX_NAME
from torosnet.core.rules import LENGTHS, SIDES, Rules, tidy
from torosnet.endpoint import split_off_endpoint
from torosnet.engine.config import SideConfig, read_name
from torosnet.engine.effects import Saved
from torosnet.engine.side import Side
from torosnet.engine.signer import Signer
from torosnet.engine.spectator import SpectatorClient
from torosnet.engine.teammate import TeammateClient
from torosnet.errors import N_, InputError
from torosnet.net import addresses
from torosnet.runtime import local_link
from torosnet.runtime.bot_player import seat_bot
from torosnet.runtime.client.game_query import GameQuery, Role
from torosnet.runtime.client.reconnect import Connector, GuestConnector
from torosnet.runtime.driver import Driver, Machine
from torosnet.runtime.match_writer import MatchWriter
from torosnet.runtime.options import Options
from torosnet.runtime.server.match_server import MatchServer
from torosnet.store import files, records
from torosnet.store.data_dir import DataDir
from torosnet.store.matches import Summary
from torosnet.store.stored_match import StoredOptions

PHONE = "phone"


def host(
    data_dir: DataDir,
    options: Options,
    rules: Rules,
    *,
    code: bool = False,
    port: int | None = None,
    advertise: bool = True,
    spectators: bool = True,
) -> Driver[Side]:
    how = StoredOptions(
        code=wordlist.new_code() if code else None, advertise=advertise, spectators=spectators
    )
    return _lay(data_dir, options, options.config("host", rules), how, port=port)


def join(
    data_dir: DataDir,
    options: Options,
    game: str | None = None,
    *,
    code: str | None = None,
    wait: float | None = None,
) -> Driver[Side]:
    query = _query(options, "opponent", game, code, wait)
    if options.secret is not None:
        # Only the host knows how long it must be, but the rest can be said now.
        length = min(max(len(tidy(options.secret)), LENGTHS[0]), LENGTHS[-1])
        Rules(digits=length).read(options.secret)
    how = StoredOptions(code=query.code)
    return _lay(data_dir, options, options.config("guest", None), how, query=query)


def team(
    data_dir: DataDir, options: Options, typed: str, wait: float | None = None
) -> Driver[TeammateClient]:
    """`typed` is the team's code, with or without the captain's address beside it."""
    address, code = split_off_endpoint(typed)
    query = _query(options, "teammate", address, code, wait)
    driver = Driver(TeammateClient(query.name), MatchWriter(data_dir, options.record))
    driver.tasks.append(Connector(driver, data_dir, query).run)
    return _with_its_bot(driver, options)


def watch(
    data_dir: DataDir,
    options: Options,
    game: str | None = None,
    *,
    code: str | None = None,
    wait: float | None = None,
) -> Driver[SpectatorClient]:
    query = _query(options, "spectator", game, code, wait)
    driver = Driver(SpectatorClient(query.name), MatchWriter(data_dir, options.record))
    driver.tasks.append(Connector(driver, data_dir, query).run)
    return driver


def against(
    data_dir: DataDir,
    options: Options,
    rules: Rules,
    opponent: str,
    held: Summary | None = None,
    *,
    called: str | None = None,
) -> Driver[Side]:
    """A match with both sides on this machine. `opponent` is a bot's spelling, or `PHONE`."""
    how = held.stored_options if held else _against(opponent)
    names = {"guest": options.player_name(), "host": read_name((called or opponent)[-MAX_NAME:])}
    if held:
        names = {side: player.name for side, player in held.players.items()}
    friendly = opponent == PHONE
    # We are the guest, who opens the first round.
    ours = replace(options.config("guest", rules), name=names["guest"], rules=None)
    ours = replace(ours, their_time=None, friendly=friendly)
    theirs = SideConfig("host", names["host"], rules, offers_rematch=True, friendly=friendly)
    writers = (
        MatchWriter(data_dir, options.record, "guest", how),
        MatchWriter(data_dir, None, "host", replace(how, record=None), listed=False),
    )
    driver, opposite = (
        seated(data_dir, config, writer, held)
        for config, writer in zip((ours, theirs), writers, strict=True)
    )
    if not friendly:
        bot = runner.load(opponent, options.seed, how.bot_folder)
        seat_bot(opposite, bot, options.move_time, audience=driver)
    local_link.join_up(driver, opposite, data_dir.key.public)
    return _with_its_bot(driver, options)


def _against(opponent: str) -> StoredOptions:
    """The opponent, spelt so that `resume` finds the same bot from any folder."""
    spelling, folder = runner.pinned(opponent)
    files.check_name(Path(folder or "", spelling))
    return StoredOptions(against=spelling, bot_folder=folder)


def resume(
    data_dir: DataDir,
    options: Options,
    wanted: str | None = None,
    *,
    address: str | None = None,
    port: int | None = None,
) -> Driver[Side]:
    held = _as_signed(data_dir, _free_side(data_dir, wanted))
    how = held.stored_options
    if how.against:
        return against(data_dir, options, held.rules, how.against, held)
    options = replace(options, name=held.players[held.side].name, team_size=how.team_size)
    config = options.config(held.side, held.rules)
    if held.side == "host":
        return _lay(data_dir, options, config, how, held=held, port=port)
    query = _query(options, "opponent", address, how.code, None)
    return _lay(
        data_dir, options, replace(config, rules=None), how, held=held, query=query, port=port
    )


def leave(data_dir: DataDir, options: Options, wanted: str | None = None) -> Driver[Side]:
    """A stored match, with no link, that closes as soon as it runs."""
    held = _free_side(data_dir, wanted)
    writer = MatchWriter(data_dir, options.record, held.side, held.stored_options)
    driver = seated(data_dir, SideConfig(held.side, held.players[held.side].name), writer, held)
    driver.machine.play.close("leave")
    return driver


def _free_side(data_dir: DataDir, wanted: str | None) -> Summary:
    """The match asked for, or else the latest open one, from a side that nobody is playing."""
    held = data_dir.matches.find(wanted) if wanted else data_dir.matches.latest_open()
    if not held:
        # The other side may still lack the end of our last match.
        held = [last for last in data_dir.matches.recent(1) if last.standing == "undelivered"]
    if not held:
        raise InputError(
            "nothing_to_resume",
            N_("No match is waiting to go on. See them all with: torosnet history"),
        )
    held.sort(key=lambda summary: summary.standing != "open")
    return next((s for s in held if data_dir.matches.open(s.match, s.side).is_free), held[0])


def _as_signed(data_dir: DataDir, held: Summary) -> Summary:
    """Check that a match can go on, and take its players and rules from the signed entries."""
    for side in SIDES if held.stored_options.against else [held.side]:
        saved = data_dir.matches.open(held.match, side).load()
        records.catch_up(saved.referee, data_dir.copies_of(held))
        if not saved.referee.has_ended(side):
            Signer(side, data_dir.key, saved).check_secret()
    return replace(held, players=saved.referee.players, rules=saved.referee.position.rules)


def _query(
    options: Options, role: Role, game: str | None, code: str | None, wait: float | None
) -> GameQuery:
    addresses.check_bind(options.bind)
    code = None if code is None else wordlist.read_code(code)
    return GameQuery(role, options.player_name(), game, code, options.bind, wait)


def seated(
    data_dir: DataDir, config: SideConfig, writer: MatchWriter, held: Summary | None
) -> Driver[Side]:
    saved = writer.load(held) if held else Saved()
    if held and saved.referee.players[config.side].key != data_dir.key.public:
        writer.close()
        raise InputError(
            "other_identity",
            N_("That match was played with another key. Put back the identity.key that it used."),
        )
    return Driver(Side(config, data_dir.key, saved), writer)


def _lay(
    data_dir: DataDir,
    options: Options,
    config: SideConfig,
    how: StoredOptions,
    *,
    held: Summary | None = None,
    query: GameQuery | None = None,
    port: int | None = None,
) -> Driver[Side]:
    addresses.check_bind(options.bind)
    # Find out now if the database cannot be opened.
    data_dir.matches.recent(1)
    if config.team_size > 1:
        how = replace(
            how, team_size=config.team_size, team_code=how.team_code or wordlist.new_code()
        )
    writer = MatchWriter(data_dir, options.record, config.side, how)
    driver = seated(data_dir, config, writer, held)
    if config.side == "host" or how.team_code:
        server = MatchServer(driver, data_dir, how, options.bind, port)
        writer.stored_options = replace(how, port=server.port)
        driver.tasks.append(server.run)
    if query:
        driver.tasks.append(GuestConnector(driver, data_dir, query).run)
    return _with_its_bot(driver, options)


def _with_its_bot(driver: Driver[Machine], options: Options) -> Driver[Machine]:
    if options.bot:
        seat_bot(driver, options.bot, options.move_time)
    return driver
