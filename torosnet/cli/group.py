"""The `torosnet` command, and the groups in which its help lists the others."""

import click

from torosnet.cli import arena, coach, info, options, play, records
from torosnet.ui.present.i18n import _

GROUPS = {
    _("Start here"): (play.host, play.join, play.party),
    _("More ways to play"): (
        play.practice,
        coach.paper,
        play.play,
        play.enter,
        play.team,
        play.watch,
    ),
    _("Unfinished matches"): (play.resume, records.leave),
    _("Results and proof"): (
        records.history,
        records.standings,
        coach.review,
        records.export,
        records.verify,
    ),
    _("The game and its bots"): (info.rules, info.demo, coach.hint, arena.arena),
    _("Players and keys"): (info.whoami, info.players, info.trust),
    _("Trouble"): (info.list_games, info.doctor, records.repair),
}
COMMANDS = [command for group in GROUPS.values() for command in group]

for command in COMMANDS:
    command.options_metavar = _("[OPTIONS]")
    options.language(command)


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        room = formatter.width - width - 6
        for title, commands in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{each.name:<{width}}", each.get_short_help_str(room)) for each in commands]
                )


@click.group(
    cls=_Group,
    commands=COMMANDS,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    options_metavar=_("[OPTIONS]"),
    subcommand_metavar=_("[COMMAND] [ARGS]..."),
    help=_(
        "Toros y Vacas (Bulls and Cows) between the machines of a home network. "
        "Run it with no command to start playing."
    ),
)
@click.version_option(
    package_name="torosnet", message="torosnet %(version)s", help=_("Show the version and exit.")
)
@options.plain
@options.bind
@options.language
@click.pass_context
def torosnet(context: click.Context, plain: bool, bind: str | None) -> int | None:
    if context.invoked_subcommand:
        # --bind and --plain also apply when they are given before the command.
        context.default_map = {context.invoked_subcommand: {"bind": bind, "plain": plain}}
        return None
    if plain or not options.is_at_a_terminal():
        click.echo(context.get_help())
        return 0
    from torosnet.cli.menu import main_menu

    return main_menu(bind)
