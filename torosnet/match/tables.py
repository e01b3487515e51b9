"""Laying a table for each way to play. Whatever can be refused is refused here, before it runs."""

from pathlib import Path

from msgspec.structs import replace

from torosnet.bots import runner
from torosnet.core import spoken
from torosnet.core.entries import MAX_NAME
from torosnet.core.rules import LENGTHS, SIDES, Rules, tidy
from torosnet.errors import N_, InputError
from torosnet.match import local
from torosnet.match.bot_seat import seat_bot
from torosnet.match.choices import Choices
from torosnet.match.finding import Quest, Role
from torosnet.match.hosting import TableVenue
from torosnet.match.keeper import Keeper
from torosnet.match.seeking import Guest, Seeker
from torosnet.match.table import AnyMachine, Table
from torosnet.net import addresses
from torosnet.net.endpoint import split_off_endpoint
from torosnet.side.effects import Saved
from torosnet.side.ledger import Ledger
from torosnet.side.relay import Relay
from torosnet.side.setup import Setup, read_name
from torosnet.side.side import Side
from torosnet.side.watcher import Watcher
from torosnet.store import files, records
from torosnet.store.home import Home
from torosnet.store.matches import Summary
from torosnet.store.stored_match import Arrangement

PHONE = "phone"


def host(
    home: Home,
    choices: Choices,
    rules: Rules,
    *,
    code: bool = False,
    port: int | None = None,
    advertise: bool = True,
    spectators: bool = True,
) -> Table[Side]:
    how = Arrangement(
        code=spoken.new_code() if code else None, advertise=advertise, spectators=spectators
    )
    return _lay(home, choices, choices.setup("host", rules), how, port=port)


def join(
    home: Home,
    choices: Choices,
    game: str | None = None,
    *,
    code: str | None = None,
    wait: float | None = None,
) -> Table[Side]:
    quest = _quest(choices, "opponent", game, code, wait)
    if choices.secret is not None:
        # Only the host knows how long it must be, but the rest can be said now.
        length = min(max(len(tidy(choices.secret)), LENGTHS[0]), LENGTHS[-1])
        Rules(digits=length).read(choices.secret)
    how = Arrangement(code=quest.code)
    return _lay(home, choices, choices.setup("guest", None), how, quest=quest)


def team(home: Home, choices: Choices, typed: str, wait: float | None = None) -> Table[Relay]:
    """`typed` is the team's code, with or without the captain's address beside it."""
    address, code = split_off_endpoint(typed)
    quest = _quest(choices, "teammate", address, code, wait)
    table = Table(Relay(quest.name), Keeper(home, choices.record))
    table.errands.append(Seeker(table, home, quest).run)
    return _with_its_bot(table, choices)


def watch(
    home: Home,
    choices: Choices,
    game: str | None = None,
    *,
    code: str | None = None,
    wait: float | None = None,
) -> Table[Watcher]:
    quest = _quest(choices, "spectator", game, code, wait)
    table = Table(Watcher(quest.name), Keeper(home, choices.record))
    table.errands.append(Seeker(table, home, quest).run)
    return table


def against(
    home: Home,
    choices: Choices,
    rules: Rules,
    opponent: str,
    held: Summary | None = None,
    *,
    called: str | None = None,
) -> Table[Side]:
    """A match with both sides on this machine. `opponent` is a bot's spelling, or `PHONE`."""
    how = held.arrangement if held else _against(opponent)
    names = {"guest": choices.player_name(), "host": read_name((called or opponent)[-MAX_NAME:])}
    if held:
        names = {side: player.name for side, player in held.players.items()}
    friendly = opponent == PHONE
    # We are the guest, who opens the first round.
    ours = replace(choices.setup("guest", rules), name=names["guest"], rules=None)
    ours = replace(ours, their_time=None, friendly=friendly)
    theirs = Setup("host", names["host"], rules, offers_rematch=True, friendly=friendly)
    keepers = (
        Keeper(home, choices.record, "guest", how),
        Keeper(home, None, "host", replace(how, record=None), listed=False),
    )
    table, opposite = (
        seated(home, setup, keeper, held)
        for setup, keeper in zip((ours, theirs), keepers, strict=True)
    )
    if not friendly:
        bot = runner.load(opponent, choices.seed, how.bot_folder)
        seat_bot(opposite, bot, choices.move_time, audience=table)
    local.join_up(table, opposite, home.key.public)
    return _with_its_bot(table, choices)


def _against(opponent: str) -> Arrangement:
    """The opponent, spelt so that `resume` finds the same bot from any folder."""
    spelling, folder = runner.pinned(opponent)
    files.check_name(Path(folder or "", spelling))
    return Arrangement(against=spelling, bot_folder=folder)


def resume(
    home: Home,
    choices: Choices,
    wanted: str | None = None,
    *,
    address: str | None = None,
    port: int | None = None,
) -> Table[Side]:
    held = _as_signed(home, _free_side(home, wanted))
    how = held.arrangement
    if how.against:
        return against(home, choices, held.rules, how.against, held)
    choices = replace(choices, name=held.players[held.side].name, team_size=how.team_size)
    setup = choices.setup(held.side, held.rules)
    if held.side == "host":
        return _lay(home, choices, setup, how, held=held, port=port)
    quest = _quest(choices, "opponent", address, how.code, None)
    return _lay(home, choices, replace(setup, rules=None), how, held=held, quest=quest, port=port)


def leave(home: Home, choices: Choices, wanted: str | None = None) -> Table[Side]:
    """A stored match, with no link, that closes as soon as it runs."""
    held = _free_side(home, wanted)
    keeper = Keeper(home, choices.record, held.side, held.arrangement)
    table = seated(home, Setup(held.side, held.players[held.side].name), keeper, held)
    table.machine.play.close("leave")
    return table


def _free_side(home: Home, wanted: str | None) -> Summary:
    """The match asked for, or else the latest open one, from a side that nobody is playing."""
    held = home.matches.find(wanted) if wanted else home.matches.latest_open()
    if not held:
        # The other side may still lack the end of our last match.
        held = [last for last in home.matches.recent(1) if last.standing == "undelivered"]
    if not held:
        raise InputError(
            "nothing_to_resume",
            N_("No match is waiting to go on. See them all with: torosnet history"),
        )
    held.sort(key=lambda summary: summary.standing != "open")
    return next((s for s in held if home.matches.open(s.match, s.side).is_free), held[0])


def _as_signed(home: Home, held: Summary) -> Summary:
    """Check that a match can go on, and take its players and rules from the signed entries."""
    for side in SIDES if held.arrangement.against else [held.side]:
        saved = home.matches.open(held.match, side).load()
        records.catch_up(saved.referee, home.copies_of(held))
        if not saved.referee.has_ended(side):
            Ledger(side, home.key, saved).check_secret()
    return replace(held, players=saved.referee.players, rules=saved.referee.position.rules)


def _quest(
    choices: Choices, role: Role, game: str | None, code: str | None, wait: float | None
) -> Quest:
    addresses.check_bind(choices.bind)
    code = None if code is None else spoken.read_code(code)
    return Quest(role, choices.player_name(), game, code, choices.bind, wait)


def seated(home: Home, setup: Setup, keeper: Keeper, held: Summary | None) -> Table[Side]:
    saved = keeper.take_up(held) if held else Saved()
    if held and saved.referee.players[setup.side].key != home.key.public:
        keeper.close()
        raise InputError(
            "other_identity",
            N_("That match was played with another key. Put back the identity.key that it used."),
        )
    return Table(Side(setup, home.key, saved), keeper)


def _lay(
    home: Home,
    choices: Choices,
    setup: Setup,
    how: Arrangement,
    *,
    held: Summary | None = None,
    quest: Quest | None = None,
    port: int | None = None,
) -> Table[Side]:
    addresses.check_bind(choices.bind)
    # Find out now if the database cannot be opened.
    home.matches.recent(1)
    if setup.team_size > 1:
        how = replace(how, team_size=setup.team_size, team_code=how.team_code or spoken.new_code())
    keeper = Keeper(home, choices.record, setup.side, how)
    table = seated(home, setup, keeper, held)
    if setup.side == "host" or how.team_code:
        venue = TableVenue(table, home, how, choices.bind, port)
        keeper.arrangement = replace(how, port=venue.port)
        table.errands.append(venue.run)
    if quest:
        table.errands.append(Guest(table, home, quest).run)
    return _with_its_bot(table, choices)


def _with_its_bot(table: Table[AnyMachine], choices: Choices) -> Table[AnyMachine]:
    if choices.bot:
        seat_bot(table, choices.bot, choices.move_time)
    return table
