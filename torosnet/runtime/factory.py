"""Makes a `Session` for each way to play. Whatever can be refused is refused before it runs."""

from collections.abc import Callable
from functools import partial
from time import time

from msgspec.structs import replace

from torosnet.core import wordlist
from torosnet.core.crypto import SigningKey
from torosnet.core.rules import LENGTHS, Rules, SideName, tidy
from torosnet.endpoint import split_off_endpoint
from torosnet.engine.config import SideConfig
from torosnet.engine.match_state import ACCEPT_TIME
from torosnet.engine.side import Side
from torosnet.engine.spectator import SpectatorClient
from torosnet.engine.teammate import TeammateClient
from torosnet.errors import N_, InputError, NoGameError
from torosnet.net import addresses
from torosnet.runtime import local_match, side_factory
from torosnet.runtime.client import Connector, GameQuery, GuestConnector
from torosnet.runtime.driver import Driver
from torosnet.runtime.local_match import PHONE as PHONE
from torosnet.runtime.local_match import against as against
from torosnet.runtime.match_server import MatchServer
from torosnet.runtime.options import Options
from torosnet.runtime.session import Session
from torosnet.runtime.teammate_writer import TeammateWriter
from torosnet.runtime.writers import MatchWriter
from torosnet.store.data_dir import DataDir
from torosnet.store.entries_and_secrets import StoredOptions
from torosnet.store.matches import MatchSummary
from torosnet.waiting import Task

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
    wait: float | None = None,
) -> Session:
    kept = StoredOptions(
        code=wordlist.new_code() if code else None, advertise=advertise, spectators=spectators
    )
    return _on_the_network(data_dir, options, "host", kept, rules=rules, port=port, wait=wait)


def join(
    data_dir: DataDir,
    options: Options,
    game: str | None = None,
    *,
    code: str | None = None,
    wait: float | None = None,
) -> Session:
    if options.secret is not None:
        # Only the host knows the rules, but what no rules allow can be said now.
        length = min(max(len(tidy(options.secret)), LENGTHS[0]), LENGTHS[-1])
        Rules(digits=length, repeats=True).read(options.secret)
    kept = StoredOptions(code=code and wordlist.read_code(code))
    return _on_the_network(data_dir, options, "guest", kept, game=game, wait=wait)


def team(data_dir: DataDir, options: Options, typed: str, wait: float | None = None) -> Session:
    """`typed` is the team's code, with or without the captain's address beside it."""
    address, code = split_off_endpoint(typed)
    key, options = options.identity(data_dir)
    query = GameQuery.of(options, "teammate", address, code, wait)
    return _as_a_client(data_dir, options, TeammateClient(query.name), key, query)


def watch(
    data_dir: DataDir,
    options: Options,
    game: str | None = None,
    *,
    code: str | None = None,
    wait: float | None = None,
) -> Session:
    key, options = options.identity(data_dir)
    query = GameQuery.of(options, "spectator", game, code, wait)
    # A program that watches gets its verdict when the host stops; a person or a television waits.
    spectator = SpectatorClient(query.name, is_patient=options.rematch or options.web)
    return _as_a_client(data_dir, options, spectator, key, query)


def resume(
    data_dir: DataDir,
    options: Options,
    wanted: str | None = None,
    *,
    address: str | None = None,
    port: int | None = None,
) -> Session:
    stored = side_factory.find_stored(data_dir, wanted, options.player)
    kept = stored.stored_options
    if kept.pairing:
        raise InputError(
            "party_match",
            N_("That match is part of a party. Go on with `torosnet party` or `torosnet enter`."),
        )
    options = replace(options, key=options.key or data_dir.key_to_play(stored, stored.side))
    if kept.against in (None, PHONE) or options.web:
        options = replace(options, bind=addresses.bind_to_go_on(options.bind, kept.bind))
    if kept.against:
        return local_match.resume(data_dir, options, stored)
    options = replace(options, team_size=kept.team_size)
    return _on_the_network(
        data_dir, options, stored.side, kept, stored=stored, game=address, port=port
    )


def leave(data_dir: DataDir, options: Options, wanted: str | None = None) -> Session:
    """A stored match, with no link, that closes as soon as it runs."""
    stored = side_factory.find_stored(data_dir, wanted, options.player)
    key = options.key or data_dir.key_to_play(stored, stored.side)
    writer = MatchWriter(data_dir, options.record, stored.side, stored.stored_options)
    config = SideConfig(stored.side, "", unix_time=time)
    driver = side_factory.drive(config, key, writer, stored, to_play=False)
    if stored.stored_options.against:
        return local_match.leave(data_dir, driver, stored)
    driver.machine.leave(now=0.0)
    return Session(driver)


def _on_the_network(
    data_dir: DataDir,
    options: Options,
    side: SideName,
    kept: StoredOptions,
    *,
    rules: Rules | None = None,
    stored: MatchSummary | None = None,
    game: str | None = None,
    wait: float | None = None,
    port: int | None = None,
) -> Session:
    addresses.check_bind(options.bind)
    # Find out now if the database cannot be opened.
    data_dir.matches.recent(1)
    kept = replace(kept, bind=options.bind)
    if options.team_size > 1:
        team_code = kept.team_code or wordlist.new_code()
        kept = replace(kept, team_size=options.team_size, team_code=team_code)
    key, options = options.identity(data_dir)
    writer = MatchWriter(data_dir, options.record, side, kept)
    config = options.config(side, stored.rules if stored else rules)
    driver = side_factory.drive(config, key, writer, stored)
    tasks: list[Task] = []
    if side == "host" or kept.team_code:
        server = MatchServer(driver, data_dir, kept, options.bind, port)
        writer.stored_options = replace(kept, port=server.port)
        tasks.append(server.run)
    if side == "host" and wait:
        tasks.append(partial(_wait_for_a_guest, driver, wait))
    if side == "guest":
        query = GameQuery.of(options, "opponent", game, kept.code, wait)
        tasks.append(GuestConnector(driver, data_dir, key, query).run)
    return Session.of(driver, options, *tasks, is_advertised=kept.advertise)


async def _wait_for_a_guest(driver: Driver[Side], seconds: float) -> None:
    side = driver.machine
    await driver.until(lambda: side.has_begun, seconds)
    # A guest who has just connected has a few seconds in which to accept the offer.
    await driver.until(lambda: side.has_begun or not driver.link, ACCEPT_TIME)
    if not (side.has_begun or driver.is_finished):
        said = N_(
            "Nobody joined within {seconds} s. Wait longer, or on the guest's computer run: "
            "torosnet doctor"
        )
        raise NoGameError("no_guest", said, seconds=f"{seconds:g}")


def _as_a_client(
    data_dir: DataDir,
    options: Options,
    machine: TeammateClient | SpectatorClient,
    key: SigningKey,
    query: GameQuery,
) -> Session:
    if isinstance(machine, TeammateClient):
        writer: MatchWriter = TeammateWriter(data_dir, options.record, key.public)
    else:
        writer = MatchWriter(data_dir, options.record)
    driver = Driver(machine, writer)
    connector = Connector(driver, data_dir, key, query, lambda: machine.referee.heads)
    return Session.of(driver, options, connector.run)
