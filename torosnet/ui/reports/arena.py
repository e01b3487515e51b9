"""A tournament's progress and its table."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import comb

from msgspec.structs import asdict

from torosnet.modes.arena import Arena
from torosnet.modes.arena_standings import ArenaRow, Result
from torosnet.ui.present.i18n import _, as_text, ngettext
from torosnet.ui.reports import progress
from torosnet.ui.reports.text_layout import bar, columns, decimal, paragraph

_NAME_WIDTH = 18
_CHART_WIDTH = 40
_CHART_ROWS = 14


def follow(arena: Arena, matches: Iterable[list[Result]]) -> list[Result]:
    """Gather the results, with a progress bar on standard error if that is a terminal."""
    results: list[Result] = []
    # Each round gives a result for each of its two bots.
    with progress.bar(_("Rounds"), 2 * arena.rounds * comb(len(arena.bots), 2)) as advance:
        for match in matches:
            results += match
            advance(len(match))
    return results


def as_json(arena: Arena, standing: ArenaRow) -> dict[str, object]:
    fault = standing.first_fault
    cause = fault and {"code": fault.code, "message": str(fault)}
    return asdict(standing) | {"first_fault": cause, "seed": arena.seed}


def lines(arena: Arena, table: Sequence[ArenaRow]) -> Iterator[str]:
    yield from paragraph(
        ngettext(
            "Each pair played {count} round with {digits} digits. To repeat it: --seed {seed}",
            "Each pair played {count} rounds with {digits} digits. To repeat them: --seed {seed}",
            arena.rounds,
            digits=arena.rules.digits,
            seed=arena.seed,
        )
    )
    yield ""
    heads = ("", "", _("mean"), _("95% interval"), _("won"), _("drawn"), _("lost"), _("faults"))
    yield from columns([heads, *(_row(n, row) for n, row in enumerate(table, 1))], "><>>>>>>")
    for standing in table:
        yield ""
        yield from paragraph(_("Rounds by attempts, for {bot}:", bot=standing.bot))
        yield from _histogram(standing)
        yield from _troubles(standing, arena.rules.max_attempts + 1)


def _row(rank: int, standing: ArenaRow) -> tuple[str, ...]:
    name = as_text(standing.bot)
    return (
        str(rank),
        name if len(name) <= _NAME_WIDTH else "..." + name[3 - _NAME_WIDTH :],
        decimal(standing.mean_attempts, 2),
        "-".join(decimal(end, 2) for end in standing.interval),
        *map(str, (standing.wins, standing.draws, standing.losses, standing.faults)),
    )


def _histogram(standing: ArenaRow) -> list[str]:
    if not standing.histogram:
        return []
    least, most = min(standing.histogram), max(standing.histogram)
    # A bot that takes very different numbers of attempts has them grouped.
    step = (most - least) // _CHART_ROWS + 1
    groups: Counter[int] = Counter()
    for attempts, rounds in standing.histogram.items():
        groups[attempts - (attempts - least) % step] += rounds
    rows = [
        (
            f"{first:3}" if step == 1 else f"{first:3}-{first + step - 1}",
            str(groups[first]),
            bar(groups[first] / max(groups.values()), _CHART_WIDTH),
        )
        for first in range(least, most + 1, step)
    ]
    return columns(rows, ">><")


def _troubles(standing: ArenaRow, penalty: int) -> Iterator[str]:
    if standing.uncracked:
        sentence = ngettext(
            "In {count} round it did not crack the secret, which counts as {penalty} attempts.",
            "In {count} rounds it did not crack the secret. Each counts as {penalty} attempts.",
            standing.uncracked,
            penalty=penalty,
        )
        yield from paragraph(sentence, indent=2)
    if fault := standing.first_fault:
        cause = _(fault.template, **fault.details)
        yield from paragraph(_("Its first fault: {cause}", cause=cause), indent=2)
