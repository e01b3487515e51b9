"""The coach's commands: review and hint."""

from typing import Any

import click

from torosnet.cli import options
from torosnet.ui.present.i18n import _

_NOTHING_FITS = 1


@click.command(
    help=_(
        "Go through the finished rounds of a record or a stored match, attempt by attempt: how "
        "many numbers each guess left, a better guess, and luck apart from skill."
    ),
    short_help=_("See how well a match was played."),
)
@click.argument("source", type=click.Path(readable=False), metavar=_("FILE|MATCH"))
@click.option("--round", "only", type=int, metavar="N", help=_("Review only this round."))
@click.option("--bits", is_flag=True, help=_("Show what each guess taught, in bits."))
def review(source: str, only: int | None, bits: bool) -> int:
    from torosnet.ui import output
    from torosnet.ui.reports import review
    from torosnet.verifier.verification import Verification

    verification = Verification([source])
    if len(verification) > 1:
        raise click.UsageError(_("{path} holds several matches. Name one record.", path=source))
    (result,) = verification.results()
    verdict = result.verdict if only is None else review.of_round(result.verdict, only)
    for line in review.lines_in_bits(verdict) if bits else review.lines(verdict):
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
@options.alphabet
def hint(clues: tuple[str, ...], digits: int | None, **flags: Any) -> int:
    from torosnet.coach.paper_advice import read_board
    from torosnet.ui import output
    from torosnet.ui.reports import paper_advice

    board = read_board(clues, digits, lambda length: options.rules_in(flags | {"digits": length}))
    output.say(*paper_advice.lines(board))
    return 0 if board.count else _NOTHING_FITS
