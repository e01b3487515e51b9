"""The coach's commands: review, hint and paper."""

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
@click.option(
    "--from",
    "first",
    type=click.IntRange(0, 1),
    metavar="0|1",
    help=_("With --symbols: the lowest, if the clues do not show it."),
)
def hint(clues: tuple[str, ...], digits: int | None, first: int | None, **flags: Any) -> int:
    from torosnet.coach.paper_advice import read_sheet
    from torosnet.ui import output
    from torosnet.ui.reports import paper_advice

    sheet = read_sheet(clues, digits, lambda n: options.rules_in(flags | {"digits": n}), first)
    output.say(*paper_advice.lines(sheet))
    return 0 if sheet.board.count else _NOTHING_FITS


@click.command(
    help=_(
        "Keep a number in your head, and answer the computer's guesses. With --score, the "
        "computer keeps the secret, and answers in large type for someone who plays on paper."
    ),
    short_help=_("Think of a number, or score a game on paper."),
)
@click.option("--score", is_flag=True, help=_("The computer keeps the secret, and answers."))
@click.option("--secret", metavar=_("DIGITS"), help=_("The secret to keep. It implies --score."))
@options.digits
@options.alphabet
@options.colours
@options.name
@options.interface
def paper(score: bool, secret: str | None, **flags: Any) -> int:
    from torosnet.cli.run_match import run_match
    from torosnet.runtime import practice

    return run_match(
        flags,
        lambda _data_dir, chosen: practice.paper(
            chosen, options.rules_in(flags), scores=score or secret is not None, secret=secret
        ),
    )
