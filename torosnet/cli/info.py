"""The commands that explain the game, show names and keys, and look at the network."""

import sys
from contextlib import closing

import click

from torosnet.cli import options
from torosnet.errors import N_, InputError, NoGameError
from torosnet.ui.present.i18n import _


@click.command(help=_("Explain the game."))
def rules() -> None:
    from torosnet.ui import output
    from torosnet.ui.present import messages

    output.say(*"\n\n".join(messages.how_to_play()).splitlines())


@click.command(help=_("Watch a fair match, then a liar caught."))
def demo() -> int:
    from torosnet import events
    from torosnet.core.rules import score
    from torosnet.engine.views import Update
    from torosnet.modes import demo
    from torosnet.runtime.event_loop import run
    from torosnet.ui import output
    from torosnet.ui.present import ending, messages

    def show(update: Update) -> None:
        event, view = update.event, update.view
        lines = messages.news(event, view)
        if isinstance(event, events.MatchOver) and (shown := ending.ending(view, event)):
            lines += [shown.headline, *shown.details]
        output.say(*(f"  {line}" for line in lines))

    output.say(_("Two bots play over a real connection on this machine. First, a fair match:"), "")
    fair = run(demo.play(score, show))
    output.say("", _("Now the guest's program is changed, so that its first answer is a lie:"), "")
    cheated = run(demo.play(demo.lying_once(), show))
    output.say("", _("Anyone who holds a record can check it, with: torosnet verify FILE"))
    return 0 if (fair.verdict, cheated.cheater) == ("verified", "guest") else 1


@click.command(help=_("Show your name and key."))
@click.option("--name", metavar=_("NAME"), help=_("Be called this from now on."))
@options.player
@options.as_json
def whoami(name: str | None, player: str | None, as_json: bool) -> None:
    from torosnet.core import wordlist
    from torosnet.store.data_dir import DataDir
    from torosnet.store.local_players import damage_to_the_name
    from torosnet.ui import output
    from torosnet.ui.present import messages

    data_dir = DataDir()
    who = data_dir.local_players.named(player)
    if name is not None:
        who = data_dir.local_players.rename(who, name)
    if player is None and (problem := damage_to_the_name()):
        output.say(messages.error(problem), file=sys.stderr)
    key_words = wordlist.key_words(key := data_dir.local_players.key_of(who).public)
    if as_json:
        output.print_json(
            {"name": who.name, "key": key, "words": key_words, "home": str(data_dir.path)}
        )
    else:
        output.say(
            _("Name: {name}", name=who.name),
            _("Key, in words: {words}", words=key_words),
            _("Key: {key}", key=key),
            _("Data folder: {path}", path=data_dir.path),
        )


@click.command(help=_("List the players that you know."))
def players() -> None:
    from torosnet.core import wordlist
    from torosnet.store.data_dir import DataDir
    from torosnet.ui import output

    known = DataDir(read_only=True).known_players.all()
    for each in known:
        who = {"name": each.name, "words": wordlist.key_words(each.key)}
        output.say(
            _("{name}: {words}", **who)
            if each.trusted
            else _("{name}: {words} (a new key, not accepted)", **who)
        )
    if not known:
        output.say(_("You have not played anyone yet."))


@click.command(help=_("Accept a known player's new key."))
@click.argument("name", metavar=_("NAME"))
def trust(name: str) -> None:
    from torosnet.core import wordlist
    from torosnet.store.data_dir import DataDir
    from torosnet.ui import output

    with closing(DataDir()) as data_dir:
        known = data_dir.known_players.trust(name)
    output.say(
        _(
            "This key is now accepted for {name}: {words}",
            name=known.name,
            words=wordlist.key_words(known.key),
        )
    )


@click.command("list", help=_("List the games on this network."))
@options.as_json
@click.option(
    "--wait",
    type=options.seconds,
    metavar=_("SECONDS"),
    default=1.5,
    help=_("How long to look; 1.5 by default."),
)
@options.bind
def list_games(as_json: bool, wait: float, bind: str | None) -> None:
    from torosnet.api.online import listed
    from torosnet.net import addresses, diagnostics
    from torosnet.runtime.event_loop import run
    from torosnet.ui import output
    from torosnet.ui.present import messages
    from torosnet.ui.reports import network

    addresses.check_bind(bind)
    games, problems = run(diagnostics.find_games(bind, wait))
    if as_json:
        output.print_json([listed(game) for game in games if game.is_hosted])
    elif games:
        output.say(*map(network.line_for, games))
    elif not problems:
        output.say(
            _("No games. Start one with `torosnet host`, or find out why with: torosnet doctor")
        )
    output.say(*map(messages.error, problems), file=sys.stderr if as_json else sys.stdout)


@click.command(
    help=_("Find out why games are not found. Give a host's address to test that too."),
    short_help=_("Find out why games are not found."),
)
@click.argument("address", required=False, metavar=_("[ADDRESS[:PORT]]"))
@options.bind
def doctor(address: str | None, bind: str | None) -> int:
    from torosnet.endpoint import read_endpoint
    from torosnet.net import addresses
    from torosnet.runtime.event_loop import run
    from torosnet.ui import output
    from torosnet.ui.reports import network

    addresses.check_bind(bind)
    target = read_endpoint(address) if address else None
    if address and not target:
        raise InputError("bad_address", N_("Give an address, such as 192.168.1.20:4271."))

    async def examine() -> bool:
        is_all_well = True
        async for is_well, sentence in network.checks(bind, target):
            output.say(f"{'ok' if is_well else '!!'}  {sentence}")
            is_all_well &= is_well
        return is_all_well

    is_all_well = run(examine())
    output.say("", _("If a game cannot be reached, look at the host's machine:"))
    output.say(*(f"  {advice}" for advice in network.advice()))
    return 0 if is_all_well else NoGameError.exit_code
