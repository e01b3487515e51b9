"""The commands that teach and rank: review, hint and arena."""

import click

from torosnet.cli import options
from torosnet.ui.present.i18n import _

_NOTHING_FITS = 1


@click.command(
    help=_(
        "Grade the finished rounds of a record or a stored match, attempt by attempt: what each "
        "guess could teach, a better guess, and luck apart from skill."
    ),
    short_help=_("See how well a match was played."),
)
@click.argument("source", type=click.Path(readable=False), metavar=_("FILE|MATCH"))
@click.option("--round", "only", type=int, metavar="N", help=_("Review only this round."))
def review(source: str, only: int | None) -> int:
    from torosnet.ui import output
    from torosnet.ui.reports import review
    from torosnet.verifier.sources import Verification

    verification = Verification([source])
    if len(verification) > 1:
        raise click.UsageError(_("{path} holds several matches. Name one record.", path=source))
    (result,) = verification.results()
    verdict = result.verdict if only is None else review.of_round(result.verdict, only)
    for line in review.each_line(verdict):
        output.say(line)
    return 0 if review.finished(verdict) else verdict.exit_code


@click.command(
    help=_(
        "Advise on a game played on paper. Write each guess with its answer, as 1234=1T2V, "
        "1234=1B2C or 1234=1A2B. If no secret fits, show which answer may be mistaken."
    ),
    short_help=_("Get advice on a game played on paper."),
)
@click.argument("clues", nargs=-1, metavar="[1234=1T2V]...")
@click.option(
    "--digits", type=int, metavar="N", help=_("Digits in the secret, if there is no clue yet.")
)
@options.no_leading_zero
def hint(clues: tuple[str, ...], digits: int | None, no_leading_zero: bool) -> int:
    from torosnet.coach.hint import read_board
    from torosnet.ui import output
    from torosnet.ui.reports import hint

    board = read_board(clues, digits, leading_zero=not no_leading_zero)
    output.say(*hint.lines(board))
    return 0 if board.count else _NOTHING_FITS


@click.command(
    help=_(
        "Rank bots: each plays every other, on the same secrets. A BOT is easy, medium, hard, "
        "optimal, FILE.py:FUNCTION or exec:COMMAND."
    ),
    short_help=_("Run a tournament between bots."),
)
@click.argument("bots", nargs=-1, metavar="BOT BOT...")
@click.option(
    "--rounds",
    type=click.IntRange(1, 100_000),
    default=200,
    metavar="N",
    help=_("Rounds for each pair of bots; 200 by default."),
)
@click.option("--seed", type=int, metavar="N", help=_("Make the tournament repeatable."))
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help=_("Matches played at once; one for each core by default."),
)
@click.option("--records", metavar="DIR", help=_("Keep a record of every match in this folder."))
@options.digits
@options.no_leading_zero
@options.max_attempts
@click.option(
    "--move-time",
    type=options.seconds,
    default=5,
    metavar=_("SECONDS"),
    help=_("The longest that your bots may take over a move; 5 by default."),
)
@options.as_json
def arena(
    bots: tuple[str, ...],
    rounds: int,
    seed: int | None,
    jobs: int | None,
    records: str | None,
    digits: int,
    no_leading_zero: bool,
    max_attempts: int,
    move_time: float,
    as_json: bool,
) -> None:
    import random

    from torosnet.core.rules import Rules
    from torosnet.modes.arena import Arena, check, play
    from torosnet.modes.arena_standings import standings
    from torosnet.store.records import RecordPaths
    from torosnet.ui import output
    from torosnet.ui.reports import arena as shown

    if len(bots) < 2:
        raise click.UsageError(_("Name two bots or more, as in: torosnet arena medium optimal"))
    rules = Rules(digits, max_attempts=max_attempts, leading_zero=not no_leading_zero)
    seed = random.randrange(1_000_000) if seed is None else seed
    arena = Arena(
        bots, rules, rounds, seed, move_time, RecordPaths(f"{records}/") if records else None
    )
    check(arena)
    ranked = standings(bots, shown.follow(arena, play(arena, jobs)), max_attempts)
    if as_json:
        for standing in ranked:
            output.print_json(shown.as_json(arena, standing))
    else:
        output.say(*shown.lines(arena, ranked))
